"""The typed classes of `kinds.k8s`, from the table of the API server's OpenAPI definitions."""

import keyword
from collections.abc import Iterator
from pathlib import PurePosixPath

from constructs_lib.codegen.modules import finished
from constructs_lib.codegen.naming import module_name, snake_case
from constructs_lib.kinds.builtin.schemas import Shape, shape_of

_HEADER = "# Generated from the API server's OpenAPI by `make generate`. Do not edit.\n"
_PACKAGE = "constructs_lib.kinds.k8s"
# A part that several kinds have goes to the first one's module, so no two import each other.
_KINDS = {
    "v1": "ConfigMap Secret Namespace ServiceAccount Service PersistentVolumeClaim Pod "
    "PersistentVolume LimitRange ResourceQuota",
    "apps/v1": "Deployment StatefulSet DaemonSet",
    "batch/v1": "Job CronJob",
    "networking.k8s.io/v1": "Ingress IngressClass NetworkPolicy",
    "storage.k8s.io/v1": "StorageClass",
    "rbac.authorization.k8s.io/v1": "Role ClusterRole RoleBinding ClusterRoleBinding",
    "autoscaling/v2": "HorizontalPodAutoscaler",
    "policy/v1": "PodDisruptionBudget",
    "scheduling.k8s.io/v1": "PriorityClass",
}
_SHARED = (
    "core.v1.LocalObjectReference",
    "core.v1.ObjectReference",
    "core.v1.TypedLocalObjectReference",
)
_MODULES = {"core.v1.PodTemplateSpec": "pod"}
# These two are whole objects elsewhere. As parts they have no apiVersion, and may have no name.
_PARTS = {
    "meta.v1.ObjectMeta": ("TemplateMetadata", ("name", "namespace", "labels", "annotations")),
    "core.v1.PersistentVolumeClaim": ("ClaimTemplate", ("metadata", "spec")),
}
_ENVELOPE = ("apiVersion", "kind", "metadata", "status")
_SCALARS = {
    "string": "str",
    "integer": "Int",
    "number": "float",
    "boolean": "Bool",
    "int-or-string": "Int | str",
    "quantity": "str | int | float",
    "any": "Any",
}
_IMPORTS = """
from typing import Annotated, Any, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
{parts}from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model
"""
_INIT = '''"""Kubernetes' own kinds and their parts. Each is imported on first use."""

from typing import TYPE_CHECKING

from constructs_lib.objects.lazy import lazy_kinds

__all__ = {names!r}

_MODULES = {modules!r}
KIND_NAMES = {kinds!r}

if TYPE_CHECKING:
{imports}else:
    __getattr__, __dir__ = lazy_kinds(__name__, _MODULES)
'''


class _Writer:
    def __init__(self) -> None:
        self.bodies: dict[str, list[str]] = {}
        self.homes: dict[str, str] = {}
        """Each class's module."""
        self.uses: dict[str, set[str]] = {}
        self._structs: dict[str, str] = {}

    def add_kind(self, api_version: str, kind: str) -> None:
        shape, module = shape_of(api_version, kind), module_name(kind)
        assert shape is not None, kind
        fields = self._fields(shape, [n for n in shape.fields if n not in _ENVELOPE], module)
        head = [
            f'    """A {kind} of `{api_version}`."""\n',
            f"    traits = traits_of({api_version!r}, {kind!r})\n",
            f"    api_version: Annotated[Literal[{api_version!r}], Field(alias='apiVersion')]"
            f" = {api_version!r}",
            f"    kind: Literal[{kind!r}] = {kind!r}",
        ]
        self._add(kind, "BuiltinKind", [*head, *fields], module)

    def _add(self, name: str, base: str, lines: list[str], module: str) -> None:
        self.homes[name] = module
        self.bodies.setdefault(module, []).append("\n".join([f"class {name}({base}):", *lines]))

    def _fields(self, shape: Shape, names: list[str], module: str) -> list[str]:
        lines = []
        for wire in sorted(names):
            name = snake_case(wire)
            name += "_" if keyword.iskeyword(name) else ""
            annotation = self._annotation(shape.fields[wire], module)
            annotation += "" if wire in shape.required else " | None"
            details = [f"alias={wire!r}"] if name != wire else []
            if shape.name == "core.v1.Secret" and wire in ("data", "stringData"):
                details.append("repr=False")
            if details:
                annotation = f"Annotated[{annotation}, Field({', '.join(details)})]"
            lines.append(f"    {name}: {annotation}{'' if wire in shape.required else ' = None'}")
        return lines

    def _annotation(self, shape: Shape, module: str) -> str:
        if shape.type in ("array", "map"):
            element = self._annotation(shape.element, module)
            return f"list[{element}]" if shape.type == "array" else f"dict[str, {element}]"
        if shape.type != "struct":
            return f"Choice[Literal{shape.values!r}]" if shape.values else _SCALARS[shape.type]
        name, fields = _PARTS.get(shape.name) or (shape.name.rpartition(".")[2], shape.fields)
        if self._structs.setdefault(name, shape.name) != shape.name:
            raise ValueError(f"Two structs are called {name}.")
        if name not in self.homes:
            is_shared = shape.name.startswith("meta.") or shape.name in _SHARED
            home = "shared" if is_shared else _MODULES.get(shape.name, module)
            lines = self._fields(shape, list(fields), home)
            self._add(name, "Model", [f'    """`{shape.name}`."""\n', *lines], home)
        self.uses.setdefault(module, set()).add(name)
        return name

    def imports(self, names: set[str], indent: str = "") -> Iterator[str]:
        for module in sorted({self.homes[name] for name in names}):
            own = ", ".join(name for name in sorted(names) if self.homes[name] == module)
            yield f"{indent}from {_PACKAGE}.models.{module} import {own}\n"


def builtin_files() -> dict[PurePosixPath, str]:
    """The files of `constructs_lib.kinds.k8s`, by their path under `kinds`."""
    writer, kinds = _Writer(), []
    for api_version, names in _KINDS.items():
        for kind in names.split():
            writer.add_kind(api_version, kind)
            kinds.append(kind)
    sources = {"models/__init__.py": '"""One module for each kind, with its parts."""\n'}
    for module, bodies in writer.bodies.items():
        others = {name for name in writer.uses.get(module, ()) if writer.homes[name] != module}
        title = "Parts of several kinds" if module == "shared" else "A built-in kind and its parts"
        head = f'"""{title}."""\n' + _IMPORTS.format(parts="".join(writer.imports(others)))
        sources[f"models/{module}.py"] = "\n\n".join([head, *bodies]) + "\n"
    sources["__init__.py"] = _INIT.format(
        names=sorted(writer.homes),
        modules=dict(sorted(writer.homes.items())),
        kinds=tuple(sorted(kinds)),
        imports="".join(writer.imports(set(writer.homes), "    ")),
    )
    return {
        PurePosixPath("k8s", name): finished(source, _HEADER, tidy_imports=True)
        for name, source in sources.items()
    }
