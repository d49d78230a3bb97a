"""Keeps a simulation's navigation mesh in line with its static geometry."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Final

from jostle_physics.component import System
from jostle_physics.errors import BadValueError
from jostle_physics.extras import require
from jostle_physics.navigation.mesh import MeshSettings, NavMesh, Obstacle
from jostle_physics.navigation.obstacles import IGNORE_TAG, obstacles_of
from jostle_physics.navigation.settings import NavigationSettings
from jostle_physics.vectors import UNIT_Y, ZERO, Vec3

if TYPE_CHECKING:
    from jostle_physics.rigs import Rig
    from jostle_physics.simulation import Simulation
    from jostle_physics.world import StepEvents

MESHES_KEPT: Final = 4
RESTLESS_TICKS: Final = 30  # a build in each of this many is worth a warning
_MOST_STALE: Final = 1024  # bodies that are remembered while nobody asks for the mesh


def _build(dimensions: int, obstacles: list[Obstacle], settings: MeshSettings) -> NavMesh:
    require("shapely", "nav")
    if dimensions == 2:
        from jostle_physics.navigation.flat import FlatMesh

        return FlatMesh(obstacles, settings)
    from jostle_physics.navigation.floors import FloorMesh

    return FloorMesh(obstacles, settings)


class Chart(System):
    """It looks at the whole world once, and from then on only at the bodies that change."""

    def set_up(self) -> None:
        self.given: Mapping[str, Any] = self.simulation.settings.navigation
        self.in_use = False  # whether the game has asked for a mesh
        self._offset = ZERO  # of the origin, which the bounds follow
        self._up = UNIT_Y
        self._obstacles: dict[Rig, list[Obstacle]] = {}
        self._stale = {each.rig: None for each in self.simulation.by_row.values() if each.rig}
        self.simulation.rigs.on_scenery_changed.append(self._stale.setdefault)
        # A string is the reason why there is no mesh, which is as slow to find out as a mesh.
        self._current: NavMesh | str | None = None
        self._recent: dict[object, NavMesh | str] = {}  # by inputs, the latest last
        self._latest_change = ""  # the node's label
        self._has_built = False  # since the last step
        self._restless_ticks = 0
        self._has_warned = False

    @property
    def settings(self) -> MeshSettings:
        settings = NavigationSettings.for_mesh(
            self.given, self._up, self.simulation.units_per_metre
        )
        if settings.bounds is None:
            return settings
        low, high = settings.bounds
        return settings._replace(bounds=(low + self._offset, high + self._offset))

    def configure(self, given: Mapping[str, Any]) -> None:
        self.given, self._current = given, None

    def shift(self, offset: Vec3) -> None:
        self._offset += offset
        self._current = None

    def after_step(self, events: StepEvents) -> None:
        if len(self._stale) > _MOST_STALE:
            self._catch_up()
        self._restless_ticks = self._restless_ticks + 1 if self._has_built else 0
        self._has_built = False
        if self._restless_ticks == RESTLESS_TICKS and self._latest_change and not self._has_warned:
            self._has_warned = True
            self.simulation.warn(
                "the navigation mesh is built again in every tick, which is slow, because static "
                f"colliders such as {self._latest_change} keep changing; give those that move or "
                f"turn a kinematic body, or the tag '{IGNORE_TAG}'"
            )

    def mesh(self) -> NavMesh:
        simulation = self.simulation
        if self._stale:
            self._catch_up()
        if simulation.settings.dimensions == 3 and (up := simulation.up) != self._up:
            self._up, self._current = up, None
        if self._current is None:
            self._current = self._recall_or_build()
        if isinstance(self._current, str):
            raise BadValueError(self._current)
        return self._current

    def _catch_up(self) -> None:
        for rig in self._stale:
            found = obstacles_of(rig, self.simulation.world)
            if _identity(found) != _identity(self._obstacles.pop(rig, [])):
                self._current, self._latest_change = None, rig.entity.label
            if found:
                self._obstacles[rig] = found
        self._stale.clear()

    def _recall_or_build(self) -> NavMesh | str:
        rigs = sorted(self._obstacles, key=lambda rig: rig.entity.id)
        obstacles = [each for rig in rigs for each in self._obstacles[rig]]
        settings = self.settings
        inputs = (settings, _identity(obstacles))
        mesh = self._recent.pop(inputs, None)
        if mesh is None:
            self._has_built = True
            try:
                mesh = _build(self.simulation.settings.dimensions, obstacles, settings)
            except BadValueError as error:
                mesh = str(error)
        self._recent[inputs] = mesh
        if len(self._recent) > MESHES_KEPT:
            del self._recent[next(iter(self._recent))]
        return mesh


def _identity(obstacles: list[Obstacle]) -> tuple[object, ...]:
    """As tuples, a capsule and a cylinder of one size are equal."""
    return tuple((type(each.geometry), each) for each in obstacles)


def mesh_of(simulation: Simulation) -> NavMesh:
    """The current mesh: the same object until its inputs change. Nothing walkable is an error."""
    simulation.sync()
    chart = simulation.system(Chart)
    chart.in_use = True
    return chart.mesh()
