"""Tells of a run of tests as it goes, and sums it up."""

from rich.text import Text

from jostle.cli.problems import Problem, show_problems
from jostle.cli.terminal import Stream, counted, printable
from jostle.testing.discovery import Suite
from jostle.testing.outcome import Outcome


class Report:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._outcomes: list[Outcome] = []
        self._broken: list[Suite] = []
        self._heading: tuple[str, str] | None = None

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self._outcomes if outcome.failure]

    @property
    def ok(self) -> bool:
        return not (self.failures or self._broken)

    def add_broken(self, suite: Suite) -> None:
        self._broken.append(suite)
        self._stream.show(Text(printable(suite.path), "bold"))
        self._stream.show(Text.assemble(("  FAIL", "bold red"), "  the file has errors"))

    def add(self, suite: Suite, outcome: Outcome) -> None:
        case = outcome.case
        self._outcomes.append(outcome)
        if self._heading != (suite.path, case.behavior):
            self._heading = (suite.path, case.behavior)
            heading = Text(printable(f"{suite.path}: {case.behavior}"), "bold")
            intent = printable(f" - {case.intent}") if case.intent else ""
            self._stream.show(Text.assemble(heading, (intent, "dim")))
        mark = ("  FAIL", "bold red") if outcome.failure else ("  ok  ", "green")
        self._stream.show(Text.assemble(mark, "  ", printable(case.name)))

    def sum_up(self, files: int) -> None:
        show, failures = self._stream.show, self.failures
        if not (self._outcomes or self._broken):
            where = counted(files, "behavior file")
            show(f'No tests found in {where}. A test is a `test "name" ... end` block.')
            return
        for outcome in failures:
            title = printable(f'{outcome.case.behavior}: "{outcome.case.name}" failed')
            show(Text(f"\n{title}", "bold red"))
            show(outcome.explanation())
        if self._broken:
            show()
            show_problems(self._stream, self._errors())
        totals = [f"{len(self._outcomes) - len(failures):,} passed"]
        if failures:
            totals.append(f"{len(failures):,} failed")
        if self._broken:
            totals.append(f"{counted(len(self._broken), 'file')} with errors")
        show(Text("\n" + ", ".join(totals), "bold green" if self.ok else "bold red"))

    def as_json(self) -> dict[str, object]:
        failed = len(self.failures)
        return {
            "passed": len(self._outcomes) - failed,
            "failed": failed,
            "tests": [outcome.as_json() for outcome in self._outcomes],
            "errors": [problem.as_json() for problem in self._errors()],
        }

    def _errors(self) -> list[Problem]:
        return list(dict.fromkeys(problem for suite in self._broken for problem in suite.errors))
