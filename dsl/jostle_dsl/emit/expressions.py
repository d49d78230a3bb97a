"""Expressions, as values and as conditions."""

from functools import partial

from jostle_dsl import tree
from jostle_dsl.emit.calls import Calls
from jostle_dsl.emit.code import Code, Part, call, joined, member, number, quote
from jostle_dsl.emit.context import Context
from jostle_dsl.emit.labels import label
from jostle_dsl.emit.names import read_name
from jostle_dsl.emit.operands import MAX_OPERANDS, Operand, Operands, batches
from jostle_dsl.emit.operators import COMPARISONS, Side, negation, operation

_LOGICAL = ("and", "or")
_AXES = {"x": 1, "y": 2, "z": 3}


class Expressions:
    def __init__(self, context: Context) -> None:
        self._context, self._analysis = context, context.analysis
        self.operands = Operands(context.body, self.value)
        self._calls = Calls(context, self.operands)

    def value(self, node: tree.Expression) -> Code:
        origin = node.span
        if binding := self._analysis.bindings.get(node):
            return read_name(self._context, node, binding)
        match node:
            case tree.Number():
                return Code(origin, number(node.value))
            case tree.Binary():
                return self._chain(node)
            case tree.Call():
                return self._calls.translate(node)
            case tree.Field():
                return self.field(node, *self.operands(node.owner))
            case tree.Index():
                return self.index(node, *self.operands(node.owner, node.index))
            case tree.Text():
                return self._text(node)
            case tree.Group():
                return self.value(node.inner)
            case tree.Unary():
                return self._unary(node)
            case tree.Boolean():
                return Code(origin, "true" if node.value else "false")
            case tree.Nothing():
                return Code(origin, "nil")
            case tree.Color():
                return call(origin, "color.new", *map(number, node.rgba))
            case tree.Vector():
                return self._vector(node)
            case tree.ListOf():
                return self.operands.list_of(origin, node.items)
            case tree.MapOf():
                return self._map(node)
        raise AssertionError(f"no Lua for {type(node).__name__}")

    def condition(self, node: tree.Expression) -> Code:
        """Lua that is true or false as `node` counts as true or false."""
        node = tree.ungrouped(node)
        if not (isinstance(node, tree.Binary) and node.operator in _LOGICAL):
            return self._truth(node, self.operands.small(self.value(node)))
        steps = []
        while isinstance(node, tree.Binary) and node.operator in _LOGICAL:
            steps.append(node)
            node = node.left
        test = self.condition(node)
        for step in reversed(steps):
            right = partial(self.condition, step.right)
            test = self.operands.short_circuit(test, step.operator, right)
        return test

    def _truth(self, node: tree.Expression, value: Code) -> Code:
        if self._is_bool(node):
            return value
        if self._analysis.guaranteed(node) == "number":
            return Code(node.span, value.tight(), " ~= 0", loose=True)
        return call(node.span, "values.truthy", value)

    def _is_bool(self, node: tree.Expression) -> bool:
        compares = isinstance(node, tree.Binary) and node.operator in COMPARISONS
        return compares or self._analysis.guaranteed(node) == "bool"

    def side(self, node: tree.Expression, code: Code) -> Side:
        return Side(node, self._analysis.guaranteed(node), code)

    def _chain(self, last: tree.Binary) -> Code:
        first, steps = tree.chain(last)
        result = self.value(first)
        for step in steps:
            if step.operator in _LOGICAL:
                result = self._choice(result, step)
                continue
            left, right = self.operands(result, step.right)
            sides = self.side(step.left, left), self.side(step.right, right)
            result = operation(step.operator_span, sides[0], step.operator, sides[1])
        return result

    def _choice(self, left: Code, step: tree.Binary) -> Code:
        """`and` or `or` as a value. Lua counts 0, "" and empty collections as true."""
        origin, right = step.operator_span, partial(self.value, step.right)
        if self._is_bool(step.left):
            return self.operands.short_circuit(left, step.operator, right)
        left = self.operands.small(left)
        if step.operator == "or":
            return self.operands.short_circuit(call(origin, "values.if_true", left), "or", right)
        either = self.operands.short_circuit(call(origin, "values.box_if_false", left), "or", right)
        return call(origin, "values.unbox", either)

    def _unary(self, node: tree.Unary) -> Code:
        if node.operator == "not":
            return negation(self.operands.small(self.condition(node.operand)))
        [operand] = self.operands(node.operand)
        if self._analysis.guaranteed(node.operand) in ("number", "vec"):
            return Code(node.span, "-", operand.tight(), loose=True)
        return call(node.span, "ops.negate", operand, label(node.operand))

    def field_name(self, node: tree.Field) -> str:
        return self._analysis.spellings.get(node, node.name.text)

    def field(self, node: tree.Field, owner: Code) -> Code:
        origin, name = node.name.span, self.field_name(node)
        kind = self._analysis.guaranteed(node.owner)
        if node in self._analysis.possible_copies:
            owner = call(origin, "access.changeable", owner, quote(name))
        if kind == "vec" and name in _AXES:
            return Code(origin, owner.tight(), f"[{_AXES[name]}]")
        if kind == "node" and node in self._analysis.spellings:
            return Code(origin, owner.tight(), member("", name))
        return call(origin, "access.field", owner, quote(name), label(node.owner))

    def index(self, node: tree.Index, owner: Code, index: Code) -> Code:
        return call(node.span, "access.index", owner, index, label(node.owner))

    def _text(self, node: tree.Text) -> Code:
        origin = node.span
        if (plain := node.plain) is not None:
            return Code(origin, quote(plain))
        parts = [Code(origin, quote(p)) if isinstance(p, str) else p for p in node.parts]
        # Each value is shown before the next is evaluated, which might change it.
        showing = Operands(self._context.body, self._shown)
        so_far: list[Code] = []
        for batch in batches(parts):
            pieces = [piece.tight() for piece in showing(*so_far, *batch)]
            so_far = [Code(origin, *joined(pieces, " .. "), loose=len(pieces) > 1)]
        return so_far[0]

    def _shown(self, node: tree.Expression) -> Code:
        return call(node.span, "values.show", *self.operands(node))

    def _vector(self, node: tree.Vector) -> Code:
        components = self.operands(*node.components)
        for index, component in enumerate(node.components):
            if self._analysis.guaranteed(component) != "number":
                checked = call(component.span, "ops.component", components[index], label(component))
                components[index] = checked
        return call(node.span, "vec3.new", *components, *["0"] * (3 - len(components)))

    def _map(self, node: tree.MapOf) -> Code:
        names = [entry.key.text for entry in node.entries if isinstance(entry.key, tree.Word)]
        if 0 < len(node.entries) == len(set(names)) <= MAX_OPERANDS:
            return self._record(node, names)
        items: list[Operand] = []
        for entry in node.entries:
            key = entry.key
            items += [Code(key.span, quote(key.text)) if isinstance(key, tree.Word) else key]
            items.append(entry.value)
        return self.operands.fill(call(node.span, "collections.map"), "maps.extend", items)

    def _record(self, node: tree.MapOf, names: list[str]) -> Code:
        """A map whose keys are all words is made at once, at its full size."""
        values = self.operands(*(entry.value for entry in node.entries))
        parts: list[Part] = []
        for name, value in zip(names, values, strict=True):
            parts += [f"[{quote(name)}] = ", value, ", "]
        layout = self._context.source.layout(names)
        function = "map_of" if self._context.is_top_level else "map_like"
        if function == "map_like" and len(names).bit_count() == 1:
            # LuaJIT's table would be full, and have to grow to take its layout.
            parts += ["[true] = nil", ", "]
        held = Code(node.span, "{", *parts[:-1], "}")
        return call(node.span, f"collections.{function}", layout, held)
