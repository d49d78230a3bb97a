"""Times `jostle run` from the shell's side: `python -m benchmarks.starting`.

The peer is a Python that only imports the libraries that Jostle stands on. Every process has its
modules' bytecode at hand, as an installed package does.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from rich.console import Console
from rich.table import Table

_ROOT = Path(__file__).parent.parent
_RUN = ("-m", "jostle", "run", "examples/lander")


class Start(NamedTuple):
    title: str
    arguments: tuple[str, ...]
    prints: str
    is_first: bool = False
    """The parser's tables are not yet in the cache."""


STARTS = (
    Start("import pymunk, numpy, lupa", ("-c", "import pymunk, numpy, lupa.luajit21"), ""),
    Start("import jostle", ("-c", "import jostle"), ""),
    Start("jostle run, 1 tick", (*_RUN, "--ticks", "1"), "Ran 1 tick"),
    Start("jostle run, 1 tick, first time", (*_RUN, "--ticks", "1"), "Ran 1 tick", is_first=True),
    Start("jostle run, 600 ticks", _RUN, "Ran 600 ticks"),
)


def time_start(start: Start, scratch: str) -> float:
    """Milliseconds from its launch to its exit. A wrong outcome ends it all."""
    environment = {
        **os.environ,
        "XDG_CACHE_HOME": tempfile.mkdtemp(dir=scratch) if start.is_first else scratch,
        "PYTHONPYCACHEPREFIX": scratch,
        "PYTHONDONTWRITEBYTECODE": "",
    }
    command = [sys.executable, *start.arguments]
    began = time.perf_counter()
    done = subprocess.run(command, cwd=_ROOT, env=environment, capture_output=True, text=True)
    milliseconds = (time.perf_counter() - began) * 1000
    if done.returncode or start.prints not in done.stdout:
        raise SystemExit(f"'{start.title}' went wrong:\n{done.stdout}{done.stderr}")
    return milliseconds


def main(runs: Annotated[int, typer.Option(min=1, help="Timed starts of each.")] = 9) -> None:
    """Time the command on the lander example, beside the bare imports of its libraries."""
    with tempfile.TemporaryDirectory() as scratch:
        time_start(STARTS[-1], scratch)  # fills the caches
        # They take turns, so that a busy spell of the machine falls on all of them.
        rounds = [[time_start(start, scratch) for start in STARTS] for _ in range(runs)]
    table = Table("process", box=None, pad_edge=False)
    for heading in ("median", "range", "time ÷\nthe imports"):
        table.add_column(heading, justify="right")
    imports = statistics.median(times[0] for times in rounds)
    for start, times in zip(STARTS, zip(*rounds, strict=True), strict=True):
        median, spread = statistics.median(times), f"{min(times):.0f}–{max(times):.0f}"
        table.add_row(start.title, f"{median:.0f}", spread, f"{median / imports:.1f}")
    console = Console(markup=False, highlight=False)
    console.print(f"\nStarting: {runs} runs each, in ms from launch to exit")
    console.print(table)


if __name__ == "__main__":
    typer.run(main)
