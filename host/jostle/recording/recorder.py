"""Writes down a run as it goes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from jostle.recording import signatures
from jostle.recording.actions import ACTIONS, INPUTS, TICK
from jostle.recording.codec import Encoder
from jostle.recording.feed import Feed
from jostle.recording.folder import TapedFolder
from jostle.recording.identities import Identities
from jostle.recording.logfile import LogFile, RecordingError, Step
from jostle.recording.tape import Tape
from jostle.saves import Saves
from jostle_physics.errors import JostleError

if TYPE_CHECKING:
    from jostle.host import Host


class Recorder(Tape):
    def __init__(self, host: Host, log: LogFile, folder: TapedFolder) -> None:
        super().__init__(host, folder, Identities())
        self.log = log
        self.feed: Feed | None = None
        self.takes_checks = True
        """Each reads the whole world, and a recording that serves only rewind can do without."""
        # An interrupt stops a step at a place that cannot be found again, so the log ends there.
        self._has_ended = False
        self._checked_second = 0
        self._line: Step | None = None  # the outermost step under way
        self._step: Step = {}  # the innermost
        # Whether the game's own Python is running, rather than Jostle or a script.
        self._is_games_turn = True

    @property
    def is_between_steps(self) -> bool:
        return self._line is None

    @contextmanager
    def starting(self, scene: object, seed: int | None, saves: Saves) -> Iterator[None]:
        """Around the loading of the scene."""
        line: Step = {"scene": Encoder(self.host, lenient=True).encode([scene]), "seed": seed}
        line["saved"] = saves.written()
        self._line = line
        with self._inside(line, is_games_turn=False):
            yield
        game, root = self.host._game, self.folder.root
        line["roots"] = [str(root)]
        with suppress(ValueError):  # on another drive
            line["roots"].insert(0, os.path.relpath(root, self.log.path.parent.resolve()))
        line["vm"], line["limits"] = game.runtime.vm, asdict(game.limits)
        line["builtins"] = [signatures.describe(e) for e in game.catalogue if e.is_the_games]
        self._line = None
        self._write(line)

    def resume(self, player: Tape) -> None:
        """Go on from where a player has brought the host."""
        self.folder, self.identities, self.checks = player.folder, player.identities, player.checks
        self._has_ended, self._checked_second = False, int(self.host.time)
        self.host._game.use_tape(self)

    def close(self) -> None:
        try:
            if self.takes_checks and self._line is None and not self._has_ended:
                self._write({"check": self.checks.take()})
        finally:
            self._has_ended = True
            self.log.close()

    def act(self, name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
        if not self._is_games_turn or self._has_ended:
            return ACTIONS[name](*arguments, **options)
        if self.feed and name in INPUTS:
            self.feed.give_way()
        elif self.feed and name == TICK and self._line is None:
            self.feed.before_tick()
        step: Step = {"do": name}
        encoder = Encoder(self.host, lenient=True)
        if options or len(arguments) > 1 or arguments[0] is not self.host:
            step["with"] = encoder.encode([*arguments, options or None])
        self._line = self._line or step
        try:
            with self._inside(step, is_games_turn=False):
                return ACTIONS[name](*arguments, **options)
        except Exception as error:
            step["raised"] = True
            # It was refused for a value that a replay could not be given.
            if isinstance(error, ValueError | TypeError) and not encoder.is_exact:
                del step["do"]
            raise
        except BaseException:
            self._has_ended = True
            raise
        finally:
            self._finish(step)

    def call_builtin(self, name: str, run: Callable[[], Any]) -> Any:
        if self._line is None:
            return run()
        call: Step = {"name": name, "tick": self.host.tick}
        self._line.setdefault("calls", []).append(call)
        try:
            with self._inside(call, is_games_turn=True):
                result = run()
        except Exception as error:
            kind = None if isinstance(error, JostleError) else type(error).__name__
            call["error"] = [kind, str(error)]
            raise
        if result is not None:
            call["result"] = Encoder(self.host).encode([result])
        return result

    def run_on_tick(self, callbacks: Sequence[Callable[[], object]]) -> None:
        try:
            with self._inside(self._step, is_games_turn=True):
                for callback in callbacks:
                    callback()
        except Exception:
            self._step["stopped"] = True
            raise

    @contextmanager
    def _inside(self, step: Step, *, is_games_turn: bool) -> Iterator[None]:
        before = self._step, self._is_games_turn
        self._step, self._is_games_turn = step, is_games_turn
        try:
            yield
        finally:
            self._step, self._is_games_turn = before

    def _finish(self, step: Step) -> None:
        if step is not self._line:
            self._step.setdefault("did", []).append(step)
            return
        self._line = None
        if self._has_ended:
            return
        # Until the line is written, an interrupt would leave a gap.
        self._has_ended = True
        if self.takes_checks and (second := int(self.host.time)) != self._checked_second:
            self._checked_second, step["check"] = second, self.checks.take()
        self._write(step)
        self._has_ended = False

    def _write(self, line: Step) -> None:
        if files := self.folder.take_news():
            line["files"] = files
        try:
            self.log.write({"tick": self.host.tick, **line})
        except RecordingError:
            self._has_ended = True
            raise
