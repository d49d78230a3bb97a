"""`jostle new`: starts a game from the template."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from jostle.cli import options
from jostle.cli.mistakes import Mistake, command_terminal
from jostle.cli.problems import Problem
from jostle.cli.stubs import write_files
from jostle.cli.terminal import printable
from jostle_api.catalogue import Catalogue

# Its files end in .in, so that no test runner or checker takes them for a game.
_TEMPLATE = Path(__file__).parents[1] / "template"


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the game.")],
    as_json: options.AsJson = False,
    _vm: options.UnusedVm = None,
) -> None:
    """Make a small playable game, with Lua stubs and editor settings. No file is overwritten."""
    from jostle.stubs.files import settings_files, stub_files

    with command_terminal(Path(), as_json=as_json) as terminal:
        files = {file.stem: file.read_text("utf-8") for file in sorted(_TEMPLATE.glob("*.in"))}
        files |= stub_files(Catalogue()) | settings_files()
        if not os.path.lexists(folder / ".gitignore"):
            files[".gitignore"] = ".jostle-save.json\n"
        if taken := [name for name in files if os.path.lexists(folder / name)]:
            problem = f"the folder already has {', '.join(taken)}, so nothing is written"
            raise Mistake(Problem("call", problem, str(folder)))
        write_files(terminal, folder, files)
        terminal.out.show(printable(f"\nPlay it with: jostle play {shlex.quote(str(folder))}"))
