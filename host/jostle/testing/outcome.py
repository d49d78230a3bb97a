"""How a test went, in words and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from rich.text import Text

from jostle.cli.problems import Problem, render
from jostle.cli.terminal import counted, printable
from jostle.journal import LogLine
from jostle.testing.discovery import Case, from_here

# What happened last is what explains a failure.
_LOG_LINES_SHOWN = 20
_LONGEST_VALUE = 500


@dataclass(frozen=True)
class Side:
    """One value of a failed `expect`."""

    role: str  # left, right, apart or value
    value: str
    name: str | None = None  # what the source calls it

    def __str__(self) -> str:
        value = self.value[:_LONGEST_VALUE] + "..." * (len(self.value) > _LONGEST_VALUE)
        words = f"{self.name} is {value}" if self.name else value
        return printable(f"{self.role + ':':<6} {words}").replace("\n", "\\n")


@dataclass(frozen=True)
class Outcome:
    case: Case
    failure: Problem | None
    sides: Sequence[Side] = ()
    log: Sequence[LogLine] = ()
    ticks: int = 0

    def explanation(self) -> Text:
        """Why it failed, and the end of its log."""
        assert self.failure
        text = render(self.failure)
        for side in self.sides:
            text.append(f"\n     = {side}")
        if self.log:
            earlier = len(self.log) - _LOG_LINES_SHOWN
            text.append("\n  log", "bold")
            text.append(f" (after {counted(earlier, 'earlier line')}):" if earlier > 0 else ":")
        for line in self.log[-_LOG_LINES_SHOWN:]:
            text.append(printable(f"\n    tick {line.tick} {line.node or 'host'}: "), "dim")
            text.append(printable(line.text))
        return text

    def as_json(self) -> dict[str, object]:
        case, sides = self.case, [asdict(side) for side in self.sides]
        return {
            "file": from_here(case.root / case.file),
            "line": case.line,
            "behavior": case.behavior,
            "intent": case.intent,
            "name": case.name,
            "passed": self.failure is None,
            "ticks": self.ticks,
            "failure": self.failure and {**self.failure.as_json(), "sides": sides},
            "log": [line._asdict() for line in self.log],
        }
