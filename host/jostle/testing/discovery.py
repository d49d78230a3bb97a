"""The tests that a file holds."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from jostle.cli.problems import Problem
from jostle.files import FileError, Folder
from jostle.scripts.library import Library
from jostle_api.catalogue import Catalogue
from jostle_api.limits import Limits

Builtins: TypeAlias = Sequence[Callable[..., object]]


@dataclass(frozen=True)
class Case:
    root: Path  # the game's folder
    file: str  # canonical
    behavior: str
    intent: str | None
    number: int  # among its behavior's tests, from 1
    name: str
    scene: str | None
    line: int
    source_line: str | None


@dataclass(frozen=True)
class Suite:
    """One file. If it has errors, it has no cases."""

    path: str
    cases: Sequence[Case] = ()
    errors: Sequence[Problem] = ()


def read_suite(path: Path, root: Path, builtins: Builtins = ()) -> Suite:
    """Compile a behavior file of the game in the folder `root`."""
    library = Library(Folder(root), Catalogue(builtins), Limits.of(None), seed=0)
    root, shown = library.folder.root, from_here(path)
    try:
        unit = library.unit(library.locate_script(os.path.abspath(path)))  # noqa: PTH100
    except FileError as error:
        return Suite(shown, errors=[Problem("file", error.message, shown)])
    cases = [
        Case(
            root=root,
            file=unit.file,
            behavior=program.name,
            intent=program.intent,
            number=number,
            name=test.name,
            scene=test.scene,
            line=test.line,
            source_line=unit.source_line(test.line),
        )
        for program in unit.programs
        for number, test in enumerate(program.tests, 1)
    ]
    return Suite(shown, cases, [placed(Problem.of(error), root) for error in unit.errors])


def placed(problem: Problem, root: Path) -> Problem:
    """The problem with its files named from the working directory, since games may be many."""
    frames = tuple(at._replace(file=from_here(root / at.file)) for at in problem.traceback)
    return replace(problem, file=problem.file and from_here(root / problem.file), traceback=frames)


def from_here(path: Path) -> str:
    with suppress(ValueError):
        path = path.relative_to(Path.cwd())
    return path.as_posix()
