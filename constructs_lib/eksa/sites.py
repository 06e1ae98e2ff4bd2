"""Describe a site once, so that a cluster is a name, a version, an endpoint and its node groups."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Generic, TypeVar

from pydantic import Field

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.eksa.facts import API_VERSION, WORKER_GROUPS
from constructs_lib.kinds.eksa.models.cluster import Taint
from constructs_lib.objects.fields import FreeForm, Int
from constructs_lib.objects.model import Model
from constructs_lib.objects.values import JsonObject

_CONTROL_PLANE = "control-plane"


class Nodes(Model):
    """What the node groups of any site have.

    Attributes:
        version: Of Kubernetes, for a worker group that lags behind. Default: the cluster's.
        machine: More fields of the machine config's spec, by their wire names.
    """

    count: Annotated[Int, Field(ge=0)]
    labels: dict[str, str] | None = None
    taints: list[Taint] | None = None
    version: str | None = None
    machine: FreeForm | None = None


class VirtualMachines(Nodes):
    """A node group on vSphere. Default: 2 CPUs, 8 GiB of memory and 25 GiB of disk."""

    cpus: Int = 2
    memory_mib: Int = 8192
    disk_gib: Int = 25


class Servers(Nodes):
    """A node group on bare metal.

    Attributes:
        hardware: The one label that picks its servers, such as `{"type": "worker"}`.
    """

    hardware: dict[str, str]


_Group = TypeVar("_Group", bound=Nodes)


class _Site(Model, Generic[_Group]):
    _provider: ClassVar[str]
    _group_type: ClassVar[type[Nodes]]

    images: Annotated[dict[str, str], Field(min_length=1)]
    ssh_keys: Annotated[list[str], Field(min_length=1)]
    user: str = "ec2-user"
    pod_cidr: str = "10.244.0.0/16"
    service_cidr: str = "10.96.0.0/12"

    def cluster(
        self,
        name: str,
        *,
        version: str,
        endpoint: str,
        control_plane: _Group,
        workers: Mapping[str, _Group],
        spec: Mapping[str, object] | None = None,
    ) -> list[JsonObject]:
        """The `config` of a `WorkloadCluster`. It shares no object with another cluster's.

        Args:
            version: Of Kubernetes. To upgrade, raise it: each group gets that version's image.
            endpoint: The free address that its API server is to have.
            workers: By name.
            spec: More fields of the Cluster's spec, by their wire names. They replace the site's.
        """
        if not isinstance(workers, Mapping) or _CONTROL_PLANE in workers:
            raise ConfigError(
                f'{name}: workers: must be a dict by name, without "{_CONTROL_PLANE}".'
            )
        datacenter = self._object("DatacenterConfig", name, self._datacenter())
        machines, groups = [], {}
        for group_name, group in {_CONTROL_PLANE: control_plane, **workers}.items():
            try:
                machine = self._machine_config(f"{name}-{group_name}", group, version)
            except ConfigError as error:
                raise error.about(f"{name}: {group_name}") from None
            machines.append(machine)
            own = group.to_wire()
            groups[group_name] = {
                **{field: own.get(field) for field in ("count", "labels", "taints")},
                "machineGroupRef": _reference(machine),
                "kubernetesVersion": group.version,
            }
        cluster = {
            "kubernetesVersion": version,
            "datacenterRef": _reference(datacenter),
            "clusterNetwork": {
                "cniConfig": {"cilium": {}},
                "pods": {"cidrBlocks": [self.pod_cidr]},
                "services": {"cidrBlocks": [self.service_cidr]},
            },
            "controlPlaneConfiguration": {
                **groups.pop(_CONTROL_PLANE),
                "endpoint": {"host": endpoint},
            },
            WORKER_GROUPS: [{"name": each, **group} for each, group in groups.items()] or None,
            **(spec or {}),
        }
        return [_object("Cluster", name, cluster), datacenter, *machines]

    def _machine_config(self, name: str, group: _Group, version: str) -> JsonObject:
        if not isinstance(group, self._group_type):
            raise ConfigError(f"must be {self._group_type.__name__}(...) on this site.")
        if (version := group.version or version) not in self.images:
            message = f'the site has no image for "{version}". Add one to its images.'
            raise Finding(("version",), message).as_error()
        users = [{"name": self.user, "sshAuthorizedKeys": list(self.ssh_keys)}]
        spec = {**self._machine(group, self.images[version]), "users": users}
        return self._object("MachineConfig", name, spec | (group.machine or {}))

    def _object(self, suffix: str, name: str, spec: JsonObject) -> JsonObject:
        return _object(self._provider + suffix, name, spec)

    def _datacenter(self) -> JsonObject:
        raise NotImplementedError

    def _machine(self, group: _Group, image: str) -> JsonObject:
        raise NotImplementedError


class VSphereSite(_Site[VirtualMachines]):
    """A vCenter's datacenter, for any number of clusters.

    Attributes:
        images: The template for each Kubernetes version.
        ssh_keys: Public keys of `user`.
        thumbprint: Of a vCenter certificate that no authority signed. Default: none.
        extra_fields: More fields of the datacenter config's spec.
    """

    _provider = "VSphere"
    _group_type = VirtualMachines

    server: str
    datacenter: str
    network: str
    datastore: str
    resource_pool: str
    folder: str | None = None
    thumbprint: str | None = None
    os_family: str = "bottlerocket"

    def _datacenter(self) -> JsonObject:
        names = ("server", "datacenter", "network", "thumbprint")
        return {name: getattr(self, name) for name in names} | (self.extra_fields or {})

    def _machine(self, group: VirtualMachines, image: str) -> JsonObject:
        return {
            "template": image,
            "osFamily": self.os_family,
            "numCPUs": group.cpus,
            "memoryMiB": group.memory_mib,
            "diskGiB": group.disk_gib,
            "datastore": self.datastore,
            "resourcePool": self.resource_pool,
            "folder": self.folder,
        }


class BareMetalSite(_Site[Servers]):
    """The servers that one Tinkerbell provisions.

    Attributes:
        tinkerbell_ip: The management cluster's.
        images: The URL of the operating system's image for each Kubernetes version.
        ssh_keys: Public keys of `user`.
        extra_fields: More fields of the datacenter config's spec.
    """

    _provider = "Tinkerbell"
    _group_type = Servers

    tinkerbell_ip: str
    os_family: str = "ubuntu"

    def _datacenter(self) -> JsonObject:
        return {"tinkerbellIP": self.tinkerbell_ip, **(self.extra_fields or {})}

    def _machine(self, group: Servers, image: str) -> JsonObject:
        return {"osImageURL": image, "osFamily": self.os_family, "hardwareSelector": group.hardware}


def _object(kind: str, name: str, spec: JsonObject) -> JsonObject:
    return {"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}


def _reference(target: JsonObject) -> JsonObject:
    return {"kind": target["kind"], "name": target["metadata"]["name"]}
