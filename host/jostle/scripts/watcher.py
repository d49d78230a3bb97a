"""Notices saved files, and waits until the editor has finished with them.

It polls the files that the game has read, between frames. That needs no thread, and works on
network drives and in containers, where change events go missing.
"""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Final, NamedTuple

_LOOK_EVERY: Final = 0.04
# Seconds without a further change. An empty file is most likely about to be written.
_SETTLED_AFTER: Final = 0.08
_EMPTY_SETTLED_AFTER: Final = 1.5


class _Stamp(NamedTuple):
    size: int
    modified: int
    changed: int
    inode: int


class Watcher:
    def __init__(
        self,
        root: Path,
        files: Callable[[], Iterable[str]],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._root, self._files, self._clock = root, files, clock
        self._stamps: dict[str, _Stamp | None] = {}
        self._next_look = 0.0
        self._changed: set[str] = set()
        self._changed_at = 0.0

    def has_news(self) -> bool:
        """Whether files may have changed, and are ready to be read. Each save says so once."""
        now = self._clock()
        if now < self._next_look:
            return False
        self._next_look = now + _LOOK_EVERY
        for file in self._files():
            stamp = self._stamp(file)
            # A file that is new here may have changed since the game read it.
            if file not in self._stamps or stamp != self._stamps[file]:
                self._stamps[file], self._changed_at = stamp, now
                self._changed.add(file)
        if not self._changed:
            return False
        stamps = [self._stamps[file] for file in self._changed]
        is_unfinished = any(stamp is not None and stamp.size == 0 for stamp in stamps)
        if now - self._changed_at < (_EMPTY_SETTLED_AFTER if is_unfinished else _SETTLED_AFTER):
            return False
        self._changed.clear()
        return any(stamps)

    def _stamp(self, file: str) -> _Stamp | None:
        try:
            status = (self._root / file).stat()
        except OSError:
            return None
        return _Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
