"""The thruster: a force that turns with its node."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from jostle_physics import fields, state, values
from jostle_physics.component import Component, System
from jostle_physics.errors import BadValueError, FieldValueError
from jostle_physics.fields import READ_ONLY, Field
from jostle_physics.media.hover import Hover
from jostle_physics.state import STRIDE
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3

# A thruster's node and body, its key's number (0 for none), the most that its level may change in
# a tick, and its force and torque at full throttle, in the body's frame and about its origin;
# then its `hover` and `hover_stiffness`.
_RECORD = np.dtype(
    [
        ("row", np.intp),
        ("body", np.intp),
        ("key", np.intp),
        ("rate", float),
        ("force", float, 3),
        ("torque", float, 3),
        ("hover", float),
        ("stiffness", float),
    ]
)


class Thrusters(System):
    """Spools and fires all thrusters at once."""

    order = 60

    def set_up(self) -> None:
        self._records = np.zeros(4, _RECORD)
        self._slots: dict[int, int] = {}  # by the node's row
        self._keys: dict[str, int] = {}
        self._hovering: set[int] = set()  # rows

    def put(self, row: int, body: int, given: Mapping[str, Any], force: Vec3, torque: Vec3) -> None:
        key, spool, hover = given["key"], given["spool"], given["hover"]
        (self._hovering.add if hover else self._hovering.discard)(row)
        slot = self._slots.setdefault(row, len(self._slots))
        if slot == len(self._records):
            self._records = np.resize(self._records, 2 * slot)
        number = 0 if key is None else self._keys.setdefault(key, len(self._keys) + 1)
        rate = self.simulation.dt / spool if spool else 1.0
        stiffness = given["hover_stiffness"]
        self._records[slot] = (row, body, number, rate, force, torque, hover, stiffness)

    def drop(self, row: int) -> None:
        self._hovering.discard(row)
        slot = self._slots.pop(row, None)
        if slot is not None and slot < len(self._slots):
            self._records[slot] = self._records[len(self._slots)]
            self._slots[int(self._records[slot]["row"])] = slot

    def before_step(self, dt: float) -> None:
        if not self._slots:
            return
        records, table = self._records[: len(self._slots)], self.simulation.table.rows
        rows, rate = records["row"], records["rate"]
        wanted, level = table[:, state.THROTTLE][rows], table[:, state.THRUST][rows]
        held = [False] * (len(self._keys) + 1)
        # Only keys in use are asked for: an edited scene may have dropped an earlier one's action.
        in_use = set(records["key"].tolist()) if self._keys else ()
        for key, number in self._keys.items():
            held[number] = number in in_use and self.simulation.held(key)
        if any(held):
            wanted[np.array(held, bool)[records["key"]]] = 1.0
        hover = None
        if self._hovering:
            bodies = table[records["body"]]
            dynamic = (bodies[:, state.INVERSE_MASS] != 0) & (bodies[:, state.CHARACTER] == 0)
            hovering = (records["hover"] * dynamic).nonzero()[0]
            if len(hovering):
                hover = Hover(self.simulation, records[hovering])
                wanted[hovering] = np.maximum(wanted[hovering], hover.throttles())
        if not (hover or wanted.any() or level.any()):
            return
        # The margin keeps rounding from adding a tick to the spool time.
        near = abs(wanted - level) <= rate * (1 + 1e-9)
        level = np.where(near, wanted, level + np.copysign(rate, wanted - level))
        table[:, state.THRUST][rows] = level
        if hover:
            hover.steady(level[hovering])
        firing = (level * table[:, state.INVERSE_MASS][records["body"]]).nonzero()[0]
        if len(firing) < len(records):
            records, level = records[firing], level[firing]
        if len(firing):
            share = level[:, None]
            push = self.simulation.world.push_locally
            push(records["body"], records["force"] * share, records["torque"] * share)


class Thruster(Component):
    """Pushes its node's body, or the body that its node is a part of."""

    section = "thruster"
    hints: ClassVar = {
        "thrust": "force",
        "power": "force",
        "strength": "force",
        "max_force": "force",
        "position": "offset",
        "action": "key",
    }

    force = fields.number(200, "At full throttle, in N.", scaled=True)
    direction = fields.vector(UNIT_Y, "Which way it pushes, local.", values.direction)
    offset = fields.vector(ZERO, "Where it pushes, from the node, in metres.")
    torque = fields.rotation("At full throttle, local, in N·m; one number is about Z.")
    throttle = fields.number(0, "Clamped to 0 to 1. It stays as it is set.", values.fraction)
    key: Field[str | None, str | None] = Field(
        "string", values.string, None, "A key or action: full throttle while held.", optional=True
    )
    spool = fields.number(0.15, "Seconds from nothing to full thrust.", values.zero_or_positive)
    hover = fields.number(
        0,
        "If above 0, it throttles itself to keep its body upright, and its centre this many metres "
        "over the ground or water.",
        values.non_negative,
    )
    hover_stiffness = fields.number(1, "How firmly it holds its height and tilt.", values.positive)
    thrust = fields.number(0, "What it fires at now, from 0 to 1.", **READ_ONLY)

    _began_y_down = False  # then hovering along the default +Y would topple it

    def _cell(self, column: int) -> int:
        return self._entity.row * STRIDE + column

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        if complete["key"] not in (None, self._values["key"]):  # a scene checks its own
            try:
                self._simulation.held(complete["key"])
            except BadValueError as error:
                raise FieldValueError(self.section, "key", f"is wrong: {error}") from None

    def _start(self) -> None:
        if self._stands_y_down():
            self._began_y_down = True
        cells = self._simulation.table.cells
        cells[self._cell(state.HAS_THRUSTER)] = 1.0
        cells[self._cell(state.THROTTLE)] = self._values["throttle"]

    def _stop(self) -> None:
        for column in (state.HAS_THRUSTER, state.THROTTLE, state.THRUST):
            self._simulation.table.cells[self._cell(column)] = 0.0

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        if "throttle" in changes:
            self._simulation.table.cells[self._cell(state.THROTTLE)] = changes["throttle"]
        if changes.keys() != {"throttle"}:
            self._refresh()

    def _refresh(self) -> None:
        entity, given = self._entity, self._values
        if not entity.active:
            self._release()
            return
        # Without a body it still spools, and its own row's inverse mass of 0 keeps it from firing.
        body, force, torque = entity.row, ZERO, ZERO
        if entity.rig is not None:
            frame = entity.rig.pose_of(entity)
            body = entity.rig.row
            force = frame.direction(self._get_direction().normalized()) * given["force"]
            torque = frame.direction(given["torque"]) * frame.handedness
            torque += frame.point(given["offset"]).cross(force)
        thrusters = self._simulation.system(Thrusters)
        thrusters.put(entity.row, body, given, force, torque)

    def _release(self) -> None:
        self._simulation.system(Thrusters).drop(self._entity.row)
        self._simulation.table.cells[self._cell(state.THRUST)] = 0.0

    def _state(self) -> object:
        # The table has the throttle, whoever wrote it.
        return [value for name, value in self._values.items() if name != "throttle"]

    def _get_direction(self) -> Vec3:
        direction: Vec3 = self._values["direction"]
        is_aimed = direction is not self._defaults["direction"]
        is_reversed = self._began_y_down and self._values["hover"] and not is_aimed
        return ZERO - direction if is_reversed else direction

    def _get_throttle(self) -> float:
        return float(self._simulation.table.cells[self._cell(state.THROTTLE)])

    def _get_thrust(self) -> float:
        return float(self._simulation.table.cells[self._cell(state.THRUST)])
