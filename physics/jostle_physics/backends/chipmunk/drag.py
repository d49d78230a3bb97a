"""Gravity scale and damping, as forces on just the bodies that have them."""

import numpy as np

from jostle_physics.backends.chipmunk.access import SPIN, VELOCITY, Access
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.world import Floats, Rows


def _force_for(acceleration: Floats, mass: Floats) -> Floats:
    """The force that the engine's own arithmetic turns into exactly this acceleration, if any does.

    Without the care, a weightless body would creep by a rounding error.
    """
    force = acceleration * mass
    for towards in (np.inf, -np.inf):
        nudged = np.nextafter(acceleration * mass, towards)
        better = (force * (1 / mass) != acceleration) & (nudged * (1 / mass) == acceleration)
        force = np.where(better, nudged, force)
    return force


class Drag:
    def __init__(self, access: Access, capacity: int) -> None:
        self._access = access
        # By row: the mass twice, the moment, the gravity scale, and the damping of x, y and spin.
        self._settings: Floats = np.zeros((capacity, 7))
        self._bodies: set[int] = set()
        self._made_for: tuple[float, float, float] | None = None  # gravity and dt
        self._rows: Rows = np.zeros(0, np.intp)
        self._weight: Floats = np.zeros((0, 3))
        self._friction: Floats | None = None

    def update(self, solid: Solid, mass: float, moment: float) -> None:
        """Note a dynamic body's definition and inertia."""
        scale, linear, angular = solid.definition[1:4]
        if scale == 1 and not linear and not angular:
            self.remove(solid.row)
        else:
            self._settings[solid.row] = (mass, mass, moment, scale, linear, linear, angular)
            self._bodies.add(solid.row)
            self._made_for = None

    def remove(self, row: int) -> None:
        if row in self._bodies:
            self._bodies.remove(row)
            self._made_for = None

    def _prepare(self, gravity: tuple[float, float], dt: float) -> None:
        self._made_for = (*gravity, dt)
        self._rows = np.sort(np.fromiter(self._bodies, np.intp))
        bodies = self._settings.take(self._rows, axis=0)
        inertia, scale, damping = bodies[:, :3], bodies[:, 3:4], bodies[:, 4:]
        self._weight = _force_for((scale - 1) * (*gravity, 0.0), inertia)
        self._friction = inertia * np.expm1(-damping * dt) / dt if damping.any() else None

    def apply(self, gravity: tuple[float, float], dt: float) -> None:
        """Before a substep."""
        if not self._bodies:
            return
        if self._made_for != (*gravity, dt):
            self._prepare(gravity, dt)
        drag = self._weight
        if self._friction is not None:
            bodies = self._access.bodies(self._rows)
            velocity = bodies.read(VELOCITY)
            speeds = np.column_stack([velocity.real, velocity.imag, bodies.read(SPIN)])
            drag = drag + self._friction * speeds
        self._access.add_drag(self._rows, drag)

    def finish(self) -> None:
        """After a substep."""
        if self._bodies:
            self._access.end_drag(self._rows)
