import json
import subprocess
import sys
from pathlib import Path


def test_every_side_reads_what_geometry_says():
    small = ("rays", "--count", "240", "--processes", "1", "--warmup", "0", "--ticks", "9")
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", *small, "--json"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    sides = {timing["side"] for timing in json.loads(done.stdout)["rays"]}
    assert sides >= {"Lua, LuaJIT", "Behavior, portable VM", "Python loop"}
