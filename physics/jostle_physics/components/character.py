"""The character: a capsule that walks and jumps."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any, ClassVar

from jostle_physics import fields, state, values
from jostle_physics.component import Component
from jostle_physics.contacts import Owner
from jostle_physics.rigs import Rig
from jostle_physics.state import STRIDE
from jostle_physics.vectors import ONE, ZERO, Vec3
from jostle_physics.walking.characters import Characters
from jostle_physics.walking.upright import standing
from jostle_physics.walking.walker import Walker
from jostle_physics.world import BodyDef, ColliderDef, ColliderId


def _length(default: float, doc: str, *, may_be_zero: bool = True) -> fields.Field[float, float]:
    parser = values.non_negative if may_be_zero else values.positive
    return fields.number(default, doc, parser, scaled=True)


class Character(Component):
    """An upright capsule that `walk` and `jump` move. It stands in for a body and a collider."""

    section = "character"
    hints: ClassVar = {
        "speed": "move_speed",
        "walk_speed": "move_speed",
        "jump_velocity": "jump_speed",
        "jump_force": "jump_speed",
        "slope_limit": "max_slope",
        "step_offset": "step_height",
        "center": "offset",
    }

    height = _length(1.8, "End to end, in metres; never less than its width.", may_be_zero=False)
    radius = _length(0.3, "In metres.", may_be_zero=False)
    offset = fields.vector(ZERO, "Of the capsule's centre from the node, in metres.")
    max_slope = fields.number(
        45, "The steepest ground, in degrees.", lambda raw: values.number(raw, 0, 90)
    )
    step_height = _length(0.3, "The highest step that it walks up or down, in metres.")
    move_speed = _length(5, "In m/s.")
    jump_speed = _length(6, "In m/s.")
    gravity_scale = fields.number(1, "How many times the world's gravity it feels.")
    air_control = fields.number(
        0.5, "How well it steers in the air, from 0 to 1.", lambda raw: values.number(raw, 0, 1)
    )
    turn_speed = fields.number(
        0, "In degrees a second, to face where it walks; 0 never turns.", values.non_negative
    )
    mass = fields.number(70, "In kg, for impulses and forces.", values.positive)
    push_strength = _length(500, "The most force that it pushes a body with, in N.")
    velocity = fields.vector(ZERO, "In m/s.")

    _walker: Walker
    _placed: tuple[Rig, ColliderDef, ColliderId] | None = None

    def _start(self) -> None:
        self._walker = Walker(self._simulation, self)
        self._write_freedom()
        self._simulation.motion.set_velocity(self._entity, self._values["velocity"])

    def _stop(self) -> None:
        for column in (state.VX, state.FX, state.FREE_X):
            self._simulation.table.set_vector(self._entity.row, column, ZERO)
        body: Any = self._entity.components.get("body")
        if body is not None:
            body._write_freedom()

    def _write_freedom(self) -> None:
        table, row = self._simulation.table, self._entity.row
        free = ONE if self._simulation.settings.dimensions == 3 else Vec3(1.0, 1.0, 0.0)
        table.set_vector(row, state.FREE_X, free)
        table.set_vector(row, state.TURN_X, ZERO)

    def _definition(self) -> BodyDef:
        return BodyDef("kinematic")

    def _center(self) -> Vec3:
        return self._entity.world_pose.point(self._values["offset"])

    def _total_mass(self) -> float:
        rig = self._entity.rig
        return float(self._values["mass"] + (sum(rig.attached.values()) if rig else 0.0))

    def _weigh(self, rig: Rig) -> None:
        self._write_freedom()
        self._simulation.world.set_mass(rig.row, self._values["mass"], None)
        self._simulation.table.cells[rig.row * STRIDE + state.INVERSE_MASS] = 1 / self._total_mass()

    def _capsule(self, rig: Rig) -> ColliderDef:
        """It stands along up, however its node is turned."""
        layers, layer = self._simulation.layers, self._entity.layer
        capsule, turn = self._walker.capsule(rig.scale), ZERO
        if capsule.height > 2 * capsule.radius:
            turned = self._entity.world_pose._replace(position=ZERO, scale=ONE)
            up = turned.local_point(self._walker.up())
            # Rounded, or it would be made anew on every step round a planet.
            turn = standing(Vec3(*(round(part, 2) for part in up)).normalized())
        return ColliderDef(
            capsule,
            self._values["offset"] * rig.scale,
            turn,
            layer=layers.bits[layer],
            meets=layers.meets[layer],
        )

    def _refresh(self) -> None:
        entity, simulation = self._entity, self._simulation
        rig = entity.rig
        if rig is None or rig.definition is None:
            self._release()
            return
        definition = self._capsule(rig)
        if self._placed is not None and self._placed[:2] == (rig, definition):
            return
        self._release()
        collider = simulation.world.add_collider(rig.row, definition)
        simulation.contacts.owners[collider] = Owner(entity, entity, False)
        simulation.system(Characters).capsules[self._walker] = collider
        simulation.table.cells[rig.row * STRIDE + state.CHARACTER] = 1.0
        rig.attached[self] = 0.0
        simulation.rigs.reweigh(rig)
        self._placed = (rig, definition, collider)

    def _shift(self, offset: Vec3) -> None:
        self._walker.shift(offset)

    def _release(self) -> None:
        if self._placed is not None:
            (rig, _, collider), simulation = self._placed, self._simulation
            self._placed = None
            simulation.world.remove_collider(collider)
            del simulation.contacts.owners[collider], rig.attached[self]
            del simulation.system(Characters).capsules[self._walker]
            simulation.table.cells[rig.row * STRIDE + state.CHARACTER] = 0.0
            self._walker.forget_footing()

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        self._refresh()
        if "mass" in changes and self._entity.rig is not None:
            self._simulation.rigs.reweigh(self._entity.rig)
        if "velocity" in changes:
            self._simulation.motion.set_velocity(self._entity, changes["velocity"])

    def _state(self) -> object:
        # The table has the velocity, whoever wrote it.
        given = [value for name, value in self._values.items() if name != "velocity"]
        walker = self._walker
        return given, astuple(walker.gait), walker.wish, bool(walker.ground), len(walker.passing)

    def _get_velocity(self) -> Vec3:
        return self._entity.velocity
