"""The benchmark's sides all run, and a wrong one is caught."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SMALL = ("hover", "--count", "10", "--processes", "1", "--ticks", "20", "--json")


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
