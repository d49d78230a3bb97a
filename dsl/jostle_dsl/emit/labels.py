"""What a run-time error calls the value that it is about."""

from jostle_dsl import tree
from jostle_dsl.emit.code import quote

# Enough for `self.body.velocity.x`; a longer path keeps its end.
_MAX_STEPS = 4


def label(expression: tree.Expression | None) -> str:
    """Lua text such as `"enemy.target"` or `"find(…)"`, or `nil` for a value with no name."""
    path = _path(expression, _MAX_STEPS) if expression else None
    return quote(path) if path else "nil"


def _path(expression: tree.Expression, steps: int) -> str | None:
    match tree.ungrouped(expression):
        case tree.Name(text=text):
            return text
        case tree.Field(owner=owner, name=name):
            return _owner(owner, steps) + f".{name.text}"
        case tree.Index(owner=owner, index=index):
            shown = index.spelling if isinstance(index, tree.Number) else _path(index, 0)
            return _owner(owner, steps) + f"[{shown or '…'}]"
        case tree.Call(callee=callee, arguments=arguments):
            return _owner(callee, steps) + ("(…)" if arguments else "()")
    return None


def _owner(owner: tree.Expression, steps: int) -> str:
    return (_path(owner, steps - 1) if steps > 1 else None) or "…"
