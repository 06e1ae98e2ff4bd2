"""For each rule: a sample, the code, changes that pass, and changes that break only that rule."""

from tests.support.eksa import group

CERTIFICATE = """\
-----BEGIN CERTIFICATE-----
MIIBOjCB7aADAgECAhQQA4xE2vkAC1D4cJO3pgz3CDISdzAFBgMrZXAwEjEQMA4G
A1UEAwwHZXhhbXBsZTAgFw0yNjEyMjUxMjEzMDZaGA8yMTI2MTIwMTEyMTMwNlow
EjEQMA4GA1UEAwwHZXhhbXBsZTAqMAUGAytlcAMhABOObrUTxvBkOR0UV/47wuXX
A4j/OPYH+LsG/hkwSHjYo1MwUTAdBgNVHQ4EFgQUYJSo8yO0SmXWzqG8fzdi9PVL
64MwHwYDVR0jBBgwFoAUYJSo8yO0SmXWzqG8fzdi9PVL64MwDwYDVR0TAQH/BAUw
AwEB/zAFBgMrZXADQQC4ZQDDSskR7U0f3IKNQiyvU+vFcICy8E9HmXLhO6toTL2i
nCUOIry/tZE3n3TKBs83Z7K21M373X13rFLLEPoA
-----END CERTIFICATE-----
"""
NOT_A_CERTIFICATE = "-----BEGIN CERTIFICATE-----\naGVsbG8=\n-----END CERTIFICATE-----\n"
NO_SCHEDULE = [{"key": "a", "effect": "NoSchedule"}]
IN_PLACE = {"type": "InPlace"}
PROXY = {"httpProxy": "proxy.example.com:3128", "httpsProxy": "http://user:pw@[2001:db8::1]:1/"}
CURATED = {"registry": "783794618700.dkr.ecr.eu-west-1.amazonaws.com", "namespace": "a"}
BUNDLES = {"apiVersion": "anywhere.eks.amazonaws.com/v1alpha1", "name": "b", "namespace": "a"}
KMS = {"kms": {"name": "kms", "socketListenAddress": "unix:///run/kms.sock"}}
ENCRYPTION = {"resources": ["secrets"], "providers": [KMS]}
DOMAIN = {
    **dict.fromkeys(("name", "computeCluster", "resourcePool", "datastore", "folder"), "a"),
    "network": "/site-a/network/a",
}
ETCD = {"count": 3, "machineGroupRef": {"kind": "VSphereMachineConfig", "name": "w01-workers"}}
METAL_ETCD = {**ETCD, "machineGroupRef": {"kind": "TinkerbellMachineConfig", "name": "metal-nodes"}}
NAMED = {"type": "name", "name": "a"}
DISK = {"name": "d", "mountPath": "/data", "device": "/dev/vdb", "filesystem": "xfs", "label": "d"}
HOST = "Machine:hostOSConfiguration"
BOTTLEROCKET = f"{HOST}.bottlerocketConfiguration"
MIRROR = "registryMirrorConfiguration"
CILIUM = "net.cniConfig.cilium"
INTERFACES = "Machine:network.directNetworkInterfaces"
KUBELET = "workers.0.kubeletConfiguration"


def value(name, code, path, good, bad, also=None):
    """A rule about one field. A good value of ... leaves the sample's own."""
    passing = {} if good is ... else {path: good}
    return name, code, {**(also or {}), **passing}, {**(also or {}), path: bad}


def rolling(**numbers):
    return {"type": "RollingUpdate", **({"rollingUpdate": numbers} if numbers else {})}


def affinity(operator, *values):
    expression = {"key": "rack", "operator": operator, "values": list(values)}
    return {"required": [{"labelSelector": {"matchExpressions": [expression]}}]}


def nutanix_domain(**fields):
    return [{"name": "east", "cluster": NAMED, "subnets": [NAMED], **fields}]


BY_AFFINITY = {"Machine:hardwareSelector": None}
BY_GIT = {"Flux:github": None}
ALONE = {"workers": None}
WORKER_ROLLOUT, PLANE_ROLLOUT = "workers.0.upgradeRolloutStrategy", "cp.upgradeRolloutStrategy"
SCALING = "workers.0.autoscalingConfiguration"

