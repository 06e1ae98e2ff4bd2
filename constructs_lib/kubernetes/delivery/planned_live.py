"""`kubernetes_manifest` asks the cluster at plan, and repeats its values there."""

from constructs_lib.errors import Finding
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import leaves
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.literals import escape
from constructs_lib.terraform.references import References

CRD_NEEDS_OWN_STACK = (
    "but Terraform needs the CRD to exist when it plans a kubernetes_manifest. "
    "Use KubectlProvider, or two stacks:\n"
    '    crds = Bundle(first, "crds", source, part="crds")\n'
    '    Bundle(second, "objects", source, part="objects", depends_on=[crds])'
)


def refuse_cluster_in_same_stack(objects: list[FinalObject], references: References) -> None:
    """An object that cannot be planned until its cluster is deployed."""
    for key, first in {each.provider_key: each for each in reversed(objects)}.items():
        for source in references.sources_of(key):
            advice = (
                "but Terraform must reach the cluster to plan a kubernetes_manifest. Move the "
                "manifests and their provider to a second stack, or use KubectlProvider."
            )
            start = f"its provider gets its settings from {source.node.path}, which this same stack"
            if isinstance(source, framework.TerraformResource):
                first.report(Finding((), f"{start} creates, {advice}"))
                break
            if isinstance(source, framework.TerraformModule):
                # A module may only look things up, which works.
                message = f"{start} may create, {advice}"
                first.report(Finding.warning((), message, "cluster-from-module"))


def refuse_printed_secrets(objects: list[FinalObject], references: References) -> None:
    """A secret in a resource that repeats its values without the mark."""
    advice = "Move the value to a Secret, or use KubectlProvider, which hides it."
    for each in objects:
        found = dict.fromkeys(each.traits.secret_paths(each.body), "this secret")
        for path, value in leaves(each.body) if contains_token(each.body) else ():
            for source in references.behind(escape(value)) if is_token(value) else ():
                if isinstance(source, framework.TerraformVariable) and source.sensitive:
                    found[path] = f"the sensitive variable {source.node.path} here"
        for path, what in found.items():
            each.report(Finding.harm(path, f"a plan prints {what}. {advice}", "printed-secret"))
