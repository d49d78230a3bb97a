"""A failure ends one call, says where it was, and in the end suspends its instance."""

import pytest

from kit import scripted, texts

FAILURES = {
    "local t = nil; t.x = 1": "nil",
    "error('boom')": "boom",
    "error({code = 7})": "code 7",
    "assert(false, 'broken')": "broken",
    "for _ in pairs(nil) do end": "pairs",
    "return nope()": "nope",
    "coroutine.wrap(function() error('inner') end)()": "inner",
    "coroutine.yield()": "coroutine",
    "while true do end": "steps",
    "while true do pcall(function() while true do end end) end": "steps",
    "coroutine.resume(coroutine.create(function() repeat until false end))": "steps",
    "log(vec3() + 1)": "add vector number",
    "log(('%d'):format({}))": "'format' number table",
    "vec3('1')": "vec3 'x'",
    "vec3().length()": "colon",
    "log(vec3().lenght)": "length",
}


@pytest.mark.parametrize("code", FAILURES)
def test_a_failure_names_its_line_and_cause(refused, code):
    refused(code, FAILURES[code])


def test_five_failures_in_a_row_suspend_one_instance(game):
    source = "function fixed_update() log(node) assert(node.id == 2) end"
    host = game.run(source, scripted("b", "ai/s.lua"), file="ai/s.lua", ticks=8, strict=False)
    (error,) = host.errors
    assert (error.file, error.hook, error.count) == ("ai/s.lua", "fixed_update", 5)
    assert [texts(host).count(name) for name in "ab"] == [5, 8]
    assert [host.find(name).script("s").suspended for name in "ab"] == [True, False]


def test_failures_with_successes_between_do_not_suspend(game):
    host = game.run("function fixed_update() assert(tick % 2 == 0) end", ticks=20, strict=False)
    assert [error.count for error in host.errors] == [10]


def test_an_exception_in_a_python_builtin_is_the_cause(stage):
    def share(among: int) -> float:
        return 1 / among

    host = stage("log(share(4)) share(0)", builtins=[share], strict=False)
    (error,) = host.errors
    assert (texts(host), error.line) == (["0.25"], 3)
    assert isinstance(error.__cause__, ZeroDivisionError)


def test_an_endless_recursion_is_named(stage):
    (error,) = stage("local function f() return 1 + f() end f()", strict=False).errors
    assert (error.file, error.hook) == ("s.lua", "start")
    assert "recursion" in error.message
    # At some frame sizes LuaJIT unwinds without calling the handler, leaving only the hook's line.
    assert error.line in (1, 3)
