"""A sweep's reports as one table, for people or as CSV."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from rich.table import Table
from rich.text import Text

from jostle.cli.outputs import write_lines
from jostle.cli.problems import Problem, show_problems
from jostle.cli.terminal import Terminal, counted, printable
from jostle.cli.traces import Cell, csv_line
from jostle.sweeping.runs import Report

_NODES_SHOWN: Final = 2
_NODES_IN_CSV: Final = 20


def show_runs(terminal: Terminal, reports: Sequence[Report]) -> None:
    if not reports:
        return
    columns = _columns(reports, _NODES_SHOWN)
    if not any(columns["last log line"]):
        del columns["last log line"]
    table = Table(box=None, pad_edge=False, header_style="bold")
    for title, cells in columns.items():
        is_text = any(isinstance(cell, str) for cell in cells)
        table.add_column(printable(title), justify="left" if is_text else "right", overflow="fold")
    for report, *cells in zip(reports, *columns.values(), strict=True):
        given = 1 + len(report["params"])
        words = [*map(_exact, cells[:given]), *map(_rounded, cells[given:])]
        style = "red" if report["failure"] or report["errors"] else None
        table.add_row(*(Text(printable(word)) for word in words), style=style)
    terminal.out.show(table, fit=True)
    faulty = sum(bool(each["failure"] or each["errors"]) for each in reports)
    endings = len({each["state_hash"] for each in reports} - {None})
    terminal.out.show(
        f"\n{counted(len(reports), 'run')}, {counted(endings, 'different end state')}: "
        + (f"{faulty:,} failed." if faulty else "no errors.")
    )
    problems = (
        Problem(each["code"], each["message"], each["file"], each["line"], each["column"])
        for report in reports
        for each in report["errors"]
    )
    show_problems(terminal.problems, list(dict.fromkeys(problems)))


def write_csv(path: Path, reports: Sequence[Report]) -> None:
    columns = _columns(reports, _NODES_IN_CSV)
    columns["state hash"] = [each["state_hash"] for each in reports]
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    write_lines(path, (csv_line([_csv_cell(cell) for cell in row]) for row in rows))


def _csv_cell(value: object) -> Cell:
    return value if isinstance(value, int | float | None) else _exact(value)


def _exact(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _rounded(value: object) -> str:
    return f"{value:z.2f}" if isinstance(value, float) else _exact(value)


def _columns(reports: Sequence[Report], most_nodes: int) -> dict[str, list[Any]]:
    columns = {"seed": [each["seed"] for each in reports]}
    keys = list(reports[0]["params"]) if reports else []
    columns |= {key: [each["params"][key] for each in reports] for key in keys}
    for name, places in _telling_places(reports, keys)[:most_nodes]:
        axes = "xyz" if any(place and place[2] for place in places) else "xy"
        for at, axis in enumerate(axes):
            columns[f"{name} {axis}"] = [place and place[at] for place in places]
    columns["last log line"] = [each["log"][-1]["text"] if each["log"] else "" for each in reports]
    columns["result"] = [
        each["failure"] or (counted(len(each["errors"]), "error") if each["errors"] else "ok")
        for each in reports
    ]
    return columns


def _telling_places(reports: Sequence[Report], keys: Sequence[str]) -> list[tuple[str, list[Any]]]:
    """Where nodes ended in each run: those with a swept param, then those that ended apart."""
    ends = [
        {node["name"]: tuple(node["world_position"]) for node in reversed(report["nodes"])}
        for report in reports
    ]
    finished = [end for end, report in zip(ends, reports, strict=True) if not report["failure"]]
    names = dict.fromkeys(node["name"] for report in reports for node in report["nodes"])
    apart = [name for name in names if len({end.get(name) for end in finished}) > 1]
    chosen = dict.fromkeys([*(key.rpartition(".")[0] for key in keys), *apart])
    return [(name, [end.get(name) for end in ends]) for name in chosen]
