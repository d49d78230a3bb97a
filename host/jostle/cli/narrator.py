"""Prints what scripts say and what goes wrong, as it happens or once the run is over."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from jostle.cli.problems import Problem, show_problems
from jostle.cli.terminal import Terminal, counted, printable

if TYPE_CHECKING:
    from jostle import Host, LogLine, ReloadReport, ScriptError

MOST_LOG_LINES = 100
MOST_NOTES = 10


class Narrator:
    def __init__(self, host: "Host", terminal: Terminal) -> None:
        self._host, self._terminal = host, terminal
        self._shown: set[str] = set()
        # The host forgets old lines, so they are counted here.
        self._lines_logged = len(host.log)
        host.on_log(self._count_line)

    def recount(self) -> None:
        """Print the end of the log, and every problem."""
        if not self._terminal.as_json:
            lines = self._host.log[-MOST_LOG_LINES:]
            if earlier := max(self._lines_logged, len(self._host.log)) - len(lines):
                self._terminal.out.show(Text(f"... {counted(earlier, 'earlier log line')}", "dim"))
            for line in lines:
                self._show_line(line)
        self._show_new([*self._host.errors, *self._host.warnings])

    def follow(self, scene: Path) -> None:
        """Print what has happened so far, and from now on each thing as it comes."""
        greeting = f"Watching '{printable(str(scene))}'. Save a file to reload it; Ctrl-C stops."
        self._terminal.out.show(Text(greeting, "dim"))
        self.recount()
        self._host.on_log(self._show_line)
        self._host.on_error(lambda error: self._show_new([error]))
        self._host.on_reload(self._show_reload)

    def _count_line(self, _line: "LogLine") -> None:
        self._lines_logged += 1

    def _show_line(self, line: "LogLine") -> None:
        speaker = f"{printable(line.node)}: " if line.node else ""
        self._show_at(line.tick, Text.assemble((speaker, "cyan"), printable(line.text)))

    def _show_at(self, tick: int, text: Text) -> None:
        self._terminal.out.show(Text.assemble((f"tick {tick:<5} ", "dim"), text))

    def _show_new(self, errors: Iterable["ScriptError"]) -> None:
        """A fault that a thousand nodes share is shown once, until the code changes."""
        new = [each for each in map(Problem.of, errors) if each.headline not in self._shown]
        self._shown.update(problem.headline for problem in new)
        show_problems(self._terminal.problems, new)

    def _show_reload(self, report: "ReloadReport") -> None:
        files = printable(", ".join(map(str, report.files)))
        if report.ok:
            self._shown.clear()
            outcome = Text(f"Reloaded {files}.", "green")
        else:
            self._show_new(report.errors)
            # The error itself is not shown twice, so a second bad save still needs its place.
            place = printable(Problem.of(report.errors[0]).place)
            outcome = Text(f"Could not reload {files} (see {place}); the old code goes on.", "red")
        self._show_at(self._host.tick, outcome)
        for note in report.notes[:MOST_NOTES]:
            self._terminal.out.show(f"  {printable(note)}")
        if len(report.notes) > MOST_NOTES:
            self._terminal.out.show(f"  ... {counted(len(report.notes) - MOST_NOTES, 'more note')}")
