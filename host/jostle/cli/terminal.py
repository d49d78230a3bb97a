"""The one way out for a command's text, whatever the streams are and whatever the text holds."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Windows reports a pipe without a reader as EINVAL.
_NOBODY_READS = (errno.EPIPE, errno.EINVAL, errno.EBADF)


class Status(IntEnum):
    FINE = 0
    SCRIPTS_FAILED = 1
    WRONG_CALL = 2
    INTERRUPTED = 130


def prepare_streams() -> None:
    """Escape what the streams cannot encode, and stand in for those that were closed."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """A user's text, with the characters that would steer a terminal written as escapes."""
    return _CONTROL.sub(lambda control: f"\\x{ord(control[0]):02x}", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Stream:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.is_closed = False
        self.fault: OSError | None = None
        """Why output was lost, unless it is only that nobody reads it."""

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        return Console(file=self._file, markup=False, emoji=False, highlight=False)

    def is_terminal(self) -> bool:
        return self._file.isatty()

    def show(self, content: "RenderableType" = "", *, fit: bool = False) -> None:
        """Print it. Lines are left whole for editors and grep, unless they must `fit` the width."""
        with self.console.capture() as rendered:
            self.console.print(content, soft_wrap=not fit)
        self.write(rendered.get())

    def write(self, text: str) -> None:
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            self.is_closed = True
            self.fault = None if error.errno in _NOBODY_READS else error
            # Otherwise the flush at exit fails again, aloud.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._file.fileno())


class Terminal:
    """`out` is for people, and `problems` for errors. With --json both are stderr."""

    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.stdout = Stream(sys.stdout)
        self.problems = Stream(sys.stderr)
        self.out = self.problems if as_json else self.stdout

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, allow_nan=False) + "\n")

    @contextmanager
    def guarding_stdout(self) -> Iterator[None]:
        """Keep what a game's own Python prints out of the JSON."""
        with redirect_stdout(sys.stderr if self.as_json else sys.stdout):
            yield
