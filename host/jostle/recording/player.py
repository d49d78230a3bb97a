"""Does again what a recording tells of, and notices where the world goes another way."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from jostle.lifetime import Setup, start_world
from jostle.recording.actions import ACTIONS, RELOAD, TICK
from jostle.recording.codec import AbsentError, decode
from jostle.recording.facts import facts_of
from jostle.recording.folder import TapedFolder
from jostle.recording.identities import Identities
from jostle.recording.logfile import Recording, RecordingError, Step, expecting_sense
from jostle.recording.tape import Tape
from jostle.saves import Saves
from jostle_api.limits import Limits
from jostle_physics.errors import JostleError

if TYPE_CHECKING:
    from jostle.host import Host


class _StoppedError(Exception):
    """An `on_tick` callback raised here, which cut the recorded tick short."""


class Audience(Protocol):
    def started(self, host: Host) -> None:
        """The world is there, and has not run."""

    def before_tick(self) -> None: ...


class Player(Tape):
    def __init__(
        self,
        host: Host,
        recording: Recording,
        root: str | os.PathLike[str],
        identities: Identities,
        *,
        edited: bool = False,
        audience: Audience | None = None,
    ) -> None:
        super().__init__(host, TapedFolder(root), identities)
        self.diverged_at: int | None = None
        self.difference: str | None = None
        # If a large world has diverged under edited files: after how many steps, and its facts.
        self.unexplained: tuple[int, dict[str, str]] | None = None
        self._recording, self._edited, self._audience = recording, edited, audience
        self._calls: dict[int, dict[str, deque[Step]]] = {}  # by tick and name
        self._step: Step = {}
        self._line = 2
        self._fault: RecordingError | None = None  # a script may swallow the exception itself

    def play(
        self, count: int, builtins: Iterable[Callable[..., Any]], vm: str | None = None
    ) -> None:
        """Give the host a new world, and run the first `count` steps in it."""
        steps = self._recording.steps[:count]
        self._index_calls(steps)
        self.folder.uses_disk = self._edited
        for self._line, step in enumerate(steps, 2):
            with self._expecting_sense():
                if not self._edited:
                    self.folder.learn(step.get("files", ()))
            if step is steps[0]:
                self._start(step, builtins, vm)
                if self._audience:
                    self._audience.started(self.host)
            else:
                if self._audience and step.get("do") == TICK:
                    self._audience.before_tick()
                self._do(step)
            if self._fault:
                raise self._fault
            self._notice_unmade_calls(self.host.tick)
            if "check" in step and self.diverged_at is None:
                with self._expecting_sense():
                    self.checks.follow(step["check"])
                    self._diverge(self.checks.difference(step["check"]), step["tick"])
                if self.diverged_at is not None and self._edited and "values" not in step["check"]:
                    self.unexplained = self._line - 1, facts_of(self.host)
        self._notice_unmade_calls(float("inf"))
        self.folder.uses_disk = True
        self.host._game.journal.unraised = None

    def _expecting_sense(self) -> Any:
        return expecting_sense(self._recording.file, self._line)

    def _index_calls(self, steps: Sequence[Step]) -> None:
        for self._line, step in enumerate(steps, 2):
            for call in () if self._is_skipped(step) else step.get("calls", ()):
                with self._expecting_sense():
                    by_name = self._calls.setdefault(call["tick"], {})
                    by_name.setdefault(call["name"], deque()).append(call)

    def _is_skipped(self, step: Step) -> bool:
        return self._edited and step.get("do") == RELOAD

    def _start(self, step: Step, builtins: Iterable[Callable[..., Any]], vm: str | None) -> None:
        with self._expecting_sense():
            [scene], limits = decode(self.host, step["scene"]), Limits.of(step["limits"])
            seed, vm = step["seed"], vm or step["vm"]
            saves = Saves(step.get("saved"))
        start_world(self.host, Setup(scene, builtins, limits, seed, vm), self.folder, saves, self)

    def _do(self, step: Step) -> None:
        if "do" not in step or self._is_skipped(step):
            return
        name, outer = step["do"], self._step
        try:
            with_host = step.get("with", [[{"front": "host"}, None]])
            *arguments, options = self._decode(with_host)
            self._step = step
            ACTIONS[name](*arguments, **options or {})
        except AbsentError as absent:
            self._diverge(f"Python used {absent}, which is not there now")
        except RecordingError:
            raise
        except Exception as error:
            if not step.get("raised"):
                self._diverge(f"what Python did ({name}) now fails: {error}")
        finally:
            self._step = outer

    def _decode(self, table: Sequence[Any]) -> list[Any]:
        try:
            with self._expecting_sense():
                return decode(self.host, table)
        except RecordingError as fault:
            self._fault = fault
            raise

    def _diverge(self, difference: str | None, tick: int | None = None) -> None:
        if difference and self.diverged_at is None:
            self.diverged_at = self.host.tick if tick is None else tick
            self.difference = difference

    def _notice_unmade_calls(self, before: float) -> None:
        while self._calls and (tick := next(iter(self._calls))) < before:
            for name, calls in self._calls.pop(tick).items():
                if calls:
                    self._diverge(f"the builtin {name} was called, and is not now", tick)

    def act(self, name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
        return ACTIONS[name](*arguments, **options)

    def call_builtin(self, name: str, run: Callable[[], Any]) -> Any:
        calls = self._calls.get(self.host.tick, {}).get(name)
        if not calls:
            self._diverge(f"the builtin {name} is called, and the recording has no such call")
            return None
        call = calls.popleft()
        for step in call.get("did", ()):
            self._do(step)
        if "error" in call:
            kind, message = call["error"]
            raise (type(kind, (Exception,), {}) if kind else JostleError)(message)
        try:
            return self._decode(call["result"])[0] if "result" in call else None
        except AbsentError as absent:
            self._diverge(f"the builtin {name} returned {absent}, which is not there now")
            return None

    def run_on_tick(self, callbacks: Sequence[Callable[[], object]]) -> None:
        for step in self._step.get("did", ()):
            self._do(step)
        if self._step.get("stopped"):
            raise _StoppedError
