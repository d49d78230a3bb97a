"""Putting a body to sleep on demand, which the engine allows only with some care."""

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
