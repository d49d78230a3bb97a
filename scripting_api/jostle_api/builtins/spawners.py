"""Spawners."""

from functools import partial
from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import NonNegative, component, having, plain
from jostle_physics import values
from jostle_physics.components.spawner import Spawner
from jostle_physics.entity import Entity

SpawnerNode = Annotated[Entity, having("spawner")]
Count = Annotated[int, plain("number", partial(values.integer, minimum=0))]


@builtin("set_spawner(self, true, 5)")
def set_spawner(node: SpawnerNode, on: bool, rate: NonNegative | None = None) -> None:
    """Switch a spawner on or off, and perhaps set how many copies it makes a second."""
    changes = {"active": on} if rate is None else {"active": on, "rate": rate}
    component(node, Spawner).update(changes)


@builtin("spawner_burst(self, 3)")
def spawner_burst(node: SpawnerNode, n: Count) -> None:
    """Have a spawner make `n` copies now, even if it is off. `total` and `max_alive` still hold."""
    component(node, Spawner)._emit(n)


@builtin("log spawned_count(self)", only_reads=True)
def spawned_count(node: SpawnerNode) -> int:
    """How many of a spawner's copies are still alive."""
    return component(node, Spawner).spawned_count
