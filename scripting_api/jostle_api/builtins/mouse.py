"""The mouse. Button 0 is left, 1 right, 2 middle, 3 back and 4 forward."""

from typing import Annotated

from jostle_api.declaration import builtin
from jostle_api.kinds import plain
from jostle_api.protocol import Game
from jostle_physics import values
from jostle_physics.vectors import Vec3

Button = Annotated[int, plain("number", lambda raw: values.integer(raw, 0, 4))]


@builtin("log input.button(0)", name="input.button", only_reads=True)
def button(game: Game, n: Button = 0) -> bool:
    """Whether a mouse button is down."""
    return game.input.is_down(game.input.mouse.buttons[n])


@builtin("log input.clicked(0)", name="input.clicked", only_reads=True)
def clicked(game: Game, n: Button = 0) -> bool:
    """Whether a mouse button went down since the last tick (in `update`, the last frame)."""
    return game.input.was_pressed(game.input.mouse.buttons[n])


@builtin("log input.mouse()", name="input.mouse", only_reads=True)
def mouse(game: Game) -> Vec3:
    """The world point under the pointer."""
    return game.input.mouse.point


@builtin("log input.mouse_screen()", name="input.mouse_screen", only_reads=True)
def mouse_screen(game: Game) -> Vec3:
    """The pointer in pixels, from the window's top left."""
    return game.input.mouse.screen


@builtin("log input.mouse_delta()", name="input.mouse_delta", pair_in_lua=True, only_reads=True)
def mouse_delta(game: Game) -> Vec3:
    """Pixels moved since the last tick (in `update`, the last frame). Lua gets two numbers."""
    return game.input.mouse.delta


@builtin("input.set_mouse_locked(true)", name="input.set_mouse_locked")
def set_mouse_locked(game: Game, on: bool) -> None:
    """Ask the window to hide the pointer and hold it, so that only `mouse_delta` changes."""
    game.input.mouse.is_locked = on
