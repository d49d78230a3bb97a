"""A run-time error gives the behavior's own line and words."""

import pytest

from kit import scripted, texts

# What the checker cannot know the type of.
UNKNOWN = """\
fn any(x)
  return x
end
on start
  let nothing = any(none)
  let word = any("a")
  let items = any([1])
  let stats = any({health: 1})
  let zero = any(0)
"""
LINE = UNKNOWN.count("\n") + 1

MISTAKES = {
    "log nothing.position": "'nothing' is none, so it has no field 'position'",
    "nothing.hp = 1": "'nothing' is none",
    "nothing.x += 1": "'nothing' is none",
    'log find("nobody").x': "'find(…)' is none",
    "nothing.push(1)": "'nothing' is none, so it has no method 'push'",
    "items.push()": "'push' cannot take 0 arguments",
    "nothing()": "'nothing' is none, so it cannot be called",
    "self.any()": "'any' takes 1 argument, got 0",
    "log nothing[0]": "'nothing' is none, so it has no item [0]",
    "log nothing + 1": "cannot add none and a number ('nothing' is none)",
    "log 1 - word": "cannot subtract text from a number",
    "log items * 2": "cannot multiply a list by a number",
    "log -word": "'word' is text",
    "log word < 1": "cannot compare text with a number",
    "log 1 / zero": "cannot divide by zero ('zero' is zero)",
    "log (1, 1) / zero": "cannot divide by zero",
    "log 1 % zero": "cannot divide by zero",
    "log (word, 1)": "a vector's component must be a number, but 'word' is text",
    "log items[1]": "index 1 is out of range: 'items' has 1 item",
    "items[-2] = 0": "index -2 is out of range",
    "log items[0.5]": "whole number, got 0.5",
    "log stats.helth": "did you mean",
    "stats[items] = 1": "a map's key must be text, a number, a bool or a node",
    "word[0] = word": "text cannot be changed",
    "log 1 in zero": "'zero' is a number",
    "log [].pop()": "the list is empty",
    "log [1, word].sort()": "item 1 is text",
    "log sqrt(zero - 1)": "sqrt: 'x' must be 0 or more, got -1",
    "log floor(nothing)": "floor: 'x' must be a number, got none",
    "log (1, 1).dot(nothing)": "got none",
    "for x in nothing\nend": "'nothing' is none",
    "for i in 0..word\nend": "a range's end must be a number",
    "for i in 0..3 step zero\nend": "a step must not be 0",
    "repeat nothing times\nend": "'nothing' is none",
    "wait word": "a duration must be a finite number, but 'word' is text",
    "move nothing by (1, 0)": "what 'move' moves must be a node, but 'nothing' is none",
    "move self toward nothing at 1": "'nothing' is none",
    "look word at self": "no node is named 'a'",
    "self.x = nothing": "must be a number",
    "apply_impulse(nothing, (1, 0))": "apply_impulse",
}


def test_each_mistake_is_told_in_the_behaviors_terms(game):
    nodes = [
        scripted(f"n{i}", game.write(f"{i}.behavior", f"{UNKNOWN}{statement}\nend"))
        for i, statement in enumerate(MISTAKES)
    ]
    host = game.start(*nodes, strict=False)
    host.step()
    assert len(host.errors) == len(MISTAKES)
    for error, (statement, words) in zip(host.errors, MISTAKES.items(), strict=True):
        assert (statement, error.line, error.hook) == (statement, LINE, "start")
        assert words in error.message, statement
        assert "nil" not in error.message, statement


def fail(game, source, ticks=1, **options):
    host = game.run(source, file="s.behavior", ticks=ticks, strict=False, **options)
    [error] = host.errors
    return error


def test_an_expression_over_several_lines_blames_the_right_one(game):
    source = UNKNOWN + "log [\n  items[0],\n  1 + (2 *\n nothing.x),\n  items[0],\n]\nend"
    assert fail(game, source).line == LINE + 3


def test_an_error_in_a_returned_call_is_on_its_line(game):
    assert fail(game, "fn f(x)\n  return sqrt(x)\nend\non start\n  f(-1)\nend").line == 2


def test_an_error_in_a_module_names_the_module(game):
    game.write("lib.behavior", "\nfn f(x)\n  return x.y\nend")
    error = fail(game, 'use "lib"\non start\n  lib.f(1)\nend')
    assert (str(error.file), error.line) == ("lib.behavior", 2)


def test_one_failing_handler_does_not_end_the_others(game):
    source = "on tick\n  log [].pop()\nend\non tick\n  log tick\nend"
    host = game.run(source, file="s.behavior", ticks=9, strict=False)
    assert [(error.line, error.hook, error.count) for error in host.errors] == [(2, "tick", 5)]
    assert texts(host) == list("0123")


@pytest.mark.parametrize(
    "runaway",
    [
        "while true\nend",
        "while true\nif false then wait 1 end\nend",
        "repeat 1e15 times\ncontinue\nend",
        'let s = "x"\nwhile true\ns += s\nend',
        'let s = "x"\nwhile true\ns = "{s}x"\nend',
        "let xs = [0]\nwhile true\nxs.insert(0, 1)\nend",
        "let xs = [0]\nrepeat 60 times\nxs = [xs, xs]\nend\nlog xs == deep(60)",
        "endless()",
    ],
)
def test_runaway_work_is_stopped(game, runaway):
    source = f"""fn endless()\nreturn endless()\nend
        fn deep(n)\nlet xs = [0]\nrepeat n times\nxs = [xs, xs]\nend\nreturn xs\nend
        on start\n{runaway}\nend"""
    error = fail(game, source, limits={"steps": 100_000})
    assert "steps" in error.message or "stack" in error.message


def test_lists_that_contain_themselves_cannot_be_compared(game):
    source = "on start\nlet a = []\nlet b = [a]\na.push(b)\nlog a == b\nend"
    assert "contain themselves" in fail(game, source).message


def test_states_that_go_round_in_a_circle_are_stopped(game):
    source = "state A\non enter\ngo to B\nend\nend\nstate B\non enter\ngo to A\nend\nend"
    error = fail(game, source)
    assert (error.line, error.hook, "32 times" in error.message) == (3, "enter", True)


def test_only_so_many_runs_may_wait(game):
    error = fail(game, "on frame\n  wait 100\nend", ticks=65)
    assert (error.line, error.count, "64" in error.message) == (2, 1, True)


def test_a_behavior_cannot_put_its_own_param_out_of_range(game):
    error = fail(game, "param p = 1 in 0..2\non start\np += 1\np += 1\nend")
    assert (error.line, error.message) == (4, "param 'p' must be from 0 to 2, got 3")
