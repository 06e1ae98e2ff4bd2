# What Terraform's providers cannot do around a write, done with kubectl. STEP names a function.
# Every input arrives in a STEP_ variable, so none of them is ever read as code.
set -fu

say() { printf '%s %s%s: %s\n' "${STEP_TYPE%%.*}" "${STEP_NAMESPACE:+$STEP_NAMESPACE/}" "$STEP_NAME" "$1"; }
fail() { say "$1"; exit 1; }

# In a subshell, so that credentials are on disk for one request only, even if this script is killed.
kube() (
  config=$STEP_KUBECONFIG_PATH
  if [ -z "$config" ]; then
    config=$(mktemp) || exit
    trap 'rm -f "$config"' EXIT
    trap 'exit 1' HUP INT TERM
    printf '%s' "$STEP_KUBECONFIG_TEXT" >"$config"
  fi
  KUBERC=off kubectl --kubeconfig="$config" --context="$STEP_CONTEXT" \
    --namespace="${STEP_NAMESPACE:-default}" --request-timeout=30s "$@" 2>&1
)

# get FORMAT TEMPLATE [OPTION]. Sets $found to the text, and $reply to all that kubectl said.
# Its warnings lie outside the separators. Without an object there are none.
get() {
  reply=$(kube get --output="$1=<|>$2<|>" ${3:+"$3"} -- "$STEP_TYPE" "$STEP_NAME") || return
  case $reply in *"<|>"*) exists=true ;; *) exists=false ;; esac
  found=${reply#*"<|>"}
  found=${found%"<|>"*}
}

# Sets $exists, and $found to the text of a Go template. A new CRD takes a moment to be served.
look() {
  for pause in 1 2 4 ''; do
    get go-template "$1" --ignore-not-found && return
    [ -n "$pause" ] && sleep "$pause"
  done
  fail "cannot be read, so it was not written: $reply"
}

# The index in $found's lines, each an index and a field manager, of the first that fits a pattern.
index_of() {
  printf '%s\n' "$found" | while read -r index manager; do
    case $manager in $1) echo "$index"; break ;; esac
  done
}

# edit_manager INDEX OPERATIONS. The test is for an entry that moved since it was read.
edit_manager() {
  manager=$(printf '%s\n' "$found" | sed -n "s/^$1 //p" | sed 's/["\\]/\\&/g')
  test="{\"op\":\"test\",\"path\":\"/metadata/managedFields/$1/manager\",\"value\":\"$manager\"}"
  reply=$(kube patch --type=json --patch="[$test,$2]" -- "$STEP_TYPE" "$STEP_NAME")
}

# Repeats a function that reads and then edits the field managers: a controller may write between.
persevere() {
  for _ in 1 2 3 4 5; do "$@" && return; done
  fail "its field managers cannot be changed. Deploy again: $reply"
}

# A namespace is part of the address, so one that the kind does not have must not be deployed.
expect_scope() {
  [ -n "${STEP_NEEDS_NAMESPACE:-}" ] || return 0
  kube api-resources --api-group="${STEP_TYPE#*.*.}" --namespaced=false --no-headers |
    grep -q " ${STEP_TYPE%%.*}\$" || return 0
  fail "its kind has no namespace. Pass options={\"${STEP_TYPE%%.*}\": ObjectOptions(namespaced=False)}."
}

expect_present() {
  look ''
  expect_scope
  $exists || fail "is to be adopted, but does not exist. Remove adopt=True to create it."
}

MANAGERS='{{range $i, $m := .metadata.managedFields}}{{$i}} {{$m.manager}}{{"\n"}}{{end}}'

expect_absent() {
  look "$MANAGERS"'{{range $k, $v := .metadata.annotations}}mark:{{$k}}:{{eq $v "'"$STEP_OWNER"'"}}{{"\n"}}{{end}}'
  expect_scope
  $exists && [ -z "${STEP_IN_STATE:-}" ] || return 0
  manager=${STEP_MANAGER:-Terraform}
  hint='Pass adopt=True to take it over.'
  if mark=$(printf '%s\n' "$found" | grep -E '^mark:constructs-lib/[0-9a-f]{16}:'); then
    [ -n "${STEP_MOVED_IN:-}" ] && return
    case $mark in *:true) [ -n "${STEP_ACCEPT_OWN:-}${CONSTRUCTS_LIB_RESUME:-}" ] && return ;; esac
    hint="Another stack may own it. If a deploy of this one was killed and lost its state, run the next one with CONSTRUCTS_LIB_RESUME=1."
  elif [ -n "$(index_of "$manager")$(index_of HashiCorp)${STEP_LEAVES_NO_TRACE:-}" ]; then
    [ -n "${STEP_MIGRATE:-}" ] && { persevere take_over_typed; return; }
    hint="$hint If this stack deployed it through KubernetesProvider, pass migrate=True to KubectlProvider instead."
  fi
  fail "exists already, and was left as it is. $hint"
}

