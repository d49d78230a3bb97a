"""Checks changes inside a list or a map: a const must not change, and a copy would in vain."""

from collections.abc import Iterator

from jostle_dsl import standard, tree
from jostle_dsl.analysis import Analysis, Const, ModuleMember, Standard
from jostle_dsl.diagnostics import Report
from jostle_dsl.environment import Field, fold
from jostle_dsl.vocabulary import Vocabulary


class Changes:
    def __init__(self, analysis: Analysis, vocabulary: Vocabulary, report: Report) -> None:
        self._analysis = analysis
        self._vocabulary = vocabulary
        self._report = report

    def assignment(self, target: tree.Expression) -> None:
        if isinstance(target, tree.Field | tree.Index) and target not in self._analysis.bindings:
            self._refuse_const(target.owner)
            self._refuse_copy(target.owner)

    def call(self, node: tree.Call) -> None:
        if changed := self._changed_by(node):
            self._refuse_const(changed)

    def statement(self, value: tree.Expression) -> None:
        """To sort a copy is of use, unless the result is dropped."""
        if isinstance(value, tree.Call) and (changed := self._changed_by(value)):
            self._refuse_copy(changed)

    def _changed_by(self, node: tree.Call) -> tree.Expression | None:
        callee = node.callee
        binding = self._analysis.bindings.get(callee)
        if isinstance(binding, Standard) and binding.signature.name == "shuffle":
            return next(iter(node.arguments), None)
        if binding is None and isinstance(callee, tree.Field):
            return callee.owner if fold(callee.name.text) in standard.CHANGING_METHODS else None
        return None

    def _holders(self, value: tree.Expression) -> Iterator[tree.Expression]:
        """`a.b[0]`, `a.b` and `a`."""
        yield (value := tree.ungrouped(value))
        while isinstance(value, tree.Field | tree.Index) and value not in self._analysis.bindings:
            yield (value := tree.ungrouped(value.owner))

    def _refuse_const(self, changed: tree.Expression) -> None:
        *_, root = self._holders(changed)
        binding = self._analysis.bindings.get(root)
        const = binding.target if isinstance(binding, ModuleMember) else binding
        if isinstance(const, Const):
            message = f"`{const.name}` is a const, so it cannot change; make it a `var`"
            self._report.add(root.span, "read-only", message)

    def _refuse_copy(self, changed: tree.Expression) -> None:
        for node in self._holders(changed):
            if not isinstance(node, tree.Field) or node in self._analysis.bindings:
                continue
            owner, name = self._analysis.type_of(node.owner), node.name.text
            if owner.name == "any" or owner.presumed:
                if fold(name) in self._vocabulary.copied_fields:
                    self._analysis.possible_copies.add(node)
                continue
            record = "node" if owner.name == "hit" else owner.name
            field = self._vocabulary.member(record, name, called=False)
            if isinstance(field, Field) and field.copied:
                cure = "change the copy in a variable, then assign it whole"
                problem = f"gives a copy; {cure}" if field.writable else "can only be read"
                self._report.add(node.span, "read-only", f"`{field.name}` {problem}")
