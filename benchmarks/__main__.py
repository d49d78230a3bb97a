"""The runner. A workload is any module or package here that has a `WORKLOAD`."""

import importlib
import json
import os
import pkgutil
import platform
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

import benchmarks
from benchmarks.measure import SideFailed, Timing, is_installed, measure
from benchmarks.workload import Size, Workload


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Workloads; by default all.")] = None,
    processes: Annotated[int, typer.Option(min=1, help="Fresh processes for each side.")] = 5,
    warmup: Annotated[int, typer.Option(min=0, help="Untimed ticks at the start.")] = 100,
    ticks: Annotated[int, typer.Option(min=1, help="Timed ticks in each process.")] = 300,
    count: Annotated[int | None, typer.Option(min=1, help="Another number of nodes.")] = None,
    skip: Annotated[list[str] | None, typer.Option(help="Leave out sides with this word.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Time whole ticks of Jostle beside its peers, and check every side's result."""
    workloads = _workloads()
    if unknown := [name for name in names or () if name not in workloads]:
        raise typer.BadParameter(f"{unknown[0]} is not one of {', '.join(workloads)}")
    console = Console(stderr=as_json, markup=False, highlight=False)
    console.print(f"{platform.platform()}, {os.cpu_count()} cores, {platform.python_version()}")
    figures = {}
    for name in names or workloads:
        workload = workloads[name]
        sides = []
        for side in workload.sides:
            if not is_installed(side):
                console.print(f"{side.name} is not installed, and is left out.")
            elif not any(word.lower() in side.name.lower() for word in skip or ()):
                sides.append(side)
        size = Size(count or workload.count, warmup, ticks)
        try:
            with console.status(f"Timing {name}"):
                timings = measure(workload, sides, size, processes)
        except SideFailed as failure:
            console.print(str(failure))
            raise typer.Exit(1) from None
        console.print(f"\n{size.count:,} {workload.title}: {processes} × {ticks} ticks, in ms")
        console.print(_table(timings))
        for timing in timings:
            if timing.traces:
                console.print(_jit_report(timing))
        figures[name] = [{**vars(timing), "side": timing.side.name} for timing in timings]
    if as_json:
        print(json.dumps(figures))


def _workloads() -> dict[str, Workload]:
    found = (info.name for info in pkgutil.iter_modules(benchmarks.__path__))
    modules = {name: importlib.import_module(f"benchmarks.{name}") for name in found}
    return {name: each.WORKLOAD for name, each in modules.items() if hasattr(each, "WORKLOAD")}


def _table(timings: list[Timing]) -> Table:
    peers = [timing for timing in timings if timing.side.is_peer]
    table = Table("side", box=None, pad_edge=False)
    ratios = (f"speed ÷\n{peer.side.name}" for peer in peers)
    for heading in ("median", "p99", "mean", "medians by\nprocess", *ratios):
        table.add_column(heading, justify="right")
    for timing in timings:
        table.add_row(
            timing.side.name,
            f"{timing.median:.2f}",
            f"{timing.p99:.2f}",
            f"{timing.mean:.2f}",
            f"{min(timing.process_medians):.2f}–{max(timing.process_medians):.2f}",
            *(f"{peer.median / timing.median:.2f}" for peer in peers),
        )
    return table


def _jit_report(timing: Timing) -> str:
    compiled, aborted, blacklists = zip(*timing.traces, strict=True)
    blacklisted = ", ".join(sorted({place for places in blacklists for place in places}))
    return (
        f"{timing.side.name}: {min(compiled)}–{max(compiled)} traces compiled, "
        f"{min(aborted)}–{max(aborted)} aborted; blacklisted: {blacklisted or 'nothing'}"
    )


if __name__ == "__main__":
    typer.run(main)
