"""What a spawner asks of its host: physics knows no prefabs and no scripts."""

from typing import NamedTuple, Protocol

from jostle_physics.entity import Entity
from jostle_physics.errors import JostleError
from jostle_physics.vectors import Vec3


class Copy(NamedTuple):
    """One node to make."""

    prefab: str
    position: Vec3  # in the world
    size: float  # a factor for its scale
    mass: float  # and one for its masses
    body: str | None  # a type in place of the prefab's


class Nursery(Protocol):
    def check(self, prefab: str, copies: int = 0) -> None:
        """Raise `BadValueError` if the prefab is wrong, or this many copies would not fit."""

    def spawn(self, copy: Copy) -> Entity:
        """Make a node, or raise `BadValueError`."""

    def destroy(self, entity: Entity) -> None: ...

    def exists(self, entity: Entity) -> bool:
        """False from the moment that it is destroyed, even while it is still in the world."""

    def report(self, spawner: Entity, error: JostleError) -> None:
        """Tell of a failure that has no caller to hear of it."""
