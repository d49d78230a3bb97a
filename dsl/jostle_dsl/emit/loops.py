"""Loops over counts, ranges and collections. Their hidden variables have spaces in their names."""

from collections.abc import Callable, Sequence

from jostle_dsl import tree
from jostle_dsl.emit.code import Code, call, literal
from jostle_dsl.emit.context import Context
from jostle_dsl.emit.expressions import Expressions
from jostle_dsl.emit.labels import label

_END = "a range's end"


class Loops:
    def __init__(
        self,
        context: Context,
        expressions: Expressions,
        block: Callable[[Sequence[tree.Statement]], None],
    ) -> None:
        self._context, self._body = context, context.body
        self._expressions, self._block = expressions, block

    def repeat(self, node: tree.Repeat) -> None:
        count = self._number(node.count, "the number of times to repeat")
        self._body.loop_counted("repeat turn", 1, count, lambda _: self._block(node.body))

    def over_range(self, node: tree.ForRange) -> None:
        """Each value is worked out from the start, so that fractional steps do not drift."""
        origin, bounds, body = node.span, node.range, self._body
        if not bounds.step and isinstance(bounds.low, tree.Number) and bounds.low.value == 0:
            self._from_zero(node)
            return
        with body.scope():
            start = body.declare("range start", self._number(bounds.low, "a range's start"))
            stop = body.temporary(self._number(bounds.high, _END))
            stride = self._number(bounds.step, "a step") if bounds.step else Code(origin, "1")
            step = body.declare("range step", stride)

            def take_turn(turn: Code) -> None:
                parts = body.read(start, origin), " + ", turn, " * ", body.read(step, origin)
                self._context.declare(node.name, Code(origin, *parts))
                self._block(node.body)

            inclusive = literal(bounds.inclusive)
            last = call(origin, "loops.last_turn", start.place, stop, step.place, inclusive)
            body.loop_counted("range turn", 0, last, take_turn)

    def _from_zero(self, node: tree.ForRange) -> None:
        """In the commonest range, the value is the number of the turn."""

        def take_turn(turn: Code) -> None:
            self._context.declare(node.name, turn)
            self._block(node.body)

        stop, inclusive = self._number(node.range.high, _END), literal(node.range.inclusive)
        last = call(node.span, "loops.last_turn", "0", stop, "1", inclusive)
        self._body.loop_counted("range turn", 0, last, take_turn)

    def over_collection(self, node: tree.ForEach) -> None:
        origin, body = node.span, self._body
        *index_name, item_name = node.names
        effects = self._context.source.effects
        if index_name and not effects.may_change_items_ahead(node.body, index_name[0]):
            self._in_place(node)
            return
        with body.scope():
            source = body.temporary(self._expressions.value(node.source))
            copy = literal(effects.may_change_a_list(node.body))
            function = "loops.values" if index_name else "loops.items"
            listed = call(origin, function, source, copy, label(node.source))
            items = body.declare("loop values" if index_name else "loop items", listed)
            keys = (
                body.declare("loop keys", call(origin, "loops.keys", source))
                if index_name
                else None
            )

            def take_turn(turn: Code) -> None:
                if keys:
                    key = call(origin, "loops.key", body.read(keys, origin), turn)
                    self._context.declare(index_name[0], key)
                item = Code(origin, body.read(items, origin), "[", turn, "]")
                self._context.declare(item_name, item)
                self._block(node.body)

            body.loop_counted("loop turn", 1, Code(origin, f"{items.place}.n"), take_turn)

    def _in_place(self, node: tree.ForEach) -> None:
        """`for key, item in source`, without a copy of the source. Its body has no `wait`."""
        origin, body = node.span, self._body
        key_name, item_name = node.names
        with body.scope():
            source = body.temporary(self._expressions.value(node.source))
            values = body.temporary(call(origin, "loops.live_values", source, label(node.source)))
            keys = body.temporary(call(origin, "loops.live_keys", source))

            def take_turn(turn: Code) -> None:
                item = call(origin, "loops.live_item", values, keys, turn)
                self._context.declare(key_name, call(origin, "loops.key", keys, turn))
                self._context.declare(item_name, item)
                self._block(node.body)

            count = call(origin, "loops.live_count", values, keys)
            body.loop_counted("loop turn", 1, count, take_turn)

    def _number(self, node: tree.Expression, role: str) -> Code:
        [value] = self._expressions.operands(node)
        if self._context.analysis.guaranteed(node) == "number":
            return value
        return call(node.span, "loops.number", value, literal(role), label(node))
