"""Where cdktf's synth calls the library.

cdktf first resolves every stack once, only to find the tokens that cross stacks. Then, stack by
stack, it runs the aspects, the validations, and writes the JSON. So a validation is the one moment
at which a stack's objects are final, and that is where the library's passes run.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects.tokens import is_plain
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.bypass import Bypass, as_text
from constructs_lib.terraform.concealed import REFERENCE, SECRETS_FILE
from constructs_lib.terraform.engine import IConstruct, IValidation, framework, implements
from constructs_lib.terraform.literals import escape

_ID = "constructs-lib"
_NO_HCL = (
    "HCL output is refused: cdktf's HCL writer corrupts manifests and drops removed blocks, which "
    "deletes released objects. Synthesize without --hcl: Terraform and OpenTofu run cdk.tf.json "
    "as it is."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class StackOutput:
    """What the passes make of a stack."""

    json: JsonObject
    """To be merged into `cdk.tf.json`."""
    by_resource: dict[IConstruct, list[JsonObject]]
    """Each object's own part of it."""
    files: dict[str, bytes]
    """To be written beside it."""
    errors: list[Finding]
    warnings: list[tuple[IConstruct, Finding]]


class AppHooks:
    """Stands in for one app's `synth` method, since cdktf has no hook around it.

    jsii would turn a `ConfigError` of the passes into a `RuntimeError` under a JavaScript trace.
    """

    def __init__(self, app: framework.App) -> None:
        self.error: ConfigError | None = None
        self.memory: dict[object, Any] | None = None
        """What is worked out once in a synth. None outside one, where the app can still change."""
        self.literal_secrets: dict[str, str] = {}
        """Each `Concealed` text, by its name."""
        self.wants_hcl = app.hcl_output or os.environ.get("SYNTH_HCL_OUTPUT") == "1"
        vars(app)["synth"] = partial(self.during, app.synth)

    def once(self, key: object, work_out: Callable[[], Any]) -> Any:
        """A value that holds for the whole of a synth."""
        if self.memory is None:
            return work_out()
        if key not in self.memory:
            self.memory[key] = work_out()
        return self.memory[key]

    def during(self, synth: Callable[[], Any]) -> Any:
        """Run one of cdktf's ways to synthesize, which may be part of another."""
        if self.memory is not None:
            return synth()
        self.error, self.memory = None, {}
        try:
            return synth()
        except RuntimeError:
            if self.error is None:
                raise
            raise ConfigError(*self.error.findings) from None
        finally:
            self.memory = None


