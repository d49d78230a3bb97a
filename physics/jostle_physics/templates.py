"""Nodes that are alike, checked and worked out once.

A template stands for an enabled node with at most a body and a collider, or a child with neither.
A node made from it is the same as any other. While its body stays as the template made it, it
also leaves the world by a short way. A moving one gets its components and its rig only when they
are first asked for, which in a bullet's life is often never.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from jostle_physics import state
from jostle_physics.components import COMPONENTS
from jostle_physics.contacts import Owner
from jostle_physics.entity import Entity
from jostle_physics.errors import FieldError
from jostle_physics.rigs import LONE_COLLIDER, Rig
from jostle_physics.state import STRIDE, PoseState, StateTable
from jostle_physics.vectors import ZERO, Vec3
from jostle_physics.world import ColliderId, Mould

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation

Given: TypeAlias = Mapping[str, Mapping[str, Any]]  # parsed values, by kind of component

_KINDS: Final = frozenset({"body", "collider"})
# The fields that differ from copy to copy: each one's column, and that of the axes that are free.
_MOTION: Final = {
    "velocity": (state.VX, state.FREE_X),
    "angular_velocity": (state.WX, state.TURN_X),
}
MOTION_FIELDS: Final = frozenset(_MOTION)
_MOST_REMEMBERED: Final = 512

_new_object, _new_tuple, _set_attribute = object.__new__, tuple.__new__, object.__setattr__


def _is_self_contained(body: Mapping[str, Any], collider: Mapping[str, Any]) -> bool:
    """Whether they need no file, no system, and nothing to be done on arrival."""
    return (
        all(body.get(name, True) for name in ("enabled", "start_awake", "mass"))
        and not any(map(body.get, ("settle", "aero")))
        and not any(map(collider.get, ("mesh", "heightmap")))
        and collider.get("shape") not in ("mesh", "heightfield")
    )


def _on_demand(name: str) -> Any:
    def finished(entity: Entity) -> Entity:
        root = entity.body_entity
        assert root is not None and root.sketch is not None
        root.sketch[0].finish(root)
        return entity

    return property(
        lambda entity: getattr(finished(entity), name),
        lambda entity, value: setattr(finished(entity), name, value),
    )


class _Sketch(Entity):
    """It becomes a plain entity, with its components and its rig, once either is used.

    The descendants that were stamped with it are sketches for as long as it is.
    """

    __slots__ = ()

    components = _on_demand("components")
    rig = _on_demand("rig")


def is_all_sketched(subtree: Iterable[Entity]) -> bool:
    """Whether nothing has been added to a sketch, and no joint leads to it."""
    for entity in subtree:  # noqa: SIM110 (a generator takes three times as long)
        if entity.watchers or type(entity) is not _Sketch:
            return False
    return True


class Template:
    def __init__(
        self, simulation: Simulation, given: Given, scale: Vec3, layer: str | None
    ) -> None:
        """Learns from a model node, which has a table of its own and never joins the world."""
        self._simulation, self._scale, self._chosen_layer = simulation, scale, layer
        table = StateTable(1)
        table.pose_type = simulation.table.pose_type
        model = Entity(table, 0, "", [])
        model.chosen_layer = layer
        self._has_body = "body" in given
        self._has_default_box = self._has_body and "collider" not in given
        model.body_entity = model if self._has_body else None
        for kind, parsed in ({**given, "collider": {}} if self._has_default_box else given).items():
            component = model.components[kind] = _new_object(COMPONENTS[kind])
            still = {name: value for name, value in parsed.items() if name not in _MOTION}
            type(component).__init__(component, simulation, model, still)
        for component in model.components.values():
            component._link()
        # Copies share their values: a write to a linked component replaces the whole map.
        self._components = [
            (kind, type(each), {**vars(each), "_entity": None, "_linked": True})
            for kind, each in model.components.items()
        ]
        self._layer = model.layer
        self._meets = simulation.layers.meets[self._layer]
        table.set_vector(0, state.SCALE_X, scale)
        table.cells[state.PARENT_ROW] = table.cells[state.BODY_ROW] = -1
        self._row = table.cells
        self._moves = False
        if model.components:
            self._mould = self._learn_body(model)
            self._moves = self._mould.body.type != "static"
        model.components, model.body_entity = {}, None

    def _learn_body(self, model: Entity) -> Mould:
        rig, body, table = Rig(model), model.mover, model._table
        rig.scale = self._scale
        collider: Any = model.components["collider"]
        shape = collider._definition(rig)
        table.cells[state.POSE] = PoseState.CLEAN
        if body is None:
            return self._simulation.world.mould(LONE_COLLIDER, shape, None, None)
        body._write_freedom()
        definition, mass, center = body._definition(), body.mass, body.center_of_mass
        if definition.type == "dynamic":
            table.cells[state.INVERSE_MASS] = 1.0 / (mass + shape.mass)
        return self._simulation.world.mould(definition, shape, mass, center and center * rig.scale)

    @property
    def is_current(self) -> bool:
        return self._simulation.layers.meets[self._layer] == self._meets

    def stamp(self, entity: Entity, position: Vec3, rotation: Vec3) -> None:
        """Bring a blank entity to life."""
        self._fill_row(entity, position, rotation)
        self.enliven(entity, position, rotation)

    def model_row(self, position: Vec3, rotation: Vec3, body: Mapping[str, Any]) -> list[float]:
        """The row that `stamp` and `set_moving` would give the entity in row 0."""
        model = Entity(StateTable(1), 0, "", [])
        self._fill_row(model, position, rotation)
        self.set_moving(model, body)
        return list(model._table.cells)

    def enliven(self, entity: Entity, position: Vec3, rotation: Vec3) -> None:
        """As `stamp`, with a row that was filled at this pose. Later writes to it are kept."""
        self._mark(entity)
        # A witness knows components by the order in which they are made.
        if self._moves and self._simulation.witness is None:
            entity.sketch = (self, self._add_body(entity, position, rotation))
            entity.__class__ = _Sketch
        elif self._components:
            self.enter(self._equip(entity), position, rotation)

    def stamp_under(self, parent: Entity, entity: Entity, position: Vec3, rotation: Vec3) -> None:
        """Bring to life a blank entity that is to have no components."""
        self._fill_row(entity, position, rotation)
        self._mark(entity)
        cells, at = self._simulation.table.cells, entity.row * STRIDE
        entity.place_under(parent)
        if (body := parent.body_entity) is not None:
            entity.body_entity, cells[at + state.BODY_ROW] = body, body.row
            if body.sketch is None:
                entity.rig = body.rig
            else:
                entity.__class__ = _Sketch

    def finish(self, entity: Entity) -> None:
        """Give a sketch what it has done without."""
        assert entity.sketch is not None
        (_, number), entity.sketch, entity.__class__ = entity.sketch, None, Entity
        rig = self._equip(entity)
        self._note_placed(rig, number)
        for part in entity.subtree() if entity.children else ():
            if part.__class__ is not Entity:
                part.__class__, part.rig = Entity, rig

    def erase(self, sketches: Iterable[Entity]) -> None:
        """Take the bodies of this template's sketches out of the world."""
        colliders = {}
        for entity in sketches:
            entity.__class__ = Entity
            if entity.sketch is not None:
                colliders[entity.row], entity.sketch = entity.sketch[1], None
        self._remove_bodies(colliders)

    def fill(self, entity: Entity, position: Vec3, rotation: Vec3) -> None:
        """Give a blank entity its row, its components and its rig."""
        self._fill_row(entity, position, rotation)
        self._mark(entity)
        if self._components:
            self._equip(entity)

    def _fill_row(self, entity: Entity, position: Vec3, rotation: Vec3) -> None:
        table, row = entity._table, entity.row
        cells, at = table.cells, row * STRIDE
        cells[at : at + STRIDE] = self._row
        cells[at + state.X], cells[at + state.Y], cells[at + state.Z] = position
        if rotation is not ZERO:
            table.set_vector(row, state.PITCH, rotation)
        if self._has_body:
            cells[at + state.BODY_ROW] = row

    def _mark(self, entity: Entity) -> None:
        entity.active, entity.chosen_layer = True, self._chosen_layer
        if self._has_body:
            entity.body_entity = entity

    def _equip(self, entity: Entity) -> Rig:
        components, witness = entity.components, self._simulation.witness
        for kind, cls, attributes in self._components:
            component = components[kind] = witness.claim(cls) if witness else _new_object(cls)
            own = attributes.copy()
            own["_entity"] = entity
            _set_attribute(component, "__dict__", own)
        if self._has_default_box:
            vars(components["body"])["_default_box"] = components["collider"]
        rig = entity.rig = Rig(entity)
        rig.scale, rig.template = self._scale, self
        return rig

    def set_moving(self, entity: Entity, body: Mapping[str, Any]) -> None:
        """Give a filled entity the velocities among its body's parsed values."""
        table, free = entity._table, self._row
        for name, (column, axes) in _MOTION.items():
            if name in body:
                x, y, z = body[name]
                moving = (x * free[axes] + 0.0, y * free[axes + 1] + 0.0, z * free[axes + 2] + 0.0)
                table.set_vector(entity.row, column, moving)

    def enter(self, rig: Rig, position: Vec3, rotation: Vec3) -> None:
        """Put a filled entity's body in the world."""
        self._note_placed(rig, self._add_body(rig.entity, position, rotation))
        self._simulation.rigs.scenery_changed(rig)

    def _add_body(self, entity: Entity, position: Vec3, rotation: Vec3) -> ColliderId:
        simulation, mould = self._simulation, self._mould
        number = mould.add(entity.row, position, rotation)
        owner = (entity, entity, mould.collider.trigger)
        simulation.contacts.owners[number] = _new_tuple(Owner, owner)
        if self._has_body:
            for listener in simulation.rigs.on_weighed:
                listener(entity.row)
        return number

    def _note_placed(self, rig: Rig, number: ColliderId) -> None:
        collider, shape = rig.entity.components["collider"], self._mould.collider
        rig.definition, rig.attached[collider] = self._mould.body, shape.mass
        collider.__dict__["_placed"] = (rig, shape, number)

    def leave(self, rig: Rig) -> None:
        """Take out of the world a body that is as it entered, and retire its components."""
        components = rig.entity.components
        self._simulation.rigs.scenery_changed(rig)
        _, _, number = components["collider"].__dict__.pop("_placed")
        self._remove_bodies({rig.row: number})
        rig.definition = rig.template = None
        rig.attached.clear()
        for component in components.values():
            component.__dict__["_removed"] = True

    def _remove_bodies(self, colliders: Mapping[int, ColliderId]) -> None:
        self._mould.remove(colliders)
        owners = self._simulation.contacts.owners
        for number in colliders.values():
            del owners[number]


class Templates:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._known: dict[object, Template | None] = {}

    def make(self, given: Given, scale: Vec3, layer: str | None) -> Template | None:
        """A template, unless such a node needs the full treatment. That also reports its faults."""
        if layer is not None and layer not in self._simulation.layers.bits:
            return None  # a reload is about to add it
        if given.keys() <= _KINDS and _is_self_contained(
            given.get("body", {}), given.get("collider", {})
        ):
            try:
                return Template(self._simulation, given, scale, layer)
            except FieldError:
                pass
        return None

    def match(self, given: Given, scale: Vec3, layer: str | None) -> Template | None:
        """As `make`, but shared, and only from the second node that is alike."""
        if not given.keys() <= _KINDS:
            return None
        body, collider = given.get("body"), given.get("collider")
        key = (
            scale,
            layer,
            None if body is None else (*[each for each in body.items() if each[0] not in _MOTION],),
            None if collider is None else (*collider.items(),),
        )
        known = self._known
        if key not in known:
            if len(known) == _MOST_REMEMBERED:
                known.clear()
            known[key] = None
            return None
        template = known[key]
        if template is None or not template.is_current:
            template = known[key] = self.make(given, scale, layer)
        return template
