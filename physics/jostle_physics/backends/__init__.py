"""The engines. Nothing outside this package names one."""

from jostle_physics.extras import require
from jostle_physics.settings import WorldSettings
from jostle_physics.state import StateTable
from jostle_physics.world import World


def create_world(settings: WorldSettings, table: StateTable, space: object = None) -> World:
    """An empty world on the engine that suits the settings, or a `SharedWorld` on `space`."""
    # Imported here, so that checking a scene or a script does not wait for an engine to load.
    if space is not None:
        from jostle_physics.backends.chipmunk.shared import SharedChipmunkWorld

        return SharedChipmunkWorld(settings, table, space)
    if settings.dimensions == 3:
        require("rapier3d", "3d")
        from jostle_physics.backends.rapier.world import RapierWorld

        return RapierWorld(settings, table)
    from jostle_physics.backends.chipmunk.world import ChipmunkWorld

    return ChipmunkWorld(settings, table)
