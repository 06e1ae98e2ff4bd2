"""The catalogue of finding codes. `make docs` writes the manual's tables from it."""

from constructs_lib.errors import Finding, did_you_mean, raise_errors

_OBJECTS = {
    "aggregated-rules": "An aggregated ClusterRole's `rules` were left out",
    "already-exists": "Kubernetes makes this object. Adopt or exclude it",
    "duplicate": "Two files that `validate` reads declare one object",
    "empty-bundle": "A bundle's selectors leave nothing",
    "empty-file": "A file in a bundle's folder or glob has no object, so its former ones go",
    "helm-hook": "A test, delete or rollback hook would run at deploy. Exclude it",
    "ignored-update-strategy": "OpenYurt would ignore a DaemonSet's update-strategy annotation",
    "job-ttl": "A Job's `ttlSecondsAfterFinished` was left out: the Job would run again",
    "literal-secret": "A secret value is in the synthesized JSON",
    "missing-field": "The schema requires a field that is not declared",
    "not-adopted": "`convert` read objects from a cluster, without `--adopt`",
    "owned-object": "A controller makes this object from another",
    "secret-key-without-value": "A Secret has a bare key beside others. A comma may split a value",
    "unknown-api-version": "No current Kubernetes serves this version",
    "unknown-field": "The schema lacks a field. For ASM's kinds, it may only be unpublished",
    "unknown-scope": "Nothing says whether the kind has a namespace. Pass `namespaced=`",
    "unpinned-url": "A URL has no `sha256=`",
}
_STACKS = {
    "cluster-from-module": "A `KubernetesProvider` is fed by a module that may create its cluster",
    "in-two-stacks": "Two stacks declare one object, and both adopt it or may share a cluster",
    "kube-environment": "A `KUBE_*` variable would override a `KubernetesProvider`'s access",
    "missing-namespace": "Nothing creates the namespace on a new mesh's own API server",
    "unanchored-guard": "No provider of the library keeps the stack's protection in place",
}
_ACK = {
    "disk-category": "Alibaba's documentation does not list a disk's category or setting",
    "no-cloud-nodes": "A cluster may have no cloud node, which ACK Edge's own components need",
    "no-pools": "A YurtAppSet names no pool and has no selector",
    "overwritten-field": "OpenYurt's webhook replaces the declared value",
    "printed-key": "The plan that imports a cluster prints its administrator key",
    "unknown-container": "A YurtAppSet's tweak gives an image to a container that is not there",
}
_DELIVERIES = {
    "ignored-timeout": "`kubectl_manifest` has no timeout for deletion",
    "mixed-schema": "`kubernetes_manifest` cannot send free-form fields beside typed ones",
    "null-in-enum": "`kubernetes_manifest` left a `null` out of a CRD's `enum`",
    "null-left-out": "`kubernetes_manifest` left out a `null` that may mean something",
    "number-too-large": "`kubernetes_manifest` left out a CRD's bound beyond 64 bits",
    "printed-secret": "A plan prints this sensitive variable, in a `kubernetes_manifest`",
    "replaced-on-edit": "`kubernetes_manifest` replaces an object without a schema on each edit",
    "written-back": "`kubectl_manifest` cannot leave this computed field out of a write",
}
_MESH = {
    "asm-too-old": "The declared ASM version is too old for Terraform",
    "deprecated-field": "ASM has deprecated the field",
    "documented-as-required": "ASM's documentation requires the field, and its Go types do not",
    "egress-policy-name": "An egress policy is not named after its gateway",
    "host-conflict": "Two VirtualServices claim one host for the sidecars",
    "host-not-served": "A VirtualService is bound to a Gateway that does not serve its host",
    "invalid-duration": "The CRD lets a duration through that the mesh cannot use",
    "invalid-host": "The same for a host",
    "invalid-percentage": "The same for a percentage",
    "invalid-port": "The same for a port",
    "invalid-subset": "The same for a subset's name",
    "invalid-weight": "The same for a weight",
    "lane-without-group": "An ASMSwimLane has no `swimlane-group` label",
    "missing-subset": "A route names a subset that its host's DestinationRule lacks",
    "partitions-exceed-modulo": "A hash tagging's partitions add up to more than its modulo",
    "replica-range": "A gateway's least number of replicas is above its greatest",
    "route-action": "A route has no action, or several, such as `route` and `redirect`",
    "shadowed-route": "Earlier routes take all of a route's requests. One with a `fault` does not",
    "too-new-for-asm": "A kind, apiVersion or field is newer than the declared ASM version",
    "unknown-route": "A rate limit or circuit breaker names a route that its host lacks",
    "unknown-value": "ASM may know the value, but has not published it",
    "zero-weights": "A route has several destinations and no weight above 0",
}
_EKSA = {
    "audit-policy": "The audit policy is not valid YAML",
    "autoscaling": "A group's autoscaling bounds are negative, reversed, or exclude its count",
    "bottlerocket-user": "Bottlerocket needs the user `ec2-user`",
    "cert-san": "A certificate's alternative name is neither an address nor a host name",
    "certificate": "A certificate is not X.509 in PEM form",
    "choice": "A field has none of its allowed values",
    "cidr": "The pods or the services do not have exactly one valid range",
    "cidr-overlap": "Two of the cluster's ranges overlap",
    "cloudstack-affinity": "A CloudStack machine's affinity settings conflict",
    "cloudstack-details": "A custom detail uses a key that CloudStack reserves",
    "cloudstack-disk": "A CloudStack disk offering is incomplete or has a bad path",
    "cloudstack-removed": "The EKS Anywhere version no longer has CloudStack",
    "cloudstack-symlink": "A CloudStack machine's symlink has a bad path",
    "cloudstack-zones": "A CloudStack datacenter has no zone",
    "cluster-name": "A cluster's name is invalid, or another cluster has it",
    "cni": "The network plugin is missing, given twice, or wrong for the provider",
    "control-plane-count": "The control plane's size is not allowed",
    "duplicate": "A config has one object twice",
    "duration": "A duration is not in Go's form",
    "endpoint": "The endpoint is not an address where it must be, or another cluster has it",
    "etcd-encryption": "etcd encryption is malformed, or is in a cluster that does not exist yet",
    "external-etcd": "External etcd is not available, or its size is not odd",
    "failure-domain": "The Cluster and its datacenter disagree about failure domains",
    "feature-flag": "The setting needs a flag on the controller",
    "flux": "A FluxConfig's repository or branch is invalid",
    "hardware": "A bare-metal machine's hardware selector or affinity is invalid",
    "host-os": "A setting of the host's operating system is invalid",
    "iam": "An AWSIamConfig has an unsupported backend",
    "image-version": "An image's name or URL lacks the Kubernetes version of its nodes",
    "immutable": "An update changes a field that cannot change",
    "ip-pool": "A Snow IP pool's range is invalid",
    "iso-boot": "The settings for booting from an ISO disagree",
    "kubelet": "A kubelet configuration has an unknown or reserved field",
    "kubernetes-version": "No release has this Kubernetes version",
    "license": "Another cluster has the same license token",
    "machine-size": "A machine is below its provider's least size",
    "management-cluster": "The management cluster is missing, wrong, or cannot be created",
    "missing-object": "The Cluster refers to an object that the config lacks",
    "name-clash": "The management cluster has an object of the same name",
    "no-workers": "A cluster without worker groups is not allowed, or taints its control plane",
    "node-mask": "The nodes' mask does not fit the pods' range",
    "nutanix-excluded-ips": "Nutanix's excluded addresses are invalid or incomplete",
    "nutanix-gpu": "A Nutanix GPU is incomplete, or is not on a worker",
    "nutanix-port": "Nutanix's port is out of range",
    "oidc": "An OIDCConfig's issuer or claims are invalid",
    "oidc-flag": "An API server flag repeats what the OIDCConfig sets",
    "os-family": "The machines' operating systems disagree, or do not suit the cluster",
    "os-image": "A bare-metal image is set twice, or not at all",
    "packages": "A workload cluster sets what only a management cluster's packages may",
    "proxy": "The proxy configuration is invalid or incomplete",
    "registry-mirror": "The registry mirror is invalid",
    "required": "A required field is missing or empty",
    "rollout": "The rollout strategy is invalid, or does not suit the provider",
    "scale-and-upgrade": "An update on bare metal both scales and upgrades",
    "shared": "A released cluster uses a config that another cluster still manages",
    "snow-instance": "A Snow instance type is invalid",
    "snow-network": "A Snow machine does not have exactly one primary interface",
    "snow-secret": "The config lacks the Snow datacenter's Secret. Silence it if that exists",
    "snow-volume": "A Snow machine's volume is too small or has a bad device",
    "tinkerbell-ip": "Tinkerbell's address is invalid, taken, or not the management cluster's",
    "url": "A URL is not absolute",
    "version": "`eksaVersion` is malformed, or is above the management cluster's",
    "version-skew": "An update skips or lowers a version",
    "vsphere-network": "A vSphere network is outside its datacenter",
    "worker-count": "A worker group's count is negative",
    "worker-name": "A worker group's name is repeated or invalid",
    "worker-skew": "A worker group's version is too far from the control plane's",
    "worker-taints": "Every worker group has a taint that keeps pods away",
}
_PLANS = {
    "ack-detach": "Error. Change a mesh's clusters, which first detaches them all",
    "ack-ignored": "Error. Change what counts only at creation, or what the provider does not "
    "send. A warning where it reaches only new nodes and that may be meant. Synth warns of some",
    "ack-refused": "Error. Lower a version, an edition or an edge cluster's workers, or end RRSA",
    "ack-revokes": "Warning. Write a user's mesh grants, which revokes any made elsewhere",
    "ack-vanished": "Error. Create a mesh anew that the provider could not read, and may exist",
    "adoption-drops-field": "Warning. Drop a field of a live worker group that the config lacks",
    "config-in-use": "Error. Delete an EKS Anywhere config that a Cluster in the plan still uses",
    "delete": "Error. Delete a cluster, node pool, mesh, mesh config, CRD, namespace, claim, "
    "volume or StatefulSet",
    "drop-worker-group": "Error. Remove or rename a worker group, which deletes its nodes",
    "emptied-block": "Warning. Take the last field out of a custom resource's block, which "
    "server-side apply may refuse",
    "immutable-field": "Error. Change a field that the server or a webhook refuses to change",
    "rename": "Error. Delete an object at one address, and create or adopt it at another",
    "replace": "Error. Replace any of what `delete` names, or any custom resource",
    "worker-drift": "Warning. Leave a worker group as someone else has scaled it",
}
_KUBERNETES_MANIFEST_PLANS = {
    "dropped-field": "Error. Leave out a declared field inside a list",
    "foreign-key": "Error. Fail on a key that someone else added to a map or to free-form data",
    "hidden-drift": "Warning. Leave a label, an annotation or a shared key as someone changed it",
    "needs-retry": "Warning. Fail once as inconsistent, because the server's defaults change",
    "orphaned-pods": "Warning. Delete a Job and leave its pods",
    "stale-field": "Error, or for a built-in kind a warning. Send an old default along",
    "stale-replicas": "Warning. Send `replicas` back, and conflict if the autoscaler acts first",
    "state-type-change": "Warning. Change a CRD so that its objects' state can no longer be read",
}

TABLES: dict[str, dict[str, str]] = {
    "Objects and bundles": _OBJECTS,
    "Stacks": _STACKS,
    "What a provider cannot do": _DELIVERIES,
    "ACK Edge and OpenYurt": _ACK,
    "Istio and ASM": _MESH,
    "EKS Anywhere": {f"eksa-{code}": meaning for code, meaning in _EKSA.items()},
    "What a plan would do": _PLANS,
    "What a plan of kubernetes_manifest would do": _KUBERNETES_MANIFEST_PLANS,
}
"""Each code's meaning, by topic."""

CODES = frozenset(code for table in TABLES.values() for code in table)


def check_codes(option: str, codes: tuple[str, ...], *, own_rules: bool = False) -> None:
    """Refuse a code that the catalogue lacks.

    Args:
        own_rules: The user has rules with codes of their own, so refuse only a likely typo.
    """
    problems = []
    for code in (each for each in map(str, codes) if each not in CODES and each != "*"):
        hint = did_you_mean(code, sorted(CODES), cutoff=0.9 if own_rules else 0.6)
        if hint or not own_rules:
            problems.append(Finding((option,), f'there is no code "{code}".{hint}'))
    raise_errors(problems)
