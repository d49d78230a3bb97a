"""`jostle replay`: a recording, run again and compared with what it noted."""

from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from jostle.cli import options
from jostle.cli.terminal import Status, printable


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `--record` wrote.")],
    edited: Annotated[
        bool, typer.Option("--edited", help="Use today's files: the same play under the new code.")
    ] = False,
    as_json: options.AsJson = False,
    vm: Annotated[
        options.VmName | None,
        typer.Option(case_sensitive=False, help="The Lua VM. By default the recorded one."),
    ] = None,
    builtins: options.Builtins = None,
) -> None:
    """Run a recording again, and name the first thing that differs."""
    from rich.text import Text

    import jostle
    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.mistakes import command_terminal
    from jostle.cli.narrator import Narrator
    from jostle.cli.report import json_report
    from jostle.cli.summary import show_summary

    with command_terminal(file, as_json=as_json) as terminal:
        functions, began = import_builtins(builtins or []), perf_counter()
        result = jostle.replay(file, edited, builtins=functions, vm=vm.value if vm else None)
        with result.host as host:
            Narrator(host, terminal).recount()
            if as_json:
                verdict = {"diverged_at": result.diverged_at, "difference": result.difference}
                terminal.write_json({**verdict, **json_report(host)})
            else:
                show_summary(terminal.out, host, perf_counter() - began)
                if result.difference:
                    where = f"Diverged at tick {result.diverged_at}: "
                    terminal.out.show(Text.assemble((where, "red"), printable(result.difference)))
                else:
                    terminal.out.show(Text("The replay matches the recording.", "green"))
    raise typer.Exit(Status.SCRIPTS_FAILED if result.difference or host.errors else Status.FINE)
