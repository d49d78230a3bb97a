"""The `jostle` command. Each subcommand has a file, which is imported only when it is needed."""

import gc
import sys
from collections.abc import Iterable
from importlib import import_module
from itertools import takewhile
from typing import Annotated, Final, cast

import typer

from jostle.cli.terminal import Status, Terminal, prepare_streams

# In the order of the help. Each is a function in the module of the same name.
COMMANDS: Final = (
    *("run", "play", "check", "test", "fmt", "replay", "query", "sweep", "edit"),
    *("new", "api", "stubs", "lsp"),
)
# Several times as many objects as loading Jostle and its libraries makes.
_OBJECTS_AT_START: Final = 400_000


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"jostle {version('jostle')}")
        raise typer.Exit


def _jostle(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Run Lua and behavior scripts in a physics world, and edit them while it runs."""


def make_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_jostle)
    for name in commands:
        app.command()(getattr(import_module(f"{__name__}.{name}"), name))
    return app


def _put_off_the_first_collection() -> None:
    """Starting makes many objects and next to no garbage, which Python would search for in vain."""
    usual = gc.get_threshold()

    def resume(_phase: str, _details: object) -> None:
        gc.set_threshold(*usual)
        gc.callbacks.remove(resume)

    gc.freeze()
    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(resume)


def _run_for_json(app: typer.Typer) -> None:
    """Report a wrong call as the commands report their own mistakes, which typer would not."""
    # Typer does not export this base of its parser's errors.
    usage_error = cast("type[typer.BadParameter]", typer.BadParameter.__base__)
    try:
        sys.exit(app(prog_name="jostle", standalone_mode=False))
    except usage_error as error:
        from jostle.cli.mistakes import show_mistake
        from jostle.cli.problems import Problem

        show_mistake(Terminal(as_json=True), Problem("call", error.format_message()))
        sys.exit(Status.WRONG_CALL)


def main() -> None:
    _put_off_the_first_collection()
    prepare_streams()
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        app = make_app(named or COMMANDS)
        if "--json" in takewhile("--".__ne__, sys.argv[1:]):
            _run_for_json(app)
        else:
            app(prog_name="jostle")
    finally:
        gc.freeze()  # or Python searches once more as it exits
