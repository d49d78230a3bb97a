"""What keeps the command quick to start."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=ROOT, encoding="utf-8")


def test_a_run_loads_no_other_command_and_no_extra():
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
        "from jostle.cli import main; main()"
    )
    loaded = set(python("-c", program, "run", "examples/lander", "--ticks", "1").split())
    assert "jostle.cli.run" in loaded
    assert not loaded & {"jostle.cli.edit", "jostle.editing", "numpy.ma", "pygame", "rapier3d"}


def test_the_collector_goes_back_to_its_usual_pace():
    program = (
        "import gc, jostle.cli; usual = gc.get_threshold(); "
        "jostle.cli._put_off_the_first_collection(); print(gc.get_threshold() == usual); "
        "many = [[] for _ in range(500_000)]; print(gc.get_threshold() == usual, gc.callbacks)"
    )
    assert python("-c", program).split() == ["False", "True", "[]"]


def test_the_benchmark_times_every_start():
    assert "jostle run, 600 ticks" in python("-m", "benchmarks.starting", "--runs", "1")
