"""Lookouts that drift down aisles of crates, posts and coins, each sweeping four rays around it.

A ray skips its own body and the coins, which are triggers. Each hit's distance, normal and node
go into the lookout's reading.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.workload import Side, Size, Workload, jostle_sides, python_command

# The scripts and love/main.lua repeat these, and the check below fails if one differs.
RAYS_EACH = 4
REACH = 8.0
SWEEP = 0.02  # radians a tick
RADIUS = 0.4  # of a lookout, a post and a coin
CRATE = (1.6, 0.8)
TICK_RATE = 60
_AISLE = 25  # lookouts in a row
_TOLERANCE = 0.02
# Box2D's single precision turns a ray that grazes a corner into a hit or a miss.
_GRAZING_SHARE = 0.02


class Prop(NamedTuple):
    kind: str  # "crate", "post" or "coin"
    x: float
    y: float
    angle: float


def lookouts(rays: int) -> list[tuple[float, float, float]]:
    """Each one's x, y and speed along x. An aisle moves as one, so that nothing collides."""
    places = (divmod(n, _AISLE) for n in range(math.ceil(rays / RAYS_EACH)))
    return [(4.0 * column, 4.0 * row, row % 4 * 0.5 - 0.75) for row, column in places]


def props(rays: int) -> list[Prop]:
    """Two for each lookout, between the aisles."""
    kinds = ("crate", "post", "crate", "crate", "coin", "post", "crate")
    places = (divmod(n, 2 * _AISLE) for n in range(2 * len(lookouts(rays))))
    return [
        Prop(kinds[n % len(kinds)], 2.0 * column, 4.0 * row + 2, 0.7 * n % math.pi)
        for n, (row, column) in enumerate(places)
    ]


def _exact_readings(size: Size) -> list[float]:
    """What the last tick's rays should have found, by geometry alone. Points are complex."""
    tick = size.warmup + size.ticks - 1
    eyes = [complex(x + speed * tick / TICK_RATE, y) for x, y, speed in lookouts(size.count)]
    scenery = props(size.count)
    centers = np.array([*eyes, *(complex(p.x, p.y) for p in scenery if p.kind == "post")])
    corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    corners = (corners.real * CRATE[0] + 1j * corners.imag * CRATE[1]) / 2
    crates = np.array(
        [complex(p.x, p.y) + corners * np.exp(1j * p.angle) for p in scenery if p.kind == "crate"]
    )
    starts, edges = crates.ravel(), (np.roll(crates, -1, axis=1) - crates).ravel()

    def reading(eye: complex, way: complex) -> float:
        # In the ray's own frame, it runs from 0 along the real axis.
        discs, start, edge = (centers - eye) / way, (starts - eye) / way, edges / way
        with np.errstate(invalid="ignore", divide="ignore"):
            to_discs = discs.real - np.sqrt(RADIUS**2 - discs.imag**2)
            share = -start.imag / edge.imag
        to_edges = np.where((share >= 0) & (share <= 1), start.real + share * edge.real, np.nan)
        distances = np.concatenate([to_discs, to_edges])
        nearest = np.where(distances > 0, distances, np.inf).argmin()
        if not 0 < distances[nearest] <= REACH:
            return REACH
        normals = np.concatenate([(to_discs - discs) / RADIUS * way, -1j * edges / abs(edges)])
        return float(distances[nearest] + normals[nearest].imag + (nearest < len(eyes)))

    ways = np.exp(1j * (tick * SWEEP + np.arange(RAYS_EACH) * math.tau / RAYS_EACH))
    return [sum(reading(eye, way) for way in ways) for eye in eyes]


def reading_fault(size: Size, readings: list[float]) -> str | None:
    exact = _exact_readings(size)
    if len(readings) != len(exact):
        return f"it has {len(readings)} lookouts, not {len(exact)}"
    wrong = [n for n, each in enumerate(readings) if not abs(each - exact[n]) <= _TOLERANCE]
    if len(wrong) > _GRAZING_SHARE * len(exact):
        return f"lookout {wrong[0]} reads {readings[wrong[0]]:.2f}, not {exact[wrong[0]]:.2f}"
    return None


WORKLOAD = Workload(
    title="rays",
    count=2000,
    sides=(
        *jostle_sides(f"{__name__}.on_jostle", "lookout.lua", "lookout.behavior"),
        Side("Python loop", python_command(f"{__name__}.on_pymunk"), is_peer=True),
        Side("LÖVE", ("love", str(Path(__file__).parent / "love")), is_peer=True),
    ),
    fault=reading_fault,
)
