"""The benchmarks of spawning and of scale run, and notice a wrong result."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def printed(*arguments):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_side_leaves_the_same_bullets():
    small = ("--count", "4", "--processes", "1", "--warmup", "40", "--ticks", "5", "--json")
    sides = {
        each["side"]
        for each in json.loads(printed("-m", "benchmarks", "bullets", *small))["bullets"]
    }
    assert sides >= {"Lua, LuaJIT", "Behavior, portable VM", "Python loop"}


def test_a_missing_or_stray_bullet_is_a_fault():
    faults = printed(
        "-c",
        "from benchmarks.bullets import Size, volley_fault\n"
        "for places in [0.5, 0], [], [0.5, 1]: print(volley_fault(Size(1, 0, 1), places))",
    )
    assert faults.splitlines() == [
        "None",
        "it has 0 bullets, not 1",
        "bullet 0 has y = 1.000 m, not 0.000",
    ]


def test_two_sizes_of_scene_are_compared():
    lines = printed("-m", "benchmarks.scaling", "--count", "5", "--processes", "1").splitlines()
    assert [line.split() for line in lines].count(["5", "50", "ratio"]) == 2
    shared = ["load", "tick", "load and 300 ticks", "memory"]
    rows = [line.split(", ")[0] for line in lines if ", ms" in line or ", MB" in line]
    assert rows == [*shared, "pymunk's step alone", *shared]
