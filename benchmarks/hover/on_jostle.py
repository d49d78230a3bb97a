"""The workload on Jostle, with every check and limit on. Takes the script and the VM."""

import sys
from pathlib import Path

import jostle
from benchmarks.hover import starts
from benchmarks.workload import Size, print_sample


def main(script: str, vm: str) -> None:
    size = Size.from_arguments()
    nodes = [
        {
            "position": [x, y],
            "body": {"velocity": [0, speed]},
            "collider": {"shape": "circle"},
            "scripts": [script],
        }
        for x, y, speed in starts(size.count)
    ]
    scene = {"world": {"allow_sleep": False}, "nodes": nodes}
    with jostle.Host(scene, root=Path(__file__).parent, vm=vm, strict=True) as host:
        print_sample(size, host.step, lambda: [node.position.y for node in host.nodes])


if __name__ == "__main__":
    main(*sys.argv[1:3])
