"""Checks of what an EnvoyFilter does."""

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis.mesh import Found, Mesh
from constructs_lib.objects.cursor import Cursor

_ROUTES = ("ROUTE_CONFIGURATION", "HTTP_ROUTE")
_REPLACEABLE = ("", "NETWORK_FILTER", "HTTP_FILTER", "VIRTUAL_HOST")


def ignored_operations(mesh: Mesh) -> Found:
    """An operation that Istio's analyzer says has no effect on its target."""
    for member in mesh.all("EnvoyFilter"):
        for entry in Cursor(member.spec, ("spec",))["configPatches"]:
            target, operation = entry["applyTo"].text, entry["patch"]["operation"]
            if (operation.text in ("ADD", "REMOVE") and target in _ROUTES) or (
                operation.text == "REPLACE" and target not in _REPLACEABLE
            ):
                message = (
                    f"Istio does not apply {operation.text} to {target}. Use MERGE or an INSERT."
                )
                yield member, Finding.warning(operation.path, message, "ignored-operation")
