"""The secrets that some of ASM's kinds hold, though they are not Secrets."""

from pathlib import Path

import pytest

from constructs_lib import ConfigError
from constructs_lib.kinds import parse
from constructs_lib.kubernetes import Bundle, KubectlProvider
from constructs_lib.objects import read
from constructs_lib.testing import synth
from tests.support.command import run

KINDS = Path(__file__).with_name("further_kinds.yaml")


def test_they_are_in_no_repr_and_no_converted_program():
    assert "s3cret" not in repr([parse(document) for document in read(KINDS)])
    program = run("convert", KINDS).stdout
    assert ("s3cret" in program, program.count("sensitive=True")) == (False, 3)


def test_they_deploy_with_a_warning_and_are_in_no_plan_or_live_value(sandbox):
    sandbox.provider = KubectlProvider
    stack = sandbox.stack()
    bundle = Bundle(stack, "asm", KINDS)
    with pytest.raises(ConfigError, match="would reveal"):
        bundle.find("ASMCredential").live_value("spec")

    assert [each.rpartition(" ")[2] for each in synth(stack).warnings] == ["[literal-secret]"] * 3
    assert "s3cret" not in sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert sandbox.get("asmcredential", "shop")["spec"]["key"] == "s3cret"
