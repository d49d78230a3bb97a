"""Arithmetic and comparisons: Lua's own operators where the types make them safe."""

from typing import NamedTuple

from jostle_dsl import tree
from jostle_dsl.emit.code import Code, call
from jostle_dsl.emit.labels import label

_CHECKED = {
    "+": "ops.add",
    "-": "ops.subtract",
    "*": "ops.multiply",
    "/": "ops.divide",
    "%": "ops.remainder",
    "<": "ops.less",
    "<=": "ops.at_most",
    ">": "ops.greater",
    ">=": "ops.at_least",
}
_VECTOR_OPERATIONS = {
    ("vec", "+", "vec"),
    ("vec", "-", "vec"),
    ("vec", "*", "number"),
    ("number", "*", "vec"),
    ("vec", "/", "number"),
}
# Lua's == is right whenever one side is one of these.
_SIMPLE = {"number", "bool", "string", "none"}

COMPARISONS = {"==", "!=", "<", "<=", ">", ">=", "in", "not in"}


class Side(NamedTuple):
    source: tree.Expression
    kind: str | None  # its guaranteed type
    code: Code


def operation(origin: tree.Span, left: Side, operator: str, right: Side) -> Code:
    """Any binary operator but `and` and `or`."""
    if operator in ("in", "not in"):
        test = call(origin, "values.is_in", left.code, right.code, label(right.source))
        return test if operator == "in" else negation(test)
    if operator in ("==", "!="):
        if left.kind in _SIMPLE or right.kind in _SIMPLE:
            return _plain(origin, left, "==" if operator == "==" else "~=", right)
        test = call(origin, "values.equal", left.code, right.code)
        return test if operator == "==" else negation(test)
    if _cannot_fail(left, operator, right):
        return _plain(origin, left, operator, right)
    names = [label(left.source), label(right.source)]
    while names and names[-1] == "nil":
        names.pop()
    return call(origin, _CHECKED[operator], left.code, right.code, *names)


def negation(test: Code) -> Code:
    return Code(test.origin, "not ", test.tight(), loose=True)


def _cannot_fail(left: Side, operator: str, right: Side) -> bool:
    if operator in ("/", "%"):
        divisor = tree.ungrouped(right.source)
        if not isinstance(divisor, tree.Number) or divisor.value == 0:
            return False
    kinds = (left.kind, operator, right.kind)
    return left.kind == right.kind == "number" or kinds in _VECTOR_OPERATIONS


def _plain(origin: tree.Span, left: Side, operator: str, right: Side) -> Code:
    return Code(origin, left.code.tight(), f" {operator} ", right.code.tight(), loose=True)
