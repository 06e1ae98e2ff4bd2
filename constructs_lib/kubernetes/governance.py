"""Tell synth what a cluster enforces, and what a team does."""

from collections.abc import Iterable, Mapping

from constructs_lib.admission.patches import Patch
from constructs_lib.admission.rules import Rule
from constructs_lib.admission.selectors import Selector, names
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kubernetes.bundles.sources import BundleSource, Download, gather
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.kubernetes.synth.scoped import Exemption, Existing, ScopedPatch, ScopedRule
from constructs_lib.objects import Identity
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.model import AppModel, errors_at
from constructs_lib.terraform.warnings import report


def declare_existing(
    scope: IConstruct,
    source: BundleSource | Iterable[BundleSource],
    *,
    provider: framework.TerraformProvider | None = None,
    sha256: str | Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> None:
    """Have synth judge by CRDs, admission policies and Namespaces that a cluster already has.

    Nothing of them is deployed. They judge every stack that reaches the same cluster.

    Args:
        scope: A stack or a construct in it, or the app for every cluster.
        source: As for `Bundle`, such as a file with the output of `kubectl get -o yaml`.
        provider: Names the cluster. Default: the stack's.
        sha256: As on `Bundle`.
        headers: As on `Bundle`.
    """
    with errors_at(scope):
        stack = None if isinstance(scope, framework.App) else synthesized(scope)
        documents, warnings = gather(source, Download(sha256, headers, None, None))
    AppModel.of(scope).add(Existing(stack, provider, documents))
    if stack:
        report(stack.construct, warnings)


def add_rule(scope: IConstruct, rule: Rule) -> None:
    """Fail synth on what a function finds wrong with any object below a scope.

    It sees each object as it is at synth, whenever that was declared, and a release's too.

    Args:
        scope: The app, a stack or any construct.
    """
    with errors_at(scope):
        if not callable(rule):
            raise Finding(("add_rule",), "takes a function of an object's dict.").as_error()
    AppModel.of(scope).add(ScopedRule(scope.node.path, rule))


def exempt_from_rule(
    scope: IConstruct, rule: Rule, *, reason: str, select: Selector | None = None
) -> None:
    """Let an object pass by one rule.

    Args:
        scope: The object's `Manifest`, or a construct around it.
        rule: The function that `add_rule` was given.
        reason: For whoever reads the code. It must not be empty.
        select: As on `Bundle`, such as for one object of a release. Default: all below `scope`.
    """
    with errors_at(scope):
        if not callable(rule):
            raise Finding(("rule",), "must be the function that add_rule was given.").as_error()
        if not isinstance(reason, str) or not reason.strip():
            raise Finding(("reason",), "must say why the rule does not apply.").as_error()
        _check_selector(select or "*")
    AppModel.of(scope).add(Exemption(scope.node.path, rule, select))


def add_patches(scope: IConstruct, patches: Mapping[Selector, Patch]) -> None:
    """Change the objects that are declared below a scope from now on, before they are checked.

    Patches of an outer scope come first, and a bundle's own come last.

    Args:
        scope: The app, a stack or any construct.
        patches: As on `Bundle`. A selector may name no object, and no patch may rename one.
    """
    app = AppModel.of(scope)
    with errors_at(scope):
        if not isinstance(patches, Mapping):
            raise Finding(("add_patches",), "takes a dict from selectors to patches.").as_error()
        added = [ScopedPatch(scope.node.path, *pair) for pair in patches.items()]
        for each in added:
            _check_selector(each.selector)
            _refuse_earlier_objects(app, each)
    for each in added:
        app.add(each)


def _check_selector(selector: Selector) -> None:
    if not callable(selector):
        names(selector, Identity("", "", "", ""), {})


def _refuse_earlier_objects(app: AppModel, patch: ScopedPatch) -> None:
    for each in (each for each in app.of_class(Declaration) if not each.delivery.contents):
        path = "/".join((each.stack.path, *each.stack.path_of(each.construct)))
        if patch.covers(path) and names(patch.selector, each.identity, each.canonical.manifest):
            raise ConfigError(
                f"add_patches: {each.identity} was declared earlier, by {path}. Add the patches "
                "before their objects."
            )
