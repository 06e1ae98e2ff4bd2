"""The class of one stack: its provider, its variables and a `Manifest` for each object."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from constructs_lib.convert.clusters import ClusterCall
from constructs_lib.convert.releases import ReleaseArguments
from constructs_lib.convert.syntax import INDENT, call, listed, text
from constructs_lib.convert.values import Imports, Raw, expression
from constructs_lib.deploy.releases import RELEASE
from constructs_lib.errors import FieldPath, format_path
from constructs_lib.kinds import Untyped
from constructs_lib.kinds.builtin import builtin_traits
from constructs_lib.kinds.builtin.layers import Layer, layer_of
from constructs_lib.kinds.builtin.structure import EXTRA_FIELDS
from constructs_lib.kinds.document_set import scale_target
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects import Identity, Kind, ObjectMeta
from constructs_lib.objects.values import JsonObject, copied, dig

_KUBERNETES = "constructs_lib.kubernetes"
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@dataclass(frozen=True)
class Provider:
    """A provider construct of the program."""

    class_name: str
    alias: str | None = None
    access: str = "access"
    """The argument of the stack's constructor that it takes."""


@dataclass(frozen=True)
class Member:
    """An object, and how its `Manifest` is to be written."""

    canonical: CanonicalObject
    provider: Provider
    options: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `Manifest`, as values or as `Call`s."""
    former_address: str | None = None
    secret_paths: Sequence[FieldPath] = ()
    """Texts that become variables, beside those that the kind calls secret."""


@dataclass(frozen=True)
class StackContents:
    """What one stack's class declares."""

    members: Sequence[Member]
    providers: Sequence[Provider]
    forgotten: Sequence[str] = ()
    clusters: Sequence[ClusterCall] = ()
    """Their members are their configs, and no `Manifest`s of their own."""
    releases: Sequence[tuple[ReleaseArguments, Provider]] = ()

    @property
    def accesses(self) -> list[str]:
        """The constructor's arguments."""
        return sorted({provider.access for provider in self.providers})


