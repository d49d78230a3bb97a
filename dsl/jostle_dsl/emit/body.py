"""A Lua function under construction: its lines, its variables and its control flow.

`NestedBody` writes the Lua that a person would. `flat.FlatBody` takes over where that cannot
work: in a handler that waits, and in a function that would pass one of Lua's own limits.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

from jostle_dsl.emit.code import NOWHERE, Code, Line, Part, fixed, identifier
from jostle_dsl.tree import Span

COUNT_STEP = "steps[0]=steps[0]-1 if steps[0]<0 then exceeded() end"

# LuaJIT jumps over at most 32,767 instructions, and an instruction takes two characters or more.
MAX_FUNCTION_SIZE = 40_000
# Lua has 250 registers. This leaves the rest to one expression.
_MAX_LOCALS = 100
# Lua's parser goes 200 levels deep, expressions and its own callers included.
_MAX_BLOCKS = 50
# What a numeric `for` keeps besides its variable.
_FOR_LOCALS = 3

Fill: TypeAlias = Callable[[], None]
Arm: TypeAlias = tuple[Callable[[], Code], Fill]


class NeedsFlatBodyError(Exception):
    """The function cannot be written with Lua's own blocks and locals."""


@dataclass(eq=False, slots=True)
class Variable:
    place: str  # the Lua that reads or writes it
    kind: str | None = None  # the type that the code relies on it to have


class Body(ABC):
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.waits = 0

    @abstractmethod
    def add(self, origin: Span, *parts: Part) -> None:
        """Append a statement."""

    @abstractmethod
    def finish(self, origin: Span, parameters: Sequence[str]) -> list[Line]:
        """The lines from `function(…)` to `end`. `parameters` come before any from `parameter`."""

    @abstractmethod
    def scope(self) -> AbstractContextManager[None]:
        """Variables declared inside end with it."""

    @abstractmethod
    def parameter(self, name: str) -> Variable:
        """The function's next parameter."""

    @abstractmethod
    def declare(self, name: str, value: Code) -> Variable:
        """A new variable, which outlasts a `wait`."""

    def keep(self, parameter: str) -> Variable:
        """One of the parameters that `finish` is given, as a variable."""
        return Variable(parameter)

    def read(self, variable: Variable, origin: Span) -> Code:
        return Code(origin, variable.place)

    @abstractmethod
    def temporary(self, value: Code) -> Code:
        """Evaluate `value` now, for use in the rest of this statement."""

    @abstractmethod
    def hoist(self, value: Code, before: int | None = None) -> Code:
        """Take part of an expression out into a statement: the next, or at line `before`."""

    def short_circuit(self, left: Code, operator: str, right: Code, right_from: int) -> Code:
        """Lua's `and` or `or`, where the lines from `right_from` on belong to the right side."""
        return Code(left.origin, left.tight(), f" {operator} ", right.tight(), loose=True)

    @abstractmethod
    def branch(self, arms: Sequence[Arm], otherwise: Fill | None = None) -> None:
        """Run the first arm whose condition holds."""

    @abstractmethod
    def loop_while(self, origin: Span, condition: Callable[[], Code], fill: Fill) -> None: ...

    @abstractmethod
    def loop_counted(self, name: str, first: int, last: Code, fill: Callable[[Code], None]) -> None:
        """Count from `first` to `last` in ones. `fill` is given the count."""

    @abstractmethod
    def break_loop(self, origin: Span) -> None: ...

    @abstractmethod
    def continue_loop(self, origin: Span) -> None: ...

    @abstractmethod
    def leave(self, origin: Span, value: Code | None = None) -> None:
        """Return from the function."""

    @abstractmethod
    def resume_point(self, origin: Span) -> int:
        """Mark where the handler's next `wait` goes on, and give its number, from 1."""


def returned(value: Code | None) -> tuple[Part, ...]:
    """A `return`. The brackets prevent a tail call, which would lose the line of an error."""
    if value is None:
        return ("return nil",)
    is_call = not value.loose and any(isinstance(part, str) and "(" in part for part in value.parts)
    return ("return (", value, ")") if is_call else ("return ", value)