ERRORS = [
    value("w01", "", "workers.0.count", 1, "1"),
    value("w01", "", "cp.certSANs", ..., ["a.example.com"]),
    value("w01", "cluster-name", "/metadata.name", "a" * 35, "a" * 36),
    value("w01", "cluster-name", "/metadata.name", "a1", "1a"),
    value("w01", "cluster-name", "/metadata.name", "a-b", "a.b"),
    value("w01", "required", "cp.endpoint", ..., None),
    value("w01", "required", "workers.0.machineGroupRef", ..., None),
    value("w01", "choice", "workers.0.machineGroupRef.kind", ..., ""),
    value("w01", "choice", "datacenterRef.kind", ..., ""),
    value("w01", "control-plane-count", "cp.count", 9, 2),
    value("vsphere", "control-plane-count", "cp.count", 4, None),
    value("w01", "external-etcd", "externalEtcdConfiguration", ETCD, {**ETCD, "count": 2}),
    value("metal", "external-etcd", "externalEtcdConfiguration", ..., METAL_ETCD),
    value("w01", "no-workers", "workers", ..., []),
    value("metal", "no-workers", "cp.taints", [], NO_SCHEDULE, ALONE),
    value("metal", "no-workers", "kubernetesVersion", "1.22", "1.21", ALONE),
    ("w01", "required", {"workers.0.name": None}, {"workers.1.name": None}),
    value("w01", "worker-name", "workers.1.name", "other", "md-0", {"workers.0.name": None}),
    value("w01", "worker-count", "workers.0.count", 0, -1),
    value("w01", "autoscaling", SCALING, {"maxCount": 2}, {"maxCount": 1}),
    value(
        "w01",
        "autoscaling",
        SCALING,
        {"minCount": 2, "maxCount": 2},
        {"minCount": 3, "maxCount": 4},
    ),
    value(
        "w01",
        "autoscaling",
        SCALING,
        {"minCount": 5, "maxCount": 5},
        {"minCount": 5},
        {"workers.0.count": None},
    ),
    value("w01", "autoscaling", SCALING, ..., {"minCount": -1, "maxCount": 3}),
    value(
        "mgmt",
        "worker-taints",
        "workers.0.taints",
        [{"key": "a", "effect": "PreferNoSchedule"}],
        NO_SCHEDULE,
    ),
    value(
        "docker",
        "worker-taints",
        "managementCluster.name",
        "mgmt",
        "docker",
        {"workers.0.taints": NO_SCHEDULE},
    ),
    value("w01", "", "cp.labels", {"a.b/c": ""}, {"a b": "c"}),
    value("w01", "cidr", "net.services.cidrBlocks", ["10.96.0.1/12"], ["10.96.0.0"]),
    value("w01", "cidr", "net.pods.cidrBlocks", ..., ["10.1.0.0/16", "10.2.0.0/16"]),
    value("w01", "node-mask", "net.pods.cidrBlocks.0", "10.1.0.0/23", "10.1.0.0/24"),
    value("w01", "node-mask", "net.nodes.cidrMaskSize", 32, 33),
    value("snow", "endpoint", "cp.endpoint.host", ..., "snow.example.com"),
    value("snow", "endpoint", "cp.endpoint.host", "10.112.0.1", "10.111.0.1"),
    value("w01", "cni", "net.cniConfig", ..., {"kindnetd": {}}),
    value("docker", "cni", "net.cniConfig", {"cilium": {}}, {"cilium": {}, "kindnetd": {}}),
    value("w01", "cni", "net.cniConfig", ..., None),
    value("w01", "cni", "net.cni", "", "cilium"),
    value("vsphere", "choice", "net.cni", "cilium-enterprise", "calico"),
    value("w01", "choice", f"{CILIUM}.policyEnforcementMode", "never", "off"),
    value(
        "w01",
        "cni",
        f"{CILIUM}.skipUpgrade",
        False,
        True,
        {f"{CILIUM}.policyEnforcementMode": "always"},
    ),
    ("w01", "required", {f"{CILIUM}.routingMode": "anything"}, {f"{CILIUM}.routingMode": "direct"}),
    value("w01", "choice", PLANE_ROLLOUT, rolling(), {}),
    value("w01", "rollout", PLANE_ROLLOUT, rolling(maxSurge=0), rolling(maxSurge=2)),
    value("w01", "required", WORKER_ROLLOUT, ..., rolling()),
    value(
        "w01",
        "rollout",
        WORKER_ROLLOUT,
        rolling(maxSurge=0, maxUnavailable=1),
        rolling(maxSurge=0, maxUnavailable=0),
    ),
    value("w01", "rollout", WORKER_ROLLOUT, ..., rolling(maxSurge=-1, maxUnavailable=1)),
    value(
        "metal", "rollout", PLANE_ROLLOUT, IN_PLACE, {**IN_PLACE, "rollingUpdate": {"maxSurge": 1}}
    ),
    value("nutanix", "rollout", WORKER_ROLLOUT, ..., IN_PLACE),
    ("vsphere", "rollout", {WORKER_ROLLOUT: IN_PLACE}, {PLANE_ROLLOUT: IN_PLACE}),
    value("vsphere", "required", "identityProviderRefs.0.name", ..., None),
    value("vsphere", "choice", "identityProviderRefs.0.kind", ..., None),
    value("vsphere", "choice", "gitOpsRef.kind", ..., None),
    value("w01", "required", "proxyConfiguration", PROXY, {"httpProxy": "a:1"}),
    value(
        "w01",
        "proxy",
        "proxyConfiguration.httpProxy",
        "a:65535",
        "a:65536",
        {"proxyConfiguration": PROXY},
    ),
    value(
        "w01",
        "proxy",
        "proxyConfiguration.httpProxy",
        "http://a:80",
        "http://a",
        {"proxyConfiguration": PROXY},
    ),
    value(
        "w01",
        "proxy",
        "proxyConfiguration.httpProxy",
        "192.0.2.1:1",
        "192.0.2.300:1",
        {"proxyConfiguration": PROXY},
    ),
    value("vsphere", "required", f"{MIRROR}.endpoint", ..., None),
    value("vsphere", "registry-mirror", f"{MIRROR}.port", "5000", "0"),
    value("vsphere", "registry-mirror", f"{MIRROR}.ociNamespaces", [CURATED], [CURATED, CURATED]),
    value(
        "vsphere", "required", f"{MIRROR}.ociNamespaces", ..., [{"registry": "", "namespace": "a"}]
    ),
    value("w01", "required", "podIamConfig.serviceAccountIssuer", "https://a", ""),
    value(
        "docker", "packages", "managementCluster.name", "docker", "mgmt", {"packages.cronjob": {}}
    ),
    value("w01", "packages", "packages", {"disable": True}, {"controller": {}}),
    value("w01", "version", "eksaVersion", "v0.26.1-dev+build.1", "v0.26"),
    value("w01", "version", "eksaVersion", ..., "v0.26.1", {"bundlesRef": BUNDLES}),
    value("w01", "cert-san", "cp.certSans", ["*.example.com", "::1"], ["localhost"]),
    value(
        "vsphere",
        "oidc-flag",
        "cp.apiServerExtraArgs",
        {"oidc-ca-file": "a"},
        {"oidc-client-id": "a"},
    ),
    value("vsphere", "kubelet", f"{KUBELET}.maxPod", ..., 5),
    value("vsphere", "kubelet", f"{KUBELET}.maxPods", 5, "5"),
    value("vsphere", "kubelet", f"{KUBELET}.syncFrequency", "1m", "soon"),
    value("vsphere", "kubelet", f"{KUBELET}.providerID", ..., "a"),
    value("vsphere", "required", f"{KUBELET}.kind", ..., None),
    value("w01", "audit-policy", "cp.auditPolicyContent", "rules: []", "rules: ["),
    value("w01", "duration", "machineHealthCheck.nodeStartupTimeout", "1h5m", "5 minutes"),
    value("mgmt", "etcd-encryption", "etcdEncryption", [ENCRYPTION], [ENCRYPTION, ENCRYPTION]),
    value(
        "mgmt", "etcd-encryption", "etcdEncryption", ..., [{**ENCRYPTION, "providers": [KMS, KMS]}]
    ),
    value(
        "mgmt",
        "etcd-encryption",
        "etcdEncryption.0.providers.0.kms.socketListenAddress",
        ...,
        "tcp://a",
        {"etcdEncryption": [ENCRYPTION]},
    ),
    value("mgmt", "required", "etcdEncryption", ..., [{**ENCRYPTION, "resources": []}]),
    value("snow", "etcd-encryption", "etcdEncryption", ..., [ENCRYPTION]),
    value("w01", "missing-object", "datacenterRef.name", ..., "other"),
    value("w01", "missing-object", "Machine:/metadata.namespace", "default", "other"),
    value("vsphere", "missing-object", "gitOpsRef.name", ..., "other"),
    value(
        "metal",
        "missing-object",
        "Machine:templateRef",
        {},
        {"kind": "TinkerbellTemplateConfig", "name": "x"},
    ),
    value("snow", "missing-object", "IPPool:/metadata.name", ..., "other"),
    # vSphere
    value("w01", "required", "Datacenter:server", ..., ""),
    value("w01", "vsphere-network", "Datacenter:network", "plain", "/site-a/vm/a"),
    value(
        "w01",
        "vsphere-network",
        "Datacenter:failureDomains",
        [DOMAIN],
        [{**DOMAIN, "network": "a"}],
    ),
    value("w01", "required", "Datacenter:failureDomains", ..., [{**DOMAIN, "folder": ""}]),
    value("w01", "required", "Machine:datastore", ..., ""),
    value("w01", "required", "managementCluster.name", "w01", "mgmt", {"Machine:template": None}),
    value("w01", "choice", "Machine:osFamily", "redhat", "windows"),
    value(
        "w01",
        "bottlerocket-user",
        "Machine:osFamily",
        "ubuntu",
        None,
        {"Machine:users.0.name": "ops"},
    ),
    value("w01", "required", "Machine:users", ..., None),
    value("w01", "required", "Machine:users.0.sshAuthorizedKeys", ["not checked"], [""]),
    value("w01", "required", f"{HOST}.ntpConfiguration.servers", ["udp://a:123", "192.0.2.1"], []),
    value("w01", "host-os", f"{HOST}.ntpConfiguration.servers", ..., ["not a host"]),
    value(
        "w01",
        "certificate",
        f"{HOST}.certBundles",
        [{"name": "a", "data": CERTIFICATE}],
        [{"name": "a", "data": CERTIFICATE + NOT_A_CERTIFICATE}],
    ),
    value("metal", "host-os", f"{HOST}.certBundles", ..., [{"name": "a", "data": CERTIFICATE}]),
    value("snow", "host-os", BOTTLEROCKET, ..., {}),
    value("w01", "host-os", f"{BOTTLEROCKET}.kernel.sysctlSettings", {"a": ""}, {"": "a"}),
    value("w01", "host-os", f"{BOTTLEROCKET}.boot.bootKernelParameters", {"a": []}, {"": []}),
    value("w01", "host-os", f"{BOTTLEROCKET}.kubernetes.allowedUnsafeSysctls", ["a"], [""]),
    value("w01", "host-os", f"{BOTTLEROCKET}.kubernetes.clusterDNSIPs", ["10.96.0.10"], ["dns"]),
    value("w01", "host-os", f"{BOTTLEROCKET}.kubernetes.maxPods", 0, -1),
    # Bare metal
    value("metal", "tinkerbell-ip", "Datacenter:tinkerbellIP", ..., "tinkerbell"),
    value("metal", "url", "Datacenter:hookImagesURLPath", "/hook", "hook"),
    value("metal", "url", "Machine:osImageURL", ..., "images/ubuntu.gz"),
    value(
        "metal",
        "iso-boot",
        "Datacenter:isoBoot",
        True,
        False,
        {"Datacenter:hookIsoURL": "https://a/hook.iso"},
    ),
    value("metal", "hardware", "Machine:hardwareSelector", ..., {}),
    value("metal", "hardware", "Machine:hardwareSelector", ..., {"a": "b", "c": "d"}),
    value("metal", "hardware", "Machine:hardwareAffinity", ..., affinity("Exists")),
    value(
        "metal",
        "hardware",
        "Machine:hardwareAffinity",
        affinity("Exists"),
        affinity("Exists", "a"),
        BY_AFFINITY,
    ),
    value(
        "metal",
        "required",
        "Machine:hardwareAffinity",
        affinity("In", "a"),
        affinity("In"),
        BY_AFFINITY,
    ),
    value(
        "metal",
        "required",
        "Machine:hardwareAffinity",
        affinity("NotIn", "a"),
        {"required": []},
        BY_AFFINITY,
    ),
    value(
        "metal",
        "choice",
        "Machine:hardwareAffinity",
        affinity("DoesNotExist"),
        affinity("Gt", "1"),
        BY_AFFINITY,
    ),
    value("metal", "choice", "Machine:osFamily", None, "debian"),
    ("metal", "required", {"Machine:users.0.name": ""}, {"Machine:users.0.sshAuthorizedKeys": []}),
    # Snow
    value("snow", "required", "Datacenter:identityRef", ..., None),
    value("snow", "choice", "Datacenter:identityRef.kind", ..., "ConfigMap"),
    value("snow", "required", "Machine:devices", ..., []),
    value("snow", "choice", "Machine:osFamily", ..., None),
    value("snow", "snow-instance", "Machine:instanceType", "sbe-g.12xlarge", "m5.large"),
    value("snow", "choice", "Machine:physicalNetworkConnector", "RJ45", "USB"),
    value("snow", "snow-network", f"{INTERFACES}.1.primary", None, True),
    value("snow", "snow-network", f"{INTERFACES}.0.primary", ..., False),
    value("snow", "snow-network", INTERFACES, ..., None),
    value("snow", "", INTERFACES, [{"primary": True}, *[{}] * 7], [{"primary": True}, *[{}] * 8]),
    value(
        "snow",
        "snow-volume",
        "Machine:containersVolume.size",
        25,
        24,
        {"Machine:osFamily": "bottlerocket"},
    ),
    value(
        "snow",
        "snow-volume",
        "Machine:nonRootVolumes",
        [{"size": 8, "deviceName": "/dev/sdb"}],
        [{"size": 8, "deviceName": "/dev/sda1"}],
    ),
    value("snow", "ip-pool", "IPPool:pools.0.ipEnd", "192.0.2.101", "192.0.2.100"),
    value("snow", "ip-pool", "IPPool:pools.0.ipEnd", ..., "192.0.3.1"),
    value("snow", "ip-pool", "IPPool:pools.0.gateway", "198.51.100.1", "gateway"),
    value("snow", "ip-pool", "IPPool:pools.0.subnet", ..., "192.0.2.0"),
    # Nutanix
    value(
        "nutanix",
        "required",
        "Datacenter:@paused",
        "true",
        "True",
        {"Datacenter:credentialRef.name": ""},
    ),
    value("nutanix", "required", "Datacenter:port", ..., 0),
    value("nutanix", "choice", "Datacenter:credentialRef.kind", ..., "ConfigMap"),
    value(
        "nutanix", "certificate", "Datacenter:additionalTrustBundle", CERTIFICATE, NOT_A_CERTIFICATE
    ),
    value(
        "nutanix",
        "required",
        "Datacenter:failureDomains",
        nutanix_domain(),
        nutanix_domain(cluster={"type": "uuid"}),
    ),
    value("nutanix", "required", "Machine:project", NAMED, {"type": "uuid", "name": "a"}),
    value("nutanix", "machine-size", "Machine:vcpuSockets", 2, 1),
    value("nutanix", "machine-size", "Machine:memorySize", 2**32, "4G"),
    value("nutanix", "machine-size", "Machine:systemDiskSize", "0.5Ti", "39Gi"),
    value("nutanix", "choice", "Machine:osFamily", "redhat", "bottlerocket"),
    value(
        "nutanix",
        "required",
        "Machine:additionalCategories",
        [{"key": "a", "value": "b"}],
        [{"key": "", "value": "b"}],
    ),
    value("nutanix", "required", "Machine:users.0.name", ..., ""),
    # CloudStack
    value("cloudstack", "required", "Machine:computeOffering", {"id": "1"}, {}),
    value("cloudstack", "choice", "Machine:affinity", "anti", "always"),
    value(
        "cloudstack",
        "cloudstack-affinity",
        "Machine:affinity",
        "",
        "pro",
        {"Machine:affinityGroupIds": ["a"]},
    ),
    value(
        "cloudstack", "cloudstack-details", "Machine:userCustomDetails", {"a": "b"}, {"memory": "1"}
    ),
    value("cloudstack", "required", "Machine:diskOffering", DISK, {**DISK, "label": ""}),
    value("cloudstack", "cloudstack-disk", "Machine:diskOffering", ..., {**DISK, "mountPath": "/"}),
    value(
        "cloudstack",
        "cloudstack-disk",
        "Machine:diskOffering",
        dict.fromkeys(DISK, ""),
        {**DISK, "name": ""},
    ),
    value("cloudstack", "cloudstack-symlink", "Machine:symlinks", ..., {"/a/": "/b"}),
    value("cloudstack", "cloudstack-symlink", "Machine:symlinks", ..., {"/a": "/b c"}),
    # Identity and GitOps
    value("vsphere", "required", "OIDC:clientId", ..., None),
    value("vsphere", "oidc", "OIDC:issuerUrl", ..., "http://sso.example.com"),
    value("vsphere", "oidc", "OIDC:requiredClaims.1", ..., {"claim": "b", "value": "c"}),
    value("vsphere", "required", "Iam:backendMode", ..., []),
    value("vsphere", "iam", "Iam:backendMode", ["anything"], ["MountedFile"]),
    value("vsphere", "required", "Iam:mapRoles.0.username", ..., ""),
    value("vsphere", "required", "Iam:mapUsers", ..., [{"userARN": "", "username": "a"}]),
    value("vsphere", "flux", "Flux:git", ..., {"repositoryUrl": "ssh://git@example.com/a"}),
    value("vsphere", "flux", "Flux:github", ..., None),
    value("vsphere", "flux", "Flux:github.repository", "a.b_c", "a/b"),
    value(
        "vsphere",
        "flux",
        "Flux:git.repositoryUrl",
        "ssh://git@example.com/a",
        "https://a/b",
        BY_GIT,
    ),
    value(
        "vsphere",
        "choice",
        "Flux:git.sshKeyAlgorithm",
        "rsa",
        "dsa",
        {**BY_GIT, "Flux:git.repositoryUrl": "ssh://a/b"},
    ),
    value("vsphere", "flux", "Flux:branch", "team/main", "a b"),
]

