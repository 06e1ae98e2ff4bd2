"""What a synthesized stack declares, with its tokens filled in from the state, if any."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from constructs_lib.cli.inputs import read_json
from constructs_lib.cli.state import SOURCE, Instance, parse_state
from constructs_lib.errors import ConfigError, FieldPath, did_you_mean
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, leaves, select
from constructs_lib.readers import UNKNOWN, reader_for
from constructs_lib.readers.base import INTENT_COMMENT
from constructs_lib.readers.unknowns import evaluated

_DEFAULT = "default"


@dataclass(frozen=True, kw_only=True)
class Declared:
    """One object of the stack."""

    address: str
    manifest: JsonObject
    sensitive: list[FieldPath]
    """The tokens that are sensitive. Without the state, that may be any."""
    ignored: list[FieldPath]
    manager: str
    adopted: bool
    is_pending: bool = False
    """The code has changed since the last deploy."""

    @cached_property
    def identity(self) -> Identity:
        """Its group, kind, namespace and name."""
        return Identity.of(self.manifest)


@dataclass(frozen=True)
class Stack:
    """A stack's objects on one cluster."""

    objects: list[Declared]
    skipped: list[str]
    """Each says what cannot be compared, and why."""
    context: str | None
    """The kubeconfig's context that the provider names."""


def read_stack(folder: Path, state_file: str | None, alias: str | None) -> Stack:
    """The stack that `cdktf synth` wrote into a folder."""
    file = folder if folder.is_file() else folder / "cdk.tf.json"
    if not file.exists():
        message = "has no cdk.tf.json. Run cdktf synth, and name a folder in cdktf.out/stacks."
        raise ConfigError(message).within(str(folder))
    stack = read_json(str(file), _parse_stack, "cdktf synth")
    local = dig(stack, "terraform", "backend", "local", "path")
    if state_file is None and local and (file.parent / local).is_file():
        state_file = str(file.parent / local)
    state = {i.address: i for i in read_json(state_file, parse_state, SOURCE)} if state_file else {}

    objects, skipped = [], []
    alias, blocks = _on_one_cluster(stack, alias)
    for address, arguments in blocks.items():
        found = _declared(address, arguments, stack, state)
        if isinstance(found, Declared):
            objects.append(found)
        else:
            skipped.append(f"{address}: {found}")
    providers = [b for n in ("kubectl", "kubernetes") for _, b in select(stack, f"provider.{n}.*")]
    contexts = [b.get("config_context") for b in providers if _cluster(b.get("alias")) == alias]
    return Stack(objects, skipped, next((evaluated(each) for each in contexts if each), None))


def _parse_stack(data: bytes) -> JsonObject:
    try:
        stack = json.loads(data)
    except ValueError:
        stack = None
    if not isinstance(stack, dict) or "terraform" not in stack:
        raise ConfigError("is not the output of cdktf synth. Run that again.")
    return stack


def _cluster(alias: str | None) -> str:
    return _DEFAULT if alias in (None, "", "constructs_lib") else str(alias)


def _on_one_cluster(stack: JsonObject, alias: str | None) -> tuple[str, dict[str, JsonObject]]:
    by_cluster: dict[str, dict[str, JsonObject]] = {}
    for (_, resource_type, name), arguments in select(stack, "resource.*.*"):
        if reader_for(str(resource_type)):
            cluster = _cluster(arguments.get("provider", "").partition(".")[2])
            by_cluster.setdefault(cluster, {})[f"{resource_type}.{name}"] = arguments
    known = ", ".join(sorted(by_cluster))
    if alias is None and len(by_cluster) > 1:
        raise ConfigError(f"the stack has several providers. Pick one with --provider: {known}.")
    if alias is not None and alias not in by_cluster:
        hint = did_you_mean(alias, by_cluster) or f" It has: {known or 'none'}."
        raise ConfigError(f'--provider: the stack has no object on "{alias}".{hint}')
    alias = alias or next(iter(by_cluster), _DEFAULT)
    return alias, by_cluster.get(alias, {})


def _declared(
    address: str, arguments: JsonObject, stack: JsonObject, state: dict[str, Instance]
) -> Declared | str:
    """The object, or why it is skipped."""
    resource_type = address.partition(".")[0]
    reader = reader_for(resource_type)
    manifest = reader.synthesized_object(arguments, stack) if reader else {}
    if not manifest.get("kind"):
        return "only the library's own resources can be compared."
    if state and address not in state:
        return "is not deployed yet."
    intent = dig(arguments, *INTENT_COMMENT) or {}
    is_typed = not resource_type.endswith("_manifest")
    declared = Declared(
        address=address,
        manifest=manifest,
        sensitive=[path for path, value in leaves(manifest) if value == UNKNOWN],
        ignored=[tuple(path) for path in intent.get("ignored", ())],
        manager="HashiCorp" if is_typed else intent.get("field_manager", "Terraform"),
        adopted=intent.get("adopted", False),
    )
    if state:
        deployed = state[address].declaration
        is_pending = any(_differences(manifest, deployed))
        declared = replace(declared, is_pending=is_pending)
        if not is_pending:
            marked = state[address].sensitive_paths
            sensitive = [
                path
                for path in declared.sensitive
                if any(path[: len(each)] == each[: len(path)] for each in marked)
            ]
            declared = replace(declared, manifest=_filled(manifest, deployed), sensitive=sensitive)
    if contains_token(list(declared.identity)):
        return "its name is a token. Pass the state that it was deployed with as --state."
    return declared


def _differences(declared: Any, deployed: Any) -> Iterator[bool]:
    for path, value in leaves(declared):
        yield value != UNKNOWN and value != dig(deployed, *path)


def _filled(declared: Any, deployed: Any) -> Any:
    if isinstance(declared, dict):
        return {key: _filled(item, dig(deployed, key)) for key, item in declared.items()}
    if isinstance(declared, list):
        return [_filled(item, dig(deployed, index)) for index, item in enumerate(declared)]
    return deployed if declared == UNKNOWN and deployed is not None else declared
