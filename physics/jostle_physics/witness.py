"""Lets a host that records see what is done to components."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Witness(Protocol):
    def use_component(self, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
        """Make a call. `arguments` start with the component and the method's name."""

    def claim(self, kind: type[T]) -> T:
        """The blank object for a new component."""


def witnessed(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def front(component: Any, /, *arguments: Any, **options: Any) -> Any:
        witness = component._simulation.witness
        if witness is None:
            return method(component, *arguments, **options)
        return witness.use_component((component, method.__name__, *arguments), options)

    return front
