"""Turn records into field annotations, with datamodel-code-generator."""

import ast
import json
from collections.abc import Mapping

from constructs_lib.codegen.naming import Class
from constructs_lib.codegen.shapes import Container, Record, Scalar, Shape
from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject

_TOKEN_TYPES = {"int": "Int", "bool": "Bool", "StringConstraints": "Field"}
_UINT32 = f"Field(ge=0, le={2**32 - 1})"


def annotate(classes: Mapping[str, Class]) -> dict[str, list[ast.expr]]:
    """For each class name, the annotation of each of its record's fields, in order.

    Args:
        classes: The class at each path. The kind itself is at the empty path.
    """
    # The generator sees numbered stand-ins, so that it renames nothing and quotes no CRD's names.
    stand_ins = {each: f"C{index}" for index, each in enumerate(dict.fromkeys(classes.values()))}
    references = {path: f"#/$defs/{stand_ins[each]}" for path, each in classes.items()}
    definitions = {name: _definition(each, references) for each, name in stand_ins.items()}
    statements = ast.parse(_generate({"$defs": definitions})).body

    real_names = {name: each.name for each, name in stand_ins.items()}
    fields: dict[str, list[ast.expr]] = {}
    helpers: dict[str, ast.expr] = {}
    for statement in statements:
        match statement:
            case ast.ClassDef(name=name, body=body):
                found = [line.annotation for line in body if isinstance(line, ast.AnnAssign)]
                if name in real_names:
                    fields[real_names[name]] = found
                else:
                    (helpers[name],) = found
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(args=[_, aliased])):
                helpers[name] = aliased
    rewrite = _Rewrite(real_names, helpers)
    return {
        each.name: [rewrite.visit(annotation) for annotation in fields.get(each.name, [])]
        for each in stand_ins
    }


def _definition(each: Class, references: Mapping[str, str]) -> JsonObject:
    prefix = f"{each.paths[0]}." if each.paths[0] else ""
    fields = list(enumerate(each.record.fields))
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            f"f{index}": _schema(shape, prefix + name, references)
            for index, (name, shape) in fields
        },
        "required": [f"f{index}" for index, (name, _) in fields if name in each.record.required],
    }


def _schema(shape: Shape, path: str, references: Mapping[str, str]) -> JsonObject:
    match shape:
        case Record():
            return {"$ref": references[path]}
        case Container(is_list=True):
            items = _schema(shape.element, f"{path}[]", references)
            return {"type": "array", "items": items, **dict(shape.bounds)}
        case Container():
            values = _schema(shape.element, f"{path}.*", references)
            return {"type": "object", "additionalProperties": values, **dict(shape.bounds)}
        case Scalar():
            return dict(json.loads(shape.schema))


def _generate(schema: JsonObject) -> str:
    try:
        import datamodel_code_generator as generator
    except ModuleNotFoundError:
        message = 'generating kinds needs an extra: pip install "cdktf-hybrid-k8s[codegen]"'
        raise ConfigError(message) from None
    return str(
        generator.generate(
            schema,
            input_file_type=generator.InputFileType.JsonSchema,
            output_model_type=generator.DataModelType.PydanticV2BaseModel,
            target_python_version=generator.PythonVersion.PY_311,
            use_annotated=True,
            field_constraints=True,
            enum_field_as_literal=generator.LiteralType.All,
            skip_root_model=True,
            formatters=[],
        )
    )


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


class _Rewrite(ast.NodeTransformer):
    """Put in real class names and the types that take tokens, and inline helper types."""

    def __init__(self, real_names: Mapping[str, str], helpers: Mapping[str, ast.expr]) -> None:
        self._names = {**_TOKEN_TYPES, **real_names}
        self._helpers = helpers

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self._helpers:
            inlined: ast.AST = self.visit(_expression(ast.unparse(self._helpers[node.id])))
            return inlined
        return ast.Name(self._names.get(node.id, node.id))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        text = ast.unparse(node)
        if text == "dict[str, Any]":
            return ast.Name("FreeForm")
        if text.startswith("Literal["):
            return _expression(f"Choice[{text}]")
        self.generic_visit(node)
        match node.slice:
            case ast.Tuple(elts=[annotated, ast.Call() as limits]):
                if ast.unparse(limits) == _UINT32:
                    return _expression(ast.unparse(annotated).replace("Int", "UInt32"))
        return node
