"""Rewrites a user's Lua file into the chunk that the runtime loads, keeping every line in place.

The text goes through `lexer`, then `statements` (which notes an `outline` of what must change),
then `slots` (where each variable lives) and `emitter` (which edits the tokens).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from jostle_api.rewriter.emitter import edit_tokens, emit
from jostle_api.rewriter.functions import Functions, outermost_functions
from jostle_api.rewriter.lexer import tokenize
from jostle_api.rewriter.messages import Wording
from jostle_api.rewriter.names import BOUND
from jostle_api.rewriter.slots import Slots
from jostle_api.rewriter.source import LuaSyntaxError, Position
from jostle_api.rewriter.statements import parse
from jostle_api.rewriter.uses import Use, global_uses

__all__ = ["LuaSyntaxError", "Position", "Rewritten", "Use", "rewrite"]

# `require` gives these without looking for a file.
_LIBRARIES = frozenset(("bit", "coroutine", "math", "string", "table"))


@dataclass(frozen=True)
class Rewritten:
    """A file's chunk, and what was learnt about its names. Each dict is in source order."""

    lua: str
    """Called with `(steps, exceeded, pass, writable)`, it returns
    `factory(globals, locals, bound)`, which returns `top_level, rebind`."""
    functions: Functions | None
    assigned: dict[str, Position]
    """The first assignment of each global."""
    read: dict[str, Position]
    """The first read of each global that is never assigned."""
    local_slots: dict[str, Position]
    """The declaration of each key of `locals`: `name`, `name#1` (shadowed), `name@1` (in a do)."""
    local_names: list[str]
    """Of all locals and parameters, at any depth."""
    requires: dict[str, int]
    """The first line of each module that is required by a literal name."""
    uses: Callable[[], Iterator[Use]] = field(repr=False, compare=False)
    """Every read of a global that is never assigned, and of its members."""
    _wording: Wording = field(repr=False, compare=False)

    @property
    def binds(self) -> bool:
        """Whether it may read `bound`, which its first line names in any case."""
        return self.lua.count(BOUND) > 1

    def plain_message(self, text: str, line: int | None = None) -> str:
        """Lua's message about this chunk, with variables called what the source calls them.

        The line tells a variable from a field of the same name. It is read from the message's own
        `file:line:` when not given.
        """
        return self._wording.plain(text, line)


def rewrite(source: str, *, is_bound: Callable[[str], bool], max_nesting: int) -> Rewritten:
    """Check and rewrite one file, or raise `LuaSyntaxError` for its first fault.

    `is_bound` says which builtins are read from the instance's own table.
    """
    tokens = tokenize(source)
    outline = parse(tokens, max_nesting)
    slots = Slots(outline)
    requires: dict[str, int] = {}
    for callee, module in outline.requires:
        if slots.is_builtin(callee) and module not in _LIBRARIES:
            requires.setdefault(module, tokens.line(callee.token))
    edited = edit_tokens(tokens, outline, slots, is_bound)
    return Rewritten(
        lua=emit(tokens, edited),
        functions=outermost_functions(tokens, outline, edited, is_bound),
        assigned={name: tokens.position(token) for name, token in slots.assigned.items()},
        read={name: tokens.position(token) for name, token in slots.read.items()},
        local_slots={key: tokens.position(local.token) for local, key in slots.keys.items()},
        local_names=list(dict.fromkeys(local.name for local in outline.locals)),
        requires=requires,
        uses=partial(global_uses, tokens, outline, slots),
        _wording=Wording(tokens, outline, slots),
    )
