"""Chooses a Lua VM, and finds the runtime's source for it."""

import ctypes
import mmap
from functools import cache
from importlib import import_module, resources
from itertools import chain
from types import ModuleType
from typing import Final

from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError

VMS: Final = ("luajit", "lua")
# lupa's wheels name their VMs; a lupa that was built against the system's Lua has only `lua`.
_CANDIDATES: Final = {"luajit": ("lupa.luajit21", "lupa.lua"), "lua": ("lupa.lua52",)}
_LUAJIT_ADDRESS_BITS: Final = 47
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


def _high_address() -> int:
    """Where the system puts a large allocation."""
    with mmap.mmap(-1, mmap.PAGESIZE) as page:
        return ctypes.addressof(ctypes.c_char.from_buffer(page))


@cache
def can_cap_memory(vm: str) -> bool:
    """To cap a VM, lupa allocates for it. But LuaJIT cannot use every address that it then gets.

    On most 64-bit ARM Linux they are too high, and it fails to start, or later crashes.
    """
    module = _find(vm)
    if module is None or (vm == "luajit" and _high_address() >> _LUAJIT_ADDRESS_BITS):
        return False
    try:
        module.LuaRuntime(max_memory=0)
    except module.LuaError:
        return False
    return True


def choose_vm(wanted: str | None) -> tuple[str, ModuleType]:
    """The VM's name and lupa's module for it. Without a wish, the fastest that keeps all limits."""
    try:
        names = VMS if wanted is None else (values.choice(wanted, VMS),)
    except (BadValueError, BadTypeError) as error:
        raise type(error)(f"vm {error}") from None
    for name in chain(filter(can_cap_memory, names), names):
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
