"""After a rewind: the recorded inputs that are still to come."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from jostle.recording.actions import INPUTS, TICK
from jostle.recording.codec import AbsentError, decode
from jostle.recording.logfile import Step
from jostle_physics.errors import JostleError

if TYPE_CHECKING:
    from jostle.host import Host


class Feed:
    """It counts runs of the tick rather than its number, which stands still in a pause."""

    def __init__(self, host: Host, steps: Iterable[Step], live_keys: frozenset[str]) -> None:
        self._host = host
        self.steps = deque(_ticks_and_inputs(steps))
        self.live_keys = live_keys  # those that the player really holds
        self._is_feeding = False

    def __bool__(self) -> bool:
        return bool(self.steps) and not self._is_feeding

    def before_tick(self) -> None:
        self._is_feeding = True
        try:
            while self.steps and (step := self.steps.popleft())["do"] != TICK:
                # Today's files may have taken away its node or its axis.
                with suppress(AbsentError, JostleError):
                    host, *arguments, options = decode(self._host, step["with"])
                    getattr(host, step["do"])(*arguments, **options or {})
        finally:
            self._is_feeding = False

    def give_way(self) -> None:
        """A live input has come. Keys that only the recording holds would stick."""
        self.steps.clear()
        for key in sorted(self._host._game.input.held - self.live_keys):
            self._host.release(key)


def _ticks_and_inputs(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        if step.get("do") == TICK:
            yield {"do": TICK}
        elif step.get("do") in INPUTS and not step.get("raised"):
            yield step
