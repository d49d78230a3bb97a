"""`jostle stubs`: writes what an editor needs to complete and check a game's Lua and scenes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from jostle.cli import options
from jostle.cli.game_builtins import import_builtins
from jostle.cli.mistakes import Mistake, command_terminal
from jostle.cli.problems import Problem
from jostle.cli.terminal import Terminal, printable
from jostle_api.catalogue import Catalogue


def stubs(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game's folder.")] = Path(),
    builtins: options.Builtins = None,
    as_json: options.AsJson = False,
    _vm: options.UnusedVm = None,
) -> None:
    """Write LuaLS annotations, the scene's JSON Schema, and any missing editor settings."""
    from jostle.stubs.files import settings_files, stub_files

    with command_terminal(Path(), as_json=as_json) as terminal:
        files = stub_files(Catalogue(import_builtins(builtins or ())))
        for name, text in settings_files().items():
            if os.path.lexists(folder / name):
                terminal.out.show(printable(f"Kept {folder / name}"))
            else:
                files[name] = text
        write_files(terminal, folder, files)


def write_files(terminal: Terminal, folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        file = folder / name
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
        except OSError as error:
            problem = f"the file cannot be written ({error.strerror})"
            raise Mistake(Problem("file", problem, str(file))) from None
        terminal.out.show(printable(f"Wrote {file}"))
    if terminal.as_json:
        terminal.write_json({"files": [str(folder / name) for name in files]})
