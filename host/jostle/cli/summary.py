"""A run's report for people: the nodes that matter most, and a few totals."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from jostle.cli.problems import Problem
from jostle.cli.terminal import Stream, counted, printable

if TYPE_CHECKING:
    from jostle import Host, Node, ScriptError

MOST_NODES = 12


def show_summary(stream: Stream, host: "Host", busy_seconds: float) -> None:
    nodes = host.nodes
    stream.show()
    if nodes:
        stream.show(_node_table(sorted(nodes, key=_dullness)[:MOST_NODES]), fit=True)
        if len(nodes) > MOST_NODES:
            rest = counted(len(nodes) - MOST_NODES, "more node")
            stream.show(Text(f"... and {rest}; --json lists all", "dim"))
        stream.show()
    speed = f", at {busy_seconds * 1000 / host.tick:.2f} ms a tick" if host.tick else ""
    errors, warnings = _distinct(host.errors), _distinct(host.warnings)
    stream.show(
        Text.assemble(
            f"Ran {counted(host.tick, 'tick')} ({host.time:.1f} s of game time){speed}: ",
            (counted(errors, "error"), "bold red") if errors else ("no errors", "green"),
            (f", {counted(warnings, 'warning')}" if warnings else "", "yellow"),
            ".",
        )
    )
    stream.show(Text(f"State hash {host.state_hash()}", "dim"))


def _distinct(errors: Iterable["ScriptError"]) -> int:
    return len({Problem.of(error).headline for error in errors})


def _dullness(node: "Node") -> tuple[bool, bool]:
    """Scripted nodes come first, and bodies before scenery."""
    return not node.scripts, node.body is None


def _node_table(nodes: list["Node"]) -> Table:
    vectors = [(node.world_position, node.velocity) for node in nodes]
    axes = 3 if any(vector[2] for pair in vectors for vector in pair) else 2
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column("node", style="cyan", overflow="fold")
    for heading in (*"xyz"[:axes], *("vx", "vy", "vz")[:axes]):
        table.add_column(heading, justify="right", min_width=7, overflow="fold")
    for node, pair in zip(nodes, vectors, strict=True):
        numbers = (f"{value:z.2f}" for vector in pair for value in vector[:axes])
        table.add_row(Text(printable(node.name or f"#{node.id}")), *numbers)
    return table
