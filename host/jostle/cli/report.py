"""A run's report for machines."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from jostle.cli.problems import Problem

if TYPE_CHECKING:
    from jostle import Host


def json_report(host: "Host") -> dict[str, object]:
    return {
        "ticks": host.tick,
        "time": host.time,
        "state_hash": host.state_hash(),
        "nodes": [
            {
                "id": node.id,
                "name": node.name,
                "position": _vector(node.position),
                "world_position": _vector(node.world_position),
                "velocity": _vector(node.velocity),
            }
            for node in host.nodes
        ],
        "log": [{"tick": line.tick, "node": line.node, "text": line.text} for line in host.log],
        "errors": [Problem.of(error).as_json() for error in host.errors],
        "warnings": [Problem.of(warning).as_json() for warning in host.warnings],
        "stats": host.stats,
    }


def _vector(components: Iterable[float]) -> list[float | None]:
    """JSON has no NaN or infinity, which a world that has blown up may hold."""
    return [value if math.isfinite(value) else None for value in components]
