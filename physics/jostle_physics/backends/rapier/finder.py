"""Which colliders a query may find, and where they are."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

import rapier3d

from jostle_physics.backends.rapier.forms import Form, form_of
from jostle_physics.backends.rapier.frames import Frame
from jostle_physics.backends.rapier.records import ColliderRecord, Engine
from jostle_physics.backends.rapier.simplex import Point
from jostle_physics.geometry import Heightfield
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderId, QueryFilter

FARTHEST: Final = 1e18  # its square still fits in single precision


class Found(NamedTuple):
    record: ColliderRecord
    form: Form
    frame: Frame
    side: Vec3 | None  # from which a one-way collider blocks, in world space


class Finder:
    def __init__(self, engine: Engine, passes: Callable[[int, int], bool]) -> None:
        """`passes` says whether two bodies go through each other."""
        self._engine, self._passes = engine, passes
        self._forms: dict[ColliderId, tuple[Form, Frame]] = {}  # each in its body's frame
        # The engine knows only their surfaces, so it cannot say what is under them.
        self._terrains: dict[ColliderId, ColliderRecord] = {}

    def add(self, record: ColliderRecord) -> None:
        if isinstance(record.definition.geometry, Heightfield):
            self._terrains[record.id] = record

    def remove(self, collider: ColliderId) -> None:
        self._forms.pop(collider, None)
        self._terrains.pop(collider, None)

    @property
    def pipeline(self) -> rapier3d.QueryPipeline:
        self._engine.refresh_queries()
        return self._engine.native.query_pipeline

    def accepts(self, record: ColliderRecord, only: QueryFilter) -> bool:
        definition, row = record.definition, record.body.row
        if row == only.skip_body or not (definition.enabled and definition.layer & only.layers):
            return False
        if definition.trigger and not only.triggers:
            return False
        if only.as_body and only.skip_body is not None and self._passes(only.skip_body, row):
            return False
        return only.accept is None or only.accept(record.id)

    def place(self, record: ColliderRecord) -> Found:
        definition = record.definition
        if record.id not in self._forms:
            local = Frame.at(definition.position, definition.rotation)
            self._forms[record.id] = form_of(definition.geometry), local
        form, local = self._forms[record.id]
        body = record.body.native
        origin, turn = body.translation.to_tuple(), body.rotation
        frame = Frame.of_quaternion(origin, turn.w, turn.i, turn.j, turn.k)
        side = definition.one_way and frame.direction(definition.one_way)
        is_offset = any(definition.position) or any(definition.rotation)
        return Found(record, form, frame.then(local) if is_offset else frame, side)

    def terrains(self, only: QueryFilter) -> Iterator[Found]:
        return (self.place(each) for each in self._terrains.values() if self.accepts(each, only))

    def within(self, low: Point, high: Point, only: QueryFilter) -> list[Found]:
        """At least those that reach into a box, in the order of their numbers."""
        handles: list[rapier3d.ColliderHandle] = []
        box = rapier3d.Aabb(
            [max(edge, -FARTHEST) for edge in low], [min(edge, FARTHEST) for edge in high]
        )
        self.pipeline.intersect_aabb_conservative(box, handles.append)
        records = map(self._engine.by_handle.get, handles)
        near = {record.id: record for record in records if record} | self._terrains
        return [self.place(near[each]) for each in sorted(near) if self.accepts(near[each], only)]