BOTH_IN_PLACE = {PLANE_ROLLOUT: IN_PLACE, WORKER_ROLLOUT: IN_PLACE}
ANY_IMAGE = {"Machine:template": "/site/vm/bottlerocket"}
ON_1_28 = {
    "kubernetesVersion": "1.28",
    "Datacenter:osImageURL": None,
    "Machine:osFamily": "bottlerocket",
}
WARNINGS = [
    value("vsphere", "kubernetes-version", "kubernetesVersion", "1.30", "1.3", ANY_IMAGE),
    value("w01", "kubernetes-version", "kubernetesVersion", ..., None),
    value("vsphere", "worker-skew", "workers.0.kubernetesVersion", "1.31", "1.30", ANY_IMAGE),
    value("vsphere", "worker-skew", "workers.0.kubernetesVersion", "1.33", "1.34", ANY_IMAGE),
    value("w01", "version", "eksaVersion", "v0.26.1", "0.26.1"),
    value("w01", "worker-name", "workers.1", group("gpu.a"), group("GPU nodes")),
    value("w01", "cidr-overlap", "net.services.cidrBlocks.0", ..., "10.244.1.0/24"),
    value("w01", "feature-flag", PLANE_ROLLOUT, ..., IN_PLACE),
    value("w01", "feature-flag", "cp.apiServerExtraArgs", {}, {"oidc-client-id": "a"}),
    value("w01", "etcd-encryption", "@paused", "true", "false", {"etcdEncryption": [ENCRYPTION]}),
    value("w01", "endpoint", "cp.endpoint.host", ..., "api.example.com"),
    value(
        "w01", "os-family", "externalEtcdConfiguration", ..., ETCD, {"Machine:osFamily": "ubuntu"}
    ),
    value(
        "w01",
        "failure-domain",
        "workers.0.failureDomains",
        ["a"],
        ["b"],
        {"Datacenter:failureDomains": [DOMAIN]},
    ),
    value(
        "w01",
        "failure-domain",
        "Datacenter:failureDomains",
        [],
        [DOMAIN],
        {"workers.0.failureDomains": ["a", "a"]},
    ),
    value("metal", "os-family", "kubernetesVersion", "1.28", "1.29", ON_1_28),
    value("metal", "kubernetes-version", "kubernetesVersion", "1.21", "1.20", ON_1_28),
    value("metal", "os-image", "Machine:osImageURL", "", "https://a/133.gz"),
    value(
        "metal",
        "os-image",
        "Machine:osImageURL",
        "https://a/133.gz",
        "",
        {"Datacenter:osImageURL": None},
    ),
    value("metal", "image-version", "workers.0.kubernetesVersion", "1.33", "1.32"),
    ("metal", "rollout", BOTH_IN_PLACE, {PLANE_ROLLOUT: IN_PLACE}),
    value("metal", "rollout", SCALING, ..., {"maxCount": 3}, BOTH_IN_PLACE),
    ("metal", "rollout", ON_1_28, {**ON_1_28, **BOTH_IN_PLACE}),
    value("metal", "tinkerbell-ip", "cp.endpoint.host", ..., "192.0.2.2"),
    value(
        "metal",
        "iso-boot",
        "Datacenter:hookIsoURL",
        "/hook.iso",
        "/hook.img",
        {"Datacenter:isoBoot": True},
    ),
    value(
        "metal", "proxy", "Datacenter:hookImagesURLPath", "/hook", "", {"proxyConfiguration": PROXY}
    ),
    value("nutanix", "nutanix-port", "Datacenter:port", 65535, 65536),
    value("nutanix", "image-version", "Machine:image", {"type": "uuid", "uuid": "a"}, NAMED),
    value("nutanix", "nutanix-gpu", "Machine:gpus", [], [NAMED]),
    value(
        "nutanix",
        "nutanix-excluded-ips",
        "Datacenter:ccmExcludeNodeIPs",
        ["10.0.0.1", "10.0.0.0/8", "10.0.0.1-10.0.0.1"],
        ["10.0.0.2-10.0.0.1"],
    ),
    value(
        "nutanix",
        "failure-domain",
        "Datacenter:failureDomains",
        ...,
        nutanix_domain(workerMachineGroups=["other"]),
    ),
    value(
        "nutanix",
        "failure-domain",
        "workers.0.count",
        1,
        2,
        {"Datacenter:failureDomains": nutanix_domain(workerMachineGroups=["md-0"])},
    ),
    value("cloudstack", "cloudstack-zones", "Datacenter:zones", ..., []),
    value("cloudstack", "image-version", "Machine:template", {"name": "rhel_133"}, {"id": "1"}),
    value("cloudstack", "cloudstack-removed", "eksaVersion", "v0.25.9", "v0.26.0"),
]

# By the rule in a file's name, or by the file. What only the schema refuses has no code.
_REFUSED_BY = {
    "C1": "requiredClaims: must be a list",
    "C2": "unknown field",
    "C9": "[eksa-control-plane-count]",
    "C12": "[eksa-required]",
    "C23": "[eksa-choice]",
    "C23--cluster_invalid_empty_identity_providers": "identityProviderRefs[0]: must be an object",
    "C24": "[eksa-proxy]",
    "C24--cluster_invalid_missing_http_proxy": "[eksa-required]",
    "C27": "[eksa-packages]",
    "C32": "[eksa-missing-object]",
    "C33": "[eksa-choice]",
    "C59": "[eksa-certificate]",
    "C61": "[eksa-required]",
    "C68": "[eksa-oidc]",
    "C68--cluster_invalid_oidc_null_issuer_url": "[eksa-required]",
    "C69": "[eksa-iam]",
    "C69--cluster_1_21_awsiam_no_awsregion": "awsRegion: required field is missing",
}


def refused_by(path):
    """What the error about one of upstream's invalid files says."""
    return _REFUSED_BY.get(path.stem) or _REFUSED_BY[path.stem.partition("--")[0]]
