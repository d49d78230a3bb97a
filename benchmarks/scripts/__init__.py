"""Nodes without bodies on twenty scripts, each written in Lua, as a behavior and in GDScript."""

from functools import cache
from pathlib import Path

import numpy as np

import jostle
from benchmarks.workload import Side, Size, Workload, jostle_sides

HERE = Path(__file__).parent
NAMES = sorted(file.stem for file in (HERE / "lua").glob("*.lua"))
_FILES = {"Lua": "lua/{}.lua", "Behavior": "behaviors/{}.behavior"}
_TOLERANCE = 0.01  # in metres and radians
# Godot's vectors have single precision, so now and then a comparison falls a tick later there.
_STRAYS = 0.02


def start(number: int) -> tuple[int, int]:
    """A node's x and y, from which its script takes its phase. godot/main.gd repeats this."""
    place = number // len(NAMES)
    return place % 25, place // 25 % 10


def new_host(count: int, language: str, vm: str | None = None) -> jostle.Host:
    nodes = [
        {"position": start(n), "scripts": [_FILES[language].format(NAMES[n % len(NAMES)])]}
        for n in range(count)
    ]
    return jostle.Host({"nodes": nodes}, root=HERE, vm=vm, strict=True)


def poses(host: jostle.Host) -> list[float]:
    return [part for node in host.nodes for part in (node.x, node.y, node.roll)]


@cache
def _expected(size: Size) -> list[float]:
    with new_host(size.count, "Lua") as host:
        host.step(size.warmup + size.ticks)
        return poses(host)


def _fault(size: Size, result: list[float]) -> str | None:
    """Each side must end where the Lua scripts do, and each script must have moved a node."""
    if len(result) != 3 * size.count:
        return f"it has {len(result) // 3} nodes, not {size.count}"
    ends = np.reshape(result, (-1, 3))
    agrees = np.abs(ends - np.reshape(_expected(size), (-1, 3))).max(axis=1) <= _TOLERANCE
    has_moved = (ends != [(*start(n), 0) for n in range(size.count)]).any(axis=1)
    for first, name in enumerate(NAMES[: size.count]):
        own = slice(first, None, len(NAMES))
        if agrees[own].mean() < 1 - _STRAYS:
            return f"{(~agrees[own]).sum()} nodes on {name} end elsewhere than in Lua"
        if not has_moved[own].any():
            return f"no node on {name} has moved"
    return None


_GODOT = ("godot3-server", "--path", str(HERE / "godot"), "--fixed-fps", "60", "-s", "main.gd")

WORKLOAD = Workload(
    title=f"nodes on {len(NAMES)} scripts",
    count=5000,
    sides=(
        *jostle_sides(f"{__name__}.on_jostle", "Lua", "Behavior"),
        Side("Godot", (*_GODOT, ",".join(NAMES)), is_peer=True),
    ),
    fault=_fault,
)
