"""Chooses the writes that the runtime must look at first, as Lua would let them do harm or nothing.

Lua asks no metatable about a slot that is filled, such as a vector's `[1]`, and a list that is read
from a component is a plain copy. A check on every write would slow all code that fills a table, so
only those that look like one of these mistakes get one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from jostle_api.rewriter.lexer import Tokens
from jostle_api.rewriter.outline import Chain, Local, Outline, Reference
from jostle_physics.components import COMPONENTS
from jostle_physics.spelling import fold

_COPIED_FIELDS = {"tags"} | {
    fold(name)
    for component in COMPONENTS.values()
    for name, field in component.fields.items()
    if field.kind in ("list", "map")
}
_AXES = ("1", "2", "3", "4")  # where a vector or a colour keeps its numbers
_VECTOR_MAKERS = ("vec2", "vec3")
_VECTOR_FIELDS = {
    *("position", "pos", "worldposition", "rotation", "scale"),
    *("velocity", "angularvelocity", "point", "normal"),
}


class Guard(NamedTuple):
    """Around the tokens from `first` up to `step`, the dot or bracket that follows them."""

    root: Reference | None
    first: int
    step: int
    copied_field: str | None = None


def guards(tokens: Tokens, outline: Outline) -> Iterator[Guard]:
    texts = tokens.texts
    vectors = {_variable(name) for name, value in outline.givens if _is_vector(texts, value)}
    references = {each.token: each for each in outline.references}

    def may_be_an_axis(target: Chain) -> bool:
        root, bracket, key = target.root, target.step_start, target.step_start + 1
        if target.last == key + 1:
            if key not in references:
                return texts[key] in _AXES
            if references[key].local in outline.axis_counters:
                return True
        if root and bracket == root.token + 1:
            return _variable(root) in vectors
        return texts[bracket - 2] == "." and fold(texts[bracket - 1]) in _VECTOR_FIELDS

    for target in outline.item_writes:
        if target.step == "index" and may_be_an_axis(target):
            yield Guard(target.root, target.first, target.step_start)
        yield from _copies(texts, target, target.step_start)
    for argument in outline.changed_arguments:
        yield from _copies(texts, argument, argument.last + 1)


def _copies(texts: list[str], chain: Chain, end: int) -> Iterator[Guard]:
    for dot in chain.dots:
        if dot < end and fold(texts[dot + 1]) in _COPIED_FIELDS:
            yield Guard(chain.root, chain.first, dot, texts[dot + 1])


def _variable(name: Reference) -> Local | str:
    return name.local or name.name


def _is_vector(texts: list[str], value: Chain) -> bool:
    if value.step == "call":
        return value.step_start == value.first + 1 and texts[value.first] in _VECTOR_MAKERS
    return value.step == "field" and fold(texts[value.last]) in _VECTOR_FIELDS
