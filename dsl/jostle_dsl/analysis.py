"""What the resolver and the checker find out, for the emitter and for editors.

`jostle_dsl.front.analyse(source, file, environment)` returns an `Analysis`. Its tables are
complete only when `ok` is true. Recursion over its tree belongs inside
`jostle_dsl.nesting.room_to_recurse(environment.limits.nesting)`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from jostle_dsl import tree
from jostle_dsl.diagnostics import Diagnostic
from jostle_dsl.environment import Signature
from jostle_dsl.tree import Expression, Field, File, Node


class Type(NamedTuple):
    """`name` is `number bool string vec color node hit list map function none any`, or a record's.

    A guaranteed type holds whenever the expression yields a value at all: `a - 1` is a guaranteed
    number because the operation itself fails otherwise. Annotations guarantee nothing. A
    guaranteed node may have been destroyed, and a guaranteed list or map that came from a builtin
    or from a node's field may be a plain Lua table.
    """

    name: str
    optional: bool = False  # may be none
    guaranteed: bool = False
    presumed: bool = False  # rests on an unannotated var, which another script may overwrite
    is_map: bool = False  # a record that is also a map, as builtins' results are


ANY = Type("any")


class Vec(NamedTuple):
    x: float
    y: float
    z: float


class Rgba(NamedTuple):
    r: float
    g: float
    b: float
    a: float


Value: TypeAlias = "bool | float | str | Vec | Rgba | list[Value] | dict[str, Value] | None"


@dataclass(eq=False, slots=True)
class Local:
    """A `let`, a loop variable, a fn's parameter or an event's `with` name."""

    name: str
    id: int  # unique in the file, counting up in source order
    declaration: tree.Name


@dataclass(eq=False, slots=True)
class Var:
    name: str
    declaration: tree.Var
    pure: bool = False
    """Its initialiser has only literals, consts, params, pure vars and pure standard functions.
    An initialiser names only the vars above it."""


@dataclass(eq=False, slots=True)
class Param:
    """A behavior may assign to its own param."""

    name: str
    declaration: tree.Param
    default: Value = None
    range: tuple[float, float] | None = None
    doc: str = ""


@dataclass(eq=False, slots=True)
class Const:
    """Made of literals, consts and pure standard functions. See also `Analysis.constants`."""

    name: str
    declaration: tree.Const


@dataclass(eq=False, slots=True)
class Function:
    name: str
    declaration: tree.Function


@dataclass(eq=False, slots=True)
class Module:
    name: str
    declaration: tree.Use
    path: str  # canonical
    analysis: Analysis | None  # None for a Lua module


@dataclass(eq=False, slots=True)
class ModuleMember:
    """The `Field` in `rules.cap`."""

    name: str
    module: Module
    target: Const | Function | None  # None in a Lua module


@dataclass(eq=False, slots=True)
class Builtin:
    """A `Name` such as `impulse`, or the `Field` in `input.key`."""

    signature: Signature


@dataclass(eq=False, slots=True)
class Standard:
    """One of `standard.FUNCTIONS`."""

    signature: Signature


@dataclass(eq=False, slots=True)
class Namespace:
    """The `input` of `input.key`. It is never a value."""

    name: str


@dataclass(eq=False, slots=True)
class HostObject:
    """One of `Environment.objects`, such as `camera`."""

    name: str


@dataclass(eq=False, slots=True)
class Special:
    """One of `standard.SPECIAL_NAMES`, such as `self`, `dt` or `other`."""

    name: str


Binding: TypeAlias = (
    Local
    | Var
    | Param
    | Const
    | Function
    | Module
    | ModuleMember
    | Builtin
    | Standard
    | Namespace
    | HostObject
    | Special
)


@dataclass(eq=False, slots=True)
class Handler:
    declaration: tree.Handler
    trigger: str  # a key of `standard.TRIGGERS`
    argument: str | None  # a key's name is canonical


@dataclass(eq=False, slots=True)
class State:
    name: str
    declaration: tree.State
    handlers: list[Handler] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Members:
    """What a behavior declares, in file order; but a const follows the consts that it reads."""

    name: str
    intent: str = ""
    modules: list[Module] = field(default_factory=list)
    consts: list[Const] = field(default_factory=list)
    params: list[Param] = field(default_factory=list)
    vars: list[Var] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    handlers: list[Handler] = field(default_factory=list)
    states: list[State] = field(default_factory=list)
    tests: list[tree.Test] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Analysis:
    file: str
    tree: File

    top: Members
    """The file's top level, named by its stem. Its consts and fns are what `use` offers."""

    behaviors: list[Members] = field(default_factory=list)
    """One for each `behavior` block, which also sees the modules, consts and fns of `top` and may
    shadow them. In a file of bare members this is `[top]`."""

    diagnostics: list[Diagnostic] = field(default_factory=list)
    """In source order, followed by the errors of the files that this one uses."""

    bindings: dict[Node, Binding] = field(default_factory=dict)
    """For every `Name`, used or declared; every `Use`; and a `Field` of a module or namespace."""

    types: dict[Expression, Type] = field(default_factory=dict)
    """Read it through `type_of`."""

    constants: dict[Expression, Value] = field(default_factory=dict)
    """The values of params' defaults, and of those consts' initialisers that can be worked out
    without running. Numbers are floats."""

    spellings: dict[Field, str] = field(default_factory=dict)
    """The canonical name of a field or method, where the owner's type is known and has it."""

    possible_copies: set[Field] = field(default_factory=set)
    """Fields that are changed inside, and that give only a copy if their owner, whose type is not
    known, turns out to be a node or a component."""

    uses: list[str] = field(default_factory=list)
    """The canonical paths of all the modules that the file needs, directly or through others."""

    @property
    def ok(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    def type_of(self, expression: Expression) -> Type:
        return self.types.get(expression, ANY)

    def guaranteed(self, expression: Expression) -> str | None:
        """The name of the type that `expression` is sure to have at run time, if there is one."""
        found = self.type_of(expression)
        return found.name if found.guaranteed and not found.optional else None
