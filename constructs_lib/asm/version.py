"""Tell the checks across a stack which ASM version its objects are for."""

from constructs_lib.kinds.istio.analysis.versions import rules_not_yet_in
from constructs_lib.kubernetes.settings import StackSettings
from constructs_lib.terraform.engine import IConstruct
from constructs_lib.terraform.model import StackModel, errors_at
from constructs_lib.terraform.warnings import Warnings


def declare_asm_version(scope: IConstruct, version: str) -> None:
    """Apply this version's webhook rules, and warn about each kind and field that it lacks.

    Call it before the stack's objects are made.
    A stack whose provider reaches a `ServiceMesh` with a known version needs no declaration.

    Args:
        scope: The stack, or any construct in it.
        version: Such as `1.24`, or `v1.24.6.64-g1a2b3c4d-aliyun` as the console shows it.
    """
    with errors_at(scope):
        codes = rules_not_yet_in(version)
    stack = StackModel.of(scope)
    stack.single(StackSettings).facts["asm_version"] = version
    if codes:
        Warnings.of(stack.construct).silence(*codes)
