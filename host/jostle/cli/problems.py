"""Errors and warnings from any source, as one record with one look."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from jostle.cli.terminal import Stream, counted, printable

if TYPE_CHECKING:
    from jostle import ScriptError

MOST_PROBLEMS = 20
# A longer source line is cut to this many characters around the caret.
_LINE_WIDTH = 120


class Frame(NamedTuple):
    file: str
    line: int
    function: str | None


@dataclass(frozen=True)
class Problem:
    code: str
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    severity: str = "error"
    source_line: str | None = None
    node: str | None = None
    hook: str | None = None
    count: int = 1
    traceback: tuple[Frame, ...] = ()

    @classmethod
    def of(cls, error: "ScriptError") -> "Problem":
        return cls(
            code=error.code,
            message=error.message,
            file=str(error.file) if error.file else None,
            line=error.line,
            column=error.column,
            severity=error.severity,
            source_line=error.source_line,
            node=error.node,
            hook=error.hook,
            count=error.count,
            traceback=tuple(Frame(str(at.file), at.line, at.function) for at in error.traceback),
        )

    @property
    def headline(self) -> str:
        return f"{self.place}: {self.severity}[{self.code}]: {self.message}"

    @property
    def place(self) -> str:
        if not self.line:
            return self.file or "jostle"
        return f"{self.file}:{self.line}:{self.caret_column}"

    @property
    def caret_column(self) -> int:
        """Where only the line is known, the caret goes under its first word."""
        text = self.source_line or ""
        return self.column or len(text) - len(text.lstrip()) + 1

    def as_json(self) -> dict[str, object]:
        return {**vars(self), "traceback": [frame._asdict() for frame in self.traceback]}


def show_problems(stream: Stream, problems: Iterable[Problem], most: int = MOST_PROBLEMS) -> None:
    """Print each problem once, however many nodes have it."""
    groups: dict[str, list[Problem]] = {}
    for problem in problems:
        groups.setdefault(problem.headline, []).append(problem)
    for group in list(groups.values())[:most]:
        stream.show(render(group[0], group[1:]))
    if len(groups) > most:
        stream.show(f"... and {counted(len(groups) - most, 'more problem')}; --json lists all")


def render(problem: Problem, repeats: Iterable[Problem] = ()) -> Text:
    """`file:line:column: error[code]: message`, the line with a caret, and who ran into it."""
    colour = "bold red" if problem.severity == "error" else "bold yellow"
    text = Text.assemble(
        (printable(problem.place) + ": ", "bold"),
        (f"{problem.severity}[{problem.code}]", colour),
        ": " + printable(problem.message),
    )
    if problem.line and problem.source_line:
        before, after = _around(problem.source_line, problem.caret_column)
        number = f"{problem.line:>4}"
        text.append(f"\n{number} | ", "dim").append(before + after)
        text.append(f"\n{' ' * len(number)} | ", "dim").append(" " * cell_len(before))
        text.append("^", colour)
    for note in _notes(problem, list(repeats)):
        text.append(f"\n     = {printable(note)}", "dim")
    return text


def _around(line: str, column: int) -> tuple[str, str]:
    """The text before the column and from it on, as it is printed."""
    start = max(0, min(column - _LINE_WIDTH // 2, len(line) - _LINE_WIDTH))
    end = start + _LINE_WIDTH
    before = ("..." if start else "") + line[start : column - 1]
    after = line[column - 1 : end] + ("..." if end < len(line) else "")
    return printable(before).replace("\t", "    "), printable(after).replace("\t", "    ")


def _notes(problem: Problem, repeats: list[Problem]) -> Iterable[str]:
    # A runaway recursion has the same caller many times over.
    for caller in dict.fromkeys(problem.traceback[1:]):
        function = f", in {caller.function}" if caller.function else ""
        yield f"called from {caller.file}:{caller.line}{function}"
    count = problem.count + sum(repeat.count for repeat in repeats)
    circumstances = [
        problem.hook and f"in {problem.hook}",
        problem.node and f"on node '{problem.node}'",
        problem.node and repeats and f"and {len(repeats):,} more",
        count > 1 and f"({count:,} times)",
    ]
    if note := " ".join(part for part in circumstances if isinstance(part, str)):
        yield note
