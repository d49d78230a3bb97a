"""The workload on Jostle, with every check and limit on. Takes the script and the VM."""

import sys
from pathlib import Path
from typing import Any

import jostle
from benchmarks.heap import ITERATIONS, PADDLE_SPIN, Slab, paddles, starts, walls
from benchmarks.heap.tally import tally
from benchmarks.traces import watch_traces
from benchmarks.workload import Size, print_sample


def _slab(slab: Slab) -> dict[str, Any]:
    return {"position": slab.position, "collider": {"size": slab.size}}


def start(count: int, script: str, vm: str) -> jostle.Host:
    bodies = [
        {
            "position": [x, y],
            "tags": ["heaped"],
            "body": {},
            "collider": {"shape": "circle" if is_ball else "box"},
            "scripts": [script],
        }
        for x, y, is_ball in starts(count)
    ]
    spinning = {"body": {"type": "kinematic", "angular_velocity": PADDLE_SPIN}}
    stirrers = [_slab(slab) | spinning for slab in paddles(count)]
    scene = {
        "world": {"allow_sleep": False, "iterations": ITERATIONS},
        "nodes": [*map(_slab, walls(count)), *stirrers, *bodies],
    }
    return jostle.Host(scene, root=Path(__file__).parent, vm=vm, strict=True)


def result(host: jostle.Host) -> list[float]:
    bodies = host.tagged("heaped")
    states = [node.scripts[0].state for node in bodies]
    counts = (sum(state[name] for state in states) for name in ("enters", "exits"))
    return [axis for node in bodies for axis in node.position[:2]] + tally(host.space, *counts)


def main(script: str, vm: str) -> None:
    size = Size.from_arguments()
    with start(size.count, script, vm) as host:
        print_sample(size, host.step, lambda: result(host), watch_traces(host))


if __name__ == "__main__":
    main(*sys.argv[1:3])
