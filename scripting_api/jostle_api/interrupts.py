"""Has Ctrl-C wait until the world is in one piece.

Raised just anywhere, it would leave the records of bodies and contacts half written, and inside
one of the engine's callbacks it would be swallowed. Code that may never end must still be stopped:
a script when it next polls, the game's own Python at once, and anything by a second Ctrl-C.
"""

import importlib
import threading
from collections.abc import Callable
from signal import SIGINT, default_int_handler
from time import monotonic
from types import CodeType, FrameType
from typing import Any, Final, NoReturn, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

# What `signal` wraps. Its own functions take ten times as long, to look for each result in an enum.
_signal: Final = importlib.import_module("_signal")
_PATIENCE: Final = 0.25  # seconds that a script is given to end by itself

_doors: set[CodeType] = set()


def runs_the_games_code(function: F) -> F:
    """Ctrl-C does not wait while this function is running."""
    _doors.add(function.__code__)
    return function


class Deferred:
    """A `with` block that raises Ctrl-C as it ends. A game's own handler is left alone."""

    __slots__ = ("_struck_at",)

    def __enter__(self) -> None:
        self._struck_at: float | None = None
        if _signal.getsignal(SIGINT) is default_int_handler and _is_main_thread():
            _signal.signal(SIGINT, self)

    def __call__(self, _number: int, frame: FrameType | None) -> None:
        while frame and frame.f_code not in _doors:
            frame = frame.f_back
        if frame or self._struck_at is not None:
            self._raise()
        self._struck_at = monotonic()

    def __exit__(self, *_exception: object) -> None:
        self._step_aside()
        if self._struck_at is not None:
            self._raise()

    def _step_aside(self) -> None:
        if _signal.getsignal(SIGINT) is self:
            _signal.signal(SIGINT, default_int_handler)

    def _raise(self) -> NoReturn:
        self._step_aside()
        self._struck_at = None
        raise KeyboardInterrupt


def _is_main_thread() -> bool:
    return threading.get_ident() == threading.main_thread().ident


def raise_if_overdue() -> None:
    """For a script that has run for long."""
    block = _signal.getsignal(SIGINT)
    if isinstance(block, Deferred) and _is_main_thread():
        struck_at = block._struck_at
        if struck_at is not None and monotonic() - struck_at > _PATIENCE:
            block._raise()
