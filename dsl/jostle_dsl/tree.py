"""The syntax tree. Nodes compare and hash by identity, so that tables can be keyed by them.

Blocks, brackets, calls, fields and prefix operators nest no deeper than the nesting limit. Only
the left side of `Binary` has no bound (`a + b + c + …`): go through it with `chain`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Span(NamedTuple):
    """A stretch of source. Lines and columns count from 1; the end column is one past the last."""

    line: int
    column: int
    end_line: int
    end_column: int

    def to(self, last: Span) -> Span:
        return Span(self[0], self[1], last[2], last[3])


@dataclass(eq=False, slots=True)
class Node:
    span: Span


class Expression(Node):
    __slots__ = ()


class Statement(Node):
    __slots__ = ()


class Declaration(Node):
    __slots__ = ()


@dataclass(eq=False, slots=True)
class Word(Node):
    """A word that is no variable: a field, a trigger, a state or a bare map key."""

    text: str


@dataclass(eq=False, slots=True)
class Annotation(Node):
    name: str
    optional: bool


@dataclass(eq=False, slots=True)
class Comment(Node):
    text: str  # with its leading `--`


# Expressions


@dataclass(eq=False, slots=True)
class Name(Expression):
    """A name, where it is used or where it is declared."""

    text: str


@dataclass(eq=False, slots=True)
class Number(Expression):
    value: float  # finite, and never negative: a sign is a `Unary`
    spelling: str


@dataclass(eq=False, slots=True)
class Boolean(Expression):
    value: bool


@dataclass(eq=False, slots=True)
class Nothing(Expression):
    """`none`."""


@dataclass(eq=False, slots=True)
class Color(Expression):
    rgba: tuple[float, float, float, float]  # each 0 to 1
    spelling: str


@dataclass(eq=False, slots=True)
class Text(Expression):
    parts: list[str | Expression]  # escapes are decoded, and no string is empty
    spelling: str  # with its quotes

    @property
    def plain(self) -> str | None:
        """The text itself, unless it holds an `{expression}`."""
        strings = [part for part in self.parts if isinstance(part, str)]
        return "".join(strings) if len(strings) == len(self.parts) else None


@dataclass(eq=False, slots=True)
class Vector(Expression):
    components: list[Expression]  # two or three


@dataclass(eq=False, slots=True)
class ListOf(Expression):
    items: list[Expression]


@dataclass(eq=False, slots=True)
class Entry(Node):
    key: Word | Expression  # a bare word stands for its own text
    value: Expression


@dataclass(eq=False, slots=True)
class MapOf(Expression):
    entries: list[Entry]


@dataclass(eq=False, slots=True)
class Group(Expression):
    """An expression in round brackets."""

    inner: Expression


@dataclass(eq=False, slots=True)
class Unary(Expression):
    operator: str  # `-` or `not`
    operand: Expression


@dataclass(eq=False, slots=True)
class Binary(Expression):
    """`+ - * / %`, `== != < <= > >=`, `in`, `not in`, and `and` and `or`, which give an operand."""

    left: Expression
    operator: str
    right: Expression
    operator_span: Span


@dataclass(eq=False, slots=True)
class Field(Expression):
    owner: Expression
    name: Word


@dataclass(eq=False, slots=True)
class Index(Expression):
    owner: Expression
    index: Expression


@dataclass(eq=False, slots=True)
class Call(Expression):
    callee: Expression  # a `Field` for a method, or for a function of a module or a namespace
    arguments: list[Expression]


@dataclass(eq=False, slots=True)
class Range(Node):
    low: Expression
    high: Expression
    inclusive: bool  # written `..=`; a param's range includes its end however it is written
    step: Expression | None


# Statements


@dataclass(eq=False, slots=True)
class Let(Statement):
    name: Name
    annotation: Annotation | None
    value: Expression


@dataclass(eq=False, slots=True)
class Assign(Statement):
    target: Expression  # a `Name`, a `Field` or an `Index`
    operator: str  # `=`, `+=`, `-=`, `*=` or `/=`
    value: Expression


@dataclass(eq=False, slots=True)
class Evaluate(Statement):
    value: Expression  # a `Call`


@dataclass(eq=False, slots=True)
class Branch(Node):
    condition: Expression
    body: list[Statement]


@dataclass(eq=False, slots=True)
class If(Statement):
    branches: list[Branch]  # the `if`, then each `elif`; there may be any number
    otherwise: list[Statement] | None
    else_span: Span | None


@dataclass(eq=False, slots=True)
class While(Statement):
    condition: Expression
    body: list[Statement]


@dataclass(eq=False, slots=True)
class Repeat(Statement):
    count: Expression
    body: list[Statement]


@dataclass(eq=False, slots=True)
class ForEach(Statement):
    names: list[Name]  # a list's item or a map's key; or index and item, or key and value
    source: Expression
    body: list[Statement]


@dataclass(eq=False, slots=True)
class ForRange(Statement):
    name: Name
    range: Range
    body: list[Statement]


@dataclass(eq=False, slots=True)
class Break(Statement):
    pass


@dataclass(eq=False, slots=True)
class Continue(Statement):
    pass


@dataclass(eq=False, slots=True)
class Return(Statement):
    value: Expression | None


@dataclass(eq=False, slots=True)
class Stop(Statement):
    pass


@dataclass(eq=False, slots=True)
class Duration(Node):
    amount: Expression
    unit: Literal["seconds", "ticks"]
    spelling: str  # the unit as written, or ""


@dataclass(eq=False, slots=True)
class Wait(Statement):
    duration: Duration


@dataclass(eq=False, slots=True)
class WaitUntil(Statement):
    condition: Expression


@dataclass(eq=False, slots=True)
class After(Statement):
    duration: Duration
    body: list[Statement]


@dataclass(eq=False, slots=True)
class Every(Statement):
    duration: Duration
    body: list[Statement]


@dataclass(eq=False, slots=True)
class GoTo(Statement):
    state: Word


@dataclass(eq=False, slots=True)
class MoveBy(Statement):
    subject: Expression
    offset: Expression


@dataclass(eq=False, slots=True)
class MoveToward(Statement):
    subject: Expression
    goal: Expression
    speed: Expression


@dataclass(eq=False, slots=True)
class Rotate(Statement):
    subject: Expression
    angle: Expression  # a vector of degrees, or one number about Z


@dataclass(eq=False, slots=True)
class Look(Statement):
    subject: Expression
    goal: Expression


@dataclass(eq=False, slots=True)
class Emit(Statement):
    event: Expression
    data: Expression | None
    receiver: Expression | None


@dataclass(eq=False, slots=True)
class Destroy(Statement):
    subject: Expression


@dataclass(eq=False, slots=True)
class Log(Statement):
    value: Expression


@dataclass(eq=False, slots=True)
class KeyInput(Statement):
    action: str  # `press`, `hold` or `release`
    key: Expression


@dataclass(eq=False, slots=True)
class Expect(Statement):
    condition: Expression
    why: Text | None


@dataclass(eq=False, slots=True)
class ExpectNear(Statement):
    actual: Expression
    expected: Expression
    tolerance: Expression | None
    why: Text | None


# Declarations. Their texts hold no `{expression}`.


@dataclass(eq=False, slots=True)
class Intent(Declaration):
    text: Text


@dataclass(eq=False, slots=True)
class Param(Declaration):
    name: Name
    annotation: Annotation | None
    default: Expression
    range: Range | None
    doc: Text | None


@dataclass(eq=False, slots=True)
class Var(Declaration):
    name: Name
    annotation: Annotation | None
    value: Expression


@dataclass(eq=False, slots=True)
class Const(Declaration):
    name: Name
    annotation: Annotation | None
    value: Expression


@dataclass(eq=False, slots=True)
class Parameter(Node):
    name: Name
    annotation: Annotation | None


@dataclass(eq=False, slots=True)
class Function(Declaration):
    name: Name
    parameters: list[Parameter]
    returns: Annotation | None
    body: list[Statement]


@dataclass(eq=False, slots=True)
class Use(Declaration):
    path: Text
    alias: Name | None


@dataclass(eq=False, slots=True)
class Handler(Declaration):
    trigger: Word
    argument: Text | None  # the key, action or event, or the other node's name or tag
    payload: Name | None  # the `x` of `with x`
    body: list[Statement]


@dataclass(eq=False, slots=True)
class State(Declaration):
    name: Word
    members: list[Declaration]  # only handlers, in a file without errors


@dataclass(eq=False, slots=True)
class Test(Declaration):
    name: Text
    scene: Text | None
    body: list[Statement]


@dataclass(eq=False, slots=True)
class Behavior(Declaration):
    name: Word
    members: list[Declaration]


@dataclass(eq=False, slots=True)
class File(Node):
    members: list[Declaration]
    comments: list[Comment]


_LEAVES = frozenset({Name, Word, Number})  # most of any tree


def children(node: Node) -> list[Node]:
    """The nodes directly inside `node`, in source order."""
    found: list[Node] = []
    names: tuple[str, ...] = node.__match_args__
    for name in names[1:]:
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, list):
            found += [item for item in value if isinstance(item, Node)]
    return found


def walk(root: Node) -> Iterator[Node]:
    """`root` and everything inside it, parents first, without recursion."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if type(node) not in _LEAVES:
            pending += reversed(children(node))


def chain(last: Binary) -> tuple[Expression, list[Binary]]:
    """The leftmost operand of `a + b + c`, and the operations in the order that they apply."""
    operations = [last]
    while isinstance(left := operations[-1].left, Binary):
        operations.append(left)
    return left, operations[::-1]


def ungrouped(expression: Expression) -> Expression:
    """`expression` without the round brackets around it."""
    while isinstance(expression, Group):
        expression = expression.inner
    return expression
