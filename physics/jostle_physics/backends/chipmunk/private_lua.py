"""LuaJIT as a compiler for the back end's hot loops. No script can reach one of these VMs."""

import importlib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def luajit() -> Any:
    """lupa's module, if this platform has it and lets C call it."""
    try:
        module = importlib.import_module("lupa.luajit21")
        module.LuaRuntime().globals().require("ffi").cast("void (*)(void)", lambda: None)
    except Exception:  # lupa's errors are in the module that may be missing
        return None
    return module


def run(file: str, *numbers: float) -> Any:
    """The functions that a file of this package returns, which keep their new VM alive."""
    vm = luajit().LuaRuntime(register_eval=False, register_builtins=False)
    return vm.execute(_source(file), *numbers)


@cache
def _source(file: str) -> bytes:
    return files(__package__).joinpath(file).read_bytes()
