"""Large and deep behaviors do not meet Lua's own limits."""

import pytest

from kit import texts

DEEP = 145


def lines(template, count):
    return "".join(template.format(i=i) + "\n" for i in range(count))


def listed(template, count, separator=", "):
    return separator.join(template.format(i=i) for i in range(count))


CASES = {
    "locals": (lines("let v{i} = {i}", 600) + "log " + listed("v{i}", 600, " + "), "179700"),
    "long loop": ("repeat 2 times\n" + lines("n += id({i})", 4000) + "end\nlog n", "15996000"),
    "long loop that waits": (
        "for k in 0..3\nif k == 1 then continue end\n"
        + lines("n += 1", 1500)
        + "wait 1 ticks\n"
        + lines("n += k", 1500)
        + "end\nlog n",
        "6000",
    ),
    "elifs": ("n = 899\nif false\n" + lines("elif n == {i}\nlog {i}", 900) + "end", "899"),
    "or chain": ("log " + listed("id(0)", 900, " or ") + " or 7 or id(none).x", "7"),
    "and condition": ("if " + listed("id({i} + 1)", 900, " and ") + " then log 1 end", "1"),
    "list": (f"log [{listed('({i}, 0.5)', 5000)}].sum()", "(12497500, 2500, 0)"),
    "map": (f"log {{{listed('k{i}: [{i}]', 900)}}}.k899", "[899]"),
    "text": ('log "' + listed("{{n}}.", 500, "") + '".length', "1000"),
    "arguments": (f"log max({listed('{i}', 400)}) + wide({listed('{i}', 300)})", "698"),
    "nested ifs": ("if n == 0\n" * DEEP + "log 1\n" + "end\n" * DEEP, "1"),
    "nested loops": (lines("for v{i} in [{i}]", DEEP) + "log v0 + v144\n" + "end\n" * DEEP, "144"),
    "nested calls": ("log " + "id(1 + " * DEEP + "0" + ")" * DEEP, "145"),
    "nested lists": ("let v = " + "[0, " * DEEP + "5" + "]" * DEEP + "\nlog v" + "[1]" * DEEP, "5"),
    "nested choices": ("log " + "(id(1) and " * DEEP + "9" + ")" * DEEP, "9"),
    "nested nots": ("log " + "not " * DEEP + "n", "true"),
    "order": ("log [n, bump(), " + "id(" * 60 + "n" + ")" * 60 + ", bump()]", "[0, 1, 1, 2]"),
    "skipped side": ("log [n and " + "id(" * 60 + "bump()" + ")" * 60 + ", n]", "[0, 0]"),
    "deep condition": ("while " + "id(" * 60 + "bump() < 3" + ")" * 60 + "\nend\nlog n", "3"),
}
SHARED = f"""var n = 0
fn id(x)\nreturn x\nend
fn bump()\nn += 1\nreturn n\nend
fn wide({listed("p{i}", 300)})\nreturn p0 + p299\nend
"""


@pytest.mark.parametrize("case", CASES)
def test_a_handler(game, case):
    body, shown = CASES[case]
    host = game.run(f"{SHARED}on start\n{body}\nend", file="s.behavior", ticks=3)
    assert texts(host) == [shown]


def test_a_long_fn_returns_its_value_and_blames_the_right_line(game):
    source = f"var n = 0\nfn f(x)\n{lines('n += {i}', 3000)}return n / x\nend\n"
    host = game.run(source + "on start\nlog f(1)\nlog f(0)\nend", file="s.behavior", strict=False)
    assert (texts(host), [error.line for error in host.errors]) == (["4498500"], [3003])


def test_hundreds_of_members(game):
    members = lines("const C{i} = {i}\nvar v{i} = C{i}\nfn f{i}()\nreturn v{i}\nend", 400)
    source = members + "on start\nlog " + listed("f{i}()", 400, " + ") + "\nend"
    assert texts(game.run(source, file="s.behavior")) == ["79800"]
