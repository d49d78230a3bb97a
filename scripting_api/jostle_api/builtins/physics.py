"""The simulation as a whole."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import Kind, plain
from jostle_api.protocol import Game
from jostle_physics import values
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.origin import shift_everything
from jostle_physics.vectors import Vec3


def _side(game: Game, value: object) -> Entity | str:
    if isinstance(value, str) and value in game.settings.all_layers and not game.nodes.named(value):
        return value
    entity = game.nodes.resolve(value)
    if entity.rig is None:
        raise BadValueError(f"must have a body or a collider, and '{entity.name}' has neither")
    return entity.rig.entity


Side = Annotated[Entity | str, Kind("node", _side)]
Steps = Annotated[int, plain("number", lambda raw: values.integer(raw, 0))]


@builtin("physics.pause(true)", name="physics.pause")
def pause(game: Game, on: bool = True) -> None:
    """Stop or restart bodies and components. Scripts, timers and time go on."""
    game.ticker.physics_steps = 0 if on else None


@builtin("log physics.is_paused()", name="physics.is_paused", only_reads=True)
def is_paused(game: Game) -> bool:
    """Whether `physics.pause` has stopped the simulation."""
    return game.ticker.physics_steps is not None


@builtin("physics.step(1)", name="physics.step")
def step(game: Game, n: Steps = 1) -> None:
    """While the simulation is paused, let it run for n more ticks."""
    if game.ticker.physics_steps is not None:
        game.ticker.physics_steps += n


@builtin('physics.ignore_pair("player", "debris")', name="physics.ignore_pair")
def ignore_pair(game: Game, a: Side, b: Side, on: bool = True) -> None:
    """Have two bodies, or two layers, pass through each other unreported, or meet again.

    A part stands for its body. A name is a node's if there is one, and else a layer's.
    """
    if isinstance(a, Entity) and isinstance(b, Entity):
        game.physics.ignored.set(a, b, on)
        return
    layers = [side if isinstance(side, str) else side.name for side in (a, b)]
    if not all(name in game.settings.all_layers for name in layers):
        raise BadValueError("'a' and 'b' must be two nodes or two layers, not one of each")
    game.physics.ignore_pair(layers[0], layers[1], on)


@builtin("physics.shift_origin(self.position)", name="physics.shift_origin")
def shift_origin(game: Game, v: Vec3) -> None:
    """Make the point `v` the origin: every node, joint and the camera move by `-v`.

    Velocities and contacts stay. Points that scripts have kept are theirs to move.
    """
    game.view.shift(-v)
    game.input.mouse.point -= v
    shift_everything(game.physics, -v)
