"""`expect`. Each side is evaluated once and kept, so that a failure can show it."""

from collections.abc import Sequence

from jostle_dsl import tree
from jostle_dsl.emit.code import Code, call
from jostle_dsl.emit.context import Context
from jostle_dsl.emit.expressions import Expressions
from jostle_dsl.emit.labels import label
from jostle_dsl.emit.operands import Operand
from jostle_dsl.emit.operators import COMPARISONS, negation, operation


class Expectations:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._body, self._expressions = context.body, expressions

    def expect(self, node: tree.Expect) -> None:
        for part in _conjuncts(node.condition):
            with self._body.scope():
                self._require(node, *self._judged(part))

    def expect_near(self, node: tree.ExpectNear) -> None:
        origin = node.span
        tolerance = node.tolerance or Code(origin, "testing.TOLERANCE")
        with self._body.scope():
            kept = self._kept(node.actual, node.expected, tolerance)
            names = label(node.actual), label(node.expected)
            notes = [
                call(origin, "testing.note_sides", *kept[:2], *names),
                call(origin, "testing.note_distance", *kept),
            ]
            self._require(node, call(origin, "testing.is_near", *kept), notes)

    def _judged(self, condition: tree.Expression) -> tuple[Code, list[Code]]:
        """Lua that says whether it holds, and the calls that tell of its values if not."""
        origin, side = condition.span, self._expressions.side
        match node := tree.ungrouped(condition):
            case tree.Unary(operator="not"):
                holds, notes = self._judged(node.operand)
                return negation(holds), notes
            case tree.Binary() if node.operator in COMPARISONS:
                left, right = self._kept(node.left, node.right)
                holds = operation(
                    origin, side(node.left, left), node.operator, side(node.right, right)
                )
                names = label(node.left), label(node.right)
                return holds, [call(origin, "testing.note_sides", left, right, *names)]
        [value] = self._kept(node)
        note = call(origin, "testing.note_value", value, label(node))
        return call(origin, "values.truthy", value), [note]

    def _kept(self, *operands: Operand) -> list[Code]:
        return [self._body.temporary(*self._expressions.operands(each)) for each in operands]

    def _require(
        self, node: tree.Expect | tree.ExpectNear, holds: Code, notes: Sequence[Code]
    ) -> None:
        origin, body = node.span, self._body

        def fail() -> None:
            for note in notes:
                body.add(origin, note)
            why = self._expressions.operands(node.why) if node.why else []
            body.add(origin, call(origin, "testing.fail", *why))

        body.add(origin, "testing.count()")
        body.branch([(lambda: negation(holds), fail)])


def _conjuncts(condition: tree.Expression) -> list[tree.Expression]:
    """The parts of `a and b and c`, so that a failure can show the one that is false."""
    parts, pending = [], [condition]
    while pending:
        node = tree.ungrouped(pending.pop())
        if isinstance(node, tree.Binary) and node.operator == "and":
            pending += [node.right, node.left]
        else:
            parts.append(node)
    return parts
