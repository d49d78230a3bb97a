"""`jostle lsp`: the language server for behaviors."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from jostle.cli import options


def lsp(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Talk over stdin and stdout, as it does anyway.")
    ] = True,
    builtins: options.Builtins = None,
    _vm: options.UnusedVm = None,
) -> None:
    """Serve an editor with diagnostics, completion and more for .behavior files."""
    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.mistakes import command_terminal
    from jostle_physics.extras import require

    protocol = sys.stdout
    # What a game's own Python prints must not reach the editor as a message.
    with command_terminal(Path(), as_json=False), redirect_stdout(sys.stderr):
        require("pygls", "lsp")
        from jostle.lsp.documents import Language
        from jostle.lsp.server import BehaviorServer

        server = BehaviorServer(Language(import_builtins(builtins or [])))
        server.start_io(sys.stdin.buffer, protocol.buffer)
