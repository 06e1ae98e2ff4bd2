"""Terraform code as a token that works wherever one of cdktf's does.

cdktf tells a token whether it stands inside other code, where it must come without `${}`. A token
made of a template ignores that, and so does one that gives plain text. So the tokens inside are
resolved as if they stood alone, and whatever they give is turned into code here.
"""

import json
import re
from functools import cache
from typing import Any

from constructs_lib.objects.tokens import STRING_TOKEN
from constructs_lib.terraform.engine import framework, implements

_IN_TEMPLATE = re.compile(r"\$\$\{|%%\{|[$%]\{")
_IN_CODE = re.compile(r'["{}]')
_IN_QUOTES = re.compile(r'\\.|\$\$\{|%%\{|[$%]\{|"', re.DOTALL)


@cache
def code_token(code: str) -> framework.IResolvable:
    """A token for code, which may have string tokens where expressions can stand."""
    return framework.Lazy.any_value(_Code(code))


@cache
def code_string_token(code: str) -> str:
    """The same in the disguise of a string. It keeps the type of its value."""
    return framework.Token.as_string(code_token(code))


def as_code(value: Any) -> str:
    """Code for a value in Terraform's JSON syntax."""
    if isinstance(value, dict):
        pairs = (f"({as_code(key)}) = {as_code(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_code, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    if value.startswith("${") and _end_of_code(value, 2) == len(value):
        # cdktf puts brackets around every operator but this one.
        return f"({value[2:-1]})" if " ? " in value else value[2:-1]
    quoted, position = "", 0
    while opening := _IN_TEMPLATE.search(value, position):
        end = _end_of_code(value, opening.end()) if len(opening[0]) == 2 else opening.end()
        quoted += backslashed(value[position : opening.start()]) + value[opening.start() : end]
        position = end
    return f'"{quoted}{backslashed(value[position:])}"'


def backslashed(text: str) -> str:
    """Text as it stands between the quotes of Terraform code, apart from `${` and `%{`."""
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return re.sub(r"[\x00-\x1f]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _end_of_code(text: str, position: int) -> int:
    """Where the brace ends that was opened just before `position`."""
    while found := _IN_CODE.search(text, position):
        if found[0] == "}":
            return found.end()
        position = (_end_of_code if found[0] == "{" else _end_of_quotes)(text, found.end())
    return len(text)


def _end_of_quotes(text: str, position: int) -> int:
    while found := _IN_QUOTES.search(text, position):
        if found[0] == '"':
            return found.end()
        is_opening = found[0] in ("${", "%{")
        position = _end_of_code(text, found.end()) if is_opening else found.end()
    return len(text)


@implements(framework.IAnyProducer)
class _Code:
    def __init__(self, code: str) -> None:
        self._code = code

    def produce(self, context: framework.IResolveContext) -> str:
        is_inside_code, code = context.suppress_braces, self._code
        if tokens := list(dict.fromkeys(STRING_TOKEN.findall(code))):
            context.suppress_braces = context.ignore_escapes = context.warn_escapes = False
            values = dict(zip(tokens, context.resolve(tokens), strict=True))
            code = STRING_TOKEN.sub(lambda token: as_code(values[token[0]]), code)
        return code if is_inside_code else f"${{{code}}}"
