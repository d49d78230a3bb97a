"""What only the tree can tell about a token: `end` may be a field, and `-` may be a sign."""

from jostle_dsl import tree
from jostle_dsl.tokens import BRACKETS, Token

_BLOCKS = (
    *(tree.Behavior, tree.State, tree.Handler, tree.Function, tree.Test, tree.If),
    *(tree.While, tree.Repeat, tree.ForEach, tree.ForRange, tree.After, tree.Every),
)


class Roles:
    """Tokens are known by the line and column at which they start or end."""

    def __init__(self, root: tree.File) -> None:
        self._opener_starts: set[tuple[int, int]] = set()
        self._divider_starts: set[tuple[int, int]] = set()
        self._closer_ends: set[tuple[int, int]] = set()
        self._clinging_ends: set[tuple[int, int]] = set()
        for node in tree.walk(root):
            self._note(node)

    def _note(self, node: tree.Node) -> None:
        if isinstance(node, _BLOCKS):
            self._opener_starts.add(node.span[:2])
            self._closer_ends.add(node.span[2:])
        match node:
            case tree.If():
                dividers = [*(branch.span for branch in node.branches[1:]), node.else_span]
                self._divider_starts.update(span[:2] for span in dividers if span)
            case tree.Call(callee=head) | tree.Index(owner=head) | tree.Function(name=head):
                self._clinging_ends.add(head.span[2:])
            case tree.Unary(operator="-"):
                self._clinging_ends.add((node.span.line, node.span.column + 1))

    def opens(self, token: Token) -> bool:
        return token.kind in BRACKETS or token.span[:2] in self._opener_starts

    def divides(self, token: Token) -> bool:
        """Whether it is the `elif` or `else` of an `if`."""
        return token.span[:2] in self._divider_starts

    def closes(self, token: Token) -> bool:
        return token.kind in BRACKETS.values() or token.span[2:] in self._closer_ends

    def clings(self, token: Token) -> bool:
        """Whether it is a sign, or comes just before the bracket of a call, an index or a `fn`."""
        return token.span[2:] in self._clinging_ends
