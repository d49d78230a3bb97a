"""The workload on Jostle, with every check and limit on. Takes the scripts' suffix and the VM."""

import sys
from pathlib import Path

import jostle
from benchmarks.bullets import RADIUS
from benchmarks.workload import Size, print_sample


def main(suffix: str, vm: str) -> None:
    size = Size.from_arguments()
    bullet = {
        "tags": ["bullet"],
        "body": {},
        "collider": {"shape": "circle", "radius": RADIUS},
        "scripts": [f"bullet.{suffix}"],
    }
    gun = {"scripts": [{"file": f"gun.{suffix}", "params": {"lanes": size.count}}]}
    scene = {"prefabs": {"bullet": bullet}, "nodes": [gun]}
    with jostle.Host(scene, root=Path(__file__).parent, vm=vm, strict=True) as host:
        print_sample(
            size,
            host.step,
            lambda: [each for node in host.tagged("bullet") for each in node.position[:2]],
        )


if __name__ == "__main__":
    main(*sys.argv[1:3])
