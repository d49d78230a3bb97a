"""Walking, jumping and footing."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import BodyNode, NonNegative, component, having
from jostle_api.protocol import Game
from jostle_physics.components.character import Character
from jostle_physics.entity import Entity
from jostle_physics.vectors import Vec3
from jostle_physics.walking.footing import footing_of

CharacterNode = Annotated[Entity, having("character")]


@builtin("walk(self, (1, 0))")
def walk(node: CharacterNode, direction: Vec3) -> None:
    """Walk a character for this tick. A direction shorter than 1 is slower; zero stands still."""
    component(node, Character)._walker.walk(direction)


@builtin("jump(self)")
def jump(game: Game, node: CharacterNode, speed: NonNegative | None = None) -> bool:
    """Jump, at `jump_speed` by default, and say whether it did: it needs ground or water."""
    game.physics.sync()
    character = component(node, Character)
    return node.active and character._walker.jump(character.jump_speed if speed is None else speed)


@builtin("let can_jump = grounded(self)", only_reads=True)
def grounded(game: Game, node: BodyNode) -> bool:
    """Whether a body or a character stands on something."""
    return footing_of(game.physics, node).ground is not None
