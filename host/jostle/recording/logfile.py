"""A recording on disk: JSON lines. The first names the format, and the second starts the host."""

import json
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Final, NamedTuple

from jostle.files import FileError
from jostle.recording.actions import ACTIONS

FORMAT: Final = "jostle-recording"
VERSION: Final = 1
_LONGEST_HEADER: Final = 1000

# `do` names an action, and `with` has its arguments. A tick's `did` is what `on_tick` did, and
# a call's `did` what that builtin of the game's did. A line may also have the `calls` made and the
# `files` read during it, and a `check` of the state after it.
Step = dict[str, Any]

_SHAPES: Final[dict[str, type]] = {
    "tick": int,
    "with": list,
    "did": list,
    "calls": list,
    "files": list,
    "check": dict,
}


class RecordingError(FileError):
    """A recording cannot be written, read or rewound."""

    code = "recording"


class Recording(NamedTuple):
    file: str
    steps: list[Step]  # the first is the start
    ends: list[int]  # the offset after each step's line
    made_with: str


def made_with() -> str:
    """A recording repeats only where this is the same."""
    from importlib.metadata import PackageNotFoundError, version

    try:
        release = version("jostle")
    except PackageNotFoundError:  # a frozen game may ship without metadata
        release = "of an unknown version"
    return f"Jostle {release} on {sys.platform} {platform.machine()}"


def read_recording(path: str | os.PathLike[str]) -> Recording:
    file = os.fspath(path)
    with _blaming(file, "read"), Path(file).open("rb") as stream:
        header = stream.readline(_LONGEST_HEADER)
        _check_header(file, header)
        return _parse(file, header + stream.read())


def _header_of(line: bytes) -> dict[str, Any] | None:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return header if isinstance(header, dict) and header.get("format") == FORMAT else None


def _check_header(file: str, line: bytes) -> None:
    header = _header_of(line)
    if header is None:
        raise RecordingError(file, "this is not a Jostle recording")
    if (version := header.get("version")) != VERSION:
        age = "a newer" if isinstance(version, int) and version > VERSION else "an unknown"
        problem = f"this recording has {age} format, version {version}"
        raise RecordingError(file, f"{problem}; this Jostle reads version {VERSION}")


def _parse(file: str, content: bytes) -> Recording:
    # What follows the last line break was cut off.
    header, *lines = content.split(b"\n")[:-1] or [b""]
    if not lines:
        raise RecordingError(file, "this recording was cut off before its scene")
    maker = str((_header_of(header) or {}).get("made_with", "another program"))
    recording, end = Recording(file, [], [], maker), len(header) + 1
    for number, line in enumerate(lines, 2):
        with expecting_sense(file, number):
            step = json.loads(line)
            _check_shape(step)
            if "tick" not in step:
                raise ValueError("it has no tick")
        end += len(line) + 1
        recording.steps.append(step)
        recording.ends.append(end)
    return recording


def _check_shape(step: Step) -> None:
    for key, value in step.items():
        if not isinstance(value, _SHAPES.get(key, object)):
            raise ValueError(f"'{key}' has the wrong type")
    if "do" in step and step["do"] not in ACTIONS:
        raise ValueError(f"there is no action {step['do']!r:.40}")
    for inner in (*step.get("did", ()), *step.get("calls", ())):
        _check_shape(inner)


@contextmanager
def expecting_sense(file: str, line: int) -> Iterator[None]:
    """Around code that takes a line apart: whatever it trips over is the line's fault."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise RecordingError(file, f"this recording is corrupt ({error})", line) from None


@contextmanager
def _blaming(file: str, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RecordingError(file, f"the recording cannot be {verb} ({error.strerror})") from None


class LogFile:
    """Nothing is touched before the first step, so a scene that fails to load costs no file."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.file, self.path = os.fspath(path), Path(path).absolute()
        self._stream: Any = None
        with _blaming(self.file, "written"):
            if self.path.exists() and not self._may_replace():
                problem = "this is not a Jostle recording, so it is not overwritten"
                raise RecordingError(self.file, problem)

    def _may_replace(self) -> bool:
        if not self.path.is_file():
            return False
        with self.path.open("rb") as stream:
            line = stream.readline(_LONGEST_HEADER)
        return not line or _header_of(line) is not None

    def write(self, step: Step) -> None:
        with _blaming(self.file, "written"):
            if self._stream is None:
                self._stream = self.path.open("w+b")
                self.write({"format": FORMAT, "version": VERSION, "made_with": made_with()})
            self._stream.write(json.dumps(step, separators=(",", ":")).encode() + b"\n")
            self._stream.flush()

    def read(self) -> Recording:
        with _blaming(self.file, "read"):
            self._stream.seek(0)
            return _parse(self.file, self._stream.read())

    def cut(self, end: int) -> None:
        with _blaming(self.file, "written"):
            self._stream.truncate(end)
            self._stream.seek(end)

    def close(self) -> None:
        if self._stream is not None:
            with suppress(OSError):  # every line was flushed, and a failure reported then
                self._stream.close()
