"""Moves a whole world, so that a game far from its origin can come back to small numbers."""

from jostle_physics import state
from jostle_physics.navigation.chart import Chart
from jostle_physics.simulation import Simulation
from jostle_physics.vectors import Vec3


def shift_everything(simulation: Simulation, offset: Vec3) -> None:
    simulation.sync()
    table, entities = simulation.table, list(simulation.by_row.values())
    roots = [entity for entity in entities if entity.parent is None]
    # All of the table first: a joint looks at both of its ends when either moves.
    table.rows[[root.row for root in roots], state.X : state.Z + 1] += offset
    simulation.jumped.update(root.row for root in roots)
    for root in roots:
        simulation.rigs.moved(root, at_once=True)
    for entity in entities:
        for component in entity.components.values():
            component._shift(offset)
    simulation.system(Chart).shift(offset)
    simulation.rigs.weigh()
