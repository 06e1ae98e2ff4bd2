"""The class of one stack: its provider, its variables and a `Manifest` for each object."""

import base64
import re
from collections.abc import Iterator, Sequence
from typing import Any

from constructs_lib.cli.conversion.syntax import INDENT, Code, Text, call, lay_out, listed
from constructs_lib.cli.conversion.values import Imports, Raw, expression
from constructs_lib.errors import format_path
from constructs_lib.kinds import Untyped
from constructs_lib.kinds.builtin import builtin_traits
from constructs_lib.kinds.builtin.layers import Layer, layer_of
from constructs_lib.kinds.builtin.structure import EXTRA_FIELDS
from constructs_lib.kinds.document_set import scale_target
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.objects import Identity, Kind, ObjectMeta
from constructs_lib.objects.values import JsonObject, copied, dig

_KUBERNETES = "constructs_lib.kubernetes"
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class StackWriter:
    """Writes one stack's class."""

    def __init__(
        self, imports: Imports, *, engine: str, provider_class: str, adopt: bool, alias: str | None
    ) -> None:
        self._provider_class = provider_class
        self._imports = imports
        self._engine = engine
        self._adopt = adopt
        self._alias = alias
        self._body: list[str] = []
        self._names = {"k8s", "constructs_lib"}

    def lines(self, class_name: str, objects: Sequence[Prepared]) -> list[str]:
        """The whole class."""
        name = self._imports.name
        provider = call(
            name(_KUBERNETES, self._provider_class),
            *("self", Text("k8s")),
            access="access",
            alias=self._alias and Text(self._alias),
        )
        self._body = lay_out(provider, 2, "provider = " if self._alias else "")
        self._write_layers(objects)
        scope, access = name("constructs", "Construct"), name(_KUBERNETES, "ClusterAccess")
        return [
            f"class {class_name}({name(self._engine, 'TerraformStack')}):",
            f"{INDENT}def __init__(self, scope: {scope}, id: str, *, access: {access}) -> None:",
            f"{INDENT * 2}super().__init__(scope, id)",
            *self._body,
        ]

    def _write_layers(self, objects: Sequence[Prepared]) -> None:
        """Keep a bundle's order. An object waits for its Namespace without being told."""
        layers: dict[Layer, list[Prepared]] = {}
        for each in sorted(objects, key=lambda each: layer_of(each.manifest)):
            layers.setdefault(layer_of(each.manifest), []).append(each)
        scaled = {scale_target(each.manifest) for each in objects}
        after = None
        for layer, members in layers.items():
            is_awaited = layer != max(layers) and layer != Layer.DEFINITIONS
            variables = []
            for each in members:
                id = self._unique(_words(each.identity)).replace("_", "-")
                has_replicas = dig(each.manifest, "spec", "replicas") is not None
                is_scaled = has_replicas and each.identity[1:] in scaled
                manifest = self._manifest(id, each, after, is_scaled)
                variables.append(id.replace("-", "_"))
                self._statement(manifest, variables[-1] if is_awaited else None)
            if is_awaited:
                after = layer.name.lower()
                self._statement(listed(variables), after)

    def _manifest(self, id: str, prepared: Prepared, after: str | None, is_scaled: bool) -> Code:
        manifest, traits = prepared.manifest, prepared.traits
        is_unknown = isinstance(prepared.source, Untyped) and not builtin_traits(
            manifest["apiVersion"], manifest["kind"]
        )
        return call(
            self._imports.name(_KUBERNETES, "Manifest"),
            *("self", Text(id), expression(self._declared(prepared), self._imports)),
            provider="provider" if self._alias else None,
            adopt="True" if self._adopt or traits.adopt_only else None,
            namespaced="False" if is_unknown and traits.namespaced is False else None,
            computed_fields=listed([Text("spec.replicas")]) if is_scaled else None,
            depends_on=after,
        )

    def _declared(self, prepared: Prepared) -> Any:
        metadata = {key: value for key, value in prepared.manifest["metadata"].items() if value}
        if not isinstance(prepared.source, Untyped):
            # As it was written: the canonical form also spells out a webhook's defaults.
            fields = ObjectMeta.model_validate(_known_metadata(metadata))
            source = prepared.source.model_copy(update={"metadata": fields}, deep=True)
            return self._without_secrets(source, prepared)
        given = prepared.source.to_input()
        # In the canonical form, such fields have lost the mark that lets them through.
        has_extras = f"'{EXTRA_FIELDS}'" in repr(given)
        body = copied(given, keep_nulls=False) if has_extras else prepared.with_blanks()
        declared = {**body, "metadata": metadata}
        is_secret = prepared.identity[:2] == ("", "Secret")
        return self._with_variables(declared, prepared.identity) if is_secret else declared

    def _without_secrets(self, source: Kind, prepared: Prepared) -> Kind:
        models = dict(source.walk())
        for path in prepared.traits.secret_paths(prepared.manifest):
            holder, text = models[path[:-1]], format_path(path)
            fields = type(holder).model_fields.items()
            name = next((key for key, field in fields if field.alias == path[-1]), str(path[-1]))
            setattr(
                holder,
                name,
                self._variable(prepared.identity, text, f"{text} of {prepared.identity}"),
            )
        return source

    def _with_variables(self, secret: JsonObject, identity: Identity) -> JsonObject:
        fields: dict[str, JsonObject] = {"data": {}, "stringData": {}}
        for key, (field, is_empty) in dict(_secret_keys(secret)).items():
            form = "as text" if field == "stringData" else "in base64"
            description = f"{key} of {identity}, {form}"
            fields[field][key] = "" if is_empty else self._variable(identity, key, description)
        rest = {name: value for name, value in secret.items() if name not in fields}
        return rest | {name: values for name, values in fields.items() if values}

    def _variable(self, identity: Identity, key: str, description: str) -> Raw:
        name = self._unique(f"{_words(identity)} {key}")
        variable = call(
            self._imports.name(self._engine, "TerraformVariable"),
            *("self", Text(name)),
            type=Text("string"),
            sensitive="True",
            description=Text(description),
        )
        self._statement(variable, name)
        return Raw(f"{name}.string_value")

    def _statement(self, code: Code, target: str | None) -> None:
        self._body += ["", *lay_out(code, 2, f"{target} = " if target else "")]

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
    known = {field.alias or name for name, field in ObjectMeta.model_fields.items()}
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
    for key, text in (secret.get("stringData") or {}).items():
        yield key, ("stringData", not text)
