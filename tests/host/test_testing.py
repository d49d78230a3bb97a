"""What a `test` block means, through the runner that the command and pytest share."""

import textwrap

import pytest

from jostle.testing import read_suite, run_case
from kit import GROUND, crate

DOOR = """
var opened = 0
var keys = []
var ticks_down = 0
var edges = 0
fn open()
  go to Open
end
fn next()
  opened += 1
  return opened
end
on start
  opened = 10
end
on key "space"
  keys.push(tick)
end
on tick
  if key("space") then ticks_down += 1 end
  if pressed("space") then edges += 1 end
end
state Shut
  on enter
    wait 1 second
    go to Open
  end
end
state Open
end
"""


def outcomes(game, source, file="s.behavior", **options):
    suite = read_suite(game.root / game.write(file, source), game.root, **options)
    assert not suite.errors
    return [run_case(case, vm=game.vm, **options) for case in suite.cases]


def outcome(game, body, members="", scene=""):
    """The body's first line is line 2."""
    [only] = outcomes(game, f'test "t" {scene}\n{body}\nend\n{textwrap.dedent(members)}')
    return only


@pytest.mark.parametrize(
    "body",
    [
        'expect opened == 10 and state == "Shut" and tick == 0',
        'wait 59 ticks\nexpect state == "Shut"\nwait 1 tick\nexpect state == "Open"',
        'go to Open\nexpect state == "Open"',
        'open()\nexpect state == "Open"',
        'wait until state == "Open"\nexpect tick == 60',
        "for i in 0..3\nlet t = tick\nwait 2 ticks\nexpect t == 2 * i\nend",
        "destroy self\nwait 5 ticks\nexpect not exists(self) and next() == 11",
        'press "space"\nwait 1 tick\nexpect [keys, edges] == [[0], 1]',
        'press "space"\nwait 9 ticks\nexpect ticks_down == 1 and not key("space")',
        'repeat 3 times\npress "space"\nwait 1 tick\nend\nexpect keys == [0, 1, 2]',
        'hold "space"\nwait 4 ticks\nrelease "space"\nwait 4 ticks\nexpect ticks_down == 4',
        'press "Space"\nhold "space"\nwait 4 ticks\nexpect ticks_down == 4',
        "expect next() < next()\nexpect next() near 13\nexpect opened == 13",
        'expect true "{next()}"\nexpect opened == 10',
        "expect 1.1 near 1 within 0.1\nexpect (1, 2) near (1, 2.005)",
        "wait 1 second\nexpect self.position == (0, 0) and self.body.mass > 0",
        "while tick < 61\nevery 0.5\nnext()\nend\nwait 1 tick\nend\nexpect opened == 12",
        "expect true\nstop\nexpect false",
        "wait 60 seconds\nexpect time == 60",
        "expect 1 < 2\n" * 700,
    ],
    ids=lambda body: body[:40],
)
def test_passes(game, body):
    assert outcome(game, body, DOOR).failure is None


@pytest.mark.parametrize(
    ("expectation", "sides"),
    [
        ("next() == 3", ["next() is 11", "3"]),
        ("not (opened > 3)", ["opened is 10", "3"]),
        ('opened > 3 and state != "Shut"', ['state is "Shut"', '"Shut"']),
        ("2 in keys", ["2", "keys is []"]),
        ("0.1 + 0.2 == 0.3", ["0.30000000000000004", "0.29999999999999999"]),
        ("keys", ["keys is []"]),
        ('find("x")', ["find(…) is none"]),
        ("opened near 10.5", ["opened is 10", "10.5", "0.5, more than 0.01"]),
        ("(3, 4) near (0, 0) within 1", ["(3, 4, 0)", "(0, 0, 0)", "5, more than 1"]),
    ],
)
def test_a_false_expect_shows_its_values(game, expectation, sides):
    result = outcome(game, f'wait 1 tick\nexpect {expectation} "at {{tick}}"\nlog "on"', DOOR)
    failure = result.failure
    assert (failure.code, failure.line, failure.message) == ("expect", 3, "at 1")
    assert [str(side).split(maxsplit=1)[1] for side in result.sides] == sides
    assert not result.log


@pytest.mark.parametrize(
    ("body", "members", "code", "line", "words"),
    [
        ("if tick > 0 then expect true end", "", "no-expect", 1, "without running"),
        ("expect true\nwait until tick < 0", "", "test-timeout", 3, "60 game seconds"),
        ("wait 1\nwait 61\nexpect true", "", "test-timeout", 3, "still waiting"),
        ("expect [1][tick + 1]", "", "runtime", 2, "1"),
        ("expect true", 'on start\nlog find("x").name\nend', "runtime", 5, "none"),
        ("wait 1\nexpect true", "on tick\nlog 1 / (tick - 5)\nend", "runtime", 6, "zero"),
        ('press "spa" + "cee"', "", "runtime", 2, "space"),
        ("expect [1][0] near (1, 0)", "", "runtime", 2, "two numbers or two vectors"),
        ("expect 1 near 1 within tick - 1", "", "runtime", 2, "0 or more"),
        ("while true\nend", "", "limit-steps", 2, "steps"),
    ],
)
def test_other_failures_say_where(game, body, members, code, line, words):
    failure = outcome(game, body, members).failure
    assert (failure.code, failure.line) == (code, line)
    assert words in failure.message


def test_each_test_has_a_fresh_world_and_only_its_own_behavior(game):
    test = 'test "t"\nn += 1\nexpect n == 1\nend\n'
    source = f"behavior A\nvar n = 0\n{test * 2}end\nbehavior B\non start\nlog 1\nend\nend"
    assert [(each.failure, each.log) for each in outcomes(game, source)] == [(None, [])] * 2


def test_a_module_can_test_itself(game):
    members = "const N = 2\nfn twice(x)\nreturn N * x\nend"
    assert outcome(game, "expect twice(4) == 8", members).failure is None


def test_self_is_the_scenes_first_node_with_the_behavior(game):
    twins = [crate(name, (x, 3), scripts=["s.behavior"]) for x, name in ((0, "a"), (5, "b"))]
    game.save(GROUND, *twins, input={"actions": {"jump": ["space"]}})
    body = 'press "jump"\nwait 2\nexpect self.name == "a" and n == 1\nexpect self.position.y < 1'
    members = 'var n = 0\non action "jump"\nn += 1\nend'
    assert outcome(game, body, members, 'in "scene.json"').failure is None


@pytest.mark.parametrize("script", ["s.behavior", "parts/s.behavior"])
def test_a_scene_beside_the_file_may_name_it_from_either_folder(game, script):
    game.write("parts/yard.json", f'{{"nodes": [{{"scripts": ["{script}"]}}]}}')
    [result] = outcomes(game, 'test "t" in "yard.json"\nexpect true\nend', "parts/s.behavior")
    assert result.failure is None


@pytest.mark.parametrize(
    ("nodes", "scene", "words"),
    [
        ([GROUND], "scene.json", "no node"),
        ([GROUND], "sceen.json", "did you mean 'scene.json'"),
        ([crate("a", positon=[0, 0])], "scene.json", "position"),
    ],
)
def test_a_wrong_scene_fails(game, nodes, scene, words):
    game.save(*nodes)
    text = outcome(game, "expect true", scene=f'in "{scene}"').explanation().plain
    assert words in text
    assert "s.behavior:1" in text
