"""Keeps deep programs from exhausting Python's stack."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from jostle_dsl import tree

# One level of brackets can hold an operator of each precedence, and a pass spends a few calls
# on each of those.
_CALLS_PER_LEVEL = 60
_recursion_limit_lock = threading.RLock()

_NESTS = frozenset(
    {tree.If, tree.While, tree.Repeat, tree.ForEach, tree.ForRange, tree.After, tree.Every}
    | {tree.Group, tree.Vector, tree.ListOf, tree.MapOf, tree.Text}
    | {tree.Unary, tree.Field, tree.Index, tree.Call}
)


@contextmanager
def room_to_recurse(nesting: int) -> Iterator[None]:
    """Let a recursive pass go through any tree that nests no deeper than `nesting`."""
    with _recursion_limit_lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(min(before + nesting * _CALLS_PER_LEVEL, 2**31 - 1))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)


def first_too_deep(root: tree.File, limit: int) -> tree.Node | None:
    """The first node that lies inside more than `limit` levels of a handler or a value."""
    pending: list[tuple[tree.Node, int]] = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > limit:
            return node
        depth += type(node) in _NESTS
        pending += [(child, depth) for child in reversed(tree.children(node))]
    return None


def too_deep(limit: int) -> str:
    return f"this is nested deeper than the nesting limit of {limit}; split it into smaller steps"
