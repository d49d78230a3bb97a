"""Ends a command with a message, not a traceback, when the call or the scene is wrong."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import typer

from jostle.cli.problems import Problem, show_problems
from jostle.cli.terminal import Status, Terminal
from jostle.files import FileError, decode
from jostle.files.json_places import JsonPlaces
from jostle.recording.logfile import RecordingError
from jostle.scene.errors import SceneError
from jostle_physics.errors import JostleError


class Mistake(JostleError):
    """Something named on the command line cannot be used."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.headline)
        self.problem = problem


@contextmanager
def command_terminal(scene: Path, *, as_json: bool) -> Iterator[Terminal]:
    """The terminal for one command. A `JostleError` inside is shown, and gives exit status 2."""
    terminal = Terminal(as_json=as_json)
    # Commands print errors themselves; without a handler, logging would print them again.
    logging.getLogger("jostle").addHandler(logging.NullHandler())
    try:
        with terminal.guarding_stdout():
            yield terminal
        if fault := terminal.stdout.fault:
            raise Mistake(Problem("output", f"the output cannot be written ({fault.strerror})"))
    except JostleError as error:
        show_mistake(terminal, _problem(error, scene if scene.is_dir() else scene.parent))
        raise typer.Exit(Status.WRONG_CALL) from None


def show_mistake(terminal: Terminal, problem: Problem) -> None:
    show_problems(terminal.problems, [problem])
    if terminal.as_json:
        terminal.write_json({"errors": [problem.as_json()]})


def file_problem(code: str, error: FileError | SceneError, folder: Path = Path()) -> Problem:
    """The error with its source line, if the file can be read from `folder`."""
    line, column, source_line = error.line, error.column, None
    path = error._path if isinstance(error, SceneError) else ""
    if line or path:
        with suppress(OSError, FileError, IndexError):
            text = decode((folder / error.file).read_bytes(), error.file)
            if not line:
                line, column = JsonPlaces(text).find(path)
            source_line = text.split("\n")[line - 1]
    return Problem(code, error.message, error.file, line, column, source_line=source_line)


def _problem(error: JostleError, scene_folder: Path) -> Problem:
    if isinstance(error, Mistake):
        return error.problem
    if isinstance(error, RecordingError):
        return Problem(error.code, error.message, error.file, error.line)
    if isinstance(error, FileError | SceneError):
        return file_problem("scene", error, scene_folder)
    return Problem("call", str(error))
