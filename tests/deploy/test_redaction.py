"""What is left of a message that may repeat a secret."""

import pytest

from constructs_lib.deploy.redaction import redacted


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("policy 'a' denied request: HUNTER", "policy 'a' denied request"),
        ('webhook "a" denied the request:\n\nrule b: hunter', 'webhook "a" denied the request'),
        ('data.a: Invalid value: "hunter": too long', "data.a: Invalid value"),
        ("is invalid:\n* data.a: hunter", "is invalid:"),
        ("cannot decode {a: hunter}", "cannot decode {"),
        (".data.a: expected string, got 1234", ".data.a: expected"),
        ('namespaces "shop" not found', 'namespaces "shop" not found'),
    ],
)
def test_with_unknown_secrets_it_ends_before_any_value(message, shown):
    assert redacted(message) == shown


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ('denied request: no hun"ter, please', "denied request: no (sensitive), please"),
        ('Invalid value: "hun\\"ter": bad', 'Invalid value: "(sensitive)": bad'),
        ("got aHVuInRlcg==", "got (sensitive)"),
        ('Invalid value: {"a":"HUN"}: bad', "Invalid value: bad"),
        ("Invalid value: map[string]string{a:HUN}: bad", "Invalid value: bad"),
        ("a pin of 42, not 420", "a pin of (sensitive), not 420"),
    ],
)
def test_known_secrets_go_in_each_spelling(message, shown):
    assert redacted(message, ['hun"ter', "42"]) == shown
