"""What a workload gives the runner, and what each side's process prints."""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

# LÖVE and its libraries may print too, so a side's one line of JSON starts with this.
SAMPLE_MARK = "sample "
# With this in its environment, a side may print the mark, and then waits for a line of input.
TAKING_TURNS, TURN_MARK = "BENCHMARK_TAKES_TURNS", "waiting for a turn"
_TURN, _SETTLING = 25, 3  # timed ticks, and untimed ones before them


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
    turns = [min(_TURN, size.ticks - first) for first in range(0, size.ticks, _TURN)]
    # The end of the warm-up is spread over the turns, as the other sides have emptied the caches.
    settling = min(_SETTLING, size.warmup // len(turns))
    for _ in range(size.warmup - settling * len(turns)):
        tick()
    times = []
    for length in turns:
        if TAKING_TURNS in os.environ:
            print(TURN_MARK, flush=True)
            sys.stdin.readline()
        for _ in range(settling):
            tick()
        for _ in range(length):
            began = time.perf_counter()
            tick()
            times.append((time.perf_counter() - began) * 1000)
    sample = {"tick_ms": times, "traces": traces and traces(), "result": result()}
    print(SAMPLE_MARK + json.dumps(sample))
