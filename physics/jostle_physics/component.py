"""The base of every component, and of the systems that run all components of a kind together."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from inspect import isfunction
from typing import TYPE_CHECKING, Any, ClassVar, Self

from jostle_physics.entity import Entity
from jostle_physics.errors import (
    BadTypeError,
    BadValueError,
    FieldTypeError,
    FieldValueError,
    RemovedError,
)
from jostle_physics.fields import Declared
from jostle_physics.vectors import UNIT_Y, Vec3
from jostle_physics.witness import witnessed

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation
    from jostle_physics.world import StepEvents


class System:
    """Made when a component first asks for it, so a scene pays only for what it uses."""

    order: ClassVar[int] = 0  # lower ones run first

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.set_up()

    def set_up(self) -> None:
        """Make what it keeps."""

    def before_step(self, dt: float) -> None:
        """Act on the world at the components' place in the tick."""

    def entering_step(self, dt: float) -> None:
        """Act once every force of the tick has been given."""

    def after_step(self, events: StepEvents) -> None:
        """Take in what the step did."""

    def state(self) -> object:
        """What the state hash covers of it, beyond the table and its components."""


class Component(Declared):
    """One aspect of a node, such as its body.

    Users see only its fields. The underscored methods are for the rest of this package.
    """

    _references: ClassVar[tuple[str, ...]]  # the fields that name nodes
    _methods: ClassVar[dict[str, Callable[..., Any]]]  # the public ones, without a witness

    _simulation: Simulation
    _entity: Entity
    _linked = False
    _removed = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._references = tuple(name for name, field in cls.fields.items() if field.kind == "node")
        members = {"update": Declared.update, **vars(cls)}
        cls._methods = {
            name: each for name, each in members.items() if isfunction(each) and name[0] != "_"
        }
        for name, method in cls._methods.items():
            setattr(cls, name, witnessed(method))

    def __new__(cls, simulation: Simulation, *_arguments: object) -> Self:
        return simulation.witness.claim(cls) if simulation.witness else object.__new__(cls)

    def __init__(self, simulation: Simulation, entity: Entity, parsed: Mapping[str, Any]) -> None:
        complete = self._completed(parsed, simulation.units_per_metre)
        self._check(complete)
        # Past __setattr__, which is slow for the number of components in a large scene.
        vars(self).update(_simulation=simulation, _entity=entity, _values=complete)

    def __repr__(self) -> str:
        return f"<{self.section} of {self._entity.label}>"

    def _stands_y_down(self) -> bool:
        """Whether its node's +Y is down, in a game where that is how nodes stand upright."""
        return self._simulation.up.y < 0 and self._entity.world_pose.direction(UNIT_Y).y > 0

    # What a kind of component may override.

    def _check_in_place(self, complete: Mapping[str, Any]) -> None:
        """Refuse values that do not suit the rest of the scene. References are entities by now."""

    def _start(self) -> None:
        """Note what depends on the moment at which it joins the scene. It cannot fail."""

    def _refresh(self) -> None:
        """Bring the world into line with the fields and the node. It is called liberally."""

    def _arrived(self) -> None:
        """Act once its whole batch is in the world."""

    def _release(self) -> None:
        """Take everything out of the world, until the next `_refresh`."""

    def _stop(self) -> None:
        """Clear what it keeps in the table: it is being removed for good."""

    def _changed(self, changes: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        """Act on fields that have just been written."""
        self._refresh()

    def _shift(self, offset: Vec3) -> None:
        """Every node has moved by this much. Move any world points that it keeps."""

    def _lost(self, entity: Entity) -> None:
        """A node that a field referred to is being removed."""

    def _state(self) -> object:
        """What the state hash covers of it, beyond the table."""
        if not self._references:
            return list(self._values.values())
        references = {name: getattr(self._values[name], "id", None) for name in self._references}
        return list({**self._values, **references}.values())

    # Its life.

    def _link(self) -> None:
        """Resolve references and make the last checks, once its whole batch exists."""
        if self._references:
            self._values.update(self._resolved(self._values))
        self._check_in_place(self._values)

    def _join(self) -> None:
        vars(self)["_linked"] = True
        if self._references:
            self._watch()
        self._start()

    def _leave(self) -> None:
        if self._linked:
            self._release()
            self._stop()
            if self._references:
                self._unwatch()
        self._retire()

    def _retire(self) -> None:
        vars(self)["_removed"] = True

    def _resolved(self, parsed: Mapping[str, Any]) -> dict[str, Entity]:
        found = {}
        for name in self._references:
            if parsed.get(name) is not None:
                try:
                    found[name] = self._simulation.resolve(parsed[name], self._entity)
                except (BadValueError, BadTypeError) as error:
                    kind = FieldTypeError if isinstance(error, BadTypeError) else FieldValueError
                    raise kind(self.section, name, f"cannot be found: {error}") from None
        return found

    def _watch(self) -> None:
        for name in self._references:
            if self._values[name] is not None:
                self._values[name].watchers[self] = None
                self._simulation.rigs.track(self._values[name])

    def _unwatch(self) -> None:
        for name in self._references:
            if self._values[name] is not None:
                self._values[name].watchers.pop(self, None)

    def _forget(self, entity: Entity) -> None:
        self._lost(entity)
        for name in self._references:
            if self._values[name] is entity:
                self._values[name] = None

    # Access to fields.

    def _require_alive(self) -> None:
        if self._removed:
            self._entity.live_row()
            raise RemovedError(f"the {self.section} of {self._entity.label} has been removed")

    def _read(self, name: str) -> Any:
        self._require_alive()
        value = super()._read(name)
        return value.handle if isinstance(value, Entity) else value

    def _write(self, parsed: dict[str, Any]) -> None:
        self._require_alive()
        if not self._linked:
            super()._write(parsed)
            return
        self._simulation.refuse_in_mid_step("edit a component")
        parsed.update(self._resolved(parsed))
        complete = {**self._values, **parsed}
        self._check(complete)
        self._check_in_place(complete)
        self._simulation.sync()
        self._unwatch()
        before, self._values = self._values, complete
        self._watch()
        self._changed(parsed, before)
        self._simulation.rigs.weigh()
