"""`jostle run`, as a process."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from kit import WEIGHTLESS, crate, scripted

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")


def save_script(project, source):
    project.save(scripted("a", project.write("s.lua", source)))


def test_the_version_is_shown(project):
    done = project.jostle("--version")
    assert (done.returncode, done.stdout.split()[0]) == (0, "jostle")


def test_the_json_report_follows_the_inputs(project, vm):
    project.write(
        "s.lua",
        """
        function fixed_update(node)
          if input.pressed("space") then apply_impulse(node, 6, 0, 0) log("kick") end
          if input.released("space") then log("let go") end
        end""",
    )
    project.save(crate("a", scripts=["s.lua"]), {"name": "marker"}, world=WEIGHTLESS)
    keys = [{"tick": tick, "key": "Space", "pressed": tick == 10} for tick in (15, 10)]
    project.write("keys.json", json.dumps(keys))
    done = project.jostle("run", ".", "--ticks", 40, "--inputs", "keys.json", "--json", "--vm", vm)
    report = json.loads(done.stdout)
    assert (done.returncode, report["ticks"], report["errors"]) == (0, 40, [])
    assert report["log"] == [
        {"tick": 10, "node": "a", "text": "kick"},
        {"tick": 15, "node": "a", "text": "let go"},
    ]
    assert [node["velocity"] for node in report["nodes"]] == [[6, 0, 0], [0, 0, 0]]
    assert report["nodes"][0]["position"] == pytest.approx([3, 0, 0], abs=0.11)
    assert set(report["stats"]) >= {"counts", "phase_ms", "script_ms"}


def test_the_seed_decides_a_run_whatever_its_speed(project):
    save_script(project, "function start() x = math.random() end")
    fast, watched, other = (
        json.loads(project.jostle("run", ".", "--ticks", 3, "--json", *more).stdout)["state_hash"]
        for more in (["--seed", 4], ["--seed", 4, "--watch"], ["--seed", 5])
    )
    assert fast == watched != other


def test_the_report_of_a_big_noisy_scene_is_short(project):
    project.write("s.lua", "function start(node) log(node.name) end")
    project.save({"name": "rock"}, *(scripted(f"n{n}", "s.lua") for n in range(300)))
    lines = project.jostle("run", "scene.json").stdout.splitlines()
    assert lines[0] == "... 200 earlier log lines"
    assert lines[100].endswith("n299: n299")
    assert "... and 289 more nodes; --json lists all" in lines
    assert lines[-2].startswith("Ran 600 ticks (10.0 s of game time)")
    assert len(lines) < 125


def test_a_script_error_is_shown_once_and_fails_the_run(project):
    project.write("s.lua", "function start()\n  launch()\nend")
    project.save(scripted("a", "s.lua"), scripted("b", "s.lua"))
    done = project.jostle("run", ".", "--ticks", 2)
    headline, line, caret, who = done.stderr.splitlines()
    assert done.returncode == 1
    assert headline.startswith("s.lua:2:3: error[")
    assert "global 'launch'" in headline
    assert (line, caret) == ("   2 |   launch()", "     |   ^")
    assert who == "     = in start on node 'a' and 1 more (2 times)"


def test_a_syntax_error_is_in_the_json_report(project):
    save_script(project, "if a != b then end")
    done = project.jostle("run", ".", "--ticks", 1, "--json")
    [error] = json.loads(done.stdout)["errors"]
    assert (done.returncode, error["file"], error["line"], error["column"]) == (1, "s.lua", 1, 6)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "nowhere"),
        (["wrong.json"], "did you mean 'mass'"),
        (["broken"], '   2 | "nodes": [}'),
        ([".", "--ticks", "-1"], "--ticks"),
        ([".", "--vm", "python"], "luajit"),
        ([".", "--inputs", "gone.json"], "gone.json: error[inputs]"),
        ([".", "--builtins", "gone.py"], "gone.py: error[builtins]"),
        ([".", "--builtins", "no_such_module"], "No module named"),
        ([".", "--builtins", "raises"], "raises.py:2:1: error[builtins]: importing the module"),
        ([".", "--builtins", "typo.py"], "typo.py:1:"),
        ([".", "--builtins", "empty.py"], "no public function"),
    ],
)
def test_a_wrong_call_or_scene_is_named(project, arguments, words):
    project.save()
    project.write("wrong.json", json.dumps({"nodes": [crate("a", body={"mas": 1})]}))
    project.write("broken/scene.json", '{\n"nodes": [}')
    project.write("raises.py", "x = 0\n1 / x")
    project.write("typo.py", "def f(:")
    project.write("empty.py", "from os.path import join")
    done = project.jostle("run", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_a_wrong_scene_still_gives_json(project):
    done = project.jostle("run", "nowhere", "--json")
    assert [error["code"] for error in json.loads(done.stdout)["errors"]] == ["scene"]


@pytest.mark.parametrize("module", ["rules.scoring", "rules/scoring.py"])
def test_a_modules_own_public_functions_are_builtins(project, module):
    project.write(
        "rules/scoring.py",
        '''
        from os.path import basename
        print("imported")
        def _hidden() -> None: ...
        def triple(amount: float) -> float:
            """Three times the amount."""
            print("called")
            return amount * 3''',
    )
    save_script(project, "function start() log(triple(2), basename, _hidden) end")
    done = project.jostle("run", ".", "--ticks", 1, "--json", "--builtins", module)
    assert [line["text"] for line in json.loads(done.stdout)["log"]] == ["6 nil nil"]
    assert done.stderr.split() == ["imported", "called"]


def test_users_text_survives_an_ascii_stream(project):
    project.write("s.lua", "function start() log('[/b] é') end")
    project.save(scripted("[red]☃", "s.lua"))
    done = project.jostle("run", ".", "--ticks", 1, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0
    assert "[red]\\u2603: [/b] \\xe9" in done.stdout


@posix_only
@pytest.mark.parametrize("more", [[], ["--json"], ["--watch"]])
def test_a_pipe_that_nobody_reads_is_no_error(project, more):
    save_script(project, "function fixed_update() log('again') end")
    reader, writer = os.pipe()
    os.close(reader)
    done = project.jostle("run", ".", *more, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


@posix_only
def test_a_closed_stdout_is_no_error(project):
    save_script(project, "function start() log('hello') end")
    done = project.jostle("run", ".", "--ticks", 1, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, "")


@contextmanager
def running(project, *arguments):
    """The process, and a function that reads its output up to a line with some words in it."""
    with project.launch(
        *arguments,
        stderr=subprocess.STDOUT,
        # A test run that was started in the background ignores Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()

        def read_until(words):
            assert any(words in line for line in process.stdout), f"never printed: {words}"

        try:
            yield process, read_until
        finally:
            watchdog.cancel()
            process.kill()


@posix_only
def test_a_watched_run_shows_edits_and_reports_after_ctrl_c(project):
    save_script(project, "function start() log('up') end function on_reload() log('v1') end")
    with running(project, "run", ".", "--watch") as (process, read_until):
        read_until("a: up")
        project.edit("s.lua", "'v1'", "'v2' +")
        read_until("s.lua:1:")
        read_until("Could not reload s.lua")
        project.edit("s.lua", "'v2' +", "'v3'")
        read_until("a: v3")
        process.send_signal(signal.SIGINT)
        read_until("State hash")
        assert process.wait() == 1


@posix_only
def test_ctrl_c_cuts_a_run_short_and_still_reports(project):
    project.write("say.py", "def say() -> None:\n    print('running', flush=True)")
    save_script(project, "function start() say() end")
    arguments = ("run", ".", "--ticks", 10**9, "--builtins", "say.py")
    with running(project, *arguments) as (process, read_until):
        read_until("running")
        process.send_signal(signal.SIGINT)
        read_until("State hash")
        assert process.wait() == 130


def test_a_wrong_field_of_a_scene_is_shown_in_place(project):
    project.write("scene.json", '{"nodes": [\n  {"name": "a", "body": {"mas": 1}}\n]}')
    result = project.jostle("run", ".")
    headline, line, caret = result.stderr.splitlines()
    assert (result.returncode, headline[:31]) == (2, "scene.json:2:26: error[scene]: ")
    assert caret.index("^") == line.index('"mas"')
