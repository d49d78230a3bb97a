"""The workload on Jostle, with every check and limit on. Takes the script and the company."""

import sys
from pathlib import Path

import jostle
from benchmarks import hover
from benchmarks.hover3d import SLEEPER_Z
from benchmarks.workload import Size, print_sample


def main(script: str, company: str) -> None:
    size = Size.from_arguments()
    starts, ball = hover.starts(size.count), {"shape": "sphere"}
    nodes = [
        {"position": [x, y], "body": {"velocity": [0, vy]}, "collider": ball, "scripts": [script]}
        for x, y, vy in starts
    ]
    if company == "sleepers":
        nodes += [
            {"position": [x, y, SLEEPER_Z], "body": {"start_awake": False}, "collider": ball}
            for x, y, _ in starts
        ]
    scene = {"world": {"dimensions": 3}, "nodes": nodes}
    with jostle.Host(scene, root=Path(hover.__file__).parent, vm="luajit", strict=True) as host:
        print_sample(size, host.step, lambda: [node.position.y for node in host.nodes])


if __name__ == "__main__":
    main(*sys.argv[1:3])
