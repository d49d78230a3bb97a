"""What holds for every callback that a space makes."""

from functools import partial
from operator import getitem
from typing import Any

import pymunk


def is_calling_back(space: pymunk.Space) -> bool:
    """In a step, or as a shape leaves. A change is then put off, or aborts the process."""
    return getattr(space, "_locked", False)  # pymunk has no public way to tell


def copied_as(value: object) -> tuple[Any, ...]:
    """For `__reduce__`. A pickle of it can be loaded without Jostle."""
    return getitem, ((value,), 0)


class Uncopied(partial[None]):
    """A callback that a copy or a pickle of the space goes without: it leads to the whole world."""

    def __reduce__(self) -> tuple[Any, ...]:
        return copied_as(None)
