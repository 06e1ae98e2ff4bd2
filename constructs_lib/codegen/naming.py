"""Choose Python names for the classes, fields and modules of a kind."""

import keyword
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from constructs_lib.codegen.shapes import Container, Record, Shape
from constructs_lib.objects import Kind

_WORD = re.compile(
    r"V\d+(?:alpha|beta)\d+|I[Pp]v[46]|[A-Z]{2,}s(?![a-z])"  # V1beta1, IPv6, CIDRs
    r"|[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+"
)
_BYTE_UNIT = re.compile(r"([KMGTP])iB(?![a-z])")
_NOT_PLURAL = (
    *("ss", "us", "is", "os", "tls", "dns", "nfs", "aws", "cors", "https", "kubernetes"),
    *("credentials", "metrics", "options", "params", "settings", "stats"),
)
# Records with this many fields are not equal by chance, so a hint for one names them all.
_FIELDS_THAT_IDENTIFY = 3

IMPORTED_NAMES = {
    "typing": ("Annotated", "Any", "Literal"),
    "pydantic": ("ConfigDict", "Field"),
    "constructs_lib.objects": ("Kind", "Traits"),
    "constructs_lib.objects.constraints": ("AtLeastOne", "AtMostOne", "ExactlyOne", "Unique"),
    "constructs_lib.objects.fields": ("Bool", "Choice", "Duration", "FreeForm", "Int", "UInt32"),
    "constructs_lib.objects.model": ("Model", "PartialModel"),
}
"""What a generated module may import, by module."""

_TAKEN_CLASS_NAMES = frozenset(
    {*keyword.kwlist, "BaseModel", "RootModel", "StringConstraints", "TypeAliasType"}
    | {name for names in IMPORTED_NAMES.values() for name in names}
)
# A field that shadowed one of these would break the model, or the annotations after it.
_TAKEN_FIELD_NAMES = frozenset(
    {*keyword.kwlist, *dir(Kind), "extra_fields", "traits", "traits_class", "self"}
    | {"bool", "dict", "float", "int", "list", "str"}
)


def _words(name: str) -> list[str]:
    return _WORD.findall(name)


def snake_case(name: str) -> str:
    """`rewriteAppHTTPProbe` as `rewrite_app_http_probe`."""
    return "_".join(_words(name)).lower()


def _pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in _words(name))


def _singular(name: str) -> str:
    if not name.endswith("s") or name.lower().endswith(_NOT_PLURAL):
        return name
    return re.sub(r"(?<=[^aeiou])ies$", "y", re.sub(r"(?<=ch|sh|ss)es$|(?<!ie)s$", "", name))


def _unused(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    while name in used:
        name += "_"
    return name


def kind_class_name(kind: str) -> str:
    """The class for a kind: its own name, where Python allows that."""
    name = kind.replace("-", "")
    return _unused(name[0].upper() + name[1:], _TAKEN_CLASS_NAMES)


def module_name(class_name: str) -> str:
    """The module that holds a kind's class."""
    # VSphere is one word.
    return _unused(re.sub(r"^(.)_", r"\1", snake_case(class_name)), keyword.kwlist)


def field_names(record: Record, *, is_kind: bool) -> dict[str, str]:
    """A Python name for each wire name. No field takes another's wire name as its own."""
    wire_names = [name for name, _ in record.fields]
    envelope = Kind.model_fields if is_kind else ()
    names: dict[str, str] = {}
    for wire in wire_names:
        taken = {*_TAKEN_FIELD_NAMES, *envelope, *names.values(), *wire_names}
        if wire not in _TAKEN_FIELD_NAMES and wire not in envelope:
            taken.remove(wire)
        name = snake_case(_BYTE_UNIT.sub(r"\1ib", wire))
        if not name[:1].isalpha():
            name = f"field_{name}"
        if name != wire and name in wire_names and re.fullmatch(r"[a-z]\w*", wire, re.ASCII):
            name = wire
        names[wire] = _unused(name, taken)
    return names


@dataclass(eq=False)
class Class:
    """A record that becomes a class, and the places where it is used, the shallowest first."""

    record: Record
    name: str
    ancestors: tuple[str, ...]
    """What may be put in front of the name to tell it from another, the nearest last."""
    paths: list[str] = field(default_factory=list)


def _element(shape: Shape) -> tuple[Shape, str]:
    """What is inside any lists and maps, and how a path gets there."""
    steps = ""
    while isinstance(shape, Container):
        steps += "[]" if shape.is_list else ".*"
        shape = shape.element
    return shape, steps


def _places(root: Record, hints: Mapping[str, str]) -> Iterator[Class]:
    queue: deque[tuple[Record, str, tuple[str, ...]]] = deque([(root, "", ())])
    hinted: dict[Record, str] = {}
    while queue:
        parent, parent_path, ancestors = queue.popleft()
        for key, shape in parent.fields:
            record, steps = _element(shape)
            if not isinstance(record, Record):
                continue
            path = f"{parent_path}.{key}{steps}"
            name = _pascal_case(_singular(key) if steps else key)
            name = name if name[:1].isalpha() else f"Item{name}"
            if endings := [ending for ending in hints if path.endswith(f".{ending}")]:
                name = hints[max(endings, key=len)]
                if len(record.fields) >= _FIELDS_THAT_IDENTIFY:
                    hinted[record] = name
            name = hinted.get(record, name)
            yield Class(record, name, ancestors, [path[1:]])
            queue.append((record, path, ancestors if path == ".spec" else (*ancestors, name)))


def name_classes(root: Record, kind: str, hints: Mapping[str, str]) -> dict[str, Class]:
    """The class at each path under `root`.

    A class is named after its field. Equal records share one when their names end alike
    (`datacenterRef` and `gitOpsRef` are a `Ref`). Different records with one name are told apart
    by the fields that lead to them, never by a number.

    Args:
        hints: Better names, by the end of a path, such as `{"http[]": "HttpRoute"}`.
    """
    shared: dict[tuple[Record, str], Class] = {}
    for place in _places(root, hints):
        if place.paths == ["spec"]:
            place.name = f"{kind}Spec"
        first = shared.setdefault((place.record, _words(place.name)[-1]), place)
        if first is not place:
            first.paths += place.paths
            first.name = _common_ending(first.name, place.name)
    _tell_apart(list(shared.values()), kind)
    return {path: chosen for chosen in shared.values() for path in chosen.paths}


def _common_ending(one: str, other: str) -> str:
    words, other_words = _words(one), _words(other)
    while words != other_words[-len(words) :]:
        words = words[1:]
    ending = "".join(words)
    return ending if ending[0].isalpha() else one


def _tell_apart(classes: list[Class], kind: str) -> None:
    taken = {kind, *_TAKEN_CLASS_NAMES}
    while True:
        by_name = defaultdict(list)
        for each in classes:
            by_name[each.name].append(each)
        clashing = [
            each
            for name, group in by_name.items()
            for each in group
            if each.ancestors and (group[1:] or name in taken)
        ]
        if not clashing:
            break
        for each in clashing:
            if not each.name.startswith(each.ancestors[-1]):
                each.name = each.ancestors[-1] + each.name
            each.ancestors = each.ancestors[:-1]
    for each in classes:
        each.name = _unused(kind + each.name if each.name in taken else each.name, taken)
        taken.add(each.name)
