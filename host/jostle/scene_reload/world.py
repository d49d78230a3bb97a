"""Edits to the scene's `world` section."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final

from jostle_physics.settings import WorldSettings
from jostle_physics.simulation import Simulation


def _layers(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.add_layers(new.layers)


def _gravity(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.gravity = physics.settings.gravity_vector(new._values["gravity"])


def _ignore_pairs(physics: Simulation, old: WorldSettings, new: WorldSettings) -> None:
    before, after = (
        {tuple(sorted(map(world.parse_layer, pair))) for pair in world.ignore_pairs}
        for world in (old, new)
    )
    for first, second in sorted(before ^ after):
        physics.ignore_pair(first, second, (first, second) in after)


# The fields that can change in a running world, in the order of applying. The rest need a restart.
LIVE_FIELDS: Final[dict[str, Callable[[Simulation, WorldSettings, WorldSettings], None]]] = {
    "layers": _layers,
    "gravity": _gravity,
    "ignore_pairs": _ignore_pairs,
}


def edit_world(physics: Simulation, old: WorldSettings, new: WorldSettings) -> Iterator[str]:
    """Apply what differs, with a note for each field."""
    for name in {**LIVE_FIELDS, **WorldSettings.fields}:
        if old._values[name] == new._values[name]:
            continue
        if name in LIVE_FIELDS:
            LIVE_FIELDS[name](physics, old, new)
            yield f"world.{name} changed"
        else:
            yield f"world.{name} cannot change while the game runs; restart to apply it"
