"""The crowd benchmark runs, and its result passes its own check."""

import json
import subprocess
import sys
from pathlib import Path


def test_a_small_crowd_passes_its_check():
    options = ["--count=8", "--warmup=0", "--ticks=60", "--processes=1", "--json"]
    command = [sys.executable, "-m", "benchmarks", "crowd", *options]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True)
    assert [each["side"] for each in json.loads(run.stdout)["crowd"]] == ["Jostle"]