class StackWriter:
    """Writes one stack's class."""

    def __init__(self, imports: Imports, *, engine: str, lowered: Sequence[str]) -> None:
        self._imports = imports
        self._engine = engine
        self._lowered = lowered
        self._body: list[str] = []
        self._names = {"k8s", "constructs_lib"}
        self._provider_names: dict[Provider, str] = {}

    def lines(self, class_name: str, contents: StackContents) -> list[str]:
        """The whole class."""
        name = self._imports.name
        self._names.update(contents.accesses)
        self._write_providers(contents)
        if self._lowered:
            lower = f"{name(_KUBERNETES, 'Warnings')}.of(self).lower"
            self._line(call(lower, *map(text, self._lowered)))
        if contents.forgotten:
            forget = name(_KUBERNETES, "forget_resources")
            self._statement(call(forget, "self", *map(text, contents.forgotten)), None)
        members = {each.canonical.identity: each for each in contents.members}
        taken = {each for c in contents.clusters for each in (c.cluster, *c.configs)}
        self._write_layers([m for m in contents.members if m.canonical.identity not in taken])
        self._write_clusters(contents.clusters, members)
        for release, provider in contents.releases:
            self._write_release(release, provider)
        scope, access = name("constructs", "Construct"), name(_KUBERNETES, "ClusterAccess")
        parameters = ["self", f"scope: {scope}", "id: str", "*"]
        parameters += [f"{each}: {access}" for each in contents.accesses]
        return [
            f"class {class_name}({name(self._engine, 'TerraformStack')}):",
            f"{INDENT}def {call('__init__', *parameters)} -> None:",
            f"{INDENT * 2}super().__init__(scope, id)",
            *self._body,
        ]

    def _write_providers(self, contents: StackContents) -> None:
        in_use = {member.provider for member in contents.members}
        in_use |= {provider for _, provider in contents.releases}
        for provider in contents.providers:
            id, variable = "k8s", "provider" if provider.alias else ""
            if len(contents.providers) > 1:
                words = (provider.alias, provider.class_name.removesuffix("Provider"), "provider")
                id = variable = self._unique(" ".join(filter(None, words)))
            code = call(
                self._imports.name(_KUBERNETES, provider.class_name),
                *("self", text(id)),
                access=provider.access,
                alias=provider.alias and text(provider.alias),
            )
            self._provider_names[provider] = variable
            self._line(code, variable if provider in in_use else None)

    def _write_layers(self, members: Sequence[Member]) -> None:
        """Keep a bundle's order. An object waits for its Namespace without being told."""
        layers: dict[Layer, list[Member]] = {}
        for each in sorted(members, key=lambda each: layer_of(each.canonical.manifest)):
            layers.setdefault(layer_of(each.canonical.manifest), []).append(each)
        scaled = {scale_target(each.canonical.manifest) for each in members}
        after = None
        for layer, in_layer in layers.items():
            is_awaited = layer != max(layers) and layer != Layer.DEFINITIONS
            variables = []
            for each in in_layer:
                variables.append(name := self._unique(_words(each.canonical.identity)))
                is_scaled = each.canonical.identity[1:] in scaled
                manifest = self._manifest(name.replace("_", "-"), each, after, is_scaled)
                self._statement(manifest, name if is_awaited or each.former_address else None)
                if each.former_address:
                    self._line(call(f"{name}.move_from_id", text(each.former_address)))
            if is_awaited:
                after = layer.name.lower()
                self._statement(listed(variables), after)

    def _write_clusters(
        self, clusters: Sequence[ClusterCall], members: Mapping[Identity, Member]
    ) -> None:
        variables: dict[Identity, str] = {}
        managers: dict[str, str] = {}
        for each in clusters:
            for identity in (i for i in (*each.configs, each.cluster) if i not in variables):
                variables[identity] = self._unique(_words(identity))
                declared = expression(self._declared(members[identity]), self._imports)
                self._statement(declared, variables[identity])
            member, name = members[each.cluster], each.cluster.name
            if each.manager is None and any(other.manager == name for other in clusters):
                managers[name] = self._unique(f"management {name}")
            class_name = "WorkloadCluster" if each.manager else "ManagementCluster"
            code = call(
                self._imports.name("constructs_lib.eksa", class_name),
                *("self", text(variables[each.cluster].removeprefix("cluster_").replace("_", "-"))),
                config=listed([variables[i] for i in (each.cluster, *each.configs)]),
                management=managers.get(each.manager or ""),
                adopt="True" if each.manager and member.options.get("adopt") else None,
                external=listed(list(map(text, each.external))) if each.external else None,
                provider=self._provider_names[member.provider] or None,
            )
            self._statement(code, None if each.manager else managers.get(name))

    def _write_release(self, release: ReleaseArguments, provider: Provider) -> None:
        identity, values = (
            Identity(*RELEASE, release.namespace, release.name),
            copied(release.values),
        )
        for path in release.secret_paths:
            dig(values, *path[:-1])[path[-1]] = self._field_variable(identity, path)
        layers = [self._field_variable(identity, ("values", i)) for i in release.secret_layers]
        code = call(
            self._imports.name(_KUBERNETES, "HelmRelease"),
            *("self", text(self._unique(_words(identity)).replace("_", "-"))),
            **{name: expression(value, self._imports) for name, value in release.options.items()},
            values=expression([*layers, values] if layers else values, self._imports),
            provider=self._provider_names[provider] or None,
        )
        self._statement(code, None)

    def _manifest(self, id: str, member: Member, after: str | None, is_scaled: bool) -> str:
        canonical, options = member.canonical, dict(member.options)
        manifest, traits = canonical.manifest, canonical.traits
        is_unknown = isinstance(canonical.source, Untyped) and not builtin_traits(
            manifest["apiVersion"], manifest["kind"]
        )
        if traits.adopt_only:
            options["adopt"] = True
        if is_unknown and traits.namespaced is False:
            options["namespaced"] = False
        if is_scaled and dig(manifest, "spec", "replicas") is not None:
            options["computed_fields"] = sorted(
                {*options.get("computed_fields", ()), "spec.replicas"}
            )
        return call(
            self._imports.name(_KUBERNETES, "Manifest"),
            *("self", text(id), expression(self._declared(member), self._imports)),
            provider=self._provider_names[member.provider] or None,
            **{name: expression(value, self._imports) for name, value in options.items()},
            depends_on=after,
        )

    def _declared(self, member: Member) -> Any:
        canonical = member.canonical
        metadata = {key: value for key, value in canonical.manifest["metadata"].items() if value}
        if not isinstance(canonical.source, Untyped) and not member.secret_paths:
            # As it was written: the canonical form also spells out a webhook's defaults.
            fields = ObjectMeta.model_validate(_known_metadata(metadata))
            source = canonical.source.model_copy(update={"metadata": fields}, deep=True)
            return self._without_secrets(source, canonical)
        given = canonical.source.to_input()
        # In the canonical form, such fields have lost the mark that lets them through.
        has_extras = f"'{EXTRA_FIELDS}'" in repr(given)
        body = copied(given, keep_nulls=False) if has_extras else canonical.with_blanks()
        declared = copied({**body, "metadata": metadata})
        for path in dict.fromkeys((*member.secret_paths, *canonical.traits.secret_paths(body))):
            if isinstance(dig(declared, *path), str):
                dig(declared, *path[:-1])[path[-1]] = self._field_variable(canonical.identity, path)
        is_secret = canonical.identity[:2] == ("", "Secret")
        return self._with_variables(declared, canonical.identity) if is_secret else declared

    def _without_secrets(self, source: Kind, canonical: CanonicalObject) -> Kind:
        models = dict(source.walk())
        for path in canonical.traits.secret_paths(canonical.manifest):
            holder = models[path[:-1]]
            fields = type(holder).model_fields.items()
            name = next((key for key, each in fields if each.alias == path[-1]), str(path[-1]))
            setattr(holder, name, self._field_variable(canonical.identity, path))
        return source

    def _field_variable(self, identity: Identity, path: FieldPath) -> Raw:
        return self._variable(identity, format_path(path), f"{format_path(path)} of {identity}")

    def _with_variables(self, secret: JsonObject, identity: Identity) -> JsonObject:
        fields: dict[str, JsonObject] = {"data": {}, "stringData": {}}
        for key, (part, is_empty) in dict(_secret_keys(secret)).items():
            form = "as text" if part == "stringData" else "in base64"
            description = f"{key} of {identity}, {form}"
            fields[part][key] = "" if is_empty else self._variable(identity, key, description)
        rest = {name: value for name, value in secret.items() if name not in fields}
        return rest | {name: values for name, values in fields.items() if values}

    def _variable(self, identity: Identity, key: str, description: str) -> Raw:
        name = self._unique(f"{_words(identity)} {key}")
        variable = call(
            self._imports.name(self._engine, "TerraformVariable"),
            *("self", text(name)),
            type=text("string"),
            sensitive="True",
            description=text(description),
        )
        self._statement(variable, name)
        return Raw(f"{name}.string_value")

    def _statement(self, code: str, target: str | None) -> None:
        self._body.append("")
        self._line(code, target)

    def _line(self, code: str, target: str | None = None) -> None:
        self._body.append(INDENT * 2 + (f"{target} = {code}" if target else code))

    def _unique(self, words: str) -> str:
        """A name that serves as a Python variable, a construct id and a Terraform name."""
        base = re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_")[:120]
        name = base = base if re.match(r"[a-z]\w*_", base) else f"object_{base}"
        count = 1
        while name in self._names:
            count += 1
            name = f"{base}_{count}"
        self._names.add(name)
        return name


def _words(identity: Identity) -> str:
    namespace = "" if identity.namespace == "default" else identity.namespace
    return f"{_WORD_START.sub(' ', identity.kind)} {namespace} {identity.name}"


def _known_metadata(metadata: JsonObject) -> JsonObject:
    known = {each.alias or name for name, each in ObjectMeta.model_fields.items()}
    extra = {key: value for key, value in metadata.items() if key not in known}
    return {key: metadata[key] for key in metadata if key in known} | {EXTRA_FIELDS: extra or None}


def _secret_keys(secret: JsonObject) -> Iterator[tuple[str, tuple[str, bool]]]:
    """Each key, the field that suits its value, and whether it is empty. Later ones win."""
    for key, encoded in (secret.get("data") or {}).items():
        try:
            base64.b64decode(encoded).decode("ascii")
        except ValueError:
            # Terraform would normalize other text, and cannot hold bytes at all.
            yield key, ("data", False)
        else:
            yield key, ("stringData", not encoded)
    for key, value in (secret.get("stringData") or {}).items():
        yield key, ("stringData", not value)
