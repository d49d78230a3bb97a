"""`host.stats`."""

from typing import Any

from jostle.game import Game


def stats_of(game: Game) -> dict[str, Any]:
    nodes, by_script = game.nodes.living(), game.seconds_by_script()
    return {
        "vm": game.runtime.vm,
        "counts": {
            "ticks": game.ticker.tick,
            "nodes": len(nodes),
            "bodies": sum("body" in node._entity.components for node in nodes),
            "scripts": len(game.attachments),
        },
        "phase_ms": {phase: 1000 * each for phase, each in game.ticker.seconds.items()},
        "script_ms": {file: 1000.0 * each for file, each in by_script.items()},
    }
