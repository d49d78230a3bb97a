"""Keeps every Lua expression within Lua's limits, and its parts in their order of evaluation."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from jostle_dsl import tree
from jostle_dsl.emit.body import Body
from jostle_dsl.emit.code import Code, call, joined

# An expression has at most MAX_OPERANDS operands, each within the two limits below. Together
# they stay inside the registers that the locals leave free, and inside the parser's depth.
MAX_OPERANDS = 40
_MAX_REGISTERS = 70
_MAX_SIZE = 3_000

Operand: TypeAlias = "tree.Expression | Code"


class Operands:
    def __init__(self, body: Body, translate: Callable[[tree.Expression], Code]) -> None:
        self._body, self._translate = body, translate

    def small(self, code: Code) -> Code:
        """`code`, or if it is too large to be an operand, a temporary that holds its value."""
        if code.registers > _MAX_REGISTERS or code.size > _MAX_SIZE:
            return self._body.hoist(code)
        return code

    def __call__(self, *operands: Operand) -> list[Code]:
        """Translate operands. Where one needs statements, those before it are evaluated first."""
        done: list[Code] = []
        evaluated = 0
        for operand in operands:
            mark = len(self._body.lines)
            code = self.small(operand if isinstance(operand, Code) else self._translate(operand))
            if len(self._body.lines) > mark:
                for offset, earlier in enumerate(done[evaluated:]):
                    done[evaluated + offset] = self._body.hoist(earlier, mark + offset)
                evaluated = len(done)
            done.append(code)
        return done

    def short_circuit(self, left: Code, operator: str, right: Callable[[], Code]) -> Code:
        left = self.small(left)
        mark = len(self._body.lines)
        return self._body.short_circuit(left, operator, self.small(right()), mark)

    def list_of(self, origin: tree.Span, items: Sequence[Operand]) -> Code:
        first = self(*items[:MAX_OPERANDS])
        sized = _array(origin, [*first, Code(origin, f"n = {len(first)}")])
        made = call(origin, "collections.list_of", sized)
        return self.fill(made, "lists.extend", items[MAX_OPERANDS:])

    def fill(self, collection: Code, function: str, items: Sequence[Operand]) -> Code:
        """Add any number of items, a batch for each call of `function(collection, array, n)`."""
        origin = collection.origin
        for batch in batches(items):
            collection, *codes = self(collection, *batch)
            collection = call(origin, function, collection, _array(origin, codes), str(len(codes)))
        return collection

    def call(
        self, origin: tree.Span, function: str, leading: Sequence[Operand], rest: Sequence[Operand]
    ) -> Code:
        """A call with a few `leading` arguments and any number after them."""
        if len(rest) <= MAX_OPERANDS:
            return call(origin, function, *self(*leading, *rest))
        held = [self._body.hoist(code) for code in self(*leading)]
        return call(
            origin, function, *held, call(origin, "lists.spread", self.list_of(origin, rest))
        )


def batches(items: Sequence[Operand]) -> Iterator[Sequence[Operand]]:
    return (items[start : start + MAX_OPERANDS] for start in range(0, len(items), MAX_OPERANDS))


def _array(origin: tree.Span, items: Sequence[Code]) -> Code:
    return Code(origin, "{", *joined(items), "}")
