"""Looks up the host's and the language's own names, under the one spelling rule."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import TypeAlias

from jostle_dsl import standard
from jostle_dsl.analysis import (
    ANY,
    Binding,
    Builtin,
    HostObject,
    Namespace,
    Special,
    Standard,
    Type,
)
from jostle_dsl.environment import Environment, Field, Signature, fold
from jostle_dsl.typerules import CORE

Member: TypeAlias = Field | Signature

# Comparing every mistake with every name would be quadratic, so suggestions run out.
_MOST_COMPARISONS = 25_000


class Vocabulary:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self._comparisons_left = _MOST_COMPARISONS
        self._hints = {fold(theirs): ours for theirs, ours in environment.hints.items()}

        self.names: dict[str, Binding] = {
            name: Standard(signature) for name, signature in standard.FUNCTIONS.items()
        }
        for signature in environment.builtins:
            for name in (signature.name, *signature.aliases):
                self.names[name] = Builtin(signature)
                if namespace := name.rpartition(".")[0]:
                    self.names[namespace] = Namespace(namespace)
        self.names |= {name: HostObject(name) for name in environment.objects}
        self.names |= {name: Special(name) for name in standard.SPECIAL_NAMES}
        self._folded = {fold(name): binding for name, binding in self.names.items()}

        self.records = {**environment.records, **standard.RECORDS}
        self._members: dict[tuple[str, str, bool], Member] = {}
        for owner, record in self.records.items():
            members: list[Member] = [*record.fields, *record.methods]
            members += standard.RECORDS["map"].methods if record.is_map else ()
            for member in members:
                for name in (member.name, *member.aliases):
                    self._members[owner, fold(name), isinstance(member, Signature)] = member
        self.copied_fields = {
            name
            for (_, name, _), member in self._members.items()
            if isinstance(member, Field) and member.copied
        }

    def find(self, name: str) -> Binding | None:
        return self._folded.get(fold(name))

    def member(self, owner: str, name: str, *, called: bool) -> Member | None:
        """A method if it is called and a field if not; failing that, the other."""
        folded = fold(name)
        return self._members.get((owner, folded, called)) or self._members.get(
            (owner, folded, not called)
        )

    def member_names(self, owner: str) -> list[str]:
        record = self.records.get(owner)
        if record is None:
            return []
        return [field.name for field in record.fields] + [method.name for method in record.methods]

    def type_named(self, spec: str, *, guaranteed: bool) -> Type:
        """The type of a value that the environment says is a `spec`."""
        name = spec.removesuffix("?")
        if name in ("angle", "point"):
            return Type("vec", name != spec, presumed=True)
        if record := self.records.get(name):
            return Type(name, name != spec, guaranteed, is_map=record.is_map)
        return Type(name, name != spec, guaranteed) if name in CORE else ANY

    def field_type(self, field: Field, *, guaranteed: bool) -> Type:
        spec = f"{field.type.removesuffix('?')}?" if field.optional else field.type
        return self.type_named(spec, guaranteed=guaranteed)

    def hint(self, word: str) -> str | None:
        return self._hints.get(fold(word))

    def nearest(self, word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
        if self._comparisons_left <= 0:
            return None
        folded = {fold(name)[:40]: name for name in islice(choices, self._comparisons_left)}
        self._comparisons_left -= len(folded)
        matches = get_close_matches(fold(word)[:40], folded, n=1, cutoff=cutoff)
        return folded[matches[0]] if matches else None

    def suggest(self, word: str, choices: Iterable[str]) -> str:
        """A clause that ends a message, or nothing when no choice is near."""
        return did_you_mean(self.nearest(word, choices))

    def mistyped_key(self, name: str) -> str | None:
        """The key that a name is a slip for. Any other name may be one of the scene's actions."""
        if self.environment.key_name(name) is not None:
            return None
        # Long names are alike by chance: `move_left` is not a slip for `mouse_left`.
        return self.nearest(name, self.environment.key_names, 0.75 if len(name) < 7 else 0.85)

    def key_complaint(self, key: str) -> str | None:
        if self.environment.key_name(key) is not None:
            return None
        return f'there is no key "{key}"{self.suggest(key, self.environment.key_names)}'


def did_you_mean(spelling: str | None) -> str:
    return f"; did you mean `{spelling}`?" if spelling else ""
