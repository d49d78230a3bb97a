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


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("aply_impulse(box, 0, 1, 0)", "global 'aply_impulse' mean 'apply_impulse'"),
        ("math.randomseed(os.time())", "global 'os' clock"),
        ("self.x = 1", "global 'self' 'node'"),
        ("later() local function later() end", "global 'later' declared"),
    ],
)
def test_a_nil_global_is_explained(refused, code, words):
    refused(code, words)


def test_a_module_is_told_that_it_has_no_node(game):
    game.write("tools.lua", "return function() return node.name end")
    (error,) = game.run("function start() require('tools')() end", strict=False).errors
    assert error.message.endswith("a module has no 'node', so pass it as an argument")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("function update(dt) end", "write 'function update(node, dt)'"),
        ("local defaults = { speed = 1 }", "write 'defaults' without 'local'"),
    ],
)
def test_a_habit_that_would_fail_quietly_gets_a_warning(game, source, words):
    (warning,) = game.run(source).warnings
    assert words in warning.message


def test_false_does_not_exist(logged):
    assert logged("log(exists(box.x > 9 and box))") == "false"


def test_a_param_must_have_its_stated_type(game):
    file = game.write("s.behavior", "param hp: number? = none")
    node = {"scripts": [{"file": file, "params": {"hp": "full"}}]}
    (error,) = game.start(node, strict=False).errors
    assert error.message == "param 'hp' must be a number, got text"


def test_another_scripts_param_is_checked_where_it_is_written(game):
    other = scripted("b", game.write("b.behavior", "param speed = 2 in 1..9"))
    source = """
        function start()
          local b = find("b"):get_script("b")
          b.speed = 5
          b.speed = 50
        end"""
    host = game.run(source, other, strict=False)
    assert host.find("b").script("b").params["speed"] == 5
    (error,) = host.errors
    assert (error.file, error.line) == ("s.lua", 4)
    assert error.message == "param 'speed' must be from 1 to 9, got 50"
