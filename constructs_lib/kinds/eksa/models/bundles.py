# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The Bundles kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class ClusterTemplate(Model):
    """At `spec.versionsBundles[].aws.clusterTemplate`,
    `spec.versionsBundles[].docker.clusterTemplate`,
    `spec.versionsBundles[].nutanix.clusterTemplate` and elsewhere.
    """

    uri: str | None = None


class Manifest(Model):
    """At `spec.versionsBundles[].aws.components`, `spec.versionsBundles[].certManager.manifest`,
    `spec.versionsBundles[].cilium.manifest` and elsewhere.
    """

    uri: str | None = None


class Image(Model):
    """At `spec.versionsBundles[].aws.controller`, `spec.versionsBundles[].aws.kubeProxy`,
    `spec.versionsBundles[].bootstrap.controller` and elsewhere.
    """

    arch: list[str] | None = None
    description: str | None = None
    image_digest: Annotated[str | None, Field(alias="imageDigest")] = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    uri: str | None = None


class Metadata(Model):
    """At `spec.versionsBundles[].aws.metadata`, `spec.versionsBundles[].bootstrap.metadata`,
    `spec.versionsBundles[].cloudStack.metadata` and elsewhere.
    """

    uri: str | None = None


class Aws(Model):
    """At `spec.versionsBundles[].aws`."""

    cluster_template: Annotated[ClusterTemplate, Field(alias="clusterTemplate")]
    components: Manifest
    controller: Image
    kube_proxy: Annotated[Image, Field(alias="kubeProxy")]
    metadata: Metadata
    version: str


class Components(Model):
    """At `spec.versionsBundles[].bootstrap.components`,
    `spec.versionsBundles[].cloudStack.components`,
    `spec.versionsBundles[].clusterAPI.components` and elsewhere.
    """

    uri: str | None = None


class Bootstrap(Model):
    """At `spec.versionsBundles[].bootstrap`, `spec.versionsBundles[].etcdadmBootstrap`."""

    components: Components
    controller: Image
    kube_proxy: Annotated[Image, Field(alias="kubeProxy")]
    metadata: Metadata
    version: str


class BottlerocketBootstrapContainers(Model):
    """At `spec.versionsBundles[].bottlerocketBootstrapContainers`."""

    multi_network_bootstrap: Annotated[Image | None, Field(alias="multiNetworkBootstrap")] = None


class BottlerocketHostContainers(Model):
    """At `spec.versionsBundles[].bottlerocketHostContainers`."""

    admin: Image
    control: Image
    kubeadm_bootstrap: Annotated[Image, Field(alias="kubeadmBootstrap")]


class CertManager(Model):
    """At `spec.versionsBundles[].certManager`."""

    acmesolver: Image
    cainjector: Image
    controller: Image
    ctl: Image | None = None
    manifest: Manifest
    startupapicheck: Image
    version: str | None = None
    webhook: Image


class Cilium(Model):
    """At `spec.versionsBundles[].cilium`."""

    cilium: Image
    helm_chart: Annotated[Image | None, Field(alias="helmChart")] = None
    manifest: Manifest | None = None
    operator: Image
    version: str | None = None


class CloudStack(Model):
    """At `spec.versionsBundles[].cloudStack`."""

    cluster_api_controller: Annotated[Image, Field(alias="clusterAPIController")]
    components: Components
    kube_rbac_proxy: Annotated[Image, Field(alias="kubeRbacProxy")]
    kube_vip: Annotated[Image, Field(alias="kubeVip")]
    metadata: Metadata
    version: str


class ClusterApi(Model):
    """At `spec.versionsBundles[].clusterAPI`."""

    components: Components
    controller: Image
    kube_proxy: Annotated[Image, Field(alias="kubeProxy")]
    metadata: Metadata
    version: str


class ControlPlane(Model):
    """At `spec.versionsBundles[].controlPlane`."""

    components: Components
    controller: Image
    kube_proxy: Annotated[Image, Field(alias="kubeProxy")]
    metadata: Metadata
    version: str


class Docker(Model):
    """At `spec.versionsBundles[].docker`."""

    cluster_template: Annotated[ClusterTemplate, Field(alias="clusterTemplate")]
    components: Components
    kube_proxy: Annotated[Image, Field(alias="kubeProxy")]
    manager: Image
    metadata: Metadata
    version: str


class Bottlerocket(Model):
    """At `spec.versionsBundles[].eksD.ami.bottlerocket`,
    `spec.versionsBundles[].eksD.ova.bottlerocket`,
    `spec.versionsBundles[].eksD.raw.bottlerocket`.
    """

    arch: list[str] | None = None
    description: str | None = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    sha256: str | None = None
    sha512: str | None = None
    uri: str | None = None


class Ami(Model):
    """At `spec.versionsBundles[].eksD.ami`."""

    bottlerocket: Bottlerocket | None = None


class Containerd(Model):
    """At `spec.versionsBundles[].eksD.containerd`."""

    arch: list[str] | None = None
    description: str | None = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    sha256: str | None = None
    sha512: str | None = None
    uri: str | None = None


