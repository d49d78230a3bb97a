"""The benchmark's sides all run, and a wrong one is caught."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SMALL = ("hover", "--count", "10", "--processes", "1", "--ticks", "20", "--json")
FEW_SCRIPTS = ("scripts", "--count", "60", "--processes", "1", "--ticks", "150", "--json")
WATCH_A_LOOP = """
import jostle
from benchmarks.traces import watch_traces
with jostle.Host({"nodes": []}) as host:
    if traces := watch_traces(host):
        host._game.runtime._bridge._lua.execute(LOOP, name="=loop")
        print(traces().blacklisted)
"""


def python(*arguments):
    return subprocess.run(
        [sys.executable, *arguments], cwd=ROOT, capture_output=True, encoding="utf-8", check=False
    )


def test_every_side_computes_the_same_flight():
    done = python("-m", "benchmarks", *SMALL)
    assert done.returncode == 0, done.stderr
    sides = {timing["side"] for timing in json.loads(done.stdout)["hover"]}
    assert sides >= {"Lua, LuaJIT", "Behavior, portable VM", "Python loop"}


def test_a_side_that_differs_gets_no_figures():
    expect_another_flight = (
        "import runpy, benchmarks.hover as hover; hover.RISE += 1; "
        "runpy.run_module('benchmarks', run_name='__main__')"
    )
    done = python("-c", expect_another_flight, *SMALL)
    assert (done.returncode, done.stdout) == (1, "")
    assert "is wrong: body 0 ends at" in done.stderr


def test_every_side_ends_in_the_same_poses():
    done = python("-m", "benchmarks", *FEW_SCRIPTS)
    assert done.returncode == 0, done.stderr
    sides = {timing["side"] for timing in json.loads(done.stdout)["scripts"]}
    assert sides >= {"Lua, portable VM", "Behavior, portable VM"}


def test_a_side_that_ends_elsewhere_gets_no_figures():
    start_elsewhere = (
        "import runpy, benchmarks.scripts as scripts; scripts.start = lambda _: (3, 3); "
        "runpy.run_module('benchmarks', run_name='__main__')"
    )
    done = python("-c", start_elsewhere, *FEW_SCRIPTS)
    assert (done.returncode, done.stdout) == (1, "")
    assert "is wrong: 3 nodes on avoider end elsewhere" in done.stderr


@pytest.mark.parametrize(
    ("body", "blacklisted"), [("sum = i", "[]"), ("sum = function() return i end", "['loop:1']")]
)
def test_a_blacklisted_loop_is_reported(body, blacklisted):
    pytest.importorskip("lupa.luajit21")
    loop = f"local sum for i = 1, 1e6 do {body} end"
    done = python("-c", WATCH_A_LOOP.replace("LOOP", repr(loop)))
    assert done.stdout.strip() == blacklisted, done.stderr
