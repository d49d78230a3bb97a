"""Checks the globals that a Lua file reads against those that the sandbox has."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Final

from jostle.host import Host
from jostle.scripts.lua_advice import HABITS, WITHHELD, global_names, in_plain_lua
from jostle.scripts.units import Unit
from jostle_api.catalogue import LUA_GLOBALS, Catalogue
from jostle_api.rewriter import Rewritten, Use
from jostle_physics.spelling import did_you_mean

# What these hold differs from one instance to the next.
_PER_INSTANCE: Final = ("node", "params", "_G")
# A search for a spelling is slow, and a file with more unknown names has another trouble.
_MOST_SUGGESTIONS: Final = 100
_SLIP: Final = 0.8


class LuaNames:
    def __init__(self, builtins: Iterable[Callable[..., Any]], vm: str | None) -> None:
        scene = {"nodes": [{"scripts": ["probe.lua"]}]}
        self._host = Host(scene, Path(__file__).parent, builtins=builtins, vm=vm, strict=True)
        self._ask = self._host.nodes[0].scripts[0].call
        self._globals = global_names(Catalogue(builtins))

    def close(self) -> None:
        self._host.close()

    def check(self, unit: Unit, rewritten: Rewritten) -> None:
        """Complain once of each unknown name. An error is sure to fail, or plainly a slip."""
        by_name: dict[tuple[str, str | None], list[Use]] = {}
        for use in rewritten.uses():
            by_name.setdefault((use.name, use.member), []).append(use)
        known = {name for name in rewritten.read if self._ask("has_global", name)}
        own = [*rewritten.assigned, *rewritten.local_names]
        for (name, member), uses in by_name.items():
            is_tested = any(use.role == "tested" for use in uses)
            failing = None if is_tested else next((u for u in uses if u.role == "needed"), None)
            if member is None and name not in known:
                choices = [*self._globals, *own] if len(unit.problems) < _MOST_SUGGESTIONS else []
                if not (is_tested or failing) and _is_a_slip(name, choices):
                    failing = uses[0]
                # Through `_G`, a file can make globals whose names it never spells.
                failing = None if "_G" in rewritten.read else failing
                _complain(unit, *_unknown_global(name, choices), failing, uses[0])
            elif member is not None and name in known and name not in _PER_INSTANCE:
                self._check_member(unit, name, member, failing, uses[0])

    def _check_member(
        self, unit: Unit, name: str, member: str, failing: Use | None, first: Use
    ) -> None:
        answer = self._ask("look_up", name, member)
        if answer == "refused" or (answer == "absent" and name in LUA_GLOBALS):
            members = self._ask("members", name).split()
            advice = in_plain_lua(name, member) or did_you_mean(member, members)
            message = f"'{name}' has no field '{member}'{advice}"
            _complain(
                unit, "unknown-field", message, first if answer == "refused" else failing, first
            )


def _is_a_slip(name: str, choices: list[str]) -> bool:
    return name in HABITS or bool(get_close_matches(name[:100], choices, 1, _SLIP))


def _unknown_global(name: str, choices: list[str]) -> tuple[str, str]:
    if name in WITHHELD:
        return "sandboxed-name", f"'{name}' is not available in the sandbox: {WITHHELD[name]}"
    if name in choices and name not in HABITS:
        return "unknown-name", f"'{name}' is nil here: that local is declared later, or elsewhere"
    advice = HABITS.get(name) or did_you_mean(name, choices)
    return "unknown-name", f"'{name}' is not a builtin, and this file never assigns it{advice}"


def _complain(unit: Unit, code: str, message: str, failing: Use | None, first: Use) -> None:
    unit.complain(code, message, *(failing or first).position, "error" if failing else "warning")
