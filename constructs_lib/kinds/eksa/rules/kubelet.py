"""`kubeletConfiguration`, which has no schema in the CRD but is decoded strictly by the webhook."""

from collections.abc import Iterator

from constructs_lib.errors import Finding, did_you_mean
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.objects.durations import parse_duration

# The top level of kubelet.config.k8s.io/v1beta1 in Kubernetes 1.34.
_FIELDS_BY_TYPE = {
    "a string": """
        apiVersion kind staticPodPath podLogsDir staticPodURL address tlsCertFile tlsPrivateKeyFile
        tlsMinVersion imagePullCredentialsVerificationPolicy healthzBindAddress clusterDomain
        kubeletCgroups systemCgroups cgroupRoot cgroupDriver cpuManagerPolicy memoryManagerPolicy
        topologyManagerPolicy topologyManagerScope hairpinMode podCIDR resolvConf contentType
        containerLogMaxSize configMapAndSecretChangeDetectionStrategy reservedSystemCPUs
        showHiddenMetricsForVersion systemReservedCgroup kubeReservedCgroup volumePluginDir
        providerID containerRuntimeEndpoint imageServiceEndpoint""",
    "a duration": """
        syncFrequency fileCheckFrequency httpCheckFrequency streamingConnectionIdleTimeout
        nodeStatusUpdateFrequency nodeStatusReportFrequency imageMinimumGCAge imageMaximumGCAge
        volumeStatsAggPeriod cpuManagerReconcilePeriod runtimeRequestTimeout cpuCFSQuotaPeriod
        evictionPressureTransitionPeriod containerLogMonitorInterval shutdownGracePeriod
        shutdownGracePeriodCriticalPods""",
    "a number": """
        port readOnlyPort registryPullQPS registryBurst eventRecordQPS eventBurst healthzPort
        oomScoreAdj nodeLeaseDurationSeconds imageGCHighThresholdPercent imageGCLowThresholdPercent
        maxPods podPidsLimit nodeStatusMaxImages maxOpenFiles kubeAPIQPS kubeAPIBurst
        maxParallelImagePulls evictionMaxPodGracePeriod podsPerCore iptablesMasqueradeBit
        iptablesDropBit containerLogMaxFiles containerLogMaxWorkers memoryThrottlingFactor""",
    "true or false": """
        enableServer rotateCertificates serverTLSBootstrap enableDebuggingHandlers
        enableContentionProfiling cgroupsPerQOS singleProcessOOMKill runOnce cpuCFSQuota
        serializeImagePulls mergeDefaultEvictionSettings enableControllerAttachDetach
        protectKernelDefaults makeIPTablesUtilChains failSwapOn kernelMemcgNotification
        enableSystemLogHandler enableSystemLogQuery enableProfilingHandler enableDebugFlagsHandler
        seccompDefault registerNode localStorageCapacityIsolation failCgroupV1""",
    "a list": """
        tlsCipherSuites preloadedImagesVerificationAllowlist clusterDNS enforceNodeAllocatable
        allowedUnsafeSysctls shutdownGracePeriodByPodPriority reservedMemory registerWithTaints""",
    "a map": """
        staticPodURLHeader authentication authorization cpuManagerPolicyOptions qosReserved
        topologyManagerPolicyOptions evictionHard evictionSoft evictionSoftGracePeriod
        evictionMinimumReclaim featureGates memorySwap systemReserved kubeReserved logging
        crashLoopBackOff tracing userNamespaces""",
}
FIELD_TYPES = {name: type_ for type_, names in _FIELDS_BY_TYPE.items() for name in names.split()}
_TYPES_BY_FOLDED_NAME = {name.lower(): type_ for name, type_ in FIELD_TYPES.items()}


def check_kubelet(configuration: Node) -> Iterator[Finding]:
    """Unknown top-level fields and wrong types. Like Go's decoder, this ignores case."""
    if not configuration.present:
        return
    yield from configuration.require("kind", hint="Write kind: KubeletConfiguration.")
    for name, field in configuration.entries():
        expected = _TYPES_BY_FOLDED_NAME.get(name.lower())
        if expected is None:
            message = f"the kubelet has no such setting.{did_you_mean(name, FIELD_TYPES)}"
            yield field.error(message, "kubelet")
        elif name == "providerID":
            yield field.error("EKS Anywhere sets this for each node. Remove it.", "kubelet")
        elif field.present and not _has_type(field, expected):
            yield field.error(f"must be {expected}.", "kubelet")


def _has_type(field: Node, expected: str) -> bool:
    value = field.value
    return {
        # The decoder reads YAML, which turns any scalar into a string where one is wanted.
        "a string": not isinstance(value, list | dict),
        "a duration": parse_duration(field.text) is not None,
        "a number": isinstance(value, int | float) and not isinstance(value, bool),
        "true or false": isinstance(value, bool),
        "a list": isinstance(value, list),
        "a map": isinstance(value, dict),
    }[expected]
