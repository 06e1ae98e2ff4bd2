"""The `clusters` option of a mesh and of an ingress."""

from collections.abc import Sequence

from constructs_lib.ack import AckCluster
from constructs_lib.errors import Finding


def cluster_ids(clusters: Sequence[AckCluster | str]) -> list[str]:
    """The id of each cluster, which may be given as its id."""
    if not isinstance(clusters, list | tuple):
        raise Finding(("clusters",), "must be a list of ACK clusters or their ids.").as_error()
    ids = [c if isinstance(c, str) else getattr(c, "cluster_id", "") for c in clusters]
    for index, each in enumerate(ids):
        if not each:
            raise Finding(("clusters", index), "must be an ACK cluster or its id.").as_error()
        if each in ids[:index]:
            raise Finding(("clusters", index), "is listed twice. Keep one.").as_error()
    return ids
