"""The model base: names, strictness, tokens, constraints and the wording of errors."""

from datetime import timedelta
from fractions import Fraction
from typing import Annotated, Literal

import pytest
from cdktf import TerraformStack, TerraformVariable, Token
from pydantic import Field

from constructs_lib import ConfigError
from constructs_lib.objects import read
from constructs_lib.objects.constraints import AtLeastOne, AtMostOne, ExactlyOne, Unique
from constructs_lib.objects.durations import format_duration, parse_duration
from constructs_lib.objects.fields import Bool, Choice, Duration, FreeForm, Int
from constructs_lib.objects.model import Model, PartialModel


class Part(Model):
    part_name: Annotated[str, Field(alias="partName", pattern="^[a-z]+$")]
    left: Int | None = None
    right: Int | None = None

    __constraints__ = (AtMostOne("left", "right"),)


class Whole(Model):
    text: str | None = None
    count: Annotated[Int | None, Field(ge=1)] = None
    ratio: Annotated[float | None, Field(le=1.0)] = None
    flag: Bool | None = None
    mode: Choice[Literal["a", "b"]] | None = None
    pause: Duration | None = None
    size: Int | str | None = None
    words: list[str] | None = None
    labels: dict[str, str] | None = None
    free: FreeForm | None = None
    parts: list[Part] | None = None

    __constraints__ = (Unique("parts", by=["partName"]), Unique("words"))


def test_python_names_and_wire_names_give_the_same_object():
    assert Part(part_name="a").to_wire() == Part(partName="a").to_wire() == {"partName": "a"}


def test_values_that_are_empty_are_sent_and_unset_ones_are_not():
    fields = {"text": "", "flag": False, "words": [], "labels": {}}

    assert Whole(**fields, count=None).to_wire() == fields


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": 1}, "text: must be a string, not an integer. Quote it."),
        ({"count": "1"}, "count: must be an integer, not a string. Remove the quotes."),
        ({"count": True}, "count: must be an integer, not a boolean."),
        ({"count": 1.5}, "count: must be an integer, not a decimal number."),
        ({"count": 0}, "count: must be at least 1."),
        ({"ratio": 2}, "ratio: must be at most 1."),
        ({"flag": 1}, "flag: must be true or false, not an integer."),
        ({"mode": "c"}, "mode: must be 'a' or 'b'."),
        ({"size": 1.5}, "size: must be an integer or a string."),
        ({"words": {"a", "b"}}, "words: must be a list, not a set."),
        ({"words": ["a", "a"]}, "words[1]: repeats words[0]. Change or remove one of them."),
        ({"parts": [{}]}, "parts[0].partName: required field is missing."),
        ({"parts": [{"part_name": "S3CRET"}]}, "parts[0].partName: must match ^[a-z]+$."),
        ({"cuont": 1}, 'cuont: unknown field. Did you mean "count"?'),
        (
            {"zzz": 1},
            "zzz: unknown field. If it is newer than this library, put it in extra_fields.",
        ),
        (
            {"parts": [{"partName": "a", "left": 0, "right": 0}]},
            "parts[0].right: cannot be set beside left. Keep one of left and right.",
        ),
        (
            {"parts": [{"partName": "a"}, {"part_name": "a"}]},
            "parts[1].partName: has the same partName as parts[0]. Change or remove one of them.",
        ),
    ],
)
def test_an_error_gives_the_wire_path_and_never_the_value(fields, message):
    with pytest.raises(ConfigError) as raised:
        Whole(**fields)

    assert str(raised.value) == f"Whole: {message}"


def test_what_the_api_server_reads_leniently_is_read_the_same_way():
    wire = Whole(count=5.0, labels={"a": None, 80: "b"}, pause=timedelta(hours=1)).to_wire()

    assert wire == {"count": 5, "labels": {"80": "b"}, "pause": "3600s"}
    assert type(wire["count"]) is int


def test_an_unquoted_yaml_number_keeps_its_spelling_in_a_string_field():
    (document,) = read("{apiVersion: v1, kind: A, metadata: {name: a}, spec: {text: 1.30}}")

    assert Whole(**document["spec"]).text == "1.30"


def test_every_field_takes_a_real_token(app):
    variable = TerraformVariable(TerraformStack(app, "s"), "v")
    fields = {
        "text": f"a-{variable.string_value}",
        "count": variable.number_value,
        "ratio": variable.number_value,
        "flag": variable.boolean_value,
        "mode": variable.string_value,
        "pause": variable.string_value,
        "size": variable.number_value,
        "words": variable.list_value,
        "labels": Token.as_string_map(variable.value),
        "free": variable.value,
        "parts": [{"partName": variable.string_value}] * 2,
    }

    assert Whole(**fields).to_wire() == fields


def test_extra_fields_are_sent_unchecked_and_survive_a_second_check():
    whole = Whole(parts=[Part(part_name="a", extra_fields={"newer": 1})])

    assert whole.to_wire() == {"parts": [{"partName": "a", "newer": 1}]}
    assert Whole.from_wire(whole.to_input()) == whole


def test_a_partial_model_keeps_unknown_fields():
    class Loose(PartialModel):
        known: Int | None = None

    assert Loose(known=1, other={"a": 2}).to_wire() == {"known": 1, "other": {"a": 2}}


@pytest.mark.parametrize(
    ("fields", "refusing"),
    [
        ({}, {AtLeastOne, ExactlyOne}),
        ({"a": 0}, set()),
        ({"a": 0, "b": 0}, {AtMostOne, ExactlyOne}),
    ],
)
def test_choices_among_fields(fields, refusing):
    rules = (AtLeastOne, AtMostOne, ExactlyOne)

    assert {rule for rule in rules if list(rule("a", "b").check(fields))} == refusing


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *[("1h30m", 5400), ("-1.5s", -1.5), ("0", 0), (".5ms", Fraction(1, 2000))],
        *[(text, None) for text in ("5", "1d", "", "1s\n", "9999999h", "1" * 5000 + "s")],
    ],
    ids=lambda value: str(value)[:10],
)
def test_durations_are_read_as_go_reads_them(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("micros", [0, 1, 10**7, -1_500_000, 10**14 + 1])
def test_a_formatted_duration_reads_back_exactly(micros):
    assert parse_duration(format_duration(timedelta(microseconds=micros))) == Fraction(
        micros, 10**6
    )
