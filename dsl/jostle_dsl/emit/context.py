"""What the emitter knows while it writes one Lua function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from jostle_dsl import analysis as found
from jostle_dsl import tree
from jostle_dsl.emit.body import Body, NeedsFlatBodyError, NestedBody, Variable
from jostle_dsl.emit.code import Code, Line, fixed, member
from jostle_dsl.emit.effects import Effects
from jostle_dsl.emit.flat import FlatBody
from jostle_dsl.emit.sharing import shareable_consts

Member: TypeAlias = found.Var | found.Param | found.Const | found.Function


@dataclass(frozen=True)
class Source:
    """The file being translated."""

    analysis: found.Analysis

    beside: frozenset[found.Const | found.Function]
    """The consts and fns that stand beside its `behavior` blocks."""

    effects: Effects

    shared: dict[found.Const, int]
    """The consts that handlers read from the chunk's `constants`, and their places there."""

    layouts: dict[str, Sequence[str]] = field(default_factory=dict)
    """The keys of the map literals written so far, by their names in the chunk's `layouts`."""

    @classmethod
    def of(cls, analysis: found.Analysis) -> "Source":
        top = analysis.top
        members: list[found.Const | found.Function] = [*top.consts, *top.functions]
        beside = frozenset(() if top in analysis.behaviors else members)
        return cls(analysis, beside, Effects(analysis), shareable_consts(analysis))

    def layout(self, keys: Sequence[str]) -> str:
        """The Lua for a literal's keys. Edits elsewhere in the file leave it alone."""
        self.layouts[name := " ".join(keys)] = keys
        return member("layouts", name)

    def home(self, binding: Member) -> str:
        """The instance's table that holds a member."""
        if binding in self.beside:
            return "beside"
        if isinstance(binding, found.Param):
            return "params"
        return "locals" if isinstance(binding, found.Const) else "globals"


@dataclass
class Context:
    source: Source
    body: Body

    owner: str
    """Names the handler or the fn in a way that edits elsewhere leave alone."""

    trigger: str | None = None
    """None outside a handler, and "test" in a test."""

    variables: dict[found.Local | str, Variable] = field(default_factory=dict)
    """The locals, and under their Lua names the handler's `other` and `detail`."""

    counters: list[str] = field(default_factory=list)
    """The keys of a handler's `after` and `every` statements."""

    first_counter: int = 0
    """How many of those the behavior's earlier handlers have."""

    is_top_level: bool = False
    """Whether it makes the initial values that a reload merges."""

    homes: set[str] = field(default_factory=set)
    """The instance's tables that the function uses."""

    @property
    def analysis(self) -> found.Analysis:
        return self.source.analysis

    @property
    def is_test(self) -> bool:
        return self.trigger == "test"

    @property
    def caller(self) -> str:
        """The Lua for the instance that builtins act as. A module's fn has none of its own."""
        return "instance" if self.trigger else "programs.acting(instance)"

    def place(self, binding: Member) -> str:
        """The Lua that reads or writes a member."""
        self.homes.add(home := self.source.home(binding))
        return member(home, binding.name)

    def bind(self, name: tree.Name, variable: Variable) -> None:
        local = self.analysis.bindings[name]
        assert isinstance(local, found.Local)
        self.variables[local] = variable

    def declare(self, name: tree.Name, value: Code) -> None:
        self.bind(name, self.body.declare(name.text, value))


@dataclass(frozen=True)
class Written:
    lines: list[Line]
    context: Context

    def for_any_instance(self) -> list[Line]:
        """The function as one that all instances share, which acts for the one that is running."""
        return self._opened(["local instance = running.instance"], self.context.homes)

    def for_each_turn(self) -> list[Line]:
        """The same for an `on tick` or an `on frame`, which is given `instance` and `globals`."""
        return self._opened([], self.context.homes - {"globals"})

    def _opened(self, opening: list[str], homes: set[str]) -> list[Line]:
        opening += [f"local {home} = instance.{home}" for home in sorted(homes)]
        return [self.lines[0], *(fixed(text, 1) for text in opening), *self.lines[1:]]


def write_function(
    source: Source,
    origin: tree.Span,
    fill: Callable[[Context], None],
    *,
    owner: str = "",
    trigger: str | None = None,
    parameters: Sequence[str] = (),
) -> Written:
    """Write a function with Lua's own blocks if that can be done, and flat if not."""
    context = Context(source, NestedBody(), owner, trigger)
    try:
        fill(context)
    except NeedsFlatBodyError:
        context = Context(source, FlatBody(), owner, trigger)
        fill(context)
    return Written(context.body.finish(origin, parameters), context)
