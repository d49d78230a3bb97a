"""`jostle sweep`: a scene run many times, over seeds and params."""

import json
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from jostle.cli import options
from jostle.cli.run import DEFAULT_TICKS
from jostle.cli.terminal import Status, Terminal

if TYPE_CHECKING:
    from jostle.sweeping.runs import Report, Run


def sweep(
    scene: options.Scene,
    ticks: Annotated[
        int, typer.Option(min=0, metavar="N", help="How long each run is.")
    ] = DEFAULT_TICKS,
    seeds: Annotated[
        str | None, typer.Option(metavar="1,2", help="The seeds to try. By default the scene's.")
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE.NAME=a,b,c", help="Values to try for a param. Repeatable."),
    ] = None,
    inputs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Key presses, as for `jostle run`.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the table as CSV.")
    ] = None,
    as_json: options.AsJson = False,
    vm: options.Vm = None,
    builtins: options.Builtins = None,
) -> None:
    """Run a scene for each seed and each combination of params, and compare the results."""
    from jostle.cli.mistakes import command_terminal
    from jostle.cli.outputs import check_outputs
    from jostle.cli.sweep_table import show_runs, write_csv
    from jostle.sweeping.planning import plan_runs

    with command_terminal(scene, as_json=as_json) as terminal:
        chosen = None if seeds is None else _values(seeds)
        runs = plan_runs(
            scene, ticks, chosen, _params(param or []), inputs, builtins or [], vm and vm.value
        )
        check_outputs([csv], [scene / "scene.json", scene, inputs])
        reports = _carry_out(runs, terminal)
        if as_json:
            terminal.write_json({"runs": reports})
        else:
            show_runs(terminal, reports)
        if csv:
            write_csv(csv, reports)
    if len(reports) < len(runs):
        raise typer.Exit(Status.INTERRUPTED)
    any_failed = any(each["failure"] or each["errors"] for each in reports)
    raise typer.Exit(Status.SCRIPTS_FAILED if any_failed else Status.FINE)


def _carry_out(runs: Sequence["Run"], terminal: Terminal) -> list["Report"]:
    """Ctrl-C keeps the runs that have ended."""
    from rich.progress import MofNCompleteColumn, Progress

    from jostle.sweeping import finish

    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=terminal.problems.console,
        disable=terminal.as_json or not terminal.problems.is_terminal(),
        auto_refresh=False,  # a process that forks must have no other thread
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    reports = {}
    with suppress(KeyboardInterrupt), progress, closing(finish(runs)) as outcomes:
        task = progress.add_task("Sweeping", total=len(runs))
        for place, report in outcomes:
            reports[place] = report
            progress.update(task, advance=1, refresh=True)
    return [reports[place] for place in sorted(reports)]


def _params(written: Sequence[str]) -> dict[str, list[Any]]:
    from jostle_physics.errors import BadValueError

    params = {}
    for each in written:
        key, equals, values = each.partition("=")
        if not equals:
            raise BadValueError(f"--param must look like NODE.NAME=a,b,c, not '{each}'")
        if key in params:
            raise BadValueError(f"--param {key} is given twice; list its values together")
        params[key] = _values(values)
    return params


def _not_a_number(word: str) -> NoReturn:
    raise ValueError(word)


def _values(text: str) -> list[Any]:
    """Each is JSON if it can be, commas and all, and otherwise text up to the next comma."""
    decoder, values = json.JSONDecoder(parse_constant=_not_a_number), []
    while text := text.lstrip():
        value: Any
        value, _, rest = text.partition(",")
        value = value.rstrip()
        if re.fullmatch(r"[-+]?(\d+\.|\.\d+)", value):  # numbers that JSON lacks, such as .5
            value = float(value)
        with suppress(ValueError, RecursionError):
            parsed, end = decoder.raw_decode(text)
            stray, _, after = text[end:].partition(",")
            if not stray.strip():
                value, rest = parsed, after
        values.append(value)
        text = rest
    return values
