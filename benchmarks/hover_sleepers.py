"""`hover` beside a fifth as many crates, asleep on a floor. The peer is the scene without them."""

import sys

import jostle
from benchmarks.hover import flight_fault
from benchmarks.hover.on_jostle import ROOT, drones
from benchmarks.workload import Side, Size, Workload, print_sample, python_command

_DRONES_A_CRATE = 5
_FLOOR_Y = -20.0


def main(crates: str, vm: str) -> None:
    """`crates` is their place in the scene's order: "last", "mixed" or "none"."""
    size = Size.from_arguments()
    nodes = [{**drone, "tags": ["drone"]} for drone in drones(size.count, "hover.lua")]
    count = 0 if crates == "none" else size.count // _DRONES_A_CRATE
    for number in range(count):
        place = number * (_DRONES_A_CRATE + 1) if crates == "mixed" else len(nodes)
        position = [2.0 * number, _FLOOR_Y + 0.999]
        nodes.insert(place, {"name": "crate", "position": position, "body": {}})
    nodes.append({"position": [0, _FLOOR_Y], "collider": {"size": [size.count, 1]}})

    with jostle.Host({"nodes": nodes}, root=ROOT, vm=vm, strict=True) as host:

        def heights() -> list[float]:
            asleep = sum(crate.asleep for crate in host.api.find_all("crate"))
            if asleep != count:
                sys.exit(f"{asleep} crates are asleep, not {count}")
            return [node.position.y for node in host.tagged("drone")]

        print_sample(size, host.step, heights)


WORKLOAD = Workload(
    title="hovering bodies, and a fifth as many asleep",
    count=5000,
    sides=(
        Side("Crates last, LuaJIT", python_command(__name__, "last", "luajit")),
        Side("Crates mixed in, LuaJIT", python_command(__name__, "mixed", "luajit")),
        Side("Crates mixed in, portable VM", python_command(__name__, "mixed", "lua")),
        Side("No crates", python_command(__name__, "none", "luajit"), is_peer=True),
    ),
    fault=flight_fault,
)

if __name__ == "__main__":
    main(*sys.argv[1:3])
