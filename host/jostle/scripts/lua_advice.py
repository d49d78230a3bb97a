"""Why a Lua global or function is nil, for `jostle check` and for errors at run time."""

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
    **dict.fromkeys(("wait", "task"), "; Lua waits with after(seconds, fn)"),
    "love": "; hooks are plain functions such as update(node, dt), and `jostle api` lists builtins",
    "go": "; a node has fields, as in node.position, and find(name) gives another",
    "msg": "; send with emit(name, data, to), and hear it in on_event",
    "vmath": "; vectors are made by vec2 and vec3, and have methods",
    "workspace": "; find(name) gives a node",
    "True": "; did you mean 'true'?",
    "False": "; did you mean 'false'?",
}
# What other engines add to Lua's libraries.
_IN_PLAIN_LUA: Final = {
    "math.clamp": "math.max(low, math.min(high, x))",
    "math.round": "math.floor(x + 0.5)",
    "math.sign": "x > 0 and 1 or x < 0 and -1 or 0",
    "math.lerp": "a + (b - a) * t",
    "string.split": 'for word in text:gmatch("[^,]+")',
    "string.trim": 'text:match("^%s*(.-)%s*$")',
    **dict.fromkeys(("table.find", "table.clone", "table.clear"), "a loop over pairs(t)"),
}
_NIL_FUNCTION: Final = re.compile(r"attempt to call (field|method) '(\w+)' \(a nil value\)")
_OWN_FUNCTION: Final = re.compile(r"attempt to index global '(\w+)' \(a function value\)")
_BARE_LOOP: Final = re.compile(r"\bfor\s[\w\s,]+\sin\s+(?:[\w.]+\s+do\b|\{)")
_NIL_GLOBAL: Final = re.compile(r"attempt to [a-z ]+ global '([^']+)' \(a nil value\)")


def global_names(catalogue: Catalogue) -> list[str]:
    """All that every script can name."""
    declared = (name for each in catalogue for name in (each.name, *each.aliases))
    return sorted({*LUA_GLOBALS, *(name.partition(".")[0] for name in declared)})


def in_plain_lua(library: str, member: str) -> str:
    """A clause on how to do without a function that Lua lacks, or nothing."""
    way = _IN_PLAIN_LUA.get(f"{library}.{member}")
    return f"; Lua has no {library}.{member}, so write {way}" if way else ""


def advised(message: str, line: str, rewritten: Rewritten, catalogue: Catalogue) -> str:
    """A run-time message about this line of source, with its likely cause."""
    if call := _NIL_FUNCTION.fullmatch(message):
        if library := re.search(rf"\b(math|string|table)\.{call[2]}\b", line):
            return message + in_plain_lua(library[1], call[2])
        return message + (in_plain_lua("string", call[2]) if call[1] == "method" else "")
    if re.match(r"attempt to call .*a table value", message) and _BARE_LOOP.search(line):
        return f"{message}; loop over pairs(t) or ipairs(t)"
    own = _OWN_FUNCTION.fullmatch(message)
    if own and own[1] in rewritten.assigned and own[1] in global_names(catalogue):
        return f"{message}; this file's function hides Jostle's '{own[1]}', so rename it"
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
