"""A game being played: its clock, its reloads, and what there is to tell. It draws nothing."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple, Unpack

from jostle.files import FileError
from jostle.host import Host, Options, load
from jostle.journal import LogLine
from jostle.scene import SceneError
from jostle.scripts.errors import ScriptError
from jostle.scripts.reloading import ReloadReport
from jostle.scripts.watcher import Watcher
from jostle.viewer.faults import Faults
from jostle_physics.errors import JostleError

SPEEDS: Final = (1.0, 0.25, 0.1)
REWIND_SECONDS: Final = 3
LOG_LINES: Final = 6


class Notice(NamedTuple):
    title: str
    notes: list[str]
    is_good: bool
    at: float


class Remark(NamedTuple):
    speaker: str
    text: str
    is_warning: bool
    at: float


class Session:
    """Without `record` in the options, it records to a temporary file, for rewinding."""

    def __init__(self, scene: Path, **options: Unpack[Options]) -> None:
        self.scene, self._options = scene, options
        self.paused = False
        self.speed = SPEEDS[0]
        self.now = 0.0
        """Real seconds of play, which go on in a pause."""
        self.notice: Notice | None = None
        self.remarks: deque[Remark] = deque(maxlen=LOG_LINES)
        self._resources = ExitStack()
        self._begin()

    def _begin(self) -> None:
        with ExitStack() as resources:
            options = self._options.copy()
            if is_only_for_rewind := options.get("record") is None:
                folder = resources.enter_context(TemporaryDirectory(prefix="jostle-"))
                options["record"] = Path(folder, "rewind.jsonl")
            self.host: Host = resources.enter_context(load(self.scene, **options))
            self._resources = resources.pop_all()
        host = self.host
        if host._lifetime.recorder:
            host._lifetime.recorder.takes_checks = not is_only_for_rewind
        self.faults = Faults(host)
        # The host's own watcher looks only when a frame runs, and none does in a pause.
        self._watcher = Watcher(self.folder, lambda: host._game.library.watched())
        self.remarks.clear()
        for line in host.log:
            self._hear_line(line)
        for warning in host.warnings:
            self._hear_warning(warning)
        host.on_log(self._hear_line)
        host.on_error(self._hear_warning)

    def close(self) -> None:
        self._resources.close()

    @property
    def folder(self) -> Path:
        return self.host._game.library.folder.root

    @property
    def title(self) -> str:
        return self.folder.name if self.scene.is_dir() else f"{self.folder.name}/{self.scene.name}"

    @property
    def is_replaying(self) -> bool:
        """Whether the inputs from before a rewind are being fed again."""
        return bool(self.host._lifetime.recorder and self.host._lifetime.recorder.feed)

    def advance(self, seconds: float) -> None:
        self.now += seconds
        if self._watcher.has_news():
            self.reload()
        if not self.paused:
            self.host.advance(seconds * self.speed)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused = True
        self.host.step()

    def change_speed(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def reload(self) -> None:
        was_refused = bool(self.faults.refused)
        report = self._take_in(self.host.reload)
        if report.ok and report.files:
            self.tell(f"Reloaded {', '.join(report.files)}", report.notes)
        elif report.ok and (was_refused or report.notes):
            self.tell("The running code is unchanged", report.notes)

    def rewind(self) -> None:
        try:
            report = self._take_in(lambda: self.host.rewind(REWIND_SECONDS))
        except JostleError as error:
            self.tell("Cannot rewind", [str(error)], is_good=False)
            return
        self.remarks.clear()
        self.tell(f"Rewound to {self.host.time:.1f} s", report.notes)

    def restart(self) -> None:
        """Begin again from today's files. If the scene is wrong, the old game goes on."""
        trial = self._options.copy()
        trial["record"] = trial["save_file"] = None
        try:
            load(self.scene, **trial).close()
        except (SceneError, FileError) as error:
            self.tell("Cannot restart", [str(error)], is_good=False)
            return
        self.close()
        self._begin()
        self.tell("Restarted", [])

    def tell(self, title: str, notes: list[str], *, is_good: bool = True) -> None:
        self.notice = Notice(title, notes, is_good, self.now)

    def _take_in(self, attempt: Callable[[], ReloadReport]) -> ReloadReport:
        self.notice = None
        return self.faults.reload(attempt)

    def _hear_line(self, line: LogLine) -> None:
        self.remarks.append(Remark(line.node or "", line.text, False, self.now))

    def _hear_warning(self, error: ScriptError) -> None:
        if error.severity != "error":
            place = f"{error.file}:{error.line}" if error.line else error.file
            self.remarks.append(Remark(place, error.message, True, self.now))
