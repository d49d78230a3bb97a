import csv
import json

import pytest

import jostle
from kit import scripted

SCRIPT = """
defaults = { v = 1, word = "hi" }
local doubled = params.v * 2
function start()
  node.position = vec2(doubled, math.random())
  log(params.word)
end
function fixed_update() if input.pressed("w") then mishap(params.v) end end
"""
MISHAPS = """
import os

def mishap(v: int) -> None:
    if v == 2:
        os._exit(7)
    if v == 3:
        raise OSError("no luck")
"""


@pytest.fixture
def project(project):
    project.save(scripted("a", project.write("s.lua", SCRIPT)))
    return project


def test_params_hold_from_the_first_line_and_seeds_change_fastest(project):
    runs = jostle.sweep(project.root, ticks=1, seeds=[1, 2], params={"a.v": [3, 4]})
    rows = [(run["params"]["a.v"], run["seed"], run["nodes"][0]["position"][0]) for run in runs]
    assert rows == [(3, 1, 6), (3, 2, 6), (4, 1, 8), (4, 2, 8)]
    ys = [run["nodes"][0]["position"][1] for run in runs]
    assert ys[0] == ys[2] != ys[1] == ys[3]


def test_a_crash_or_an_error_loses_no_other_run(project):
    project.write("mishaps.py", MISHAPS)
    project.write("keys.json", '[{"tick": 1, "key": "w", "pressed": true}]')
    extras = "--builtins mishaps.py --inputs keys.json --vm lua --json".split()  # noqa: SIM905
    result = project.jostle("sweep", ".", "--ticks", 3, "--param", "a.v=1,2,3,4", *extras)
    runs = json.loads(result.stdout)["runs"]
    assert result.returncode == 1
    assert [(run["ticks"], len(run["errors"]), run["failure"]) for run in runs] == [
        (3, 0, None),
        (None, 0, "its process exited with status 7"),
        (3, 1, None),
        (3, 0, None),
    ]


def test_text_stays_text_in_the_table_and_the_csv(project):
    words = 'a.word==1+1,"[b]x, y"'
    result = project.jostle(
        "sweep", ".", "--ticks", 1, "--param", words, "--param", "a.v=-.5", "--csv", "out.csv"
    )
    assert "[b]x, y" in result.stdout
    rows = csv.DictReader((project.root / "out.csv").read_text().splitlines())
    assert [(row["a.word"], row["last log line"], row["a x"]) for row in rows] == [
        ("'=1+1", "'=1+1", "-1.0"),
        ("[b]x, y", "[b]x, y", "-1.0"),
    ]


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--param", "b.v=1", "there is no node 'b'"),
        ("--param", "a.wrod=x", "did you mean 'word'"),
        ("--param", "a.v=1,fast", "param 'v' must be a number"),
        ("--param", "a.v=", "at least one value"),
        ("--param", "a.v", "NODE.NAME=a,b,c"),
        ("--seeds", "1,x", "a seed must be"),
        ("--csv", "nowhere/out.csv", "its folder does not exist"),
        ("--csv", "scene.json", "uses this file for something else"),
    ],
)
def test_a_wrong_call_is_refused_before_any_run(project, option, value, message):
    result = project.jostle("sweep", ".", "--ticks", 10**9, option, value)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_dask_cluster_gives_the_same_rows(project):
    distributed = pytest.importorskip("distributed")

    def rows(executor):
        asked = {"ticks": 5, "seeds": [1, 2], "params": {"a.v": [3, 4]}}
        runs = jostle.sweep(project.root, executor=executor, **asked)
        assert [run["failure"] for run in runs] == [None] * 4
        return [{**run, "stats": run["stats"]["counts"]} for run in runs]

    local = rows(None)
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert rows(client.get_executor()) == local
