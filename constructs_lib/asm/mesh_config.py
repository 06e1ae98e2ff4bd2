"""The mesh-wide settings, which ASM creates and this library adopts."""

from collections.abc import Iterable, Mapping
from typing import Any

from constructs_lib.kinds.asm.models.mesh_config import ASMMeshConfig, ASMMeshConfigSpec
from constructs_lib.kubernetes import Manifest
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import errors_at


class MeshConfig(Manifest):
    """Sets some fields of the mesh's `ASMMeshConfig`, and keeps all the others as they are.

    The object is adopted and protected: `destroy` fails, and so does deleting this from the code,
    until `release()` has been deployed. Give it a stack of its own.

    Args:
        spec: The fields to manage, typed or as a dict.
        provider: As on `Manifest`.
        ignore_annotations: Keys that a controller writes.
        computed_fields: Paths whose value ASM may rewrite. Default: a rewritten value is drift.
        depends_on: Resources, constructs or stacks to deploy first.
        moved_from: The former id, or the whole former path, such as `"stack/id"`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        spec: ASMMeshConfigSpec | Mapping[str, Any],
        provider: framework.TerraformProvider | None = None,
        ignore_annotations: str | Iterable[str] = (),
        computed_fields: str | Iterable[str] = (),
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        with errors_at(scope, id):
            settings = ASMMeshConfig.from_wire(
                {"kind": "ASMMeshConfig", "metadata": {"name": "default"}, "spec": spec}
            )
        super().__init__(
            scope,
            id,
            settings,
            adopt=True,
            provider=provider,
            ignore_annotations=ignore_annotations,
            computed_fields=computed_fields,
            depends_on=depends_on,
            moved_from=moved_from,
        )
