"""What a tree says, apart from where it says it."""

from jostle_dsl import tree


def shape(root: tree.Node) -> list[tuple[object, ...]]:
    """Equal for two trees that differ only in layout. It is flat, as a long sum is a deep tree."""
    return [(type(node), *_fields(node)) for node in tree.walk(root)]


def _fields(node: tree.Node) -> list[object]:
    if isinstance(node, tree.Comment):
        return [node.text.rstrip()]
    names: tuple[str, ...] = node.__match_args__
    return [_outline(getattr(node, name)) for name in names]


def _outline(value: object) -> object:
    if isinstance(value, list):
        return [_outline(item) for item in value]
    return type(value) if isinstance(value, tree.Node | tree.Span) else value
