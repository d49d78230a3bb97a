"""A function of flat labels, whose variables are the fields of one table, `own`.

Lua cannot jump into a block or into the scope of a local, and such a function has neither. So a
handler can return at a `wait`, and later be entered there with the same table, in new code too.
For the same reason a very long one can be cut into several Lua functions.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from jostle_dsl.emit.body import COUNT_STEP, MAX_FUNCTION_SIZE, Arm, Body, Fill, Variable, returned
from jostle_dsl.emit.code import NOWHERE, Code, Data, Line, Part, fixed, indented, member, quote
from jostle_dsl.tree import Span

# What a label or a jump may grow by when the function is cut.
_CROSSING_SIZE = 60


@dataclass(eq=False, slots=True)
class _Kept(Variable):
    """Waits are numbered from 1. It exists at those from `first` to `last`."""

    name: str = ""
    key: str = ""
    first: int = 0
    needed: int = 0  # the last wait after which it may still be read
    last: int = 0
    read_at: int = -1  # how many lines there were at its latest reading


class _Label(Code):
    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        super().__init__(NOWHERE, f"::{name}::")
        self.name = name


class _Jump(Code):
    __slots__ = ("target",)

    def __init__(self, target: str) -> None:
        super().__init__(NOWHERE, f"goto {target}")
        self.target = target


class FlatBody(Body):
    def __init__(self) -> None:
        super().__init__()
        self._live: list[_Kept] = []
        self._ended: list[_Kept] = []
        self._namesakes: Counter[str] = Counter()
        self._loops: list[tuple[str, str]] = []
        self._parameters = self._temporaries = self._serial = 0

    def add(self, origin: Span, *parts: Part) -> None:
        self.lines.append(Line(1, Code(origin, *parts)))

    def kept_variables(self) -> list[Data]:
        """What a reload needs to know about each variable that exists at some wait."""
        return [
            {"key": v.key, "first": v.first, "needed": v.needed, "last": v.last, "kind": v.kind}
            for v in self._ended
            if v.first <= v.last
        ]

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer = len(self._live)
        yield
        self._end_variables(outer)

    def _end_variables(self, outer: int) -> None:
        for variable in self._live[outer:]:
            variable.last = self.waits
            self._namesakes[variable.name] -= 1
            self._ended.append(variable)
        del self._live[outer:]

    def parameter(self, name: str) -> Variable:
        self._parameters += 1
        return self.declare(name, Code(NOWHERE, f"given[{self._parameters}]"))

    def declare(self, name: str, value: Code) -> Variable:
        # A key depends only on the variables in scope, so that edits elsewhere leave it alone.
        self._namesakes[name] += 1
        key = name if self._namesakes[name] == 1 else f"{name}#{self._namesakes[name]}"
        variable = _Kept(member("own", key), name=name, key=key, first=self.waits + 1)
        self._live.append(variable)
        self.add(value.origin, f"{variable.place} = ", value)
        return variable

    def keep(self, parameter: str) -> Variable:
        return self.declare(f"given {parameter}", Code(NOWHERE, parameter))

    def read(self, variable: Variable, origin: Span) -> Code:
        assert isinstance(variable, _Kept)
        variable.needed, variable.read_at = self.waits, len(self.lines)
        return super().read(variable, origin)

    def temporary(self, value: Code) -> Code:
        return self.hoist(value)

    def hoist(self, value: Code, before: int | None = None) -> Code:
        self._temporaries += 1
        place = f"temp[{self._temporaries}]"
        line = Line(1, Code(value.origin, f"{place} = ", value))
        self.lines.insert(len(self.lines) if before is None else before, line)
        return Code(NOWHERE, place)

    def short_circuit(self, left: Code, operator: str, right: Code, right_from: int) -> Code:
        if right_from == len(self.lines):
            return super().short_circuit(left, operator, right, right_from)
        result, decided = self.hoist(left, right_from), self._new_label("decided")
        test = "if not " if operator == "and" else "if "
        skip = Code(NOWHERE, test, result, " then ", _Jump(decided), " end")
        self.lines.insert(right_from + 1, Line(1, skip))
        self.add(right.origin, result, " = ", right)
        self._label(decided)
        return result

    def _new_label(self, purpose: str) -> str:
        self._serial += 1
        return f"{purpose}_{self._serial}"

    def _label(self, name: str) -> None:
        self.lines.append(Line(0, _Label(name)))

    def _jump(self, origin: Span, target: str) -> None:
        self.add(origin, _Jump(target))

    def _jump_unless(self, test: Code, target: str) -> None:
        self.add(test.origin, "if not ", test.tight(), " then ", _Jump(target), " end")

    def branch(self, arms: Sequence[Arm], otherwise: Fill | None = None) -> None:
        done = self._new_label("end_if")
        for index, (condition, fill) in enumerate(arms, 1):
            is_last = index == len(arms) and not otherwise
            following = done if is_last else self._new_label("else")
            self._jump_unless(condition(), following)
            with self.scope():
                fill()
            if not is_last:
                self._jump(NOWHERE, done)
                self._label(following)
        if otherwise:
            with self.scope():
                otherwise()
        self._label(done)

    def loop_while(self, origin: Span, condition: Callable[[], Code], fill: Fill) -> None:
        top, done = self._new_label("loop"), self._new_label("end_loop")
        start, waits_before = len(self.lines), self.waits
        self._label(top)
        self._jump_unless(condition(), done)
        self.add(origin, COUNT_STEP)
        self._loops.append((top, done))
        with self.scope():
            fill()
        self._loops.pop()
        self._jump(NOWHERE, top)
        self._label(done)
        if self.waits > waits_before:
            # What one turn reads before a wait, the next turn reads after it.
            for variable in self._live:
                if variable.read_at > start:
                    variable.needed = self.waits

    def loop_counted(self, name: str, first: int, last: Code, fill: Callable[[Code], None]) -> None:
        origin = last.origin

        def has_more() -> Code:
            turn, limit = self.read(count, origin), self.read(end, origin)
            return Code(origin, turn, " + 1 <= ", limit, loose=True)

        def take_turn() -> None:
            self.add(origin, f"{count.place} = {count.place} + 1")
            fill(self.read(count, origin))

        with self.scope():
            end = self.declare(f"{name} last", last)
            count = self.declare(name, Code(origin, str(first - 1)))
            self.loop_while(origin, has_more, take_turn)

    def break_loop(self, origin: Span) -> None:
        self._jump(origin, self._loops[-1][1])

    def continue_loop(self, origin: Span) -> None:
        self._jump(origin, self._loops[-1][0])

    def leave(self, origin: Span, value: Code | None = None) -> None:
        self.add(origin, "do ", *returned(value), " end")

    def resume_point(self, origin: Span) -> int:
        self.waits += 1
        self._label(_wait_label(self.waits))
        return self.waits

    def finish(self, origin: Span, parameters: Sequence[str]) -> list[Line]:
        self._end_variables(0)
        names = [*parameters, *["frame"] * bool(self.waits), *["..."] * bool(self._parameters)]
        lines = [Line(0, Code(origin, f"function({', '.join(names)})"))]
        lines.append(fixed(f"local own = {'frame and frame.locals or ' * bool(self.waits)}{{}}", 1))
        if self._parameters:
            lines.append(fixed("local given = {...}", 1))
        if self._temporaries:
            lines.append(fixed("local temp = {}", 1))
        pieces = _cut(self.lines)
        lines += self._whole() if len(pieces) == 1 else self._in_pieces(origin, pieces)
        return [*lines, fixed("end")]

    def _whole(self) -> list[Line]:
        entries = [
            fixed(f"if frame and frame.wait == {wait} then goto {_wait_label(wait)} end", 1)
            for wait in range(1, self.waits + 1)
        ]
        return entries + self.lines

    def _in_pieces(self, origin: Span, pieces: list[list[Line]]) -> list[Line]:
        """Each piece is entered at a label, and returns the label to go on at, if any."""
        entry = quote("piece_1")
        if self.waits:
            entry = f"frame and {quote(_wait_label(''))} .. frame.wait or {entry}"
        lines = [Line(1, Code(origin, f"return (programs.run_pieces({entry}, {{"))]
        for index, piece in enumerate(pieces, 1):
            piece.insert(0, Line(0, _Label(f"piece_{index}")))
            if index < len(pieces):
                piece.append(Line(1, Code(NOWHERE, _Jump(f"piece_{index + 1}"))))
            lines += indented(_piece_function(piece), 2)
        return [*lines, fixed("}))", 1)]


def _wait_label(wait: int | str) -> str:
    return f"wait_{wait}"


def _cut(lines: list[Line]) -> list[list[Line]]:
    pieces: list[list[Line]] = [[]]
    total = 0
    for line in lines:
        size = line.code.size + _CROSSING_SIZE * isinstance(line.code, _Label)
        if pieces[-1] and total + size > MAX_FUNCTION_SIZE:
            pieces.append([])
            total = 0
        pieces[-1].append(line)
        total += size
    return pieces


def _piece_function(piece: list[Line]) -> list[Line]:
    labels = dict.fromkeys(code.name for _, code in piece if isinstance(code, _Label))

    def crossing(part: Part) -> Part:
        if isinstance(part, _Jump) and part.target not in labels:
            return f"do return nil, {quote(part.target)} end"
        return part

    return [
        fixed("function(label)"),
        *(fixed(f"if label == {quote(name)} then goto {name} end", 1) for name in labels),
        fixed("do return nil, label end", 1),
        *(Line(indent, Code(code.origin, *map(crossing, code.parts))) for indent, code in piece),
        fixed("end,"),
    ]
