"""Optional packages, which are imported only when something needs them."""

import os
from importlib import import_module
from types import ModuleType

from jostle_physics.errors import JostleError


class MissingExtraError(JostleError, ImportError):
    """An optional package is not installed."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that one of Jostle's extras installs."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # stdout may be JSON
    try:
        return import_module(module)
    except ImportError as error:
        if (error.name or "").partition(".")[0] != module.partition(".")[0]:
            raise
        advice = f'install the "{extra}" extra: pip install "path/to/jostle[{extra}]"'
        raise MissingExtraError(f"{module} is not installed; {advice}") from None
