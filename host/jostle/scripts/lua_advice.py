"""Why a Lua global is nil, for `jostle check` and for errors at run time."""

import re
from typing import Final

from jostle_api.catalogue import LUA_GLOBALS, Catalogue
from jostle_api.rewriter import Rewritten
from jostle_physics.spelling import did_you_mean

_NO_LOADING = "scripts cannot load code from text or any path; use require"
_NO_ESCAPE = "it would let a script out of the sandbox"
WITHHELD: Final = {
    "io": "scripts cannot open files; use log to print, or a Python builtin",
    "os": "scripts cannot reach the system or its clock; use time or tick",
    "package": "require finds modules under the scene's folder by itself",
    "module": "a module returns a table",
    "collectgarbage": "the host manages the scripts' memory",
    "python": "give the host a Python function as a builtin instead",
    **dict.fromkeys(("load", "loadstring", "loadfile", "dofile"), _NO_LOADING),
    **dict.fromkeys(("debug", "ffi", "jit", "getfenv", "setfenv", "_ENV", "newproxy"), _NO_ESCAPE),
}
HABITS: Final = {
    "self": "; the script's own node is 'node'",
    "dt": "; it is a hook's second parameter, as in fixed_update(node, dt)",
    **dict.fromkeys(("null", "none", "None"), "; did you mean 'nil'?"),
    "wait": "; Lua waits with after(seconds, fn)",
    "True": "; did you mean 'true'?",
    "False": "; did you mean 'false'?",
}
_NIL_GLOBAL: Final = re.compile(r"attempt to [a-z ]+ global '([^']+)' \(a nil value\)")


def global_names(catalogue: Catalogue) -> list[str]:
    """All that every script can name."""
    declared = (name for each in catalogue for name in (each.name, *each.aliases))
    return sorted({*LUA_GLOBALS, *(name.partition(".")[0] for name in declared)})


def advised(message: str, rewritten: Rewritten, catalogue: Catalogue) -> str:
    """A run-time message, with the likely cause if it is about a global that was never set."""
    fault = _NIL_GLOBAL.fullmatch(message)
    if not fault or (name := fault[1]) not in rewritten.read:
        return message
    if name in WITHHELD:
        return f"{message}; {WITHHELD[name]}"
    if name in ("node", "params"):
        return f"{message}; a module has no '{name}', so pass it as an argument"
    if name in rewritten.local_names and name not in HABITS:
        return f"{message}; that local is declared later, or elsewhere"
    choices = [*global_names(catalogue), *rewritten.assigned, *rewritten.local_names]
    return message + (HABITS.get(name) or did_you_mean(name, choices))