class StackHooks(framework.TerraformElement):
    """The library's one element in a stack. It sits on the stack, so no renaming can move it."""

    def __init__(
        self,
        stack: framework.TerraformStack,
        app: AppHooks,
        *,
        synthesize: Callable[[], StackOutput],
        tokens: Callable[[], Iterable[Any]],
    ) -> None:
        if app.wants_hcl:
            raise ConfigError(_NO_HCL).within(stack.node.path)
        super().__init__(stack, _ID)
        self.app_hooks, self._name = app, stack.node.id
        self._synthesize, self._tokens = synthesize, tokens
        self._shown: set[tuple[IConstruct, Finding]] = set()
        self._json = framework.Lazy.any_value(_Producer(self._produce))
        self._bypass, self._sends_all = Bypass({}), False
        self._resolve = stack.to_terraform
        # Python code that asks for the JSON may edit any block, also where Node calls it back.
        vars(stack)["to_terraform"] = self._resolved_whole
        stack.synthesizer = _Synthesizer(stack.synthesizer, self)
        self.node.add_validation(_Validation(self.run_passes))
        _hook_into_cdktfs_test_helpers()

    def output(self) -> StackOutput:
        """The output of this synth's passes, which also run where validations are skipped."""
        output: StackOutput = self.app_hooks.once(self, self._synthesize)
        return output

    def run_passes(self) -> None:
        """Show the stack's warnings, and raise `ConfigError` with all of its errors."""
        (self.app_hooks.memory or {}).pop(self, None)
        try:
            output = self.output()
            self._show(output.warnings)
            if output.errors:
                raise ConfigError(*output.errors)
        except ConfigError as error:
            self.app_hooks.error = error
            raise

    def write_files(self, outdir: str) -> None:
        """Complete the JSON that cdktf has written, once the files that it needs are beside it."""
        folder = Path(outdir, "stacks", self._name)
        for name, content in self.output().files.items():
            (folder / name).write_bytes(content)
        file = folder / "cdk.tf.json"
        text = as_text(self._completed(json.loads(file.read_bytes())))
        known = self.app_hooks.literal_secrets
        used = known.keys() & REFERENCE.findall(text.decode()) if known else ()
        (folder / SECRETS_FILE).unlink(missing_ok=True)
        if used:
            secrets = {name: escape(known[name]) for name in used}
            (folder / SECRETS_FILE).write_bytes(as_text({"locals": secrets}))
        file.write_bytes(text)

    def text_for_tests(self) -> str:
        """The same JSON without cdktf's comments, as `Testing.synth` gives it."""
        config = self._completed(self._resolve())
        return as_text(_without_comments(config)).decode()

    def to_terraform(self) -> Any:
        return self._json

    def to_hcl_terraform(self) -> Any:
        raise ConfigError(_NO_HCL)

    def _produce(self, *, only_tokens: bool) -> JsonObject:
        if only_tokens:
            return {"tokens": [each for each in self._tokens() if not is_plain(each)]}
        if self._sends_all:
            return self.output().json
        self._bypass = Bypass(self.output().json)
        return self._bypass.for_node

    def _resolved_whole(self) -> JsonObject:
        self._sends_all = True
        try:
            whole: JsonObject = self._resolve()
            return whole
        finally:
            self._sends_all = False

    def _completed(self, config: JsonObject) -> JsonObject:
        return config if self._bypass.complete(config) else self._resolved_whole()

    def _show(self, warnings: list[tuple[IConstruct, Finding]]) -> None:
        for construct, finding in (each for each in warnings if each not in self._shown):
            self._shown.add((construct, finding))
            framework.Annotations.of(construct).add_warning(str(finding))
            # The cdktf command sets this, and prints annotations itself.
            if "CDKTF_OUTDIR" not in os.environ:
                print(f"warning: {finding.within(construct.node.path)}", file=sys.stderr)


@implements(framework.IAnyProducer)
class _Producer:
    def __init__(self, produce: Callable[..., JsonObject]) -> None:
        self._produce = produce

    def produce(self, context: framework.IResolveContext) -> JsonObject:
        return self._produce(only_tokens=context.preparing)


@implements(framework.IStackSynthesizer)
class _Synthesizer:
    """Writes a stack's files along with its JSON, however that is asked for."""

    def __init__(self, cdktfs: framework.IStackSynthesizer, hooks: StackHooks) -> None:
        self._cdktfs, self._hooks = cdktfs, hooks

    def synthesize(self, session: framework.ISynthesisSession) -> None:
        def write() -> None:
            self._cdktfs.synthesize(session)
            self._hooks.write_files(session.outdir)

        self._hooks.app_hooks.during(write)


@implements(IValidation)
class _Validation:
    def __init__(self, run: Callable[[], None]) -> None:
        self._run = run

    def validate(self) -> list[str]:
        self._run()
        return []


def _without_comments(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_comments(item) for key, item in value.items() if key != "//"}
    return list(map(_without_comments, value)) if isinstance(value, list) else value


@cache
def _hook_into_cdktfs_test_helpers() -> None:
    """`Testing.synth` skips validations, and neither helper goes through the app's `synth`."""

    def hooked(synth: Callable[..., str], *, gives_json: bool) -> Callable[..., str]:
        @wraps(synth)
        def hooked_synth(stack: framework.TerraformStack, *args: Any, **kwargs: Any) -> str:
            hooks = stack.node.try_find_child(_ID)
            if not isinstance(hooks, StackHooks):
                return synth(stack, *args, **kwargs)

            def checked_synth() -> str:
                hooks.run_passes()
                # The helper may run aspects yet.
                (hooks.app_hooks.memory or {}).clear()
                result = synth(stack, *args, **kwargs)
                return hooks.text_for_tests() if gives_json else result

            return str(hooks.app_hooks.during(checked_synth))

        return hooked_synth

    for name, gives_json in (("synth", True), ("full_synth", False)):
        synth = getattr(framework.Testing, name)
        setattr(framework.Testing, name, staticmethod(hooked(synth, gives_json=gives_json)))
