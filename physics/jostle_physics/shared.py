"""What a world adds to its contract when the engine's own world belongs to the game.

A guest is one of the game's bodies, or a shape on a static one, that a node stands for. Its
colliders are made by the game, so the world reports them instead of being told.
"""

from abc import abstractmethod
from typing import NamedTuple

from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderDef, ColliderId, Gap, World


class Arrival(NamedTuple):
    """How a guest is as it is adopted."""

    position: Vec3
    rotation: Vec3
    body: dict[str, object] | None  # the fields of its body; a lone shape has none
    trigger: bool  # whether all its shapes are


class News(NamedTuple):
    """What the game has done to the engine's world. Bodies are named by row."""

    departed: list[int]
    new_colliders: list[tuple[ColliderId, int, bool]]  # with the body, and whether it is a trigger
    old_colliders: list[ColliderId]


class SharedWorld(World):
    @property
    @abstractmethod
    def gravity(self) -> Vec3: ...

    @abstractmethod
    def row_of(self, native: object) -> int | None:
        """The row that stands for one of the engine's bodies or shapes, if any."""

    @abstractmethod
    def inspect(self, native: object) -> Arrival:
        """Describe what is about to be adopted, or raise the reason why it cannot be."""

    @abstractmethod
    def admit(self, body: int, native: object | None) -> None:
        """Have `add_body` use this guest for a row. None is every shape that nobody adopted.

        From then on `remove_body` takes it out of the engine's world, and `add_body` puts it back.
        """

    @abstractmethod
    def dismiss(self, body: int) -> None:
        """Forget a guest that has been removed for good."""

    @abstractmethod
    def set_layer(self, body: int, layer: int, meets: int) -> None:
        """Give a guest's colliders a layer, which acts on top of the game's own filters."""

    @abstractmethod
    def guest_shapes(self, body: int) -> list[ColliderDef]:
        """The shapes that the game gave a guest, in its frame, for drawing."""

    @abstractmethod
    def news(self) -> News:
        """What has changed since the last call, apart from the guests' own fields."""

    @abstractmethod
    def redefinition(self, body: int) -> dict[str, object] | None:
        """A guest's type and mass as fields, if the game has changed them or its inertia."""

    @abstractmethod
    def leanings(self, body: int) -> list[Gap]:
        """How a guest lay against what blocked it in the last step."""

    @abstractmethod
    def take_motion(self, body: int | None = None) -> list[tuple[int, Vec3, Vec3]]:
        """Put in the table the velocities that the game has given to a guest, or to any.

        Returns those that it has moved, with their positions and rotations in world space.
        """

    @abstractmethod
    def give_motion(self, body: int | None = None) -> None:
        """Show the game the velocities that were written to the table, ahead of the step."""

    @abstractmethod
    def leave(self) -> None:
        """Give the engine's world back to the game."""
