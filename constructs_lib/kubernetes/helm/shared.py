"""What `HelmChart` and `HelmRelease` share in an app."""

from constructs_lib.charts.helm import Helm
from constructs_lib.terraform.model import StackModel


def helm_of(stack: StackModel) -> Helm:
    """The app's one, so that stacks with the same inputs share a rendering."""
    if not stack.app.of_class(Helm):
        stack.app.add(Helm())
    return stack.app.of_class(Helm)[0]
