"""The debug view's table: where a frame's time goes."""

from typing import Any, Final

import pygame

from jostle.cli.terminal import counted
from jostle.host import Host
from jostle.viewer.ink import ACCENT, DIM, GOOD, LINE, MARGIN, PADDING, TEXT, TRACK, Ink

_EVERY: Final = 0.5
_MOST_SCRIPTS: Final = 8
_WIDTH: Final = 310
_LEAST_FREE: Final = 250


class Timings:
    """Milliseconds a frame, over the last half second in which the game ran; at first, of all."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._seconds, self._frames = 0.0, 0
        self.rate = 0.0
        self._measure({"phase_ms": {}, "script_ms": {}}, max(host.tick, 1))

    def count_frame(self, seconds: float) -> None:
        self._seconds, self._frames = self._seconds + seconds, self._frames + 1
        if self._seconds < _EVERY:
            return
        self._measure(self._stats, self._frames)
        self.rate = self._frames / self._seconds
        self._seconds, self._frames = 0.0, 0

    def _measure(self, before: dict[str, Any], frames: int) -> None:
        self._stats: dict[str, Any] = self._host.stats
        # A rewind or a new level starts the totals again.
        self.phases, self.scripts = (
            {
                name: max(total - before[kind].get(name, 0.0), 0.0) / frames
                for name, total in self._stats[kind].items()
            }
            for kind in ("phase_ms", "script_ms")
        )

    def draw(self, ink: Ink, room: pygame.Rect, *, on_left: bool) -> pygame.Rect:
        """Returns the room that is free beside it. It gives way where there would be none."""
        if room.width < _WIDTH + _LEAST_FREE:
            return room
        slowest = sorted(self.scripts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_SCRIPTS]
        tables = [("By phase", list(self.phases.items()), ACCENT), ("By script", slowest, GOOD)]
        height = LINE * (4 + len(self.phases) + len(slowest)) + 3 * PADDING
        area = pygame.Rect(room.left if on_left else room.right - _WIDTH, room.top, _WIDTH, height)
        ink.panel(area, TRACK)
        x, y, width = area.x + PADDING, area.y + PADDING // 2, _WIDTH - 2 * PADDING
        rate = f"{self.rate:.0f} frames a second" if self.rate else "The run so far"
        ink.write(rate, x, y, width, TEXT, "title")
        counts = self._stats["counts"]
        sizes = [counted(counts["nodes"], "node"), counted(counts["scripts"], "script")]
        ink.write(", ".join([*sizes, self._stats["vm"]]), x, y := y + LINE, width, DIM)
        for title, rows, color in tables:
            ink.write(title, x, y := y + LINE + PADDING, width, color, "title")
            ink.write("ms a frame", x, y, width, DIM, to_right=True)
            total = sum(spent for _, spent in rows) or 1
            for name, spent in rows:
                ink.write(name, x, y := y + LINE, 150)
                ink.bar(pygame.Rect(x + 156, y + 7, 70, 6), spent / total, color)
                ink.write(f"{spent:.3f}", x, y, width, TEXT, "code", to_right=True)
        taken = _WIDTH + MARGIN
        return pygame.Rect(room.x + taken * on_left, room.y, room.width - taken, room.height)
