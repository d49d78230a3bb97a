"""What the parser notes about a file: only the places that the emitter may change.

Every `int` here is the index of a token.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


@dataclass(eq=False, slots=True)
class Local:
    """One declaration of a local variable."""

    name: str
    token: int
    level: Literal["file", "do", "inner"]
    """Directly in the file, within nothing but `do` blocks, or anywhere else."""
    alias_of: "Reference | None" = None
    """The global that it starts as, or starts as a field of: `local floor = math.floor`."""


@dataclass(slots=True)
class Reference:
    """One use of a variable, which is a global if it has no `local`."""

    name: str
    token: int
    local: Local | None
    written: bool = False


Step = Literal["name", "brackets", "field", "index", "call", "method"]


class Chain(NamedTuple):
    """A name or a bracketed expression, and the fields, indexes and calls that follow it."""

    first: int
    last: int
    root: Reference | None
    step: Step
    """What it ends with."""
    step_start: int
    is_path: bool
    """Whether it is only a name and dotted fields."""
    dots: tuple[int, ...] = ()
    """Of the fields after its last call."""


class MethodCall(NamedTuple):
    receiver: int
    name: int
    last: int


class LocalStatement(NamedTuple):
    keyword: int
    locals: list[Local]
    has_values: bool


class FunctionStatement(NamedTuple):
    """`function a.b:c() end`, or `local function a() end`."""

    keyword: int
    root: Reference
    last_name: int
    end: int


class FunctionBody(NamedTuple):
    opener: int
    """The bracket before its parameters."""
    end: int
    is_method: bool


class CompoundAssignment(NamedTuple):
    target: Chain
    last: int


@dataclass
class Outline:
    locals: list[Local] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    global_writes: list[tuple[int, str]] = field(default_factory=list)
    """Assignments to globals, those through `_G` included."""
    fields: list[int] = field(default_factory=list)
    """Names after a dot."""
    written_fields: set[int] = field(default_factory=set)
    item_writes: list[Chain] = field(default_factory=list)
    """The targets of assignments that end in a field or an index."""
    changed_arguments: list[Chain] = field(default_factory=list)
    """The lists that are given to `table.insert`, `remove` and `sort`."""
    givens: list[tuple[Reference, Chain]] = field(default_factory=list)
    """Variables, and the chains that are assigned to them."""
    axis_counters: set[Local] = field(default_factory=set)
    """The variables of `for i = 1, 2` and `for i = 1, 3`."""
    table_keys: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    """The names in labels and gotos."""
    backward_gotos: list[tuple[int, int]] = field(default_factory=list)
    """The label's name and the `goto` keyword."""
    bodies: list[int] = field(default_factory=list)
    """The tokens after which a loop's or a function's body starts."""
    early_breaks: list[int] = field(default_factory=list)
    semicolons: list[int] = field(default_factory=list)
    bracket_statements: list[int] = field(default_factory=list)
    """Statements that start with a bracket, and could be read as a call on the one before."""
    late_brackets: list[int] = field(default_factory=list)
    """Brackets of calls that are not on the line of what they call."""
    unportable_calls: list[MethodCall] = field(default_factory=list)
    """Calls of methods whose names Lua 5.2 cannot read."""
    tail_calls: list[Chain] = field(default_factory=list)
    local_statements: list[LocalStatement] = field(default_factory=list)
    function_statements: list[FunctionStatement] = field(default_factory=list)
    function_bodies: list[FunctionBody] = field(default_factory=list)
    compound_assignments: list[CompoundAssignment] = field(default_factory=list)
    requires: list[tuple[Reference, str]] = field(default_factory=list)
