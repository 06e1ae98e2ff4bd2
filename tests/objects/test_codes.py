import ast
import re
from pathlib import Path

import constructs_lib
from constructs_lib.codes import CODES


def test_the_catalogue_has_exactly_the_codes_in_the_source():
    texts, given = set(), set()
    for path in Path(constructs_lib.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())) if path.name != "codes.py" else ():
            if isinstance(node, ast.Constant):
                texts.add(node.value)
            elif isinstance(node, ast.Call):
                last = node.args[2:] if re.search("Finding", ast.unparse(node.func)) else []
                values = [*last, *(k.value for k in node.keywords if k.arg == "code")]
                given |= {each.value for each in values if isinstance(each, ast.Constant)}
    assert given - {"warning", "error", ""} - CODES == set()
    assert {code for code in CODES if not {code, code.removeprefix("eksa-")} & texts} == set()
