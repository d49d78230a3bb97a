"""The `jostle` command. Each subcommand has a file, and imports what is slow only when it runs."""

from typing import Annotated

import typer

from jostle.cli.api import api
from jostle.cli.check import check
from jostle.cli.edit import edit
from jostle.cli.fmt import fmt
from jostle.cli.lsp import lsp
from jostle.cli.new import new
from jostle.cli.play import play
from jostle.cli.query import query
from jostle.cli.replay import replay
from jostle.cli.run import run
from jostle.cli.stubs import stubs
from jostle.cli.sweep import sweep
from jostle.cli.terminal import prepare_streams
from jostle.cli.test import test

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(run)
app.command()(play)
app.command()(check)
app.command()(test)
app.command()(fmt)
app.command()(replay)
app.command()(query)
app.command()(sweep)
app.command()(edit)
app.command()(new)
app.command()(api)
app.command()(stubs)
app.command()(lsp)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"jostle {version('jostle')}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _jostle(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Run Lua and behavior scripts in a physics world, and edit them while it runs."""


def main() -> None:
    prepare_streams()
    app(prog_name="jostle")
