"""Ten times the scripted bodies, in fresh processes: `python -m benchmarks.scaling`.

The scene is the `hover` workload's, read from a file. Jostle is its own peer here, so this is not
one of the runner's workloads. The engine's bare step is shown too: it slows by more than ten times
once its bodies no longer fit in the processor's cache.
"""

import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from rich.console import Console
from rich.table import Table

import jostle
from benchmarks import hover
from benchmarks.workload import Size

FACTOR = 10
TITLES = ("load, ms", "tick, ms", "memory, MB", "pymunk's step alone, ms")


class Cost(NamedTuple):
    load_ms: float
    tick_ms: float
    megabytes: float
    engine_ms: float


def write_scene(folder: Path, count: int) -> Path:
    nodes = [
        {
            "name": f"drone {number}",
            "position": [x, y],
            "body": {"velocity": [0, speed]},
            "collider": {"shape": "circle"},
            "scripts": ["hover.lua"],
        }
        for number, (x, y, speed) in enumerate(hover.starts(count))
    ]
    scene = folder / f"{count}.json"
    scene.write_text(json.dumps({"world": {"allow_sleep": False}, "nodes": nodes}), "utf-8")
    return scene


def resident_megabytes() -> float:
    """Not the peak, which a process inherits from its parent."""
    command = ["ps", "-o", "rss=", "-p", str(os.getpid())]
    return int(subprocess.run(command, capture_output=True, check=True).stdout) / 1024


def median_ms(run: Callable[[], object], times: int) -> float:
    seconds = []
    for _ in range(times):
        began = time.process_time()
        run()
        seconds.append(time.process_time() - began)
    return statistics.median(seconds) * 1000


def measure(scene: Path, smallest: Path, size: Size) -> Cost:
    """What `scene` costs beyond a world of one node, which also pays for the imports."""
    with jostle.load(smallest, strict=True) as host:
        host.step()
    before, began = resident_megabytes(), time.process_time()
    with jostle.load(scene, strict=True) as host:
        load = time.process_time() - began
        host.step(size.warmup)
        tick, megabytes = median_ms(host.step, size.ticks), resident_megabytes() - before
        if fault := hover.flight_fault(size, [node.position.y for node in host.nodes]):
            raise SystemExit(f"{scene.name} is wrong: {fault}")
        space = host.space
        space.gravity = 0, 0
        engine = median_ms(lambda: space.step(1 / hover.TICK_RATE), size.ticks)
    return Cost(load * 1000, tick, megabytes, engine)


def main(
    count: Annotated[int, typer.Option(min=2, help="Bodies in the smaller scene.")] = 5000,
    processes: Annotated[int, typer.Option(min=1, help="Fresh processes for each scene.")] = 3,
    warmup: Annotated[int, typer.Option(min=0, help="Untimed ticks at the start.")] = 30,
    ticks: Annotated[int, typer.Option(min=1, help="Timed ticks in each process.")] = 100,
) -> None:
    """Time the load and a tick, and weigh the process, for a scene and one ten times its size."""
    costs: dict[int, list[Cost]] = {count: [], count * FACTOR: []}
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        shutil.copy(Path(hover.__file__).with_name("hover.lua"), folder)
        scenes = {bodies: write_scene(Path(folder), bodies) for bodies in (1, *costs)}
        for _ in range(processes):
            for bodies, found in costs.items():
                size = Size(bodies, warmup, ticks)
                found.append(fresh.submit(measure, scenes[bodies], scenes[1], size).result())
    small, large = (
        [statistics.median(figures) for figures in zip(*found, strict=True)]
        for found in costs.values()
    )
    table = Table("", box=None, pad_edge=False)
    for heading in (*(f"{bodies:,}" for bodies in costs), "ratio"):
        table.add_column(heading, justify="right")
    for title, few, many in zip(TITLES, small, large, strict=True):
        table.add_row(title, f"{few:,.2f}", f"{many:,.2f}", f"{many / few:.1f}" if few else "")
    console = Console(markup=False, highlight=False)
    console.print(f"\nScripted bodies from a scene file: medians of {processes}, processor time")
    console.print(table)


if __name__ == "__main__":
    typer.run(main)
