"""Writes to a live node just what was edited in its description."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import partial
from typing import TYPE_CHECKING, Any

from jostle.scene_reload.placed import Placed
from jostle_physics.components import COMPONENTS
from jostle_physics.vectors import Vec3, radians

if TYPE_CHECKING:
    from jostle.node import Node

# Words for the note, and what makes them true.
Edit = tuple[str, Callable[[], object]]


def edited_keys(old: Mapping[Any, Any], new: Mapping[Any, Any]) -> list[Any]:
    """The keys that were added, removed or given another value."""
    return [
        key
        for key in {**old, **new}
        if key not in old or key not in new or not _same(old[key], new[key])
    ]


def _same(old: object, new: object) -> bool:
    """Python takes true for 1, and scripts do not."""
    if isinstance(old, dict) and isinstance(new, dict):
        return not edited_keys(old, new)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    return old == new and isinstance(old, bool) == isinstance(new, bool)


def field_edits(node: Node, old: Placed, new: Placed, is_moved: bool) -> Iterator[Edit]:
    """All but the name, the components and the scripts. `is_moved`: it has another parent."""
    was, now, game, entity = old.spec, new.spec, node._game, node._entity
    if is_moved:
        where = f"under '{new.parent.spec.name}'" if new.parent else "to the top level"
        yield f"moved {where}", partial(_move, node, new)
    else:
        for name in ("position", "rotation", "scale"):
            if getattr(was, name) != getattr(now, name):
                yield f"{name} changed", partial(_edit_pose, node, name, old, new)
    if was.tags != now.tags:
        kept = [tag for tag in node.tags if tag in now.tags or tag not in was.tags]
        added = [tag for tag in now.tags if tag not in was.tags]
        yield "tags changed", partial(setattr, node, "tags", kept + added)
    if was.color != now.color:
        yield "color changed", partial(setattr, node, "_color", now.color)
    if was.layer != now.layer:
        yield "layer changed", partial(game.physics.set_layer, entity, now.layer)
    if was.enabled != now.enabled:
        yield "enabled changed", partial(game.population.set_enabled, entity, now.enabled)
    if old.always != new.always:
        yield "process changed", partial(_set_always, node, new.always)
    if keys := edited_keys(was.data, now.data):
        words = ", ".join(f"data.{key}" for key in keys)
        yield f"{words} changed", partial(_edit_data, node.data, was.data, now.data)


def _move(node: Node, new: Placed) -> None:
    entity, game = node._entity, node._game
    parent = new.parent and new.parent.node
    game.physics.set_parent(entity, parent._entity if parent else None)
    game.population.tell_activity(entity)
    entity.position, entity.scale = new.spec.position, new.spec.scale
    entity.rotation = radians(new.spec.rotation)
    game.physics.teleport(entity, entity.world_position)


def _edit_pose(node: Node, name: str, old: Placed, new: Placed) -> None:
    entity = node._entity
    before, after = getattr(old.spec, name), getattr(new.spec, name)
    if name == "rotation":
        before, after = radians(before), radians(after)

    def merged(live: Vec3) -> Vec3:
        return Vec3(*(c if a == b else b for a, b, c in zip(before, after, live, strict=True)))

    written_parent = new.parent.living if new.parent else None
    if name != "position" or node.parent is written_parent:
        setattr(entity, name, merged(getattr(entity, name)))
    # The game has given it another parent, but the file's numbers are relative to the file's.
    elif written_parent is None:
        entity.world_position = merged(entity.world_position)
    else:
        frame = written_parent._entity.world_pose
        entity.world_position = frame.point(merged(frame.local_point(entity.world_position)))
    # An edit is no motion: a kinematic body must not sweep its way there.
    node._game.physics.teleport(entity, entity.world_position)


def _set_always(node: Node, always: bool) -> None:
    node._always = always
    node._game.runtime.mark([node], "always", always)


def _edit_data(live: MutableMapping[Any, Any], old: dict[Any, Any], new: dict[Any, Any]) -> None:
    for key in edited_keys(old, new):
        versions = (live.get(key), old.get(key), new.get(key))
        if all(isinstance(each, Mapping) for each in versions):
            _edit_data(live[key], old[key], new[key])
        else:
            live[key] = new.get(key)


def component_edits(node: Node, old: Placed, new: Placed) -> Iterator[Edit]:
    physics, entity = node._game.physics, node._entity
    before, after = old.components, new.components
    for kind in before:
        if kind not in after:
            yield f"{kind} removed", partial(physics.remove_component, entity, kind)
    for kind, given in after.items():
        replace = partial(physics.add_component, entity, kind, given)
        if kind not in before:
            yield f"{kind} added", replace
        elif given != before[kind] and (live := entity.components.get(kind)):
            was, now = (
                COMPONENTS[kind]._completed(each, physics.units_per_metre)
                for each in (before[kind], given)
            )
            if changes := {name: now[name] for name in edited_keys(was, now)}:
                words = ", ".join(f"{kind}.{name}" for name in changes)
                in_place = all(live.fields[name].writable for name in changes)
                write = partial(_write, node, kind, changes)
                yield f"{words} changed", write if in_place else replace


def _write(node: Node, kind: str, changes: Mapping[str, Any]) -> None:
    node._entity.components[kind]._write(dict(changes))
