import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("workload", ["hover3d", "hover3d_sleepers"])
def test_every_side_computes_the_same_flight(workload):
    small = ("--count", "10", "--processes", "1", "--ticks", "20", "--json")
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", workload, *small],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    sides = [timing["side"] for timing in json.loads(done.stdout)[workload]]
    assert sides == ["Lua, LuaJIT", "Behavior, LuaJIT", "Python loop"]
