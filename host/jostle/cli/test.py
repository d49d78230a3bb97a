"""`jostle test`: the `test` blocks of behaviors."""

from pathlib import Path
from typing import Annotated

import typer

from jostle.cli import options
from jostle.cli.terminal import Status


def test(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Behavior files or folders. By default, this one."),
    ] = None,
    keyword: Annotated[
        str,
        typer.Option(
            "-k", metavar="TEXT", help="Only tests with this in their name, behavior or file."
        ),
    ] = "",
    as_json: options.AsJson = False,
    vm: options.Vm = None,
    builtins: options.Builtins = None,
) -> None:
    """Run the tests that behaviors hold, each in a fresh world."""
    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.mistakes import Mistake, command_terminal
    from jostle.cli.paths import find_files, game_root
    from jostle.cli.problems import Problem
    from jostle.testing import read_suite, run_case
    from jostle.testing.report import Report

    named = paths or [Path()]
    with command_terminal(Path(), as_json=as_json) as terminal:
        functions = import_builtins(builtins or [])
        files = find_files(named, [".behavior"])
        for file in files:
            if file.suffix.lower() != ".behavior":
                raise Mistake(Problem("call", "tests are in .behavior files", str(file)))
        suites = [read_suite(file, game_root(file, named), functions) for file in files]
        chosen = [
            (suite, case)
            for suite in suites
            for case in suite.cases
            if keyword.casefold() in f"{suite.path} {case.behavior} {case.name}".casefold()
        ]
        broken = [suite for suite in suites if suite.errors]
        if keyword and not (chosen or broken):
            raise Mistake(Problem("call", f"no tests match -k '{keyword}'"))
        report = Report(terminal.out)
        for suite in broken:
            report.add_broken(suite)
        for suite, case in chosen:
            report.add(suite, run_case(case, builtins=functions, vm=vm.value if vm else None))
        report.sum_up(len(files))
        if as_json:
            terminal.write_json(report.as_json())
    raise typer.Exit(Status.FINE if report.ok else Status.SCRIPTS_FAILED)