# A typed resource wrote as HashiCorp. While that owns a key too, removing the key has no effect.
take_over_typed() {
  look "$MANAGERS"
  index=$(index_of HashiCorp)
  [ -n "$index" ] && [ -z "$(index_of "${STEP_MANAGER:-Terraform}")" ] || return 0
  set -- "/metadata/managedFields/$index" "$(printf '%s' "${STEP_MANAGER:-Terraform}" | sed 's/["\\]/\\&/g')"
  edit_manager "$index" "{\"op\":\"replace\",\"path\":\"$1/manager\",\"value\":\"$2\"},{\"op\":\"replace\",\"path\":\"$1/operation\",\"value\":\"Apply\"}"
}

# Gives each of some fields its declared value unless someone else has written it, and leaves it
# without the main field manager, whose next apply would otherwise remove it.
hand_over() {
  own=${STEP_MANAGER:-Terraform}
  look ''
  if ! $exists; then
    reply=$(printf '%s' "$STEP_BODY" | base64 -d | gzip -d |
      kube apply --server-side --field-manager="$own" --filename=-) || fail "$reply"
  fi
  n=0
  while path=$(printenv "STEP_PATH_$n"); do
    look "$(printenv "STEP_OWNERS_$n")"
    other=$(printf '%s\n' "$found" | cut -d' ' -f2- | grep -Fvx -e "$own" -e "$own-initial" -e '' | head -n1)
    if [ -n "$other" ]; then
      say "$path keeps the value that $other gave it."
    else
      reply=$(printenv "STEP_PATCH_$n" | kube patch --type="$(printenv "STEP_PATCH_TYPE_$n")" \
        --field-manager="$own-initial" --patch-file=/dev/stdin -- "$STEP_TYPE" "$STEP_NAME") ||
        fail "$path: $reply"
      persevere disown_field
    fi
    n=$((n + 1))
  done
}

disown_field() {
  look "$(printenv "STEP_OWNERS_$n")"
  index=$(index_of "$own")
  [ -z "$index" ] || edit_manager "$index" \
    "{\"op\":\"remove\",\"path\":\"/metadata/managedFields/$index/fieldsV1$(printenv "STEP_POINTER_$n")\"}"
}

# Patches each of some objects with the operations that a template makes of it. The first object
# is the one that is about to be written: while it is not there, the others may not be ours.
patch_ahead() {
  n=0
  while STEP_NAME=$(printenv "STEP_NAME_$n"); do
    STEP_TYPE=$(printenv "STEP_TYPE_$n") STEP_NAMESPACE=$(printenv "STEP_NAMESPACE_$n")
    look "$(printenv "STEP_TEMPLATE_$n")"
    $exists || [ "$n" != 0 ] || return 0
    if $exists && [ -n "$found" ]; then
      reply=$(kube patch --type=json --field-manager="${STEP_MANAGER:-Terraform}" \
        --patch="[${found#,}]" -- "$STEP_TYPE" "$STEP_NAME") || fail "$reply"
    fi
    n=$((n + 1))
  done
}

# Sets $pending to what is still to happen. It is empty when the object is ready.
look_at_readiness() {
  pending='' n=0
  if [ -n "${STEP_ROLLOUT:-}" ]; then
    reply=$(kube rollout status --timeout=2s -- "$STEP_TYPE" "$STEP_NAME") && return
    case $reply in *"progress deadline"* | *"only available for"* | *"no status viewer"*) fail "$reply" ;; esac
    pending="the rollout: $(printf '%s\n' "$reply" | head -n1)"
  fi
  if [ -n "${STEP_FAILURE:-}" ] && get go-template "$STEP_FAILURE" && [ -n "$found" ]; then
    fail "has failed: $found. To run it again, delete it and deploy."
  fi
  while what=$(printenv "STEP_WHAT_$n"); do
    get "$(printenv "STEP_FORMAT_$n")" "$(printenv "STEP_TEMPLATE_$n")" "$(printenv "STEP_OPTION_$n")" &&
      printf '%s\n' "$found" | grep -q "$(printenv "STEP_GREP_$n")" -e "$(printenv "STEP_PATTERN_$n")" ||
      { pending=$what; return; }
    n=$((n + 1))
  done
}

wait_until_ready() {
  start=$(date +%s) shown=''
  while look_at_readiness; [ -n "$pending" ]; do
    [ $(($(date +%s) - start)) -lt "$STEP_TIMEOUT" ] ||
      fail "timed out after ${STEP_TIMEOUT}s, waiting for $pending. The object is left as it is. Deploy again to go on waiting."
    [ "$pending" = "$shown" ] || say "waiting for $pending"
    shown=$pending
    sleep 1
  done
}

command -v kubectl >/dev/null || fail "this step needs kubectl on PATH. Install it, and deploy again."
"$STEP"
