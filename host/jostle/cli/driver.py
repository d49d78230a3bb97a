"""Steps a host a tick at a time, so that a run gives the same result at any speed."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from jostle.cli.inputs import Inputs
from jostle.cli.terminal import Terminal

if TYPE_CHECKING:
    from jostle import Host

# After a longer stall, real time starts afresh instead of racing to catch up.
_MOST_SECONDS_BEHIND = 0.25
# A run that counts ticks must keep ticking, even at a time scale of 0.
_SLOWEST = 0.01


class Driver:
    """Each way of running returns False if Ctrl-C cut it short."""

    def __init__(self, host: "Host", inputs: Inputs, terminal: Terminal) -> None:
        self._host, self._inputs, self._terminal = host, inputs, terminal
        self.busy_seconds = 0.0
        self.after_tick: list[Callable[[], object]] = []

    def run_at_full_speed(self, ticks: int) -> bool:
        if self._terminal.as_json or not self._terminal.problems.is_terminal():
            return self._run(range(ticks))
        from rich.progress import Progress

        console = self._terminal.problems.console
        with Progress(console=console, transient=True, redirect_stdout=False) as progress:
            return self._run(progress.track(range(ticks), total=ticks, description="Running"))

    def run_in_real_time(self, ticks: int | None) -> bool:
        return self._run(self._paced(itertools.count() if ticks is None else range(ticks)))

    def _paced(self, ticks: Iterable[int]) -> Iterator[int]:
        due = time.monotonic()
        for tick in ticks:
            if self._terminal.out.is_closed:
                return
            now = time.monotonic()
            time.sleep(max(0, due - now))
            scale = 1 if self._host.paused else max(self._host.time_scale, _SLOWEST)
            due = max(due, now - _MOST_SECONDS_BEHIND) + 1 / (self._host.tick_rate * scale)
            yield tick

    def _run(self, ticks: Iterable[int]) -> bool:
        host = self._host
        try:
            for tick in ticks:
                for key, pressed in self._inputs.get(tick, ()):
                    (host.press if pressed else host.release)(key)
                began = time.perf_counter()
                host.step()
                self.busy_seconds += time.perf_counter() - began
                for observe in self.after_tick:
                    observe()
        except KeyboardInterrupt:
            return False
        return True
