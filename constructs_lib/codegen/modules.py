"""Write the Python module of a kind."""

import ast
import json
import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from constructs_lib.codegen import naming
from constructs_lib.codegen.annotations import annotate
from constructs_lib.codegen.crd import Definition
from constructs_lib.codegen.formatting import formatted
from constructs_lib.codegen.naming import Class
from constructs_lib.codegen.shapes import Record, Rule, root_shape
from constructs_lib.errors import ConfigError

MARKER = "# Generated from CustomResourceDefinitions"
"""How every generated file starts. No other file is ever overwritten."""

_LINE_LENGTH = 100
_PATHS_IN_DOCSTRING = 3


@dataclass(frozen=True, kw_only=True)
class Style:
    """What differs between one package of kinds and another."""

    command: str
    """What writes the files again. It stands in their first line."""
    traits_module: str | None = None
    """A module whose `traits_class(kind)` gives each kind its rules. Default: kinds have none."""
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Class names by kind, or `*` for any, and by the end of a path."""
    durations: Collection[str] = ()
    """Names of string fields that take a `timedelta` although their schema does not say so."""
    shared: Collection[str] = ()
    """Classes that several kinds have. They and their parts are generated once."""
    keeps_schema: bool = False
    """Each module has its CRD in it, with the defaults and CEL rules that types cannot have."""

    @property
    def header(self) -> str:
        """The first line of each file."""
        return f"{MARKER} by `{self.command}`. Do not edit.\n"


@dataclass(frozen=True)
class Module:
    """The source of one typed kind."""

    name: str
    class_name: str
    source: str


def kind_modules(definition: Definition, style: Style) -> list[Module]:
    """One module for the preferred version, and one more for each version that differs from it."""
    versions_by_shape: dict[Record, list[str]] = {}
    for version, schema in definition.schemas.items():
        try:
            shape = root_shape(schema, style.durations)
        except ConfigError as error:
            raise error.about(f"{definition.kind} {version}") from None
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            message = f"{definition.kind} {version}: the schema is not valid OpenAPI ({error})."
            raise ConfigError(message) from None
        versions_by_shape.setdefault(shape, []).append(version)

    modules: list[Module] = []
    for shape, versions in versions_by_shape.items():
        suffix = versions[0].capitalize() if modules else ""
        name = naming.kind_class_name(definition.kind + suffix)
        source = _source(definition, name, shape, tuple(versions), style)
        modules.append(Module(naming.module_name(name), name, source))
    return modules


def _source(
    definition: Definition, name: str, root: Record, versions: tuple[str, ...], style: Style
) -> str:
    hints = {**style.names.get("*", {}), **style.names.get(definition.kind, {})}
    kind = Class(root, name, (), [""])
    classes = {**naming.name_classes(root, name, hints), "": kind}
    annotations = annotate(classes)

    lines: list[str] = []
    for each in _inner_first(classes):
        if each is kind:
            lines += _kind_head(definition, kind, versions, style)
        else:
            base = "PartialModel" if each.record.partial else "Model"
            lines += [f"class {each.name}({base}):", docstring(_whereabouts(each.paths)), ""]
        lines += _body(each.record, annotations[each.name], is_kind=each is kind)
    code = "\n".join(lines)
    title = f'"""The {definition.kind} kind of {definition.group}, and its parts."""\n\n'
    kept = f"_DEFINITION = {_as_json(definition, versions)!r}\n\n" if style.keeps_schema else ""
    return title + imports_for(code, style) + kept + code


def _as_json(definition: Definition, versions: tuple[str, ...]) -> str:
    served = [
        {
            "name": version,
            "served": True,
            "schema": {"openAPIV3Schema": _without_prose(definition.schemas[version])},
            "subresources": {"status": {}},
        }
        for version in versions
    ]
    return json.dumps({"spec": {"names": {"plural": definition.plural}, "versions": served}})


def _without_prose(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    kept = {key: value for key, value in schema.items() if key not in ("description", "title")}
    for key in kept.keys() & {"items", "additionalProperties"}:
        kept[key] = _without_prose(kept[key])
    if "properties" in kept:
        kept["properties"] = {n: _without_prose(each) for n, each in kept["properties"].items()}
    return kept


def _inner_first(classes: Mapping[str, Class]) -> Iterable[Class]:
    """Each class after the ones that it refers to, whose paths extend its own."""
    return dict.fromkeys(classes[path] for path in sorted(classes, key=lambda p: p + "\U0010ffff"))


def _whereabouts(paths: list[str]) -> str:
    shown = ", ".join(f"`{path}`" for path in paths[:_PATHS_IN_DOCSTRING])
    return f"At {shown}{' and elsewhere' if paths[_PATHS_IN_DOCSTRING:] else ''}."


def docstring(text: str) -> str:
    """That of a class, wrapped."""
    lines = textwrap.wrap(json.dumps(text)[1:-1], _LINE_LENGTH - 10, break_long_words=False)
    return '    """' + "\n    ".join(lines) + ('\n    """' if lines[1:] else '"""')


