"""The workload on Jostle, with every check and limit on. Takes the script and the VM."""

import sys
from pathlib import Path
from typing import Any

import jostle
from benchmarks.hover import starts
from benchmarks.workload import Size, print_sample

ROOT = Path(__file__).parent


def drones(count: int, script: str) -> list[dict[str, Any]]:
    return [
        {
            "position": [x, y],
            "body": {"velocity": [0, speed]},
            "collider": {"shape": "circle"},
            "scripts": [script],
        }
        for x, y, speed in starts(count)
    ]


def main(script: str, vm: str) -> None:
    size = Size.from_arguments()
    scene = {"world": {"allow_sleep": False}, "nodes": drones(size.count, script)}
    with jostle.Host(scene, root=ROOT, vm=vm, strict=True) as host:
        print_sample(size, host.step, lambda: [node.position.y for node in host.nodes])


if __name__ == "__main__":
    main(*sys.argv[1:3])
