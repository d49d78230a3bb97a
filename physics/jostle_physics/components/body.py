"""The body: what makes a node move under forces."""

from collections.abc import Mapping
from functools import cache
from operator import itemgetter
from typing import Any, ClassVar

from jostle_physics import fields, state, values
from jostle_physics.component import Component
from jostle_physics.components.collider import Collider, colliders_under
from jostle_physics.errors import FieldValueError
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.media.air import Air
from jostle_physics.rigs import Rig
from jostle_physics.settling import Settling
from jostle_physics.state import STRIDE
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import BodyDef

# What a body weighs once the parts that gave it all its mass are gone or disabled.
_LAST_RESORT_MASS = 1.0
# By a world's dimensions: the axes along which bodies move, and those about which they turn.
_AXES = {2: ("xy", "z"), 3: ("xyz", "xyz")}
_defining = itemgetter(*BodyDef._fields)


@cache
def _unlocked(axes: str, locked: str) -> Vec3:
    return Vec3(*(float(axis in axes and axis not in locked) for axis in "xyz"))


def _lock(doc: str) -> Field[str, str | bool]:
    return Field("any", values.axes, "", f'{doc}, as "z" or "xz"; true locks all.')


class Body(Component):
    """Makes a node a rigid body. Without any collider, it gets the default box."""

    section = "body"
    hints: ClassVar = {
        "motion": "type",
        "motion_type": "type",
        "body_type": "type",
        "mode": "type",
        "static": "type",
        "is_kinematic": "kinematic",
        "density": "mass",
        "weight": "mass",
        "friction": "collider.friction",
        "restitution": "collider.restitution",
        "elasticity": "collider.restitution",
        "bounce": "collider.restitution",
        "shape": "collider.shape",
        "sensor": "collider.trigger",
        "trigger": "collider.trigger",
        "bullet": "ccd",
        "continuous": "ccd",
        "drag": "linear_damping",
        "damping": "linear_damping",
        "angular_drag": "angular_damping",
        "linear_velocity": "velocity",
        "use_gravity": "gravity_scale",
        "fixed_rotation": "lock_rotation",
        "freeze_rotation": "lock_rotation",
        "center_of_gravity": "center_of_mass",
    }

    type = fields.choice(
        ("dynamic", "kinematic", "static"),
        "Dynamic bodies obey forces, kinematic ones move as they are told, static ones stay.",
        {"fixed": "static", "rigid": "dynamic"},
    )
    kinematic = fields.flag(False, "Whether `type` is kinematic; writing it switches the type.")
    mass = fields.number(
        1, "Its own mass in kg, which may be 0 if its parts have some.", values.zero_or_positive
    )
    total_mass = fields.number(1, "Its mass with its parts', in kg.", **READ_ONLY)
    velocity = fields.vector(ZERO, "Of the centre of mass, in m/s.")
    angular_velocity = fields.rotation("In rad/s; one number is about Z.")
    gravity_scale = fields.number(1, "How many times the world's gravity it feels.")
    linear_damping = fields.number(
        0, "Per second: speed falls as e^(-damping × t).", values.non_negative
    )
    angular_damping = fields.number(
        0, "Per second: spin falls as e^(-damping × t).", values.non_negative
    )
    lock_position = _lock("World axes along which it cannot move")
    lock_rotation = _lock("World axes about which it cannot turn")
    center_of_mass = fields.optional_vector("Local, in metres. By default it follows the shapes.")
    ccd = fields.flag(False, "However fast it is, it skips no wall, platform or trigger.")
    settle = fields.number(
        0, "Seconds at rest after which it sleeps until disturbed; 0 is off.", values.non_negative
    )
    aero = fields.number(
        0,
        "How much air resistance and wind it feels, as flat plates; 1 is paper.",
        values.non_negative,
    )
    start_awake = fields.flag(True, "If false, it sleeps until something disturbs it.")
    enabled = fields.flag(True, "If false, it stays put and nothing touches it or its parts.")

    _settles = False

    _default_box: Collider | None = None  # what it was given for want of any collider

    @classmethod
    def parse(cls, raw: object, *, live: bool = False) -> dict[str, Any]:
        parsed = super().parse(raw, live=live)
        # Only `type` is kept, so that either word overrides a prefab's use of the other.
        if "kinematic" in parsed and (not live or "type" in parsed):
            kinematic = parsed.pop("kinematic")
            kind = parsed.setdefault("type", "kinematic" if kinematic else "dynamic")
            if kinematic != (kind == "kinematic"):
                raise FieldValueError(cls.section, "kinematic", f"contradicts the type '{kind}'")
        return parsed

    @classmethod
    def _check_total_mass(cls, total: float) -> None:
        if total <= 0:
            problem = "must be more than 0, unless a part has a collider.mass"
            raise FieldValueError(cls.section, "mass", problem)

    def _mass_of_parts(self, without: Component | None = None) -> float:
        return sum(
            each._values["mass"] for each in colliders_under(self._entity) if each is not without
        )

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        # A body that has lost its parts may still have its other fields edited.
        if complete["mass"] == 0 and (self._values["mass"] or not self._linked):
            self._check_total_mass(self._mass_of_parts())
        if complete["type"] == "dynamic":
            # A collider that is still to join the scene makes this check itself.
            for each in colliders_under(self._entity):
                if each._linked and (problem := Collider._unfit_for_dynamic(each._values)):
                    raise FieldValueError(self.section, "type", f"cannot be dynamic: {problem}")

    def _start(self) -> None:
        entity = self._entity
        if (
            "collider" not in entity.components
            and not entity.adopted
            and next(colliders_under(self._entity), None) is None
        ):
            entity.components["collider"] = self._default_box = Collider(
                self._simulation, entity, {}
            )
            entity.components["collider"]._join()
        self._write_freedom()
        self._time_settling(self._values["settle"])
        if self._values["aero"]:
            self._simulation.system(Air).put(entity.row, self._values["aero"])

    def _arrived(self) -> None:
        if not self._values["start_awake"]:
            self._simulation.motion.sleep(self._entity)

    def _time_settling(self, seconds: float) -> None:
        if seconds or self._settles:
            self._simulation.system(Settling).set(self._entity.row, seconds)
            self._settles = bool(seconds)

    def _stop(self) -> None:
        if self._values["aero"]:
            self._simulation.system(Air).put(self._entity.row, 0.0)
        self._time_settling(0.0)
        table, row = self._simulation.table, self._entity.row
        for column in (state.VX, state.FX, state.FREE_X, state.WX, state.TX, state.TURN_X):
            table.set_vector(row, column, ZERO)

    def _definition(self) -> BodyDef | None:
        given = self._values
        return BodyDef._make(_defining(given)) if given["enabled"] else None

    def _write_freedom(self) -> None:
        """Tell the table on which axes it can move and turn, and stop it on the others."""
        given, table, row = self._values, self._entity._table, self._entity.row
        free = turn = ZERO
        if given["type"] != "static":
            along, about = _AXES[self._simulation.settings.dimensions]
            free = _unlocked(along, given["lock_position"])
            turn = _unlocked(about, given["lock_rotation"])
        table.set_vector(row, state.FREE_X, free)
        table.set_vector(row, state.TURN_X, turn)
        for column, name, mask in (
            (state.VX, "velocity", free),
            (state.WX, "angular_velocity", turn),
        ):
            if given[name] != ZERO:
                table.set_vector(row, column, given[name] * mask + ZERO)

    def _weigh(self, rig: Rig) -> None:
        """Give the world and the table its mass."""
        given, table, row = self._values, self._simulation.table, rig.row
        parts = sum(rig.attached.values())
        own = given["mass"] or (0.0 if parts else _LAST_RESORT_MASS)
        center = given["center_of_mass"]
        self._simulation.world.set_mass(row, own, None if center is None else center * rig.scale)
        dynamic = given["type"] == "dynamic"
        table.cells[row * STRIDE + state.INVERSE_MASS] = 1.0 / (own + parts) if dynamic else 0.0

    def _write(self, parsed: dict[str, Any]) -> None:
        if "kinematic" in parsed:
            if parsed.pop("kinematic"):
                parsed["type"] = "kinematic"
            elif self._values["type"] == "kinematic":
                parsed["type"] = "dynamic"
        super()._write(parsed)

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        simulation, entity = self._simulation, self._entity
        assert entity.rig is not None
        changed = {name for name in changes if changes[name] != before[name]}
        self._time_settling(self._values["settle"])
        if changed & {"type", "lock_position", "lock_rotation"}:
            self._values.update(velocity=entity.velocity, angular_velocity=entity.angular_velocity)
            self._write_freedom()
        if changed & {"type", "enabled"}:
            simulation.restructure(entity)
        elif changed - {"velocity", "angular_velocity"}:
            simulation.rigs.refresh(entity.rig)
            simulation.rigs.weigh()
        if "aero" in changed:
            simulation.system(Air).put(entity.row, changes["aero"])
        if "velocity" in changes:
            simulation.motion.set_velocity(entity, changes["velocity"])
        if "angular_velocity" in changes:
            simulation.motion.set_angular_velocity(entity, changes["angular_velocity"])

    def _state(self) -> object:
        # The table has the velocities, whoever wrote them.
        return list({**self._values, "velocity": None, "angular_velocity": None}.values())

    def _get_kinematic(self) -> bool:
        return bool(self._values["type"] == "kinematic")

    def _get_total_mass(self) -> float:
        rig = self._entity.rig
        in_world = rig is not None and rig.definition is not None
        parts = sum(rig.attached.values()) if rig and in_world else self._mass_of_parts()
        return float(self._values["mass"] + parts or _LAST_RESORT_MASS)

    def _get_velocity(self) -> Vec3:
        return self._entity.velocity

    def _get_angular_velocity(self) -> Vec3:
        return self._entity.angular_velocity
