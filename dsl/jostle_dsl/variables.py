"""The types of variables: what each is annotated with, and all that is ever stored in it."""

from typing import TypeAlias

from jostle_dsl import tree
from jostle_dsl.analysis import ANY, Const, Local, Param, Type, Var
from jostle_dsl.typerules import ANNOTATIONS, join

Variable: TypeAlias = Local | Var | Param | Const


def annotation_spec(annotation: tree.Annotation | None) -> str:
    if annotation is None or annotation.name not in (*ANNOTATIONS, "none"):
        return "any"
    return annotation.name + "?" * annotation.optional


class Variables:
    """A store can widen a type that was read earlier; the checker then goes round again."""

    def __init__(self) -> None:
        self.specs: dict[Variable, str] = {}
        self.stale = False
        self._stored: dict[Variable, Type] = {}
        self._read: set[Variable] = set()
        self._reassigned: set[Variable] = set()

    def begin_round(self) -> None:
        self.stale = False
        self._read.clear()

    def widen_fully(self) -> None:
        """Make the next round the last one that is needed."""
        self._stored = dict.fromkeys(self._reassigned, ANY)

    def declare(self, variable: Variable, annotation: tree.Annotation | None, first: Type) -> None:
        self.specs[variable] = annotation_spec(annotation) if annotation else ""
        self._store(variable, first)

    def assign(self, variable: Variable, value: Type) -> None:
        self._reassigned.add(variable)
        self._store(variable, value)

    def _store(self, variable: Variable, value: Type) -> None:
        before = self._stored.get(variable)
        self._stored[variable] = after = join(before, value) if before else value
        self.stale = self.stale or (after != before and variable in self._read)

    def type_of(self, variable: Variable) -> Type:
        self._read.add(variable)
        stored = self._stored.get(variable, ANY)
        if isinstance(variable, Var | Param):
            presumed = stored.presumed or isinstance(variable, Var)
            stored = stored._replace(guaranteed=False, presumed=presumed)
        if spec := self.specs.get(variable):
            name = spec.removesuffix("?")
            return stored if stored.guaranteed and stored.name == name else Type(name, name != spec)
        # A variable that is only ever none is a placeholder, and its uses are behind an `if`.
        return ANY if stored.name in ("none", "any") else stored
