"""The cloth: a grid of points that hangs, blows and drapes. It pushes nothing back."""

from collections.abc import Mapping, Sequence
from functools import partial
from hashlib import blake2b
from typing import Any, ClassVar, Final, Never

import numpy as np

from jostle_physics import fields, values
from jostle_physics.component import Component, System
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.media.field_forces import Fields
from jostle_physics.vectors import Vec3
from jostle_physics.weave import PINS, Weave, lengths
from jostle_physics.world import Floats, QueryFilter, StepEvents

MAX_SIDE: Final = 48

# Air slows it by these fractions of its speed for each metre that passes: across it, and along it.
_FACE_DRAG: Final = 2.0
_EDGE_DRAG: Final = 0.5
# Eddies run down the cloth: their share of the wind, their number on it, and their rate in rad/s.
_FLUTTER: Final = 0.3
_RIPPLES: Final = 1.5
_RIPPLE_RATE: Final = 9.0
_THICKNESS: Final = 0.02  # metres that it keeps from colliders
_GRIP: Final = 0.5  # the share of its speed that a point loses to what it touches, in a tick

_unit_interval = partial(values.number, minimum=0, maximum=1)


def _resolution(value: object) -> tuple[int, int]:
    columns, rows, _ = values.vector(value)
    return values.integer(columns, 2, MAX_SIDE), values.integer(rows, 2, MAX_SIDE)


class Cloths(System):
    """Cloth moves after the bodies have, so that its pins are never a tick behind them."""

    order = 70

    def set_up(self) -> None:
        self.hanging: dict[Cloth, None] = {}

    def after_step(self, events: StepEvents) -> None:
        for cloth in self.hanging:
            if cloth._entity.active:
                cloth._advance(self.simulation.dt)


