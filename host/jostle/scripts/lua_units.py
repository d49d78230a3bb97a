"""Compiles a Lua file: the rewriter, and what the host reads off its names."""

import re
from collections import Counter
from difflib import get_close_matches
from typing import Final

from jostle.node_fields import NODE_FIELDS
from jostle.scripts.lua_advice import advised
from jostle.scripts.units import Program, Unit
from jostle_api.catalogue import Catalogue
from jostle_api.hooks import HOOKS
from jostle_api.limits import Limits
from jostle_api.rewriter import LuaSyntaxError, Rewritten, rewrite
from jostle_physics.spelling import fold

_HOOK_BY_FOLD: Final = {fold(name): name for name in HOOKS}
_OTHER_ENGINES_HOOKS: Final = {
    "init": "start",
    "ready": "start",
    "onstart": "start",
    "onupdate": "update",
    "process": "update",
    "physicsprocess": "fixed_update",
    "ontick": "fixed_update",
    "oncollision": "on_collision_enter",
    "oncollide": "on_collision_enter",
    "ontrigger": "on_trigger_enter",
    "onmessage": "on_event",
    "oninput": "fixed_update",
    "keypressed": "fixed_update",
}
_NEAR_MISS: Final = 0.8


def compile_lua(file: str, text: str, catalogue: Catalogue, limits: Limits) -> Unit:
    unit = Unit(file, text, "lua")
    try:
        rewritten = rewrite(text, is_bound=catalogue.acts_as_caller, max_nesting=limits.nesting)
    except LuaSyntaxError as error:
        unit.complain("syntax", error.message, error.line, error.column)
        return unit
    assigned = rewritten.assigned
    hook_keys: dict[str, str] = {}
    for name in assigned:
        if (hook := _HOOK_BY_FOLD.get(fold(name))) and (name == hook or hook not in hook_keys):
            hook_keys[hook] = name
    params_line = assigned["defaults"].line if "defaults" in assigned else None
    unit.lua, unit.binds = rewritten.lua, rewritten.binds
    unit.reword = lambda said, at: advised(
        rewritten.plain_message(said, at), unit.source_line(at) or "", rewritten, catalogue
    )
    unit.functions = rewritten.functions._asdict() if rewritten.functions else None
    unit.programs = [Program(unit.stem, hook_keys, list(assigned), params_line=params_line)]
    unit.local_slots = list(rewritten.local_slots)
    unit.hidden_builtins = [name for name in assigned if _hides_builtin(name, text, catalogue)]
    _warn_of_names(unit, rewritten, hook_keys)
    _warn_of_missing_node(unit, rewritten, hook_keys)
    return unit


def _hides_builtin(name: str, text: str, catalogue: Catalogue) -> bool:
    """Whether a global with a builtin's name is plainly a variable: it is never called."""
    if not catalogue.find(name):
        return False
    return not re.search(rf"(?<![\w.:]){re.escape(name)}\s*[({{\"']", text)


def _warn_of_names(unit: Unit, rewritten: Rewritten, hook_keys: dict[str, str]) -> None:
    mentions = Counter(re.findall(r"\w+", unit.text))
    functions = set(re.findall(r"function\s+(\w+)\s*\(", unit.text))
    for name, (line, column) in rewritten.assigned.items():
        if name in NODE_FIELDS:
            message = f"the node's own field '{name}' hides this global from other scripts"
            unit.complain("hidden-variable", message, line, column, "warning")
        elif name in functions and name not in hook_keys.values():
            hook = _intended_hook(name)
            if hook and fold(name) == fold(hook):
                message = f"'{name}' is a second spelling of '{hook_keys[hook]}', and is not called"
                unit.complain("near-miss-hook", message, line, column, "warning")
            elif hook and mentions[name] == 1:
                message = f"'{name}' is not a hook, so nothing calls it; did you mean '{hook}'?"
                unit.complain("near-miss-hook", message, line, column, "warning")
    for name, (line, column) in rewritten.local_slots.items():
        if fold(name) in _HOOK_BY_FOLD and name in functions and mentions[name] == 1:
            message = f"a local function is not a hook; write 'function {name}' without 'local'"
            unit.complain("near-miss-hook", message, line, column, "warning")
        elif name == "defaults" and mentions[name] == 1:
            message = "a local declares no params; write 'defaults' without 'local'"
            unit.complain("hidden-variable", message, line, column, "warning")


def _warn_of_missing_node(unit: Unit, rewritten: Rewritten, hook_keys: dict[str, str]) -> None:
    """LÖVE's `update(dt)` would take the node for `dt`."""
    for key in hook_keys.values():
        line, column = rewritten.assigned[key]
        if re.search(rf"function\s+{key}\s*\(\s*dt\s*\)", unit.source_line(line) or ""):
            message = f"a hook's first parameter is the node; write 'function {key}(node, dt)'"
            unit.complain("near-miss-hook", message, line, column, "warning")


def _intended_hook(name: str) -> str | None:
    folded = fold(name)
    near = [
        hook
        for hook in get_close_matches(folded[:100], _HOOK_BY_FOLD, cutoff=_NEAR_MISS)
        # `restart` and `update_ui` are names of their own, not slips.
        if abs(len(hook) - len(folded)) <= (2 if len(hook) > 8 else 1)
    ]
    return _OTHER_ENGINES_HOOKS.get(folded) or (_HOOK_BY_FOLD[near[0]] if near else None)
