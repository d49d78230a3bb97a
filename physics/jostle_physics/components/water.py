"""Water: a box in which things float, drift and swim."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from jostle_physics import fields, state, values
from jostle_physics.component import Component
from jostle_physics.copies import CopiedMap
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.fields import Declared, Field
from jostle_physics.media.buoyancy import Waters
from jostle_physics.media.pools import Pool
from jostle_physics.vectors import ZERO, Vec3

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation


class WaterSample(NamedTuple):
    depth: float  # below the surface; negative above it
    current: Vec3  # with the rise and fall of the waves
    density: float  # kg/m³
    drag: float  # a second


class _Waves(Declared):
    section = "waves"
    hints: ClassVar = {"amplitude": "height", "wavelength": "length"}

    height = fields.number(0, "From trough to crest.", values.non_negative)
    length = fields.number(10, "From crest to crest.", values.positive, scaled=True)
    speed = fields.number(2, "Along the node's X axis.", scaled=True)


def _waves(raw: object) -> dict[str, float]:
    """A map of any of the three numbers, or a list of them in order."""
    if not isinstance(raw, Mapping):
        raw = dict(zip(_Waves.fields, values.sequence(raw, values.number, 3), strict=False))
    try:
        return _Waves.parse(raw)
    except (AttributeError, BadTypeError, BadValueError) as error:
        raise BadValueError(f"is wrong: {error}") from None


class Water(Component):
    """A box of water whose top is the surface. Bodies float in it, and characters swim."""

    section = "water"
    hints: ClassVar = {
        "flow": "current",
        "velocity": "current",
        "damping": "drag",
        "viscosity": "drag",
        "buoyancy": "density",
        "infinite": "endless",
        "wave_height": "waves.height",
        "wave_length": "waves.length",
        "wave_speed": "waves.speed",
    }

    size = fields.vector(Vec3(20, 4, 20), "Its full extents, in metres.", values.size, scaled=True)
    density = fields.number(1000, "In kg/m³. What is less dense floats.", values.positive)
    drag = fields.number(
        1, "Per second, times the share of a body that is under water.", values.non_negative
    )
    current = fields.vector(ZERO, "How it flows, local, in m/s.")
    waves: Field[dict[str, float], Mapping[str, float] | Sequence[float]] = Field(
        "map",
        _waves,
        {},
        "`height` from trough to crest (0), `length` (10) and `speed` (2), as a map or a list.",
    )
    endless = fields.flag(False, "If true, it has no sides and no bottom.")

    _placed: Pool | None = None
    _phase = 0.0  # of the waves, in radians

    def _pool(self) -> Pool:
        pool, pose, up = self._placed, self._entity.world_pose, self._simulation.up
        if pool is None or pool.given is not self._values or (pool.pose, pool.up) != (pose, up):
            dimensions = self._simulation.settings.dimensions
            pool = self._placed = Pool(self._values, self._get_waves(), pose, up, dimensions)
        pool.phase = self._phase
        return pool

    def _advance(self, dt: float) -> None:
        self._phase = (self._phase + self._pool().frequency * dt) % math.tau

    def _refresh(self) -> None:
        if self._entity.active:
            self._simulation.system(Waters).members[self] = None
        else:
            self._release()

    def _release(self) -> None:
        self._simulation.system(Waters).members.pop(self, None)

    def _state(self) -> object:
        return [{**self._values, "waves": self._get_waves()}, self._phase]

    def _get_waves(self) -> dict[str, float]:
        return CopiedMap(_Waves._completed(self._values["waves"], self._simulation.units_per_metre))


def surface_at(simulation: Simulation, point: Vec3) -> WaterSample | None:
    """The water that a point is in or above."""
    waters = simulation.system(Waters)
    if not waters.members:
        return None
    depth, _, flow, density, drag = (each[0].tolist() for each in waters.sound(np.array([point])))
    return None if depth == -math.inf else WaterSample(depth, Vec3(*flow), density, drag)


def water_at(simulation: Simulation, point: Vec3) -> WaterSample | None:
    """The water that a point is in."""
    sample = surface_at(simulation, point)
    return sample if sample is not None and sample.depth > 0 else None


def is_wet(simulation: Simulation, entity: Entity) -> bool:
    """Whether a node's centre is in water, or any of its own dynamic body."""
    if water_at(simulation, entity.world_position) is not None:
        return True
    at, cells = entity.row * state.STRIDE, simulation.table.cells
    waters = simulation.system(Waters)
    if not waters.members or not cells[at + state.INVERSE_MASS] or cells[at + state.CHARACTER]:
        return False
    simulation.sync()
    return waters.touches(entity.row)
