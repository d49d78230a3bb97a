"""Edits to the scene's `world` section."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final

from jostle_physics.navigation.chart import Chart
from jostle_physics.settings import WorldSettings
from jostle_physics.shared import SharedWorld
from jostle_physics.simulation import Simulation


def _layers(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.add_layers(new.layers)


def _gravity(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.gravity = physics.settings.gravity_vector(new._values["gravity"])


def _wind(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.wind.velocity = physics.settings.wind_vector(new._values["wind"])


def _gust(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.wind.gust = new.gust


def _ignore_pairs(physics: Simulation, old: WorldSettings, new: WorldSettings) -> None:
    before, after = (
        {tuple(sorted(map(world.parse_layer, pair))) for pair in world.ignore_pairs}
        for world in (old, new)
    )
    for first, second in sorted(before ^ after):
        physics.ignore_pair(first, second, (first, second) in after)


def _impacts(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.impacts.set_rules(new.impacts)


def _navigation(physics: Simulation, _old: WorldSettings, new: WorldSettings) -> None:
    physics.system(Chart).configure(new.navigation)


# The fields that can change in a running world, in the order of applying. The rest need a restart.
LIVE_FIELDS: Final[dict[str, Callable[[Simulation, WorldSettings, WorldSettings], None]]] = {
    "layers": _layers,
    "gravity": _gravity,
    "wind": _wind,
    "gust": _gust,
    "ignore_pairs": _ignore_pairs,
    "impacts": _impacts,
    "navigation": _navigation,
}


def edit_world(physics: Simulation, old: WorldSettings, new: WorldSettings) -> Iterator[str]:
    """Apply what differs, with a note for each field. The camera is not the physics' own."""
    for name in {**LIVE_FIELDS, **WorldSettings.fields}:
        if name == "camera" or old._values[name] == new._values[name]:
            continue
        if name == "gravity" and isinstance(physics.world, SharedWorld):
            yield "world.gravity is not used: the game's space has its own"
        elif name in LIVE_FIELDS:
            LIVE_FIELDS[name](physics, old, new)
            yield f"world.{name} changed"
        else:
            yield f"world.{name} cannot change while the game runs; restart to apply it"
