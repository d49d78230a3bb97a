"""Sleep, which the engine allows only with some care."""

import pymunk

from jostle_physics import state
from jostle_physics.backends.chipmunk.records import Solid
from jostle_physics.backends.chipmunk.touches import Touches
from jostle_physics.state import STRIDE, StateTable
from jostle_physics.vectors import ZERO


def _jointed(first: Solid) -> list[Solid]:
    """A body, and every moving one that joints lead to."""
    group, seen = [first], {first}
    for solid in group:
        for end in (end for link in solid.links if not link.broken for end in link.solids):
            if end not in seen and end.definition.type != "static":
                seen.add(end)
                group.append(end)
    return group


def put_to_sleep(first: Solid, space: pymunk.Space, table: StateTable, touches: Touches) -> None:
    """The space must allow sleep, or the engine aborts the process."""
    group = _jointed(first)
    if any(solid.definition.type == "kinematic" for solid in group):
        return  # it could move off without waking them
    for solid in group:
        solid.body.velocity, solid.body.angular_velocity = (0.0, 0.0), 0.0
        # A contact between a sleeping body and an awake one would corrupt the engine's graph.
        for fixture in solid.colliders:
            space.remove(*fixture.live_shapes)
            space.add(*fixture.live_shapes)
            touches.survey_later(fixture)
    first.body.sleep()
    for solid in group:
        if solid is not first:
            solid.body.sleep_with_group(first.body)
        for column in (state.VX, state.FX, state.WX, state.TX):
            table.set_vector(solid.row, column, ZERO)
        table.cells[solid.row * STRIDE + state.PUSHED] = 0.0
        table.cells[solid.row * STRIDE + state.ASLEEP] = 1.0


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
        space.remove(solid.ghost)
        solid.ghost.body = None
        solid.ghost = None
