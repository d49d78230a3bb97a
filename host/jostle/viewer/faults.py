"""The errors that are still worth showing."""

from collections.abc import Callable
from typing import Final

from jostle.host import Host
from jostle.scripts.errors import ScriptError
from jostle.scripts.reloading import ReloadReport

_MOST_KEPT: Final = 100


class Faults:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.refused: list[ScriptError] = []
        """Why the files on disk are not the ones that run."""
        self._running: dict[tuple[object, ...], ScriptError] = {}
        for error in host.errors:
            self._hear(error)
        host.on_error(self._hear)

    @property
    def open(self) -> list[ScriptError]:
        """What the last save got wrong comes first. A fault of many nodes is here once."""
        return [*self.refused, *self._running.values()]

    def reload(self, attempt: Callable[[], ReloadReport]) -> ReloadReport:
        """Make the attempt, and forget what it may have mended. What it has not comes again."""
        earlier = dict(self._running)
        report = attempt()
        self.refused = list(report.errors)
        gone = list(report.errors)
        if report.ok and report.files:
            stopped = self._stopped_files().difference(report.files)
            gone += [error for error in earlier.values() if error.file not in stopped]
        self._running = {key: each for key, each in self._running.items() if each not in gone}
        return report

    def _hear(self, error: ScriptError) -> None:
        if error.severity == "error":
            self._running[error.file, error.line, error.message] = error
        if len(self._running) > _MOST_KEPT:
            self._running.popitem()

    def _stopped_files(self) -> set[str]:
        """These run no more, so their errors would not come again."""
        units = self._host._game.library.units
        scripts = (script for node in self._host.nodes for script in node.scripts)
        broken = {file for file, unit in units.items() if unit.errors}
        return broken | {script.file for script in scripts if script.suspended}
