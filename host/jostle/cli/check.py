"""`jostle check`: every diagnostic of scenes and scripts, without running the game."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jostle.cli import options
from jostle.cli.terminal import Status, counted

if TYPE_CHECKING:
    from jostle.checking import Checker
    from jostle.cli.problems import Problem

_SUFFIXES = (".json", ".lua", ".behavior")


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Scenes, scripts or folders; by default this one."),
    ] = None,
    as_json: options.AsJson = False,
    vm: options.Vm = None,
    builtins: options.Builtins = None,
) -> None:
    """Find the mistakes in scenes, behaviors and Lua files, without running the game."""
    from jostle.checking import Checker
    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.mistakes import command_terminal
    from jostle.cli.problems import show_problems

    with command_terminal(Path(), as_json=as_json) as terminal:
        functions = import_builtins(builtins or [])
        checkers = _check_all(
            paths or [Path()],
            lambda root: Checker(root, builtins=functions, vm=vm.value if vm else None),
        )
        problems = _problems(checkers)
        errors = [each for each in problems if each.severity == "error"]
        warnings = [each for each in problems if each.severity != "error"]
        files = len({each.folder.root / file for each in checkers for file in each.files})
        if as_json:
            lists = {"errors": errors, "warnings": warnings}
            report = {key: [each.as_json() for each in found] for key, found in lists.items()}
            terminal.write_json({**report, "files": files})
        else:
            # Each message names its node itself.
            shown = [replace(each, node=None) for each in problems]
            show_problems(terminal.out, shown, most=len(shown))
            totals = f"{counted(len(errors), 'error')}, {counted(len(warnings), 'warning')}"
            terminal.out.show(f"Checked {counted(files, 'file')}: {totals}")
    if any(each.code == "scene" for each in errors):
        raise typer.Exit(Status.WRONG_CALL)
    raise typer.Exit(Status.SCRIPTS_FAILED if errors else Status.FINE)


def _check_all(named: list[Path], new_checker: Callable[[Path], "Checker"]) -> list["Checker"]:
    from jostle.checking import scenes_among
    from jostle.cli.paths import game_root

    files = _files(named)
    checkers = []
    for scene in scenes_among([file for file in files if file.suffix.lower() == ".json"], named):
        # A level in a folder of its own may count its paths from there, or from the game's root.
        own, attempts = scene.parent.resolve(), []
        for root in dict.fromkeys((own, game_root(scene, named).resolve())):
            attempts.append(new_checker(root))
            if attempts[-1].check_scene(_name_in(root, own / scene.name)):
                checkers.append(attempts[-1])
                break
        else:
            checkers.append(attempts[-1 if (root / "scene.json").is_file() else 0])
    reached = {each.folder.root / file for each in checkers for file in each.files}
    scene_roots = {each.folder.root for each in checkers}
    scripts: dict[Path, list[str]] = {}
    for file in files:
        if file.suffix.lower() != ".json" and file.resolve() not in reached:
            nearest = next((at for at in file.resolve().parents if at in scene_roots), None)
            root = nearest or game_root(file, named).resolve()
            root = root if file.resolve().is_relative_to(root) else file.resolve().parent
            scripts.setdefault(root, []).append(_name_in(root, file.resolve()))
    for root, names in scripts.items():
        checkers.append(new_checker(root))
        checkers[-1].check_scripts(names)
    return checkers


def _files(named: list[Path]) -> list[Path]:
    from jostle.cli.mistakes import Mistake
    from jostle.cli.paths import find_files
    from jostle.cli.problems import Problem

    files = find_files(named, _SUFFIXES)
    if not files:
        raise Mistake(Problem("call", "there are no scenes or scripts here", str(named[0])))
    for file in files:
        if file.suffix.lower() not in _SUFFIXES:
            raise Mistake(Problem("call", "this is not a .json, .lua or .behavior file", str(file)))
    return files


def _name_in(root: Path, file: Path) -> str:
    return Path(os.path.relpath(file, root)).as_posix()


def _problems(checkers: list["Checker"]) -> list["Problem"]:
    """Each once, in order, with its path from the working directory."""
    from jostle.cli.problems import Problem

    @cache
    def from_here(path: Path) -> str:
        here = Path.cwd().resolve()
        return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()

    found: dict[str, Problem] = {}
    for checker in checkers:
        root = checker.folder.root
        for problem in map(Problem.of, checker.problems):
            frames = tuple(at._replace(file=from_here(root / at.file)) for at in problem.traceback)
            placed = replace(problem, file=from_here(root / (problem.file or "")), traceback=frames)
            found.setdefault(placed.headline, placed)
    return sorted(found.values(), key=lambda each: (each.file, each.line or 0, each.column or 0))