class Crictl(Model):
    """At `spec.versionsBundles[].eksD.crictl`."""

    arch: list[str] | None = None
    description: str | None = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    sha256: str | None = None
    sha512: str | None = None
    uri: str | None = None


class Etcdadm(Model):
    """At `spec.versionsBundles[].eksD.etcdadm`."""

    arch: list[str] | None = None
    description: str | None = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    sha256: str | None = None
    sha512: str | None = None
    uri: str | None = None


class Imagebuilder(Model):
    """At `spec.versionsBundles[].eksD.imagebuilder`."""

    arch: list[str] | None = None
    description: str | None = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    sha256: str | None = None
    sha512: str | None = None
    uri: str | None = None


class Ova(Model):
    """At `spec.versionsBundles[].eksD.ova`."""

    bottlerocket: Bottlerocket | None = None


class Raw(Model):
    """At `spec.versionsBundles[].eksD.raw`."""

    bottlerocket: Bottlerocket | None = None


class EksD(Model):
    """At `spec.versionsBundles[].eksD`."""

    ami: Ami | None = None
    channel: str | None = None
    components: str | None = None
    containerd: Containerd | None = None
    crictl: Crictl | None = None
    etcdadm: Etcdadm | None = None
    git_commit: Annotated[str | None, Field(alias="gitCommit")] = None
    imagebuilder: Imagebuilder | None = None
    kind_node: Annotated[Image | None, Field(alias="kindNode")] = None
    kube_version: Annotated[str | None, Field(alias="kubeVersion")] = None
    manifest_url: Annotated[str | None, Field(alias="manifestUrl")] = None
    name: str | None = None
    ova: Ova | None = None
    raw: Raw | None = None


class Eksa(Model):
    """At `spec.versionsBundles[].eksa`."""

    cli_tools: Annotated[Image, Field(alias="cliTools")]
    cluster_controller: Annotated[Image, Field(alias="clusterController")]
    components: Components
    diagnostic_collector: Annotated[Image, Field(alias="diagnosticCollector")]
    version: str | None = None


class EtcdadmController(Model):
    """At `spec.versionsBundles[].etcdadmController`."""

    components: Components
    controller: Image
    kube_proxy: Annotated[Image, Field(alias="kubeProxy")]
    metadata: Metadata
    version: str


class Flux(Model):
    """At `spec.versionsBundles[].flux`."""

    helm_controller: Annotated[Image, Field(alias="helmController")]
    kustomize_controller: Annotated[Image, Field(alias="kustomizeController")]
    notification_controller: Annotated[Image, Field(alias="notificationController")]
    source_controller: Annotated[Image, Field(alias="sourceController")]
    version: str | None = None


class Haproxy(Model):
    """At `spec.versionsBundles[].haproxy`."""

    image: Image


class Kindnetd(Model):
    """At `spec.versionsBundles[].kindnetd`."""

    manifest: Manifest
    version: str | None = None


class Nutanix(Model):
    """At `spec.versionsBundles[].nutanix`."""

    cloud_provider: Annotated[Image | None, Field(alias="cloudProvider")] = None
    cluster_api_controller: Annotated[Image, Field(alias="clusterAPIController")]
    cluster_template: Annotated[ClusterTemplate, Field(alias="clusterTemplate")]
    components: Components
    kube_vip: Annotated[Image, Field(alias="kubeVip")]
    metadata: Metadata
    version: str


class PackageController(Model):
    """At `spec.versionsBundles[].packageController`."""

    credential_provider_package: Annotated[
        Image | None, Field(alias="credentialProviderPackage")
    ] = None
    helm_chart: Annotated[Image | None, Field(alias="helmChart")] = None
    package_controller: Annotated[Image, Field(alias="packageController")]
    token_refresher: Annotated[Image, Field(alias="tokenRefresher")]
    version: str | None = None


class Snow(Model):
    """At `spec.versionsBundles[].snow`."""

    bottlerocket_bootstrap_snow: Annotated[Image, Field(alias="bottlerocketBootstrapSnow")]
    components: Components
    kube_vip: Annotated[Image, Field(alias="kubeVip")]
    manager: Image
    metadata: Metadata
    version: str


