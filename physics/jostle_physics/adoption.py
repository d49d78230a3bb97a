"""Entities for the bodies and shapes of a game's own world, kept in line with them."""

from collections.abc import Iterable
from typing import Final

from jostle_physics import state
from jostle_physics.contacts import Owner
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.poses import Pose
from jostle_physics.shared import SharedWorld
from jostle_physics.simulation import Simulation

REST_NAME: Final = "world"


class Adoption:
    def __init__(self, simulation: Simulation) -> None:
        assert isinstance(simulation.world, SharedWorld)
        self._simulation, self.world = simulation, simulation.world
        self._layers: dict[Entity, tuple[int, int] | None] = {}  # of each guest, as the world knows
        self.rest = self._admit(simulation.create(REST_NAME), None)
        """Stands for every shape that nobody adopted."""

    def adopt(self, native: object, name: str, tags: Iterable[str]) -> Entity:
        """Its colliders arrive with the next `catch_up`."""
        simulation, row = self._simulation, self.world.row_of(native)
        if row is not None:
            raise BadValueError(f"it is {simulation.by_row[row].label} already")
        position, rotation, body, trigger = self.world.inspect(native)
        entity = simulation.create(
            name,
            position=position,
            rotation=rotation,
            tags=tags,
            layer="trigger" if trigger else None,
            components=None if body is None else {"body": body},
        )
        return self._admit(entity, native)

    def _admit(self, entity: Entity, native: object | None) -> Entity:
        entity.adopted = True
        self._layers[entity] = None
        self.world.admit(entity.row, native)
        self._simulation.activate()
        self._simulation.rigs.track(entity)
        return entity

    def dismiss(self, entity: Entity) -> None:
        """Forget a guest that the simulation has removed."""
        del self._layers[entity]
        self.world.dismiss(entity.row)

    def catch_up(self, weighed: Iterable[Entity] | None = None) -> list[Entity]:
        """Take in what the game has done. Returns the entities whose bodies it has removed.

        Masses and types are slow to read, so `weighed` may name the only ones that matter.
        """
        simulation = self._simulation
        simulation.follow_gravity(self.world.gravity)
        self._tell_layers()
        self.take_motion()
        news, by_row, owners = self.world.news(), simulation.by_row, simulation.contacts.owners
        for collider in news.old_colliders:
            simulation.rigs.scenery_changed(owners.pop(collider).body.rig)
        for collider, row, trigger in news.new_colliders:
            owners[collider] = Owner(by_row[row], by_row[row], trigger)
            simulation.rigs.scenery_changed(by_row[row].rig)
        for row in dict.fromkeys(row for _, row, _ in news.new_colliders if by_row[row].mover):
            for listener in simulation.rigs.on_weighed:
                listener(row)
        departed = dict.fromkeys(by_row[row] for row in news.departed)
        for entity in self._layers if weighed is None else weighed:
            if entity in self._layers and entity not in departed:
                self.take_inertia(entity)
        return list(departed)

    def take_inertia(self, entity: Entity) -> None:
        """Take in a type, a mass or a moment that the game has given a guest."""
        if fields := self.world.redefinition(entity.row):
            entity.components["body"]._write(fields)

    def _tell_layers(self) -> None:
        layers = self._simulation.layers
        for entity, told in self._layers.items():
            name = entity.layer
            if told != (bits := (layers.bits[name], layers.meets[name])):
                self._layers[entity] = bits
                self.world.set_layer(entity.row, *bits)

    def take_motion(self, only: Entity | None = None) -> None:
        """The quick part of `catch_up`: poses and velocities."""
        simulation = self._simulation
        for row, position, rotation in self.world.take_motion(only.row if only else None):
            parent = simulation.by_row[row].parent
            if parent is not None:
                position, rotation, _ = parent.world_pose.local_pose(Pose(position, rotation))
            simulation.table.set_vector(row, state.X, position)
            simulation.table.set_vector(row, state.PITCH, rotation)
            simulation.rigs.scenery_changed(simulation.by_row[row].rig)

    def give_motion(self, only: Entity | None = None) -> None:
        """Let the game's own code see the poses and velocities that scripts have written."""
        self.take_motion(only)
        self._simulation.sync()
        self.world.give_motion(only.row if only else None)
