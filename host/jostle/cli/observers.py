"""What `jostle run` takes from a run as it goes, and writes at its end: pictures and traces."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from jostle.cli.driver import Driver
from jostle.cli.outputs import (
    check_outputs,
    open_studio,
    picture_size,
    refusal,
    write_lines,
    writing,
)
from jostle.cli.plot import check_plot, save_plot
from jostle.cli.terminal import Terminal, printable
from jostle.cli.traces import Cell, Traces
from jostle_physics.extras import require

if TYPE_CHECKING:
    from jostle import Host


@dataclass(frozen=True)
class Observers:
    terminal: Terminal
    png: Path | None
    gif: Path | None
    size: str | None
    debug: bool
    traces: Sequence[str]
    csv: Path | None
    plot: Path | None
    for_report: dict[str, object] = field(default_factory=dict)
    """What they add to the JSON report."""

    @property
    def takes_stdout(self) -> bool:
        return bool(self.traces) and not (self.csv or self.terminal.as_json)

    def check(self, other_files: Sequence[Path | None]) -> None:
        """Refuse a wrong call before the game starts."""
        picture_size(self.size, filming=bool(self.gif))
        if self.png or self.gif:
            require("pygame", "viewer")
        elif self.size or self.debug:
            raise refusal("--size and --debug are for pictures; add --png FILE or --gif FILE")
        if not self.traces and (self.csv or self.plot):
            raise refusal("--csv and --plot need at least one --trace NODE.FIELD")
        check_outputs((self.png, self.gif, self.csv, self.plot), other_files)
        if self.plot:
            check_plot(self.plot)

    @contextmanager
    def watching(self, host: "Host", driver: Driver) -> Iterator[None]:
        with ExitStack() as stack:
            if self.traces:
                traces = stack.enter_context(closing(Traces(host, self.traces)))
                driver.after_tick.append(traces.tick)
            if self.png or self.gif:
                filming = bool(self.gif)
                size = picture_size(self.size, filming=filming)
                studio = open_studio(host, size, self.terminal, filming=filming, debug=self.debug)
                driver.after_tick.append(stack.enter_context(closing(studio)).tick)
            yield
            if self.traces:
                self._write_traces(traces)
            if self.png:
                with writing(self.png):
                    studio.save_png(self.png)
            if self.gif:
                with writing(self.gif):
                    studio.save_gif(self.gif)

    def _write_traces(self, traces: Traces) -> None:
        if self.csv:
            write_lines(self.csv, traces.csv_lines())
        elif self.takes_stdout:
            stdout = self.terminal.stdout
            for line in traces.csv_lines():
                stdout.write(printable(line) if stdout.is_terminal() else line)
        else:
            self.for_report["traces"] = [_finite(row) for row in traces.rows()]
        if self.plot:
            with writing(self.plot):
                save_plot(traces, self.plot)


def _finite(row: dict[str, Cell]) -> dict[str, Cell]:
    """JSON has no NaN or infinity."""
    return {
        name: None if isinstance(cell, float) and not math.isfinite(cell) else cell
        for name, cell in row.items()
    }