class Actions(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.actions`."""

    cexec: Image
    image_to_disk: Annotated[Image, Field(alias="imageToDisk")]
    kexec: Image
    oci_to_disk: Annotated[Image, Field(alias="ociToDisk")]
    reboot: Image
    write_file: Annotated[Image, Field(alias="writeFile")]


class Amd(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.initramfs.amd`,
    `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.iso.amd`,
    `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.vmlinuz.amd`.
    """

    arch: list[str] | None = None
    description: str | None = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    sha256: str | None = None
    sha512: str | None = None
    uri: str | None = None


class Arm(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.initramfs.arm`,
    `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.iso.arm`,
    `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.vmlinuz.arm`.
    """

    arch: list[str] | None = None
    description: str | None = None
    name: str | None = None
    os: Choice[Literal["linux", "darwin", "windows"]] | None = None
    os_name: Annotated[str | None, Field(alias="osName")] = None
    sha256: str | None = None
    sha512: str | None = None
    uri: str | None = None


class Initramfs(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.initramfs`."""

    amd: Amd
    arm: Arm


class Iso(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.iso`."""

    amd: Amd
    arm: Arm


class Vmlinuz(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook.vmlinuz`."""

    amd: Amd
    arm: Arm


class Hook(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.hook`."""

    bootkit: Image
    docker: Image
    initramfs: Initramfs
    iso: Iso
    kernel: Image
    vmlinuz: Vmlinuz


class Tink(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack.tink`."""

    nginx: Image | None = None
    tink_controller: Annotated[Image | None, Field(alias="tinkController")] = None
    tink_relay: Annotated[Image | None, Field(alias="tinkRelay")] = None
    tink_relay_init: Annotated[Image, Field(alias="tinkRelayInit")]
    tink_server: Annotated[Image | None, Field(alias="tinkServer")] = None
    tink_worker: Annotated[Image | None, Field(alias="tinkWorker")] = None


class TinkerbellStack(Model):
    """At `spec.versionsBundles[].tinkerbell.tinkerbellStack`."""

    actions: Actions
    boots: Image
    hegel: Image | None = None
    hook: Hook
    rufio: Image | None = None
    stack: Image
    tink: Tink
    tinkerbell_chart: Annotated[Image, Field(alias="tinkerbellChart")]
    tinkerbell_crds: Annotated[Image, Field(alias="tinkerbellCrds")]


class Tinkerbell(Model):
    """At `spec.versionsBundles[].tinkerbell`."""

    cluster_api_controller: Annotated[Image, Field(alias="clusterAPIController")]
    cluster_template: Annotated[ClusterTemplate, Field(alias="clusterTemplate")]
    components: Components
    envoy: Image
    kube_vip: Annotated[Image, Field(alias="kubeVip")]
    metadata: Metadata
    tinkerbell_stack: Annotated[TinkerbellStack | None, Field(alias="tinkerbellStack")] = None
    version: str


class Upgrader(Model):
    """At `spec.versionsBundles[].upgrader`."""

    upgrader: Image


class VSphere(Model):
    """At `spec.versionsBundles[].vSphere`."""

    cluster_api_controller: Annotated[Image, Field(alias="clusterAPIController")]
    cluster_template: Annotated[ClusterTemplate, Field(alias="clusterTemplate")]
    components: Components
    driver: Image | None = None
    kube_proxy: Annotated[Image, Field(alias="kubeProxy")]
    kube_vip: Annotated[Image, Field(alias="kubeVip")]
    manager: Image
    metadata: Metadata
    syncer: Image | None = None
    version: str


class VersionsBundle(Model):
    """At `spec.versionsBundles[]`."""

    aws: Aws | None = None
    bootstrap: Bootstrap
    bottlerocket_bootstrap_containers: Annotated[
        BottlerocketBootstrapContainers | None, Field(alias="bottlerocketBootstrapContainers")
    ] = None
    bottlerocket_host_containers: Annotated[
        BottlerocketHostContainers, Field(alias="bottlerocketHostContainers")
    ]
    cert_manager: Annotated[CertManager, Field(alias="certManager")]
    cilium: Cilium
    cloud_stack: Annotated[CloudStack | None, Field(alias="cloudStack")] = None
    cluster_api: Annotated[ClusterApi, Field(alias="clusterAPI")]
    control_plane: Annotated[ControlPlane, Field(alias="controlPlane")]
    docker: Docker
    eks_d: Annotated[EksD, Field(alias="eksD")]
    eksa: Eksa
    end_of_standard_support: Annotated[str | None, Field(alias="endOfStandardSupport")] = None
    etcdadm_bootstrap: Annotated[Bootstrap, Field(alias="etcdadmBootstrap")]
    etcdadm_controller: Annotated[EtcdadmController, Field(alias="etcdadmController")]
    flux: Flux
    haproxy: Haproxy | None = None
    kindnetd: Kindnetd
    kube_version: Annotated[str, Field(alias="kubeVersion")]
    nutanix: Nutanix | None = None
    package_controller: Annotated[PackageController, Field(alias="packageController")]
    snow: Snow | None = None
    tinkerbell: Tinkerbell | None = None
    upgrader: Upgrader | None = None
    v_sphere: Annotated[VSphere, Field(alias="vSphere")]


class BundlesSpec(Model):
    """At `spec`."""

    cli_max_version: Annotated[str, Field(alias="cliMaxVersion")]
    cli_min_version: Annotated[str, Field(alias="cliMinVersion")]
    number: Int
    versions_bundles: Annotated[list[VersionsBundle], Field(alias="versionsBundles")]


class Bundles(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("Bundles")(
        group="anywhere.eks.amazonaws.com",
        kind="Bundles",
        namespaced=True,
        plural="bundles",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["Bundles"] = "Bundles"
    spec: BundlesSpec | None = None
