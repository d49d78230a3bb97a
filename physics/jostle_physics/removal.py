"""Takes entities out of a simulation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from jostle_physics.entity import Entity
from jostle_physics.templates import Template, is_all_sketched

if TYPE_CHECKING:
    from jostle_physics.simulation import Simulation


def remove(simulation: Simulation, roots: Iterable[Entity]) -> None:
    """In their order, with their descendants. Sketches that follow each other leave together."""
    template: Template | None = None
    sketches: list[Entity] = []  # of that template, each after its descendants

    def erase() -> None:
        if template and sketches:
            template.erase(sketches)
            _free(simulation, sketches)
            sketches.clear()

    for root in roots:
        if not root.alive:
            continue
        sketch = root.sketch
        subtree = root.subtree() if root.children else (root,)
        if sketch is None or not is_all_sketched(subtree):
            erase()
            _remove_finished(simulation, subtree)
            continue
        if sketch[0] is not template:
            erase()
            template = sketch[0]
        for entity in subtree:
            entity.alive = False
        sketches += subtree[::-1]
    erase()


def _remove_finished(simulation: Simulation, subtree: Sequence[Entity]) -> None:
    if (rig := subtree[0].rig) and rig.template and rig.is_all_of(subtree):
        rig.template.leave(rig)
        _free(simulation, subtree[::-1])
    else:
        discard(simulation, subtree)
        simulation.rigs.weigh()


def discard(simulation: Simulation, entities: Sequence[Entity]) -> None:
    """They need not have been activated. Parents come first."""
    for entity in entities:
        for component in entity.components.values():
            component._leave()
    for entity in entities:
        for watcher in entity.watchers:
            watcher._forget(entity)
        if entity.rig is not None and entity.rig.entity is entity:
            simulation.rigs.withdraw(entity.rig)
    for entity in entities:
        entity.watchers.clear()
    _free(simulation, entities[::-1])


def _free(simulation: Simulation, entities: Sequence[Entity]) -> None:
    """They are left in no cycle of references, so that Python's collector has no work."""
    by_row, release_row = simulation.by_row, simulation.table.release_row
    for entity in entities[::-1] if simulation.ignored.partners else ():
        simulation.ignored.forget(entity)
    for entity in entities:
        if entity.parent is not None:
            del entity.parent.children[entity]
        entity.alive = entity.active = False
        entity.parent = entity.body_entity = entity.rig = None
        if entity.components:
            entity.components = {}
        del by_row[entity.row]
        release_row(entity.row)