class NestedBody(Body):
    def __init__(self) -> None:
        super().__init__()
        self._parameters: list[str] = []
        self._indent = 1
        self._size = self._locals = self._serial = 0
        self._continue_labels: list[str | None] = []
        self._last_exit: tuple[int, Code] | None = None

    def add(self, origin: Span, *parts: Part) -> None:
        code = Code(origin, *parts)
        self._size += code.size
        if self._size > MAX_FUNCTION_SIZE:
            raise NeedsFlatBodyError
        self.lines.append(Line(self._indent, code))

    def finish(self, origin: Span, parameters: Sequence[str]) -> list[Line]:
        self._unwrap_last_exit()
        head = Code(origin, f"function({', '.join([*parameters, *self._parameters])})")
        return [Line(0, head), *self.lines, fixed("end")]

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.add(NOWHERE, "do")
        with self._block():
            yield
        self.add(NOWHERE, "end")

    @contextmanager
    def _block(self) -> Iterator[None]:
        if self._indent > _MAX_BLOCKS:
            raise NeedsFlatBodyError
        outer_locals = self._locals
        self._indent += 1
        yield
        self._unwrap_last_exit()
        self._indent -= 1
        self._locals = outer_locals

    def _name(self, name: str) -> str:
        self._serial += 1
        return identifier(name, self._serial)

    def _local(self, name: str) -> str:
        self._locals += 1
        if self._locals > _MAX_LOCALS:
            raise NeedsFlatBodyError
        return self._name(name)

    def parameter(self, name: str) -> Variable:
        self._parameters.append(self._local(name))
        return Variable(self._parameters[-1])

    def declare(self, name: str, value: Code) -> Variable:
        place = self._local(name)
        self.add(value.origin, f"local {place} = ", value)
        return Variable(place)

    def temporary(self, value: Code) -> Code:
        return Code(NOWHERE, self.declare("temp", value).place)

    def hoist(self, value: Code, before: int | None = None) -> NoReturn:
        raise NeedsFlatBodyError

    def branch(self, arms: Sequence[Arm], otherwise: Fill | None = None) -> None:
        for index, (condition, fill) in enumerate(arms):
            test = condition()
            self.add(test.origin, "elseif " if index else "if ", test, " then")
            with self._block():
                fill()
        if otherwise:
            self.add(NOWHERE, "else")
            with self._block():
                otherwise()
        self.add(NOWHERE, "end")

    def loop_while(self, origin: Span, condition: Callable[[], Code], fill: Fill) -> None:
        self.add(origin, "while ", condition(), " do")
        self._turn(origin, fill)

    def loop_counted(self, name: str, first: int, last: Code, fill: Callable[[Code], None]) -> None:
        self._locals += _FOR_LOCALS
        count = self._local(name)
        self.add(last.origin, f"for {count} = {first}, ", last, " do")
        self._turn(last.origin, lambda: fill(Code(NOWHERE, count)))
        self._locals -= _FOR_LOCALS + 1

    def _turn(self, origin: Span, fill: Fill) -> None:
        self._continue_labels.append(None)
        with self._block():
            self.add(origin, COUNT_STEP)
            fill()
            if label := self._continue_labels.pop():
                self.add(NOWHERE, f"::{label}::")
        self.add(NOWHERE, "end")

    def break_loop(self, origin: Span) -> None:
        self._exit(origin, "break")

    def continue_loop(self, origin: Span) -> None:
        label = self._continue_labels[-1] = self._continue_labels[-1] or self._name("continue")
        self.add(origin, f"goto {label}")

    def leave(self, origin: Span, value: Code | None = None) -> None:
        self._exit(origin, *returned(value))

    def _exit(self, origin: Span, *parts: Part) -> None:
        """Lua wants `return` and `break` last in a block, so each gets one until it is last."""
        self.add(origin, "do ", *parts, " end")
        self._last_exit = (len(self.lines), Code(origin, *parts))

    def _unwrap_last_exit(self) -> None:
        if self._last_exit and self._last_exit[0] == len(self.lines):
            self.lines[-1] = Line(self._indent, self._last_exit[1])

    def resume_point(self, origin: Span) -> NoReturn:
        raise NeedsFlatBodyError
