"""What a workload gives the runner, and what each side's process prints."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

# LÖVE and its libraries may print too, so a side's one line of JSON starts with this.
SAMPLE_MARK = "sample "


class Size(NamedTuple):
    """The last three arguments of every side's command."""

    count: int
    warmup: int
    """Ticks that run before the timed ones, for the JIT."""
    ticks: int

    @classmethod
    def from_arguments(cls) -> "Size":
        return cls(*map(int, sys.argv[-3:]))


class Traces(NamedTuple):
    """What LuaJIT did in one process, the warm-up included."""

    compiled: int
    aborted: int
    blacklisted: list[str]
    """The loops and functions at which it will never start a trace again."""


@dataclass(frozen=True)
class Side:
    name: str
    command: tuple[str, ...]
    is_peer: bool = False
    """The speed of every side is shown as a ratio to each peer's."""


@dataclass(frozen=True)
class Workload:
    title: str
    count: int
    sides: tuple[Side, ...]
    fault: Callable[[Size, list[float]], str | None]
    """What is wrong with the numbers that a side ended with, if anything."""


def python_command(module: str, *arguments: str) -> tuple[str, ...]:
    return (sys.executable, "-m", module, *arguments)


def jostle_sides(module: str, lua: str, behavior: str) -> list[Side]:
    """Both languages on both VMs. The module is given `lua` or `behavior`, and then the VM."""
    return [
        Side(f"{language}, {vm_name}", python_command(module, argument, vm))
        for vm_name, vm in (("LuaJIT", "luajit"), ("portable VM", "lua"))
        for language, argument in (("Lua", lua), ("Behavior", behavior))
    ]


def print_sample(
    size: Size,
    tick: Callable[[], object],
    result: Callable[[], list[float]],
    traces: Callable[[], Traces] | None = None,
) -> None:
    """Time each tick after the warm-up, and print the times with the result."""
    times = []
    for _ in range(size.warmup + size.ticks):
        began = time.perf_counter()
        tick()
        times.append((time.perf_counter() - began) * 1000)
    sample = {"tick_ms": times[size.warmup :], "traces": traces and traces(), "result": result()}
    print(SAMPLE_MARK + json.dumps(sample))
