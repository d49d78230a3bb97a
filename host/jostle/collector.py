"""Keeps Python's cyclic collector from going over the whole world for nothing.

It runs whenever some hundreds more objects have been made than freed, and now and then it visits
every object. A tick that spawns a crowd and later removes one would set it off, as would a load,
again and again. Removed nodes are in no cycles, so it would find nothing.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

_LARGE_LOAD: Final = 20_000  # objects


class Held:
    """A `with` block in which the collector waits. A game that has it off keeps it off."""

    __slots__ = ("_was_on",)

    def __enter__(self) -> None:
        self._was_on = gc.isenabled()
        # If it was off for another thread's block, that may have turned it on again by now.
        if self._was_on:
            gc.disable()

    def __exit__(self, *_exception: object) -> None:
        if self._was_on:
            gc.enable()


@contextmanager
def loading() -> Iterator[None]:
    """As `Held`. A large load then pays for the one visit that would otherwise stall a tick."""
    was_on = gc.isenabled()
    with Held():
        yield
        if was_on and gc.get_count()[0] > _LARGE_LOAD:
            gc.collect()