def _kind_head(
    definition: Definition, kind: Class, versions: tuple[str, ...], style: Style
) -> Iterator[str]:
    scope = "Namespaced" if definition.namespaced else "Cluster-scoped"
    api_versions = [f"{definition.group}/{version}" for version in versions]
    traits = f"traits_class({definition.kind!r})" if style.traits_module else "Traits"
    yield f"class {kind.name}(Kind):"
    yield docstring(f"{scope}. Without `api_version`, it is `{api_versions[0]}`.")
    yield ""
    if kind.record.partial:
        yield "    model_config = ConfigDict(extra='allow')"
    yield (
        f"    traits = {traits}(group={definition.group!r}, kind={definition.kind!r}, "
        f"namespaced={definition.namespaced}, plural={definition.plural!r}, versions={versions!r}"
        f"{', definition=_DEFINITION' if style.keeps_schema else ''})"
    )
    yield ""
    yield (
        f"    api_version: Annotated[Literal{api_versions!r}, Field(alias='apiVersion')]"
        f" = {api_versions[0]!r}"
    )
    yield f"    kind: Literal[{definition.kind!r}] = {definition.kind!r}"


def _body(record: Record, annotations: list[ast.expr], *, is_kind: bool) -> Iterator[str]:
    names = naming.field_names(record, is_kind=is_kind)
    for (wire, _), annotation in zip(record.fields, annotations, strict=True):
        if names[wire] != wire:
            annotation = _with_alias(annotation, wire)
        default = "" if wire in record.required else " = None"
        yield f"    {names[wire]}: {ast.unparse(annotation)}{default}"
    if record.rules:
        calls = ", ".join(map(_call, record.rules))
        yield f"\n    __constraints__ = ({calls}{'' if record.rules[1:] else ','})"


def _with_alias(annotation: ast.expr, wire: str) -> ast.expr:
    alias = ast.keyword("alias", ast.Constant(wire))
    match annotation:
        case ast.Subscript(slice=ast.Tuple(elts=[_, ast.Call(keywords=keywords)])):
            keywords.insert(0, alias)
            return annotation
    details = ast.Call(ast.Name("Field"), [], [alias])
    return ast.Subscript(ast.Name("Annotated"), ast.Tuple([annotation, details]))


def _call(rule: Rule) -> str:
    arguments = [*map(repr, rule.fields), *([f"by={list(rule.by)!r}"] if rule.by else [])]
    return f"{rule.name}({', '.join(arguments)})"


def imports_for(code: str, style: Style) -> str:
    """The import statements that some generated classes need."""
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    text = f"from {style.traits_module} import traits_class\n" if style.traits_module else ""
    sections = {"typing": "", "pydantic": "", "constructs_lib": text}
    for module, names in naming.IMPORTED_NAMES.items():
        if wanted := [name for name in names if name in used]:
            sections[module.partition(".")[0]] += f"from {module} import {', '.join(wanted)}\n"
    return "\n".join(sections.values()) + "\n"


def finished(source: str, header: str, *, tidy_imports: bool = False) -> str:
    """`source` with its header, formatted by ruff."""
    fixes = "F401,I,RUF022" if tidy_imports else ""
    code = formatted(source, line_length=_LINE_LENGTH, fixes=fixes, first_party="constructs_lib")
    too_long = any(line[_LINE_LENGTH:] and line.split()[1:] for line in code.splitlines())
    return header + ("# ruff: noqa: E501\n" if too_long else "") + code