class Cloth(Component):
    """A sheet in the node's XY plane, centred on the node. Its pinned points follow the node."""

    section = "cloth"
    hints: ClassVar = {
        "width": "size",
        "height": "size",
        "segments": "resolution",
        "columns": "resolution",
        "rows": "resolution",
        "pins": "pin",
        "anchor": "pin",
        "collision": "collide",
    }

    size = fields.vector(Vec3(2, 3, 1), "Width and height, in metres.", values.size, scaled=True)
    resolution: Field[tuple[int, int], Sequence[int]] = Field(
        "list", _resolution, (10, 14), f"Points across and down, from 2 to {MAX_SIDE} each."
    )
    pin = fields.choice(PINS, "Which points the node holds; `corners` are the top two.")
    stiffness = fields.number(0.8, "From 0, elastic, to 1, which does not stretch.", _unit_interval)
    damping = fields.number(0.03, "The share of its speed lost in 1/60 s.", _unit_interval)
    gravity_scale = fields.number(1, "How many times the world's gravity it feels.")
    wind = fields.number(1, "How many times the world's wind it feels.", values.non_negative)
    collide = fields.flag(True, "Whether colliders stop it. Its own body's never do.")
    points: Field[tuple[Vec3, ...], Never] = Field(
        "list", values.vector, (), "World positions, row by row from the top left.", **READ_ONLY
    )

    _weave: Weave
    _points: Floats | None = None  # until its first step it lies flat, wherever the node is
    _velocities: Floats
    _center: Vec3  # where the node was in the last step
    _age = 0.0
    _top = 1.0  # along the node's Y

    def _start(self) -> None:
        self._simulation.system(Cloths).hanging[self] = None
        self._top = -1.0 if self._stands_y_down() else 1.0
        self._thread()

    def _stop(self) -> None:
        del self._simulation.system(Cloths).hanging[self]

    def _thread(self) -> None:
        columns, rows = self._values["resolution"]
        self._weave = Weave(columns, rows, self._values["pin"], self._values["stiffness"])
        self._across = np.linspace(0, 1, columns)[None, :, None]
        self._down = np.linspace(0, 1, rows)[:, None, None]

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        changed = {name for name in changes if changes[name] != before[name]}
        if changed & {"size", "resolution"}:
            self._points = None
        if changed & {"resolution", "pin", "stiffness"}:
            self._thread()

    def _shift(self, offset: Vec3) -> None:
        if self._points is not None:
            self._points += offset
            self._center += offset

    def _state(self) -> object:
        if self._points is None:
            return super()._state()
        motion = blake2b(np.array([self._points, self._velocities]).tobytes(), digest_size=16)
        return (super()._state(), motion.hexdigest(), self._age)

    def _get_points(self) -> tuple[Vec3, ...]:
        points = self._flat() if self._points is None else self._points
        return tuple(map(Vec3._make, points.reshape(-1, 3).tolist()))

    def _flat(self) -> Floats:
        """Where its points would be if nothing moved them."""
        pose, (x, y, _) = self._entity.world_pose, self._values["size"] * (0.5, self._top / 2, 0)
        origin, right, below = (
            np.array(pose.point(Vec3(*corner))) for corner in ((-x, y), (x, y), (-x, -y))
        )
        grid: Floats = origin + self._across * (right - origin) + self._down * (below - origin)
        return grid

    def _advance(self, dt: float) -> None:
        flat, center = self._flat(), self._entity.world_position
        if self._points is None:
            self._points, self._velocities, self._center = flat.copy(), np.zeros_like(flat), center
        shift, self._center = center - self._center, center
        if shift.length() > np.linalg.norm(flat[-1, -1] - flat[0, 0]):
            self._points += shift  # a teleport carries it, and does not crack it like a whip
        self._age += dt
        before = self._points
        points = before + self._accelerated(before, dt) * dt
        self._weave.tighten(points, flat)
        self._points = self._stopped(before, points) if self._values["collide"] else points
        self._points[self._weave.pinned] = flat[self._weave.pinned]
        touching = (self._points != points).any(axis=2, keepdims=True)
        self._velocities = (self._points - before) * (1 - _GRIP * touching) / dt

    def _accelerated(self, points: Floats, dt: float) -> Floats:
        given, simulation = self._values, self._simulation
        velocities: Floats = self._velocities * (1 - given["damping"]) ** (60 * dt)
        pull = simulation.system(Fields).on_cloth(
            points.reshape(-1, 3),
            velocities.reshape(-1, 3),
            self._entity.tags,
            given["gravity_scale"],
        )
        gravity = simulation.gravity * given["gravity_scale"]
        velocities += (pull.reshape(points.shape) + gravity) * dt
        velocities += self._from_air(points, velocities, dt)
        velocities[..., simulation.settings.dimensions :] = 0
        return velocities

    def _from_air(self, points: Floats, velocities: Floats, dt: float) -> Floats:
        """The change of velocity, which never passes the air's own, however strong the wind."""
        simulation = self._simulation
        normals = self._normals(points)
        wind = simulation.wind_velocity() * self._values["wind"]
        air = np.array(wind) - velocities
        if speed := wind.length():
            downstream = self._across if self._values["pin"] == "left" else self._down
            eddies = np.sin(2 * np.pi * _RIPPLES * downstream - _RIPPLE_RATE * self._age)
            air += (np.cross(normals, wind) + normals * speed) * (_FLUTTER * eddies)
        air[..., simulation.settings.dimensions :] = 0
        passed = lengths(air) * (dt / simulation.units_per_metre)
        against = normals * (air * normals).sum(axis=2, keepdims=True)
        face, edge = _FACE_DRAG * passed, _EDGE_DRAG * passed
        change: Floats = against * (face / (1 + face)) + (air - against) * (edge / (1 + edge))
        return change

    def _normals(self, points: Floats) -> Floats:
        if self._simulation.settings.dimensions == 2:
            return np.array([[[0.0, 0.0, 1.0]]])  # it never leaves the plane
        normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
        unit: Floats = normals / (lengths(normals) + 1e-30)
        return unit

    def _stopped(self, before: Floats, points: Floats) -> Floats:
        simulation, entity = self._simulation, self._entity
        own = None if entity.rig is None else entity.rig.row
        only = QueryFilter(simulation.layers.meets[entity.layer], skip_body=own)
        margin = _THICKNESS * simulation.units_per_metre
        ends = simulation.world.stop_points(
            before.reshape(-1, 3), points.reshape(-1, 3), margin, only
        )
        return ends.reshape(points.shape)
