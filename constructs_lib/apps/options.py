"""What every kind of app takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from constructs_lib.kinds.k8s.models.pod import Container
from constructs_lib.kubernetes import ComponentOptions


@dataclass(frozen=True)
class Storage:
    """A claim that is mounted in the app's container. It is protected.

    Args:
        path: Where it is mounted.
        size: Such as `10Gi`.
        name: The claim is named `<app>-<name>`. Default: `data`.
        storage_class: Default: the cluster's.
        shared: Whether pods on several nodes can mount it. Default: the app has one pod, which
            stops before its successor starts.
    """

    path: str
    size: str
    name: str = "data"
    storage_class: str | None = None
    shared: bool = False


class AppOptions(ComponentOptions, total=False):
    """The options of `Application`, which has their meanings."""

    name: str
    namespace: str
    command: Sequence[str]
    args: Sequence[str]
    env: Mapping[str, str]
    secrets: Mapping[str, str]
    files: Mapping[str, str]
    storage: Storage | Sequence[Storage]
    sidecars: Sequence[Container]
    cpu: str
    memory: str
    user: int | None
    labels: Mapping[str, str]
    container: Mapping[str, Any]
    pod: Mapping[str, Any]
