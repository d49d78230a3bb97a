"""Finds the field or method that follows a dot, from the type before it."""

from jostle_dsl import habits, tree
from jostle_dsl.analysis import ANY, Analysis, Type
from jostle_dsl.environment import Field, Signature
from jostle_dsl.type_report import TypeReport
from jostle_dsl.typerules import describe, fits
from jostle_dsl.vocabulary import Member, Vocabulary, did_you_mean

# These may have any member: a script's variable, or a key.
_OPEN_ENDED = {"node": "a script declares it", "hit": "a script declares it", "map": "it is a key"}
_ALMOST_THE_SAME = 0.87


class Fields:
    def __init__(self, analysis: Analysis, vocabulary: Vocabulary, report: TypeReport) -> None:
        self._spellings = analysis.spellings
        self._vocabulary = vocabulary
        self._report = report
        self._own_vars = {var.name for members in analysis.behaviors for var in members.vars}

    def read(self, node: tree.Field, owner: Type) -> Type:
        member = self._find(node, owner, called=False)
        if isinstance(member, Field):
            found = self._vocabulary.field_type(member, guaranteed=owner.guaranteed)
            return found._replace(presumed=True) if owner.presumed else found
        if member:
            message = f"`{member.name}` is a method; call it, as in `.{member.name}(…)`"
            self._report.refuse(node.name.span, message, owner, code="not-a-value")
        return ANY

    def method(self, node: tree.Field, owner: Type) -> Signature | None:
        member = self._find(node, owner, called=True)
        if not isinstance(member, Field):
            return member
        if not fits(self._vocabulary.field_type(member, guaranteed=False), "function"):
            message = f"`{member.name}` is a field, not a method; leave out the brackets"
            self._report.refuse(node.name.span, message, owner, code="not-callable")
        return None

    def _find(self, node: tree.Field, owner: Type, *, called: bool) -> Member | None:
        self._spellings.pop(node, None)  # an earlier round may have taken the type to be narrower
        if owner.name == "any" or (owner.name == "map" and not called):
            return None
        member = self._vocabulary.member(owner.name, node.name.text, called=called)
        if owner.name == "hit":
            member = member or self._vocabulary.member("node", node.name.text, called=called)
        if not member:
            self._unknown(node.name, owner)
        elif not owner.presumed:
            self._spellings[node] = member.name
        return member

    def _unknown(self, word: tree.Word, owner: Type) -> None:
        vocabulary, name = self._vocabulary, word.text
        names = vocabulary.member_names(owner.name)
        if owner.name not in _OPEN_ENDED:
            habit = habits.METHODS.get(name)
            near = vocabulary.hint(f"{owner.name}.{name}") or vocabulary.hint(name)
            near = habit if habit in names else near or vocabulary.nearest(name, names)
            message = f"{describe(owner.name)} has no `{name}`{did_you_mean(near)}"
            self._report.refuse(word.span, message, owner, code="unknown-field")
            return
        near = vocabulary.nearest(name, names, _ALMOST_THE_SAME)
        if near and name not in self._own_vars:
            message = f"`{name}` works only if {_OPEN_ENDED[owner.name]}{did_you_mean(near)}"
            self._report.add(word.span, "suspect-field", message)
