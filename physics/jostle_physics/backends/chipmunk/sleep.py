"""Sleep, which the engine allows only with some care."""

from functools import partial

import pymunk

from jostle_physics.backends.chipmunk.guests import keeping_inertia
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.chipmunk.touches import Touches
from jostle_physics.backends.rest import can_sleep, mark_asleep, pile_of, piles_of
from jostle_physics.state import StateTable


def _jointed(solid: Solid) -> list[Solid]:
    return [end for link in solid.links if not link.broken for end in link.solids]


def _jointed_or_touching(touches: Touches, solid: Solid) -> list[Solid]:
    touched = [other for fixture in solid.colliders for other in touches.neighbours(fixture)]
    return _jointed(solid) + touched


def put_to_sleep(first: Solid, space: pymunk.Space, table: StateTable, touches: Touches) -> None:
    """The space must allow sleep, or the engine aborts the process."""
    group = pile_of(first, _jointed)
    if can_sleep(group):
        _sleep_together(group, space, table, touches)


def settle(ready: list[Solid], space: pymunk.Space, table: StateTable, touches: Touches) -> None:
    """Put to sleep the piles in which every body is ready."""
    all_ready = set(ready)
    for pile in piles_of(ready, partial(_jointed_or_touching, touches)):
        if all_ready.issuperset(pile):
            _sleep_together(pile, space, table, touches)


def _is_closed(group: list[Solid], space: pymunk.Space) -> bool:
    """A game's own constraint from a sleeper to a body that moves would cease to hold."""
    bodies = {solid.body for solid in group}
    joints = (each for body in bodies for each in body.constraints if each in space.constraints)
    ends = (end for joint in joints for end in (joint.a, joint.b))
    return all(end in bodies or end.body_type == pymunk.Body.STATIC for end in ends)


def _sleep_together(
    group: list[Solid], space: pymunk.Space, table: StateTable, touches: Touches
) -> None:
    if not all(solid.body.space for solid in group):
        return  # the game has removed one, and its node is about to go
    if not _is_closed(group, space):
        return
    first = group[0]
    for solid in group:
        solid.body.velocity, solid.body.angular_velocity = (0.0, 0.0), 0.0
        # A contact between a sleeping body and an awake one would corrupt the engine's graph.
        with keeping_inertia(solid.body):
            for fixture in solid.colliders:
                space.remove(*fixture.live_shapes)
                space.add(*fixture.live_shapes)
                touches.survey_later(fixture)
    first.body.sleep()
    for solid in group:
        if solid is not first:
            solid.body.sleep_with_group(first.body)
        mark_asleep(table, solid.row)


def keep_a_shape(solid: Solid, space: pymunk.Space) -> None:
    """Give a dynamic body without shapes one that meets nothing.

    pymunk frees a space by removing its shapes, which wakes their bodies, and then the constraints
    of bodies that are awake. Those of a shapeless sleeper would be left pointing at freed memory.
    """
    if any(fixture.definition.enabled for fixture in solid.colliders):
        drop_ghost(solid, space)
    elif solid.ghost is None:
        solid.ghost = pymunk.Circle(solid.body, 1.0)
        solid.ghost.filter = pymunk.ShapeFilter(categories=0, mask=0)
        space.add(solid.ghost)


def drop_ghost(solid: Solid, space: pymunk.Space) -> None:
    if solid.ghost is not None:
        if solid.ghost.space:  # the game may have removed it
            space.remove(solid.ghost)
        solid.ghost.body = None
        solid.ghost = None
