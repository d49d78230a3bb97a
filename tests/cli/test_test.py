"""`jostle test`, and pytest on the same files."""

import json
import subprocess
import sys

import pytest

KICK = """
behavior Kick
  intent "Fly off when kicked."
  on key "space"
    log "kicked"
    impulse(self, (7.25, 0))
  end
  test "rests"
    expect velocity(self) == (0, 0)
  end
  test "flies"
    press "space"
    wait 3 ticks
    expect velocity(self).x near 2 "a gentle kick"
  end
end"""
FAILURE = (
    "kick.behavior:13:5: error[expect]: a gentle kick",
    "expect velocity(self).x near 2",
    "left:  velocity(…).x is 7.25",
    "right: 2",
    "tick 0 Kick: kicked",
)
BROKEN = 'test "t"\n  expect nobody\nend'


def run_pytest(project, *arguments):
    command = [sys.executable, "-X", "utf8", "-m", "pytest", *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8")


def write_game_with_a_builtin(project):
    project.write("rules.py", 'def bonus() -> int:\n    """Points."""\n    return 7')
    project.write("s.behavior", 'test "t"\n  expect bonus() == 7\nend')


def test_a_failure_is_explained(project):
    project.write("game/kick.behavior", KICK)
    result = project.jostle("test", "game")
    assert result.returncode == 1
    for words in (*FAILURE, "game/kick.behavior:13", "Fly off when kicked.", "1 passed, 1 failed"):
        assert words in result.stdout


def test_json_has_every_test_and_every_error(project):
    project.write("kick.behavior", KICK)
    project.write("broken.behavior", BROKEN)
    report = json.loads(project.jostle("test", "--json").stdout)
    assert [(each["name"], each["passed"]) for each in report["tests"]] == [
        ("rests", True),
        ("flies", False),
    ]
    assert report["tests"][1]["failure"]["sides"][0]["value"] == "7.25"
    assert [(each["file"], each["line"]) for each in report["errors"]] == [("broken.behavior", 2)]


@pytest.mark.parametrize(
    ("source", "arguments", "status", "words"),
    [
        (KICK, ["-k", "RESTS"], 0, "1 passed"),
        (KICK, ["-k", "swims"], 2, "no tests match"),
        (KICK, ["nowhere"], 2, "no such file"),
        (BROKEN, [], 1, "s.behavior:2:10: error[unknown-name]"),
        ("on start\nend", [], 0, "No tests found"),
    ],
    ids=["chosen", "none chosen", "wrong path", "broken", "no tests"],
)
def test_exit_status(project, source, arguments, status, words):
    project.write("s.behavior", source)
    result = project.jostle("test", *arguments)
    assert result.returncode == status
    assert words in result.stdout + result.stderr


def test_a_games_builtins(project):
    write_game_with_a_builtin(project)
    assert "1 passed" in project.jostle("test", "--builtins", "rules", "--vm", "lua").stdout
    assert "1 passed" in run_pytest(project, "--jostle-builtins=rules", "--jostle-vm=lua").stdout


def test_pytest_has_an_item_for_each_test_and_the_same_words(project):
    project.write("kick.behavior", KICK)
    project.write("broken.behavior", BROKEN)
    project.write("untested.behavior", "on start\n  log nobody\nend")
    output = run_pytest(project).stdout
    for words in (*FAILURE, "broken.behavior:2:10", "2 failed, 1 passed"):
        assert words in output
    assert ".py:" not in output


def test_the_plugin_leaves_jostle_unloaded_until_it_is_needed(project):
    check = "assert 'jostle_pytest' in sys.modules and 'jostle' not in sys.modules"
    project.write("test_light.py", f"import sys\ndef test_light():\n    {check}")
    assert "1 passed" in run_pytest(project).stdout
