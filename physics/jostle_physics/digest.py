"""A simulation's state as bytes that are equal when the states are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import msgpack

from jostle_physics import state

if TYPE_CHECKING:
    from jostle_physics.component import System
    from jostle_physics.simulation import Simulation


def state_bytes(simulation: Simulation, systems: Iterable[System]) -> bytes:
    rows = simulation.table.rows[: simulation.table.top] + 0.0  # a copy, without negative zeros
    rows[:, state.POSE] = 0
    air = (simulation.wind.velocity, simulation.wind.gust, simulation.wind_velocity())
    kept = [own for system in systems if (own := system.state())]
    described = [
        (
            each.id,
            each.name,
            each.tags,
            each.layer,
            each.enabled,
            {kind: component._state() for kind, component in each.components.items()},
        )
        for each in simulation.by_row.values()
    ]
    shared = (air, kept, simulation.gravity, simulation.layers.meets, simulation.ignored.state())
    return rows.tobytes() + ascii(shared).encode() + _packed(described)


def _packed(plain: object) -> bytes:
    """Equal data gives equal bytes, many times sooner than `ascii` does."""
    try:
        return msgpack.encode(plain, enc_hook=ascii)
    except (UnicodeError, OverflowError):  # Lua's strings may hold any bytes
        return ascii(plain).encode()
