"""A second chunk with only a file's outermost functions, for the twins of lua/twins.lua."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jostle_api.rewriter.lexer import Tokens
from jostle_api.rewriter.names import HEAD
from jostle_api.rewriter.outline import FunctionBody, Outline

# What can make a top level's result differ from one instance to the next, besides bound builtins.
_PERSONAL = frozenset(("node", "params", "time", "tick", "_G", "require"))


class Functions(NamedTuple):
    lua: str
    """Like the file's own chunk, but its factory returns the functions, each on its own lines."""
    place_by_last_line: dict[str, int]


def outermost_functions(
    tokens: Tokens, outline: Outline, edited: Sequence[str], is_bound: Callable[[str], bool]
) -> Functions | None:
    """None if the code around them may depend on the instance. `edited` is each token's output."""
    bodies: list[FunctionBody] = []
    for body in sorted(outline.function_bodies):
        if not bodies or body.opener > bodies[-1].end:
            bodies.append(body)
    is_inside = bytearray(len(edited))
    for opener, end, _ in bodies:
        is_inside[opener:end] = b"\1" * (end - opener)
    for each in outline.references:
        if each.local is None and not is_inside[each.token]:
            is_random = each.name == "math" and tokens.texts[each.token + 2].startswith("random")
            if each.name in _PERSONAL or is_random or is_bound(each.name):
                return None
    parts, line = [HEAD, "{"], 1
    for opener, end, is_method in bodies:
        own_self = "" if not is_method else "self" if tokens.kinds[opener + 1] == ")" else "self,"
        parts += ["\n" * (tokens.line(opener) - line), "function(", own_self]
        parts += map(str.__add__, tokens.gaps[opener + 1 : end], edited[opener + 1 : end])
        parts += [tokens.gaps[end], " end,"]
        line = tokens.line(end)
    last_lines = [tokens.line(body.end) for body in bodies]
    sharing = Counter(last_lines)
    places = {str(last): place for place, last in enumerate(last_lines, 1) if sharing[last] == 1}
    return Functions("".join(parts) + "} end", places)
