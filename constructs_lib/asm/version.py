"""Tell the checks across a stack which ASM version its objects are for."""

from constructs_lib.kinds.istio.analysis.versions import parse_version
from constructs_lib.kubernetes.inventory import Inventory
from constructs_lib.terraform.engine import IConstruct
from constructs_lib.terraform.stack_parts import errors_at


def declare_asm_version(scope: IConstruct, version: str) -> None:
    """Warn about each kind, apiVersion and field in the stack that this ASM version lacks.

    A stack whose provider reaches a `ServiceMesh` with a known version needs no declaration.

    Args:
        scope: The stack, or any construct in it.
        version: Such as `1.24`, or `v1.24.6.64-g1a2b3c4d-aliyun` as the console shows it.
    """
    with errors_at(scope):
        parse_version(version)
    Inventory.of(scope).facts["asm_version"] = version
