"""Assignments. Each part of a target is evaluated once."""

from collections.abc import Callable
from typing import NamedTuple

from jostle_dsl import analysis as found
from jostle_dsl import tree
from jostle_dsl.emit.code import Code, call, member, number, quote
from jostle_dsl.emit.context import Context
from jostle_dsl.emit.expressions import Expressions
from jostle_dsl.emit.labels import label
from jostle_dsl.emit.names import module_value
from jostle_dsl.emit.operators import operation

_COMPONENTS = frozenset("xyzrgba")


class _Place(NamedTuple):
    read: Callable[[], Code]
    write: Callable[[Code], None]


class Assignments:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context, self._analysis, self._body = context, context.analysis, context.body
        self._expressions, self._operands = expressions, expressions.operands

    def assign(self, node: tree.Assign) -> None:
        target = tree.ungrouped(node.target)
        if isinstance(target, tree.Name):
            self._store(node, self._place(target))
            return
        with self._body.scope():
            if isinstance(target, tree.Field) and self._may_be_a_component(target):
                self._store(node, self._component_place(target))
            else:
                self._store(node, self._place(target))

    def _store(self, node: tree.Assign, place: _Place) -> None:
        if node.operator == "=":
            place.write(*self._operands(node.value))
            return
        old, change = self._operands(place.read(), node.value)
        left = self._expressions.side(node.target, old)
        right = self._expressions.side(node.value, change)
        place.write(operation(node.span, left, node.operator[0], right))

    def _place(self, target: tree.Expression) -> _Place:
        origin = target.span
        if isinstance(binding := self._analysis.bindings.get(target), found.ModuleMember):
            assert isinstance(target, tree.Field)
            module = Code(origin, module_value(binding.module))
            return _Place(
                lambda: self._expressions.value(target),
                lambda value: self._write_field(target, module, value),
            )
        if isinstance(target, tree.Field):
            owner = self._held(target.owner)
            return _Place(
                lambda: self._expressions.field(target, owner),
                lambda value: self._write_field(target, owner, value),
            )
        if isinstance(target, tree.Index):
            owner, index, name = (
                self._held(target.owner),
                self._held(target.index),
                label(target.owner),
            )
            return _Place(
                lambda: self._expressions.index(target, owner, index),
                lambda value: self._body.add(
                    origin, call(origin, "access.set_index", owner, index, value, name)
                ),
            )
        return _Place(
            lambda: self._expressions.value(target),
            lambda value: self._write_variable(target, value),
        )

    def _write_variable(self, name: tree.Expression, value: Code) -> None:
        binding = self._analysis.bindings[name]
        if isinstance(binding, found.Local):
            place = self._context.variables[binding].place
        else:
            assert isinstance(binding, found.Var | found.Param)
            place = self._context.place(binding)
        if isinstance(binding, found.Param) and binding.range:
            ends = map(number, binding.range)
            value = call(name.span, "ops.param_in_range", value, *ends, quote(binding.name))
        self._body.add(name.span, f"{place} = ", value)

    def _held(self, node: tree.Expression) -> Code:
        """Code that can be evaluated again, and gives the same value."""
        code = self._expressions.value(node)
        fixed = isinstance(self._analysis.bindings.get(node), found.Local | found.Special)
        return code if fixed or isinstance(node, tree.Number) else self._body.temporary(code)

    def _write_field(self, target: tree.Field, owner: Code, value: Code) -> None:
        origin, name = target.name.span, self._expressions.field_name(target)
        if self._analysis.guaranteed(target.owner) == "node" and self._is_simple(target):
            self._body.add(origin, owner, member("", name), " = ", value)
        else:
            write = call(origin, "access.set_field", owner, quote(name), value, label(target.owner))
            self._body.add(origin, write)

    def _is_simple(self, target: tree.Field) -> bool:
        """Whether it is one of a node's own fields, of a type that Lua and behaviors share."""
        kind = self._analysis.type_of(target).name
        return target in self._analysis.spellings and kind in ("number", "bool", "vec")

    def _may_be_a_component(self, target: tree.Field) -> bool:
        owner = tree.ungrouped(target.owner)
        binding = self._analysis.bindings.get(owner)
        writable = isinstance(binding, found.Local | found.Var | found.Param) or (
            binding is None and isinstance(owner, tree.Field | tree.Index)
        )
        return (
            writable
            and self._expressions.field_name(target) in _COMPONENTS
            and self._analysis.guaranteed(owner) in (None, "vec", "color")
        )

    def _component_place(self, target: tree.Field) -> _Place:
        """Vectors and colours never change, so `v.x = 1` puts a new one where `v` was."""
        origin, name = target.name.span, quote(self._expressions.field_name(target))
        whole = self._place(tree.ungrouped(target.owner))
        owner = self._body.temporary(whole.read())

        def write(value: Code) -> None:
            change = call(origin, "access.set_component", owner, name, value, label(target.owner))
            changed = self._body.temporary(change)
            self._body.branch([(lambda: changed, lambda: whole.write(changed))])

        return _Place(lambda: self._expressions.field(target, owner), write)
