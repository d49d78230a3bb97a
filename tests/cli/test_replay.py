"""`jostle run --record` and `jostle replay`, as processes."""

import json

from typer.testing import CliRunner

from jostle.cli import make_app
from jostle.ticker import Ticker
from kit import GROUND, scripted

SCATTER = """
function start()
  local places = {}
  for i = 1, 12 do places["crate" .. i] = i end
  for name, i in pairs(places) do spawn({ name = name, body = {} }, vec3(math.random(), i, 0)) end
  prize = luck() + 1
end
"""


def test_a_run_repeats_in_another_process_until_it_is_edited(project, vm):
    project.write("dice.py", "import os\n\ndef luck() -> int:\n    return os.getpid()\n")
    project.save(GROUND, scripted("a", project.write("s.lua", SCATTER)))
    options = ("--ticks", 90, "--vm", vm, "--builtins", "dice", "--record", "run.jsonl", "--json")
    run = project.jostle("run", ".", *options, env={"PYTHONHASHSEED": "1"})
    project.edit("s.lua", "+ 1", "+ 2")
    same = project.jostle("replay", "run.jsonl", "--json", env={"PYTHONHASHSEED": "2"})
    report = json.loads(same.stdout)
    assert (same.returncode, report["diverged_at"]) == (0, None)
    assert report["state_hash"] == json.loads(run.stdout)["state_hash"]
    edited = project.jostle("replay", "run.jsonl", "--edited")
    assert edited.returncode == 1
    assert "Diverged at tick 60: variable s.prize of node 'a'" in edited.stdout


def test_a_file_that_is_no_recording_is_a_wrong_call(project):
    project.save()
    for call in (("replay", "scene.json"), ("run", ".", "--record", "scene.json")):
        done = project.jostle(*call)
        assert done.returncode == 2
        assert "scene.json: error[recording]: this is not a Jostle" in done.stdout + done.stderr


def test_a_film_is_taken_of_the_one_run(project, monkeypatch):
    project.save(GROUND)
    with project.load(record=project.root / "run.jsonl") as host:
        host.step(6)
    ticks, run_tick = [], Ticker.run_tick
    monkeypatch.setattr(Ticker, "run_tick", lambda self: ticks.append(run_tick(self)))
    monkeypatch.chdir(project.root)
    result = CliRunner().invoke(
        make_app(), ["replay", "run.jsonl", "--gif", "a.gif", "--size", "32x32"]
    )
    assert (result.exit_code, len(ticks), (project.root / "a.gif").exists()) == (0, 6, True)
