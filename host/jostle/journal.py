"""What scripts have said, and what has gone wrong."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final, NamedTuple, TypeVar

from jostle.scripts.errors import ScriptError
from jostle_physics.entity import Entity

if TYPE_CHECKING:
    from jostle.events import Outbox
    from jostle_api.values import Handle

T = TypeVar("T")

MAX_LOG_LINES: Final = 10_000
MAX_LINE_LENGTH: Final = 10_000
MAX_PROBLEMS: Final = 1000

_logger: Final = logging.getLogger("jostle")


@contextmanager
def muted_logger() -> Iterator[None]:
    """For a rewind, whose lines and errors the logger has had once already."""
    was_disabled, _logger.disabled = _logger.disabled, True
    try:
        yield
    finally:
        _logger.disabled = was_disabled


class LogLine(NamedTuple):
    tick: int
    node: str | None
    """The name of the node whose script wrote it."""
    text: str


class Journal:
    def __init__(self, tick: Callable[[], int], outbox: Outbox) -> None:
        self.log: list[LogLine] = []
        self.errors: list[ScriptError] = []
        self.warnings: list[ScriptError] = []
        self.on_log: list[Callable[[LogLine], object]] = []
        self.on_error: list[Callable[[ScriptError], object]] = []
        self.unraised: ScriptError | None = None  # the first error that a strict host still owes
        self._tick, self._outbox = tick, outbox
        self._known: dict[tuple[object, ...], ScriptError] = {}

    def write(self, text: str, speaker: Entity | None) -> None:
        if len(text) > MAX_LINE_LENGTH:
            text = f"{text[:MAX_LINE_LENGTH]}... ({len(text):,} characters)"
        if not text.isascii():
            text = text.encode("utf-8", "replace").decode()  # Lua's strings may hold any bytes
        line = LogLine(self._tick(), None if speaker is None else speaker.name, text)
        _append(self.log, line, MAX_LOG_LINES)
        _logger.info("tick %d: %s: %s", line.tick, line.node or "host", text)
        self._outbox.post(self.on_log, line)

    def report(self, problem: ScriptError, node: Handle | None, hook: str | None) -> None:
        """Record a problem that a strict host raises."""
        record = self.record(problem, node, hook)
        if record.severity == "error" and self.unraised is None:
            self.unraised = record

    def record(self, problem: ScriptError, node: Handle | None, hook: str | None) -> ScriptError:
        """Keep a problem, or count it on the record that it repeats. Returns the record."""
        entity = None if node is None else node._entity
        key = (
            problem.file,
            problem.line,
            problem.column,
            problem.message,
            hook,
            entity and entity.id,
        )
        if known := self._known.get(key):
            known.count += 1
            return known
        problem.node, problem.hook = None if entity is None else entity.name, hook
        problem.message = problem.message[:MAX_LINE_LENGTH]
        if len(self._known) == MAX_PROBLEMS:
            del self._known[next(iter(self._known))]
        self._known[key] = problem
        is_error = problem.severity == "error"
        _append(self.errors if is_error else self.warnings, problem, MAX_PROBLEMS)
        _logger.log(logging.ERROR if is_error else logging.WARNING, "%s", problem)
        self._outbox.post(self.on_error, problem)
        return problem

    def forget_repeats(self) -> None:
        """After a reload, an old error that happens again is news."""
        self._known = {key: each for key, each in self._known.items() if each.severity != "error"}


def _append(items: list[T], item: T, most: int) -> None:
    items.append(item)
    if len(items) > most:
        del items[0]
