"""Forces, impulses, velocities and sleep. Given a part, each acts on the body that it belongs to.

Scripts do the simple cases straight in the state table. These use the same arithmetic, in the same
order, so that both give the same bits.
"""

from collections.abc import Callable

from jostle_physics import state
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import World


class Motion:
    def __init__(self, world: World, table: StateTable, sync: Callable[[], None]) -> None:
        self._world = world
        self._table = table
        self._sync = sync

    @staticmethod
    def _body(entity: Entity) -> Entity:
        entity.live_row()
        if entity.body_entity is None:
            raise BadValueError(f"{entity.label} has no body")
        return entity.body_entity

    def _is_dynamic(self, body: Entity) -> bool:
        return bool(self._table.cells[body.row * STRIDE + state.INVERSE_MASS])

    def _set(self, body: Entity, column: int, vector: Vec3) -> None:
        self._table.set_vector(body.row, column, vector)
        self._table.cells[body.row * STRIDE + state.PUSHED] = 1.0

    def _add(self, body: Entity, column: int, vector: Vec3) -> None:
        self._set(body, column, self._table.vector(body.row, column) + vector)

    def _arm(self, body: Entity, at: Vec3) -> Vec3:
        return at - self.center_of_mass(body)

    def apply_impulse(self, entity: Entity, impulse: Vec3, at: Vec3 | None = None) -> None:
        """In N·s, at a world point or the centre of mass."""
        body = self._body(entity)
        inverse_mass = self._table.cells[body.row * STRIDE + state.INVERSE_MASS]
        free = self._table.vector(body.row, state.FREE_X)
        self._add(body, state.VX, impulse * inverse_mass * free)
        if at is not None:
            self.apply_torque_impulse(body, self._arm(body, at).cross(impulse))

    def apply_force(self, entity: Entity, force: Vec3, at: Vec3 | None = None) -> None:
        """In N, for the next step."""
        body = self._body(entity)
        self._add(body, state.FX, force)
        if at is not None:
            self._add(body, state.TX, self._arm(body, at).cross(force))

    def apply_torque(self, entity: Entity, torque: Vec3) -> None:
        self._add(self._body(entity), state.TX, torque)

    def apply_torque_impulse(self, entity: Entity, impulse: Vec3) -> None:
        body = self._body(entity)
        if self._is_dynamic(body):
            self._sync()
            self._add(body, state.WX, self._world.spin_from(body.row, impulse))

    def set_velocity(self, entity: Entity, velocity: Vec3) -> None:
        """Along the axes on which the body can move."""
        body = self._body(entity)
        self._set(body, state.VX, velocity * self._table.vector(body.row, state.FREE_X))

    def set_angular_velocity(self, entity: Entity, spin: Vec3) -> None:
        """About the axes on which the body can turn."""
        body = self._body(entity)
        self._set(body, state.WX, spin * self._table.vector(body.row, state.TURN_X))

    def clear_forces(self, entity: Entity) -> None:
        """Drop the forces and torques that were applied since the last step."""
        row = self._body(entity).row
        self._table.set_vector(row, state.FX, ZERO)
        self._table.set_vector(row, state.TX, ZERO)

    def wake(self, entity: Entity) -> None:
        body = self._body(entity)
        if self._is_dynamic(body):
            self._world.wake(body.row)

    def sleep(self, entity: Entity) -> None:
        """Stop a dynamic body, and those jointed to it, until something disturbs them."""
        body = self._body(entity)
        if self._is_dynamic(body):
            self._sync()
            self._world.sleep(body.row)

    def center_of_mass(self, entity: Entity) -> Vec3:
        """In world space. For a body that forces cannot move, it is the node's position."""
        body = self._body(entity)
        if not self._is_dynamic(body):
            return body.world_position
        self._sync()
        return self._world.center_of_mass(body.row)
