"""Turns real time into ticks and frames, and reloads or rewinds between them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from jostle import collector
from jostle.recording.actions import recorded
from jostle.recording.rewinding import rewind_to
from jostle.scripts.reloading import Reload, ReloadReport
from jostle_api import interrupts
from jostle_physics.errors import JostleError

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.host import Host

# A frame that took longer drops the rest, or a slow machine would fall ever further behind.
MAX_TICKS_PER_FRAME: Final = 8
# Sixty frames of 1/60 s must make sixty ticks, whatever the rounding.
_TICK_TOLERANCE: Final = 1e-9


class Loop:
    """It asks the host for its game each time: a callback may rewind, which replaces that."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.on_reload: list[Callable[[ReloadReport], object]] = []
        self._ticks_owed = 0.0

    def step(self) -> None:
        game = self._host._game
        game.interpolator.show_exactly()
        self._run_frame(1, game.physics.dt)

    def advance(self, seconds: float) -> None:
        host = self._host
        scale = 1.0 if host.paused else host.time_scale
        owed = self._ticks_owed + seconds * scale * host.tick_rate
        ticks = int(owed + _TICK_TOLERANCE)
        self._ticks_owed = max(owed - ticks, 0.0)
        host._game.interpolator.show_part(self._ticks_owed)
        self._run_frame(min(ticks, math.ceil(MAX_TICKS_PER_FRAME * scale)), seconds * scale)

    def _run_frame(self, ticks: int, seconds: float) -> None:
        host, lifetime = self._host, self._host._lifetime
        if lifetime.watcher and not host._game.is_busy and lifetime.watcher.has_news():
            self.reload()
        with interrupts.Deferred():
            for remaining in reversed(range(ticks)):
                interpolator = host._game.interpolator  # the tick may load another scene
                before = interpolator.before_tick()
                _run_tick(host)
                if before is not None:
                    interpolator.after_tick(before)
                if remaining:
                    host._game.outbox.deliver()
            _end_frame(host, seconds)
        if lifetime.save_file:
            lifetime.save_file.write_now_and_then()
        host._game.outbox.deliver()
        host._game.raise_if_strict()

    def reload(self) -> ReloadReport:
        game = self._host._game
        owed = game.journal.unraised
        with interrupts.Deferred():
            report = _take_in_files(self._host)
            game.journal.unraised = owed
        if report.files:
            game.outbox.post(self.on_reload, report)
        game.outbox.deliver()
        return report

    def rewind(self, seconds: float) -> ReloadReport:
        host, lifetime = self._host, self._host._lifetime
        if lifetime.recorder is None:
            raise JostleError("cannot rewind a host that is not recording; start it with record=")
        with _Busy(host._game, "rewind"):
            if not lifetime.recorder.is_between_steps:
                raise JostleError("cannot rewind from inside a builtin")
            rewind_to(lifetime.recorder, round(max(host.tick - seconds * host.tick_rate, 0)))
        if lifetime.save_file:
            lifetime.save_file.saves = host._game.saves
        self._ticks_owed = 0.0
        return self.reload()


@recorded
def _run_tick(host: Host) -> None:
    with _Busy(host._game, "step"), collector.Held():
        host._game.ticker.run_tick()


@recorded
def _end_frame(host: Host, seconds: float) -> None:
    with _Busy(host._game, "step"):
        host._game.ticker.run_frame(seconds)


@recorded
def _take_in_files(host: Host) -> ReloadReport:
    with _Busy(host._game, "reload"):
        return Reload(host._game).run()


class _Busy:
    """A `with` block that no other may start in. A generator would cost a small game a tenth."""

    __slots__ = ("_game", "_turn")

    def __init__(self, game: Game, action: str) -> None:
        if game.is_busy or game.runtime.is_running:
            raise JostleError(f"cannot {action} from inside a tick or a script's call")
        game.physics.refuse_in_mid_step(action)
        self._game, self._turn = game, game.adopted and game.adopted.scripts_turn()

    def __enter__(self) -> None:
        self._game.is_busy = True
        try:
            if self._turn:
                self._turn.__enter__()
        except BaseException:
            self._game.is_busy = False
            raise

    def __exit__(self, *exception: Any) -> None:
        try:
            if self._turn:
                self._turn.__exit__(*exception)
        finally:
            self._game.is_busy = False
