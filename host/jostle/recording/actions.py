"""The one way in which a recording learns what Python did to the world.

Put `@recorded` on a function that changes a world. Its first argument is a host, or something else
that has a `_game` and that `codec` can name. Builtins and components need no mark.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Final, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# A recording can ask for these and for nothing else. Their names are part of its format.
ACTIONS: Final[dict[str, Callable[..., Any]]] = {}
INPUTS: Final[set[str]] = set()
TICK: Final = "run_tick"
FRAME: Final = "end_frame"
RELOAD: Final = "take_in_files"
COMPONENT: Final = "component"


def recorded(function: Function) -> Function:
    """Have a recording host write down each call that the game's own Python makes."""
    name = function.__name__.lstrip("_")
    if ACTIONS.setdefault(name, function) is not function:
        raise ValueError(f"two recorded functions are named '{name}'")

    @wraps(function)
    def front(subject: Any, /, *arguments: Any, **options: Any) -> Any:
        tape = subject._game.tape
        if tape is None:
            return function(subject, *arguments, **options)
        return tape.act(name, (subject, *arguments), options)

    return cast(Function, front)


def recorded_input(function: Function) -> Function:
    """As `recorded`, for what a player does: a rewind feeds these again."""
    INPUTS.add(function.__name__)
    return recorded(function)


def _use_component(component: Any, method: str, /, *arguments: Any, **options: Any) -> Any:
    return component._methods[method](component, *arguments, **options)


ACTIONS[COMPONENT] = _use_component
