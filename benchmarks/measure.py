"""Runs a workload's sides in fresh processes, and checks what each computed."""

import json
import shutil
import statistics
from dataclasses import dataclass

import numpy as np

from benchmarks.turns import Finished, run_in_turns
from benchmarks.workload import SAMPLE_MARK, Side, Size, Traces, Workload


class SideFailed(Exception):
    """A side crashed or got the wrong result, so its times mean nothing."""


@dataclass(frozen=True)
class Timing:
    """Milliseconds a tick: the first three are over the ticks of all the side's processes."""

    side: Side
    median: float
    p99: float
    mean: float
    process_medians: list[float]
    traces: list[Traces]
    """For each process, if the side watches its JIT."""


def is_installed(side: Side) -> bool:
    return shutil.which(side.command[0]) is not None


def measure(workload: Workload, sides: list[Side], size: Size, processes: int) -> list[Timing]:
    samples: dict[Side, list[list[float]]] = {side: [] for side in sides}
    traces: dict[Side, list[Traces]] = {side: [] for side in sides}
    for _ in range(processes):
        for side, done in run_in_turns(sides, size).items():
            times, watched = _sample(workload, side, size, done)
            samples[side].append(times)
            traces[side] += [watched] if watched else []
    timings = []
    for side, runs in samples.items():
        median, p99 = np.percentile(runs, [50, 99]).tolist()
        medians = [statistics.median(run) for run in runs]
        timings.append(Timing(side, median, p99, float(np.mean(runs)), medians, traces[side]))
    return timings


def _sample(
    workload: Workload, side: Side, size: Size, done: Finished
) -> tuple[list[float], Traces | None]:
    lines = [line for line in done.stdout.splitlines() if line.startswith(SAMPLE_MARK)]
    if done.status or len(lines) != 1:
        output = (done.stdout + done.stderr)[-2000:]
        raise SideFailed(f"{side.name} gave no sample (exit status {done.status}):\n{output}")
    sample = json.loads(lines[0].removeprefix(SAMPLE_MARK))
    if fault := workload.fault(size, sample["result"]):
        raise SideFailed(f"{side.name} is wrong: {fault}")
    traces = Traces(*sample["traces"]) if sample.get("traces") else None
    return [float(milliseconds) for milliseconds in sample["tick_ms"]], traces
