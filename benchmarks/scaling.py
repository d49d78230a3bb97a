"""Ten times the scripted bodies, in fresh processes: `python -m benchmarks.scaling`.

The scene is the `hover` workload's, read from a file; a second has scripted nodes without bodies.
Jostle is its own peer here, so this is not one of the runner's workloads.

The engine's bare step is shown too: it slows by more than ten times once its bodies no longer fit
in the processor's cache.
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
SCRIPTS = {
    "Scripted bodies": Path(hover.__file__).with_name("hover.lua"),
    "Scripted nodes without bodies": Path(__file__).with_name("drift.lua"),
}
DRIFT = 2.0  # m/s, as in drift.lua


class Cost(NamedTuple):
    load_ms: float
    tick_ms: float
    total_ms: float  # the load and every tick
    megabytes: float
    engine_ms: float


def write_scene(folder: Path, script: Path, count: int) -> Path:
    bodies = script.stem == "hover"
    shutil.copy(script, folder)
    nodes = [
        {
            "name": f"drone {number}",
            "position": [x, y],
            "scripts": [script.name],
        }
        | ({"body": {"velocity": [0, speed]}, "collider": {"shape": "circle"}} if bodies else {})
        for number, (x, y, speed) in enumerate(hover.starts(count))
    ]
    scene = folder / f"{script.stem}-{count}.json"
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


def drift_fault(size: Size, heights: list[float]) -> str | None:
    rise = DRIFT * (size.warmup + size.ticks) / hover.TICK_RATE
    for number, ((_, y, _), height) in enumerate(
        zip(hover.starts(size.count), heights, strict=True)
    ):
        if not abs(height - y - rise) <= 1e-6:
            return f"node {number} ends at {height:.2f} m, not {y + rise:.2f}"
    return None


def measure(scene: Path, smallest: Path, size: Size) -> Cost:
    """What `scene` costs beyond a world of one node, which also pays for the imports."""
    with jostle.load(smallest, strict=True) as host:
        host.step()
    before, began = resident_megabytes(), time.process_time()
    with jostle.load(scene, strict=True) as host:
        load = time.process_time() - began
        host.step(size.warmup)
        tick = median_ms(host.step, size.ticks)
        total, megabytes = time.process_time() - began, resident_megabytes() - before
        has_bodies, engine = host.nodes[0].body is not None, 0.0
        check = hover.flight_fault if has_bodies else drift_fault
        if fault := check(size, [node.position.y for node in host.nodes]):
            raise SystemExit(f"{scene.name} is wrong: {fault}")
        if has_bodies:
            space = host.space
            space.gravity = 0, 0
            engine = median_ms(lambda: space.step(1 / hover.TICK_RATE), min(size.ticks, 50))
    return Cost(load * 1000, tick, total * 1000, megabytes, engine)


def compared(costs: dict[int, list[Cost]], ticks: int) -> Table:
    small, large = (
        [statistics.median(figures) for figures in zip(*found, strict=True)]
        for found in costs.values()
    )
    table = Table("", box=None, pad_edge=False)
    for heading in (*(f"{nodes:,}" for nodes in costs), "ratio"):
        table.add_column(heading, justify="right")
    total, engine = f"load and {ticks} ticks, ms", "pymunk's step alone, ms"
    titles = ("load, ms", "tick, ms", total, "memory, MB", engine)
    for title, few, many in zip(titles, small, large, strict=True):
        if many or title != engine:
            table.add_row(title, f"{few:,.2f}", f"{many:,.2f}", f"{many / few:.1f}" if few else "")
    return table


def main(
    count: Annotated[int, typer.Option(min=2, help="Nodes in the smaller scene.")] = 5000,
    processes: Annotated[int, typer.Option(min=1, help="Fresh processes for each scene.")] = 3,
    warmup: Annotated[int, typer.Option(min=0, help="Ticks that only count in the total.")] = 30,
    ticks: Annotated[int, typer.Option(min=1, help="Timed ticks in each process.")] = 270,
) -> None:
    """Time the load and a tick, and weigh the process, for a scene and one ten times its size."""
    console = Console(markup=False, highlight=False)
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        for title, script in SCRIPTS.items():
            costs: dict[int, list[Cost]] = {count: [], count * FACTOR: []}
            scenes = {nodes: write_scene(Path(folder), script, nodes) for nodes in (1, *costs)}
            for _ in range(processes):
                for nodes, found in costs.items():
                    size = Size(nodes, warmup, ticks)
                    found.append(fresh.submit(measure, scenes[nodes], scenes[1], size).result())
            console.print(f"\n{title} from a scene file: medians of {processes}, processor time")
            console.print(compared(costs, warmup + ticks))


if __name__ == "__main__":
    typer.run(main)
