"""Tell the checks across a stack which version of Kubernetes its objects are for."""

from constructs_lib.kinds.builtin.versions import FACT, parse_minor
from constructs_lib.kubernetes.settings import StackSettings
from constructs_lib.terraform.engine import IConstruct
from constructs_lib.terraform.model import StackModel, errors_at


def declare_kubernetes_version(scope: IConstruct, version: str) -> None:
    """Refuse the stack's built-in apiVersions and fields that this version lacks.

    Later `HelmChart`s in the stack are rendered for it. Default: any release from 1.25 on will do.

    Args:
        scope: The stack, or any construct in it.
        version: Such as `1.31`.
    """
    with errors_at(scope):
        parse_minor(version)
    StackModel.of(scope).single(StackSettings).facts[FACT] = version
