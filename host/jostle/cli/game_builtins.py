"""Imports the Python functions that `--builtins` names."""

import importlib
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

from jostle.cli.mistakes import Mistake, file_problem
from jostle.cli.problems import Problem
from jostle.files import FileError


def import_builtins(modules: Iterable[str]) -> list[Callable[..., object]]:
    """The functions in each module's `__all__`, or else the public ones that it defines."""
    functions = []
    for name in dict.fromkeys(modules):
        try:
            module = _import(name)
        except (Exception, SystemExit) as error:
            raise Mistake(_import_problem(name, error)) from None
        if not (found := _public_functions(module)):
            raise Mistake(Problem("builtins", "the module defines no public function", name))
        functions += found
    return functions


def _import(name: str) -> ModuleType:
    if not name.endswith(".py"):
        # `python -m jostle` looks in the current folder, so the installed command must too.
        sys.path.insert(0, str(Path.cwd()))
        return importlib.import_module(name)
    path = Path(name).resolve()
    # A game's `random.py` must not replace the module that is already in use.
    module_name = f"{path.stem}_builtins" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(module_name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise FileNotFoundError("there is no such file")
    sys.path.append(str(path.parent))
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _public_functions(module: ModuleType) -> list[Callable[..., object]]:
    exported = getattr(module, "__all__", None)
    return [
        value
        for name, value in vars(module).items()
        if callable(value)
        and inspect.isroutine(inspect.unwrap(value))
        and (
            name in exported
            if exported is not None
            else not name.startswith("_") and value.__module__ == module.__name__
        )
    ]


def _import_problem(name: str, error: BaseException) -> Problem:
    """Points at the top-level line that failed, where there is one."""
    if isinstance(error, SyntaxError) and error.filename:
        fault = FileError(error.filename, error.msg, error.lineno, error.offset)
        return file_problem("builtins", fault)
    frames = [at for at in traceback.extract_tb(error.__traceback__) if at.name == "<module>"]
    if not frames:
        return Problem("builtins", f"the module cannot be imported: {error}", name)
    message = f"importing the module raised {type(error).__name__}: {error}"
    return file_problem("builtins", FileError(frames[0].filename, message, frames[0].lineno))
