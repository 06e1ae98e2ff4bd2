# Waits until the controller has finished with the Cluster as it is now.
# Every input arrives in an EKSA_ variable, so none of them is ever read as code.
set -fu

say() { printf '%s: %s\n' "$EKSA_NAME" "$1"; }
give_up() {
  say "$1"
  say "The Cluster is left as it is. Apply again to go on waiting."
  exit 1
}

# In a subshell, so that credentials are on disk for one request only, even if this script is killed.
get() (
  if [ -n "$EKSA_KUBECONFIG_PATH" ]; then
    # For the provider, too, these two variables win over its own settings.
    config=${KUBE_CONFIG_PATH:-$EKSA_KUBECONFIG_PATH} context=${KUBE_CTX:-$EKSA_CONTEXT}
  else
    context=''
    config=$(mktemp) || exit
    trap 'rm -f "$config"' EXIT
    trap 'exit 1' HUP INT TERM
    printf '%s' "$EKSA_KUBECONFIG_TEXT" >"$config"
  fi
  template=$1
  shift
  kubectl get --kubeconfig="$config" --context="$context" --namespace="$EKSA_NAMESPACE" \
    --request-timeout=30s --output="jsonpath=<|>$template<|>" -- "$@" 2>&1
)

# Moves the next field of $reply into $field. kubectl's warnings lie outside the separators.
next() {
  reply=${reply#*"<|>"}
  field=${reply%%"<|>"*}
}

# Sets $problem to a failure and $pending to what is still to happen. Both are empty when ready.
look() {
  problem='' pending='' sum=0
  if [ -n "$EKSA_CONFIGS" ]; then
    reply=$(get '{.metadata.generation}{.items[*].metadata.generation}' $EKSA_CONFIGS) ||
      { problem="cannot read its configs: $reply"; return; }
    next
    for generation in $field; do sum=$((sum + generation)); done
  fi
  reply=$(get '{.metadata.generation}<|>{.status.observedGeneration}<|>{.status.reconciledGeneration}<|>{.status.childrenReconciledGeneration}<|>{.metadata.annotations.anywhere\.eks\.amazonaws\.com/paused}<|>{.status.conditions[?(@.type=="Ready")].status}<|>{.status.conditions[?(@.type=="Ready")].reason} {.status.conditions[?(@.type=="Ready")].message}<|>{.status.failureReason}<|>{.status.failureMessage}' \
    "clusters.anywhere.eks.amazonaws.com/$EKSA_NAME") || { problem="cannot read it: $reply"; return; }
  next; generation=$field
  next; observed=$field
  next; reconciled=${field:-$generation}
  next; children=${field:-$sum}
  next; paused=$field
  next; ready=$field
  next; detail=$field
  next; reason=$field
  next; failure=$field

  if [ -n "$failure" ]; then
    problem="the controller reports ${reason:-a failure}: $failure"
  elif [ "$observed" != "$generation" ]; then
    pending="the controller has not seen generation $generation yet"
  elif [ "$ready" != True ]; then
    pending="not ready: $detail"
  elif [ "$reconciled" != "$generation" ]; then
    pending="the controller is still applying generation $generation"
  elif ! test "$children" "$EKSA_CONFIGS_TEST" "$sum"; then
    pending="the controller has not applied the changed configs yet"
  fi
  if [ -n "$pending" ] && [ "$paused" = true ]; then problem="it is paused, so $pending"; fi
}

command -v kubectl >/dev/null || give_up "waiting needs kubectl on PATH. Install it, or pass wait=False."
start=$(date +%s) ready_since='' failing_since='' shown=''
while :; do
  look
  now=$(date +%s)
  state=${problem:-${pending:-ready, watching that it stays so}}
  if [ -n "$problem" ]; then : "${failing_since:=$now}"; else failing_since=''; fi
  if [ -n "$problem$pending" ]; then ready_since=''; else : "${ready_since:=$now}"; fi

  if [ -n "$ready_since" ]; then
    if [ $((now - ready_since)) -ge "$EKSA_STABLE_FOR" ]; then say ready; exit 0; fi
  elif [ -n "$failing_since" ] && [ $((now - failing_since)) -ge "$EKSA_TOLERATE_FAILURE" ]; then
    give_up "$state"
  elif [ $((now - start)) -ge "$EKSA_TIMEOUT" ]; then
    give_up "timed out after ${EKSA_TIMEOUT}s: $state"
  fi
  if [ "$state" != "$shown" ]; then say "$state"; shown=$state; fi
  sleep "$EKSA_INTERVAL"
done
