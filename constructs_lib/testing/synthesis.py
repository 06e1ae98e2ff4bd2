"""Synthesize a stack and look into the result."""

import copy
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from constructs_lib.objects.values import JsonObject, dig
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
        for provider in dig(stable, "provider", "kubernetes") or ():
            if Path(provider.get("config_path", "")).is_absolute():
                provider["config_path"] = _portable(Path(provider["config_path"]))
        return stable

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
        objects = {a: found for a, r in self.resources.items() if (found := _object_in(a, r))}
        matches = [
            address
            for address, found in objects.items()
            if found[0] == kind.lower() and found[2] == name and namespace in (None, found[1])
        ]
        if len(matches) != 1:
            listed = ", ".join(f"{k} {ns}/{n}" for k, ns, n in objects.values()) or "none"
            raise AssertionError(
                f"Stack {self.name} has {len(matches)} of {kind} {name}. Its objects: {listed}."
            )
        return self.resources[matches[0]]

    def find(self, kind: str, name: str, namespace: str | None = None) -> JsonObject:
        """One object's manifest as synthesized; for a typed resource, its arguments."""
        resource = self.resource(kind, name, namespace)
        manifest: JsonObject = resource.get("manifest", resource)
        return manifest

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


def _portable(path: Path) -> str:
    inside = path.is_relative_to(Path.cwd())
    return f"./{path.relative_to(Path.cwd()).as_posix()}" if inside else f"<elsewhere>/{path.name}"


def _object_in(address: str, arguments: JsonObject) -> tuple[str, Any, Any] | None:
    """The lower-case kind, the namespace and the name that a resource stands for."""
    resource_type = address.partition(".")[0]
    if resource_type == "kubernetes_manifest":
        kind = str(dig(arguments, "manifest", "kind")).lower()
        metadata = dig(arguments, "manifest", "metadata")
    elif resource_type.startswith("kubernetes_"):
        words = resource_type.split("_")[1:]
        kind = "".join(word for word in words if not (word[0] == "v" and word[1].isdigit()))
        metadata = arguments.get("metadata")
    else:
        return None
    return kind, dig(metadata, "namespace") or "", dig(metadata, "name")
