"""The workload on Jostle, with every check and limit on. Takes the script and the VM."""

import math
import sys
from pathlib import Path

import jostle
from benchmarks.rays import CRATE, RADIUS, lookouts, props
from benchmarks.workload import Size, print_sample

_DISC = {"shape": "circle", "radius": RADIUS}
_COLLIDERS = {"crate": {"size": CRATE}, "post": _DISC, "coin": {**_DISC, "trigger": True}}


def main(script: str, vm: str) -> None:
    size = Size.from_arguments()
    scenery = [
        {"position": [x, y], "rotation": math.degrees(angle), "collider": _COLLIDERS[kind]}
        for kind, x, y, angle in props(size.count)
    ]
    movers = [
        {
            "position": [x, y],
            "tags": ["lookout"],
            "body": {"velocity": [speed, 0]},
            "collider": _DISC,
            "scripts": [script],
        }
        for x, y, speed in lookouts(size.count)
    ]
    scene = {"world": {"gravity": "zero", "allow_sleep": False}, "nodes": [*scenery, *movers]}
    with jostle.Host(scene, root=Path(__file__).parent, vm=vm, strict=True) as host:
        scripts = [node.scripts[0] for node in host.tagged("lookout")]
        print_sample(size, host.step, lambda: [each.state["reading"] for each in scripts])


if __name__ == "__main__":
    main(*sys.argv[1:3])
