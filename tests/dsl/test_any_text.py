"""Any text at all gives diagnostics, never an exception."""

import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsl.sample_host import check, errors, on_start
from dsl.test_correct_programs import MODULES, WHOLE_LANGUAGE
from jostle_dsl import habits
from jostle_dsl.diagnostics import CODES
from jostle_dsl.environment import Limits

PIECES = re.findall(r"\w+|\s+|.", WHOLE_LANGUAGE)
ODDITIES = [*habits.SYMBOLS, *habits.KEYWORDS, *habits.ADVICE, *"\\'“\0é\r", "do"]
pieces = st.sampled_from(sorted({*PIECES, *ODDITIES}))

ATOMS = ["0", "2.5", '"a"', "none", "true", "self", "pi", "A", "v", "[]", "{}", "#fff", "input"]
FORMS = [
    *(f"(@ {operator} @)" for operator in ("+", "-", "*", "/", "%", "<", "==", "in", "and")),
    *("(-@)", "(not @)", "(@, @)", "[@, @]", "{k: @}", '"a{@}"', "(@).x", "(@).length", "(@)[@]"),
    *("pow(@, @)", "round(@, @)", "min(@)", "lerp(@, @, @)", "explode(@, @, @)", "(@).pop()"),
]
expressions = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(
        lambda form, parts: (
            form.replace("@", "%s").replace(" % ", " %% ") % parts[: form.count("@")]
        ),
        st.sampled_from(FORMS),
        st.tuples(inner, inner, inner),
    ),
    max_leaves=12,
)


def assert_well_formed(source):
    rows = len(re.split(r"\r\n|\r|\n", source))
    for each in check(source, MODULES).diagnostics:
        assert each.code in CODES
        assert 1 <= each.line <= rows
        assert 1 <= each.column < each.end_column


@given(st.text(st.characters()))
def test_any_characters(source):
    assert_well_formed(source)


@settings(max_examples=300)
@given(st.lists(pieces, max_size=30), st.sampled_from(["", "on tick\n", "state A\n"]))
def test_any_run_of_tokens(run, opening):
    assert_well_formed(opening + " ".join(run))


@settings(max_examples=200)
@given(st.dictionaries(st.integers(0, len(PIECES) - 1), pieces | st.just(""), max_size=4))
def test_any_damage_to_a_program(changes):
    assert_well_formed("".join(changes.get(at, piece) for at, piece in enumerate(PIECES)))


@settings(max_examples=200)
@given(expressions)
def test_any_expression_anywhere(value):
    statements = on_start(f"let a = {value}", f"a *= {value}", f"({value}).x = a")
    assert_well_formed(f"const A = {value}\nparam p = {value} in 0..A\nvar v = 1\n{statements}")


NESTS = {
    "brackets": lambda n: "log " + "(" * n + "1" + ")" * n,
    "every_precedence": lambda n: (
        "log " + "(0 or 1 and 1 == 1 + 1 * [" * (n // 3) + "1" + "][0])" * (n // 3)
    ),
    "lists": lambda n: "log " + "[" * n + "1" + "]" * n,
    "calls": lambda n: "log " + "abs(" * n + "1" + ")" * n,
    "texts": lambda n: "log " + '"{' * n + "1" + '}"' * n,
    "signs": lambda n: "log " + "- " * n + "1",
    "fields": lambda n: "log self" + ".a" * n,
    "blocks": lambda n: "if true\n" * n + "log 1\n" + "end\n" * n,
}


@pytest.mark.parametrize("kind", NESTS)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(kind):
    before = sys.getrecursionlimit()
    assert errors(check(on_start(NESTS[kind](150)))) == []
    for depth in (153, 5000):
        assert [each.code for each in errors(check(on_start(NESTS[kind](depth))))] == ["too-deep"]
    assert sys.getrecursionlimit() == before


def test_the_nesting_limit_is_a_setting():
    assert check(on_start(NESTS["calls"](1000)), limits=Limits(nesting=1000)).ok


def test_length_is_not_nesting():
    total = " + ".join(["1"] * 5000)
    branches = "if false\n" + "elif false\n" * 2000 + "end"
    consts = "".join(f"const C{i} = C{i + 1}\n" for i in range(2000))
    analysis = check(f"{consts}const C2000 = {total}\nparam p = C0\n{on_start(branches)}")
    assert (analysis.diagnostics, analysis.top.params[0].default) == ([], 5000)


@pytest.mark.parametrize("double", ["[C{0}, C{0}]", "C{0} + C{0}"])
def test_a_default_that_doubles_without_end_is_refused(double):
    consts = "".join(f"const C{i + 1} = {double.format(i)}\n" for i in range(100))
    analysis = check(f'const C0 = "a"\n{consts}param p = C100')
    assert [each.code for each in analysis.diagnostics] == ["not-constant"]


def test_a_chain_of_modules_is_held_to_the_nesting_limit():
    modules = {f"m{i}.behavior": f'use "m{i + 1}"' for i in range(2000)}
    assert [each.code for each in check('use "m0"', modules).diagnostics] == ["too-deep"]
