"""Synthesize a stack and look into the result."""

import copy
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from constructs_lib.objects.values import JsonObject, copied, dig, leaves, put, select
from constructs_lib.review.readers import Reader, reader_for
from constructs_lib.terraform.concealed import REFERENCE, SECRETS_FILE
from constructs_lib.terraform.engine import framework


@dataclass(frozen=True)
class Synthesized:
    """One stack's output.

    Attributes:
        json: The content of `cdk.tf.json`.
        warnings: Each as `construct/path: message [code]`.
    """

    name: str
    folder: Path
    json: JsonObject
    warnings: list[str]

    @property
    def resources(self) -> dict[str, JsonObject]:
        """Each resource's arguments, by Terraform address."""
        return {
            f"{resource_type}.{name}": _without_comment(arguments)
            for resource_type, by_name in self.json.get("resource", {}).items()
            for name, arguments in by_name.items()
        }

    @property
    def addresses(self) -> list[str]:
        """The resources' addresses. A changed one deletes what it stood for."""
        return sorted(self.resources)

    @property
    def snapshot(self) -> JsonObject:
        """The JSON without cdktf's comments and version, and without this machine's paths."""
        stable = _without_comment(self.with_state_in(Path()))
        for section in ("resource", "data"):
            for by_name in stable.get(section, {}).values():
                by_name.update({name: _without_comment(block) for name, block in by_name.items()})
        for section in ("module", "output"):
            for name, block in stable.get(section, {}).items():
                stable[section][name] = _without_comment(block)
        for resource_type, by_name in stable.get("resource", {}).items():
            if reader := reader_for(resource_type):
                by_name.update({n: reader.for_review(b, stable) for n, b in by_name.items()})
        for _, arguments in select(stable, "ephemeral.local_command.*.arguments"):
            if arguments[-2:-1] == ["gate"]:
                # The digest of the description only repeats that something has changed.
                arguments.pop()
        # With the digest of a literal secret, a reader could test guesses at it.
        text = re.sub(r'(?<=sensitive\(\\")[0-9a-f]{64}', "<digest>", json.dumps(stable))
        for _, path in select(stable, "provider.*.*.config_path"):
            if Path(path).is_absolute() and Path(path).parent.name:
                # Also where Terraform code has the same path, with its name escaped otherwise.
                folder, stand_in = _portable(Path(path))
                text = text.replace(json.dumps(f"{folder}{os.sep}")[1:-1], stand_in)
        portable: JsonObject = json.loads(text)
        return portable

    def with_state_in(self, folder: Path, *, every_backend: bool = False) -> JsonObject:
        """A copy of the JSON whose local state files, other stacks' too, are in `folder`."""
        moved = copy.deepcopy(self.json)
        settings = moved.setdefault("terraform", {})
        if every_backend or "local" in settings.get("backend", {}):
            settings.pop("cloud", None)
            settings["backend"] = {"local": {"path": str(folder / f"{self.name}.tfstate")}}
        for name, state in (dig(moved, "data", "terraform_remote_state") or {}).items():
            stack = name.removeprefix("cross-stack-reference-input-")
            if stack != name and (every_backend or state["backend"] == "local"):
                state.pop("workspace", None)
                state.update(backend="local", config={"path": str(folder / f"{stack}.tfstate")})
        return moved

    def resource(self, kind: str, name: str, namespace: str | None = None) -> JsonObject:
        """The arguments of the resource for one object. Fails unless exactly one matches."""
        return self._match(kind, name, namespace)[1]

    def find(self, kind: str, name: str, namespace: str | None = None) -> JsonObject:
        """One object's manifest as synthesized; for a typed resource, its arguments.

        Unlike `snapshot`, it has the object's literal secrets.
        """
        reader, arguments = self._match(kind, name, namespace)
        found: JsonObject = copied(reader.synthesized(arguments, self.json))
        for path, value in list(leaves(found)):
            if secret := REFERENCE.fullmatch(str(value).removeprefix("${").removesuffix("}")):
                known = json.loads((self.folder / SECRETS_FILE).read_bytes())["locals"]
                put(found, path, known[secret[1]])
        return found

    def _match(self, kind: str, name: str, namespace: str | None) -> tuple[Reader, JsonObject]:
        objects = [
            (reader.synthesized_identity(arguments, self.json), reader, arguments)
            for address, arguments in self.resources.items()
            if (reader := reader_for(address.partition(".")[0]))
        ]
        matches = [
            (reader, arguments)
            for found, reader, arguments in objects
            if (found.kind.lower(), found.name) == (kind.lower(), name)
            and namespace in (None, found.namespace)
        ]
        if len(matches) != 1:
            listed = ", ".join(f"{o.kind.lower()} {o.namespace}/{o.name}" for o, _, _ in objects)
            raise AssertionError(
                f"Stack {self.name} has {len(matches)} of {kind} {name}. "
                f"Its objects: {listed or 'none'}."
            )
        return matches[0]

    def assert_warning(self, text: str) -> None:
        """Fail unless a warning contains `text`, which may be a code."""
        if not any(text in warning for warning in self.warnings):
            raise AssertionError(f'No warning contains "{text}". Warnings: {self.warnings}')

    def assert_no_warnings(self) -> None:
        """Fail if there is any warning."""
        if self.warnings:
            raise AssertionError("\n".join(["Unexpected warnings:", *self.warnings]))


def synth(stack: framework.TerraformStack) -> Synthesized:
    """Synthesize the stack's whole app, with every check, and read this stack's output."""
    app = framework.App.of(stack)
    app.synth()
    outdir = Path(app.outdir).absolute()
    entry = json.loads((outdir / "manifest.json").read_text("utf-8"))["stacks"][stack.node.id]
    return Synthesized(
        name=stack.node.id,
        folder=outdir / entry["workingDirectory"],
        json=json.loads((outdir / entry["synthesizedStackPath"]).read_text("utf-8")),
        warnings=[
            f"{note['constructPath']}: {note['message']}"
            for note in entry["annotations"]
            if note["level"].endswith("/warn")
        ],
    )


def _without_comment(block: JsonObject) -> JsonObject:
    return {key: value for key, value in block.items() if key != "//"}


def _portable(path: Path) -> tuple[Path, str]:
    return (Path.cwd(), "./") if path.is_relative_to(Path.cwd()) else (path.parent, "<elsewhere>/")
