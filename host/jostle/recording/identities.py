"""Keeps the nodes, scripts and components that a game holds valid across a rewind.

A run makes them in a repeatable order, so its re-simulation is handed the same objects to fill in.
"""

from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Identities:
    def __init__(self, earlier: "Identities | None" = None) -> None:
        self._objects: WeakValueDictionary[tuple[type, int], Any] = WeakValueDictionary()
        self._unnumbered = 0
        self._inherited = dict(earlier._objects) if earlier else {}
        self._before: dict[tuple[type, int], Any] = {}

    def claim(self, kind: type[T], number: int | None) -> T:
        """A blank object. One without a number of its own is known by its turn."""
        if number is None:
            number = self._unnumbered = self._unnumbered + 1
        key = (kind, number)
        blank: T | None = self._inherited.get(key)
        if blank is None:
            blank = object.__new__(kind)
        else:
            self._before.setdefault(key, _empty(blank))
        self._objects[key] = blank
        return blank

    def give_back(self) -> None:
        """The rewind has failed: every object is as it was."""
        for key, attributes in self._before.items():
            _refill(self._inherited[key], attributes)

    def settle(self) -> None:
        """The rewind has worked: what was made after its moment is destroyed."""
        for key, each in self._inherited.items():
            if self._objects.get(key) is not each:
                each._retire()
        self._inherited, self._before = {}, {}


def _empty(holder: object) -> dict[str, Any]:
    state: Any = object.__getstate__(holder)
    attributes = dict(state[1] if isinstance(state, tuple) else state or {})
    for name in attributes:
        object.__delattr__(holder, name)
    return attributes


def _refill(holder: object, attributes: dict[str, Any]) -> None:
    _empty(holder)
    for name, value in attributes.items():
        object.__setattr__(holder, name, value)
