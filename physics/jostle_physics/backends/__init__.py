"""The engines. Nothing outside this package names one."""

from jostle_physics.settings import WorldSettings
from jostle_physics.state import StateTable
from jostle_physics.world import World


def create_world(settings: WorldSettings, table: StateTable) -> World:
    """An empty world on the engine that suits the settings."""
    # Imported here, so that checking a scene or a script does not wait for an engine to load.
    from jostle_physics.backends.chipmunk.world import ChipmunkWorld

    return ChipmunkWorld(settings, table)
