"""`jostle fmt`: formats behavior files in place."""

from pathlib import Path
from typing import Annotated

import typer

from jostle.cli import options
from jostle.cli.mistakes import Mistake, command_terminal, file_problem
from jostle.cli.paths import find_files
from jostle.cli.problems import Problem, show_problems
from jostle.cli.terminal import Status, counted, printable
from jostle.editing.saving import encoded_like, save_over
from jostle.files import FileError, decode
from jostle.files.text import read_bytes

_SUFFIX = ".behavior"


def fmt(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help="Behavior files, or folders to search.")
    ],
    check: Annotated[
        bool,
        typer.Option("--check", help="Change nothing, and exit with 1 if a file would change."),
    ] = False,
    as_json: options.AsJson = False,
    _vm: options.UnusedVm = None,
) -> None:
    """Format behaviors: two-space indents and even spacing, with comments and meaning kept."""
    with command_terminal(Path(), as_json=as_json) as terminal:
        files = _behaviors(paths)
        changed: list[str] = []
        problems: list[Problem] = []
        failures = 0
        for file in files:
            differs, faults = _format_file(file, write=not check)
            problems += faults
            failures += bool(faults)
            if differs:
                changed.append(str(file))
                verb = "Would format" if check else "Formatted"
                terminal.out.show(f"{verb} {printable(str(file))}")
        show_problems(terminal.problems, problems)
        terminal.out.show(_summary(len(files), len(changed), failures, check=check))
        if as_json:
            errors = [problem.as_json() for problem in problems]
            terminal.write_json({"files": len(files), "changed": changed, "errors": errors})
    if problems or (check and changed):
        raise typer.Exit(Status.SCRIPTS_FAILED)


def _behaviors(paths: list[Path]) -> list[Path]:
    files = find_files(paths, [_SUFFIX])
    for file in files:
        if not file.name.lower().endswith(_SUFFIX):
            raise Mistake(Problem("call", f"only {_SUFFIX} files can be formatted", str(file)))
    return files


def _summary(files: int, changed: int, failures: int, *, check: bool) -> str:
    if not files:
        return f"There are no {_SUFFIX} files here."
    counts = {
        "to format" if check else "formatted": changed,
        "unchanged": files - changed - failures,
        "with errors": failures,
    }
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
    return f"{counted(files, 'file')}: {outcomes}."


def _format_file(file: Path, *, write: bool) -> tuple[bool, list[Problem]]:
    """Whether formatting changes the file, and what stood in the way."""
    from jostle_dsl.environment import Limits
    from jostle_dsl.formatting import CannotFormat, format_source

    name = str(file)
    try:
        old = read_bytes(file, name, Limits().source_bytes)
        source = decode(old, name)
        formatted = format_source(source, name)
        if write and formatted != source:
            save_over(file, old, encoded_like(old, formatted))
    except CannotFormat as refusal:
        lines = source.split("\n")
        return False, [
            Problem(at.code, at.message, name, at.line, at.column, at.severity, lines[at.line - 1])
            for at in refusal.diagnostics
        ]
    except FileError as error:
        return False, [file_problem("file", error)]
    return formatted != source, []
