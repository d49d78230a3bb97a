"""Chooses a Lua VM, and finds the runtime's source for it."""

from functools import cache
from importlib import import_module, resources
from types import ModuleType
from typing import Final

from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError

VMS: Final = ("luajit", "lua")
# lupa's wheels name their VMs; a lupa that was built against the system's Lua has only `lua`.
_CANDIDATES: Final = {"luajit": ("lupa.luajit21", "lupa.lua"), "lua": ("lupa.lua52",)}
_RUNTIME: Final = resources.files("jostle_api") / "lua"


@cache
def _find(vm: str) -> ModuleType | None:
    for name in _CANDIDATES[vm]:
        try:
            module = import_module(name)
        except ImportError:
            continue
        if name != "lupa.lua" or module.LuaRuntime().lua_implementation.startswith("LuaJIT 2.1"):
            return module
    return None


def choose_vm(wanted: str | None) -> tuple[str, ModuleType]:
    """The VM's name and lupa's module for it. Without a wish, the fastest that is installed."""
    try:
        names = VMS if wanted is None else (values.choice(wanted, VMS),)
    except (BadValueError, BadTypeError) as error:
        raise type(error)(f"vm {error}") from None
    for name in names:
        if module := _find(name):
            return name, module
    advice = '; vm="lua" runs the same scripts, more slowly' if wanted == "luajit" else ""
    raise BadValueError(f"the installed lupa has no VM for {' or '.join(names)}{advice}")


@cache
def runtime_source(module: bytes) -> bytes | None:
    """The text of one of the runtime's Lua modules."""
    *folders, name = module.decode().split(".")
    file = _RUNTIME.joinpath(*folders, f"{name}.lua")
    return file.read_bytes() if file.is_file() else None
