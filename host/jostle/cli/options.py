"""The arguments and options that mean the same in every command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class VmName(StrEnum):
    LUAJIT = "luajit"
    LUA = "lua"


Scene = Annotated[
    Path, typer.Argument(metavar="SCENE", help="A scene file, or a folder that holds scene.json.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Use this in place of world.seed.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, and nothing else, to stdout.")]
Vm = Annotated[
    VmName | None,
    typer.Option(case_sensitive=False, help="The Lua VM. By default LuaJIT, where there is one."),
]
UnusedVm = Annotated[
    VmName | None,
    typer.Option("--vm", case_sensitive=False, help="Has no effect: no script runs here."),
]
Builtins = Annotated[
    list[str] | None,
    typer.Option(
        metavar="MODULE",
        help="A Python module or .py file whose public functions scripts may call. Repeatable.",
    ),
]
