"""The quick ways through an object say what the plain ways do."""

from cdktf import Token
from hypothesis import given, settings
from hypothesis import strategies as st

from constructs_lib.objects.rules import Must, Table
from constructs_lib.objects.tokens import is_plain, is_token
from constructs_lib.objects.values import select

NUMBER = Token.as_number("${var.a}")
TOKENS = [
    *(NUMBER, f"port {NUMBER}", Token.as_any("${var.a}"), f"a {Token.as_string(NUMBER)}"),
    *(make("${var.a}") for make in (Token.as_list, Token.as_number_list, Token.as_string_map)),
]
KEYS = st.sampled_from(["a", "b", "*"])
VALUES = st.recursive(
    st.sampled_from([None, True, 1, 0.5, "", "é", *TOKENS]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)
quickly = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def has_token(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return is_token(value) or any(map(has_token, inner))


def test_no_kind_of_token_is_taken_for_plain():
    assert [each for each in TOKENS if is_token(each) and not is_plain({"a": [each]})] == TOKENS
    assert not is_plain({Token.as_string(NUMBER): 1})


@quickly
@given(VALUES)
def test_a_value_is_plain_exactly_when_it_has_no_token(value):
    assert is_plain(value) is not has_token(value)


@quickly
@given(VALUES, st.lists(st.lists(KEYS, max_size=3).map(".".join), unique=True, max_size=6))
def test_a_table_finds_what_its_patterns_select_in_their_order(value, patterns):
    table = Table({each: [Must(object, lambda _: False, each)] for each in patterns})
    expected = [(each, path) for each in patterns for path, _ in select(value, each, ("spec",))]
    assert [(each.message, each.path) for each in table(value, ("spec",))] == expected
