"""Values evaluate in Terraform to exactly themselves."""

import random
from datetime import date

import pytest
from cdktf import Fn, TerraformOutput, TerraformVariable, Token

from constructs_lib.kubernetes import Manifest
from constructs_lib.terraform.literals import Expression, escape, hcl
from tests.support.objects import config_map, widget, widget_crd

PIECES = [
    *"$$$%%{{}}\"\\\n\r\t #&~-.1e'/",
    *("${", "%{", "$${", "%%{", "${1+1}", "%{ if true }", "\\n", "\\u0041", "\x01", "é", "🎉"),
    *("${TfToken[TOKEN.999999]}", "#{TfToken[TOKEN.999999]}", "&{TfToken[TOKEN.999999]}"),
    *("constructor", "__proto__", "toString", "toJSON", "$jsii.byref", "String Map Token Value"),
]
AWKWARD_TEXT = [
    *("${HOME}", "%{foo}", "a${1+1}b", "%{ if true }x%{ endif }", "$${HOME}", "%%{x}", "$$"),
    *("{{ .a }}", 'a "b" \\ \n', "🎉", "true", "yes", "0755", "1e3", "", "snake_case", "a.b/c"),
    *("@type", "//", "constructor", "__proto__", "toString", "${TfToken[TOKEN.999999]}"),
]


def test_arbitrary_text_mixed_with_tokens_is_exact(sandbox):
    stack = sandbox.stack()
    text = 'a"b ${c} \\'
    sandbox.terraform.variables["text"] = text
    variable = TerraformVariable(stack, "text", type="string").string_value
    number = TerraformVariable(stack, "number", type="number", default=7).number_value
    tokens = [(variable, text), (Fn.upper(variable), text.upper()), (f"{number}", "7")]
    chance = random.Random(20261225)

    def sample():
        parts = [
            chance.choice(tokens) if chance.random() < 0.15 else (chance.choice(PIECES),) * 2
            for _ in range(chance.randint(1, 7))
        ]
        declared, expected = ("".join(side) for side in zip(*parts, strict=True))
        # A number token by itself stays a number.
        return sample() if expected == "7" else (declared, expected)

    cases = [(sample(), sample()) for _ in range(1500)]
    declared = [{key[0]: [value[0]]} for key, value in cases]
    expected = [{key[1]: [value[1]]} for key, value in cases]
    TerraformOutput(stack, "json", value="").add_override("value", escape(declared))
    code = [Expression(hcl(each)) for each in declared]
    TerraformOutput(stack, "code", value="").add_override("value", escape(code))
    sandbox.deploy(stack)
    assert sandbox.outputs(stack)["json"] == expected
    assert sandbox.outputs(stack)["code"] == expected


@pytest.mark.usefixtures("every_engine")
def test_awkward_values_reach_the_cluster_intact(sandbox):
    sandbox.install_crds([widget_crd()])
    stack = sandbox.stack()
    price = TerraformVariable(stack, "price", type="string", default="5").string_value
    same = {
        "values": AWKWARD_TEXT,
        "keys": dict.fromkeys(filter(None, AWKWARD_TEXT), "x"),
        "numbers": [2**53 + 1, 2**63 - 1, -(2**63), 0.1, -123456789],
        "empty": {"map": {}, "list": []},
    }
    converted = {"date": date(2024, 1, 2), "tuple": (1, 2), 80: "port", "cost": "$" + price}
    Manifest(stack, "widget", widget(same | converted | {"unset": None}), namespaced=True)
    notes = {f"note-{index}": text for index, text in enumerate(AWKWARD_TEXT)}
    cost = {"cost": f"{{}} ${Token.as_string(price)}"}
    Manifest(stack, "noted", config_map(annotations=notes | cost), ignore_annotations=["theirs"])
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert sandbox.get("widget", "one")["spec"] == same | {
        "date": "2024-01-02",
        "tuple": [1, 2],
        "80": "port",
        "cost": "$5",
    }
    assert sandbox.get("cm", "settings")["metadata"]["annotations"] == notes | {"cost": "{} $5"}
