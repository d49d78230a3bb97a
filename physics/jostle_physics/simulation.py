"""The front of the package: entities, their components, and the world that moves them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from jostle_physics import digest, removal, state
from jostle_physics.arranging import Arranging
from jostle_physics.backends import create_world
from jostle_physics.component import Component, System
from jostle_physics.components import COMPONENTS
from jostle_physics.contact_changes import Changes, Contact
from jostle_physics.contacts import Contacts
from jostle_physics.entity import Entity
from jostle_physics.errors import FieldError, JostleError
from jostle_physics.ignored import IgnoredPairs
from jostle_physics.impacts import Impacts
from jostle_physics.layers import Layers
from jostle_physics.media.wind import Wind
from jostle_physics.models import ReadFile
from jostle_physics.motion import Motion
from jostle_physics.nursery import Nursery
from jostle_physics.poses import POSE_TYPES
from jostle_physics.queries import Queries
from jostle_physics.rigs import Rigs
from jostle_physics.settings import WorldSettings
from jostle_physics.shape_files import ShapeFiles
from jostle_physics.state import StateTable
from jostle_physics.templates import Template, Templates
from jostle_physics.vectors import ONE, UNIT_Y, ZERO, Vec3
from jostle_physics.witness import Witness

S = TypeVar("S", bound=System)


class Notice(NamedTuple):
    """An event for a node's scripts, such as `joint_broken`."""

    entity: Entity
    name: str
    data: dict[str, Any]


class StepReport(NamedTuple):
    contacts: Changes
    notices: list[Notice]


class Simulation(Arranging):
    """Takes checked values (see `values` and each component's `parse`); angles are in radians.

    `resolve(value, asking)` finds the entity that a field names, or raises `BadValueError`.
    `held(key)` says whether a key or action is down. Forces and velocities are in `motion`, and
    rays and overlaps in `queries`.
    """

    def __init__(
        self,
        settings: WorldSettings,
        table: StateTable,
        *,
        resolve: Callable[[Any, Entity], Entity],
        held: Callable[[str], bool],
        seed: int | None = None,
        space: object = None,
    ) -> None:
        self.settings, self.table = settings, table
        table.pose_type = POSE_TYPES[settings.dimensions]
        self.witness: Witness | None = None
        self.nursery: Nursery | None = None
        self.warn: Callable[[str], None] = lambda _message: None
        self.resolve, self.held = resolve, held
        self.seed = settings.seed if seed is None else seed  # all randomness follows from it
        self.units_per_metre = settings.units_per_metre
        self.dt = 1.0 / settings.tick_rate
        self.by_row: dict[int, Entity] = {}  # every entity, in order of id
        # Rows that got where they are without moving there. Whoever draws empties this.
        self.jumped: set[int] = set()
        self._notices: list[Notice] = []
        self.world = create_world(settings, table, space)
        self.layers = Layers(settings)
        self.ignored = IgnoredPairs(self.world)
        self.rigs = Rigs(self.world, table)
        self.templates = Templates(self)
        self.contacts = Contacts(self.world)
        self.impacts = Impacts(settings.impacts, self.units_per_metre)
        self.read_file: ReadFile | None = None
        self.shape_files = ShapeFiles(settings.dimensions)
        self.motion = Motion(self.world, table, self.sync)
        self.queries = Queries(
            self.world, table, self.layers, self.contacts.owners, self.by_row, self.sync
        )
        self._gravity = settings.gravity
        self.wind = Wind(settings.wind, settings.gust, self.seed)
        self._substeps = settings.substeps
        self._moved = table.moved.data
        self._systems: dict[type[System], System] = {}
        self._batch: list[Entity] = []
        self._last_id = 0
        self._is_stepping = False

    # Making and removing entities.

    def create(
        self,
        name: str = "",
        *,
        parent: Entity | None = None,
        position: Vec3 = ZERO,
        rotation: Vec3 = ZERO,
        scale: Vec3 = ONE,
        tags: Iterable[str] = (),
        layer: str | None = None,
        enabled: bool = True,
        components: Mapping[str, Mapping[str, Any]] | None = None,
        template: Template | None = None,
    ) -> Entity:
        """Add an entity to the batch that `activate` brings to life. A failure drops the batch.

        `template` is one that matches it, if it will have no descendant with a component.
        """
        table = self.table
        try:
            if parent is not None:
                parent.live_row()
            entity = self.new_entity(name, tags)
            self._batch.append(entity)
            if template is not None:
                template.fill(entity, position, rotation)
                if components and "body" in components:
                    template.set_moving(entity, components["body"])
                return entity
            entity.enabled = enabled
            if layer is not None:
                entity.chosen_layer = self.settings.parse_layer(layer)
            for kind, parsed in (components or {}).items():
                entity.components[kind] = COMPONENTS[kind](self, entity, parsed)
        except BaseException:
            self.abandon()
            raise
        entity.place_under(parent)
        table.set_vector(entity.row, state.X, position)
        table.set_vector(entity.row, state.PITCH, rotation)
        table.set_vector(entity.row, state.SCALE_X, scale)
        return entity

    def new_entity(self, name: str, tags: Iterable[str]) -> Entity:
        """A blank one, with the next id and row."""
        entity = Entity(self.table, self._last_id + 1, name, list(tags))
        self._last_id += 1
        self.by_row[entity.row] = entity
        self.jumped.add(entity.row)
        return entity

    def stamp(
        self,
        template: Template,
        name: str,
        tags: Iterable[str],
        position: Vec3,
        rotation: Vec3,
        parent: Entity | None = None,
    ) -> Entity:
        """Create and activate one entity, at rest. It has no checks left to fail.

        Only one without components may have a parent, which must have just been stamped.
        """
        if self._moved[0]:
            self.sync()
        entity = self.new_entity(name, tags)
        if parent is None:
            template.stamp(entity, position, rotation)
        else:
            template.stamp_under(parent, entity, position, rotation)
        return entity

    def activate(self) -> list[Entity]:
        """Bring the batch to life and return it. If that fails, the batch is dropped.

        A `FieldError` from here has the entity at fault.
        """
        self.sync()
        batch = self._batch
        self.rigs.classify(batch)
        # One that has a rig already has it from a template, and its components are linked.
        unlinked = (entity for entity in batch if entity.rig is None)
        components = [each for entity in unlinked for each in entity.components.values()]
        try:
            self._link(components)
        except BaseException:
            self.abandon()
            raise
        self._batch = []
        self._bring_in(components, batch)
        return batch

    def abandon(self) -> None:
        """Drop the entities that were created since the last `activate`."""
        batch, self._batch = self._batch, []
        removal.discard(self, batch)

    def checkpoint(self) -> tuple[int, int]:
        """For `return_to`."""
        return self._last_id, self.table.top

    def return_to(self, checkpoint: tuple[int, int]) -> None:
        """Give back the ids and rows of abandoned entities, as if they had never been created."""
        self._last_id, top = checkpoint
        self.table.forget_rows_from(top)

    @staticmethod
    def _link(components: Sequence[Component]) -> None:
        for component in components:
            try:
                component._link()
            except FieldError as error:
                error.entity = component._entity
                raise

    def _bring_in(self, components: Sequence[Component], entities: Sequence[Entity]) -> None:
        for component in components:
            component._join()
        self.rigs.rebuild(entities)
        for component in components:
            component._arrived()

    def remove(self, *entities: Entity) -> None:
        """Remove entities and their descendants. The next step reports exits."""
        self.sync()
        removal.remove(self, entities)

    # Changing components.

    def add_component(self, entity: Entity, kind: str, parsed: Mapping[str, Any]) -> Component:
        """Give a live node a component, in place of any of that kind. A failure changes nothing."""
        entity.live_row()
        self.refuse_in_mid_step("add a component")
        self.sync()
        component = COMPONENTS[kind](self, entity, parsed)
        self._link([component])
        if kind in entity.components:
            entity.components[kind]._leave()
        entity.components[kind] = component
        subtree = entity.subtree()
        self.rigs.classify(subtree)
        self._bring_in([component], subtree)
        return component

    def remove_component(self, entity: Entity, kind: str) -> None:
        entity.live_row()
        if kind in entity.components:
            self.refuse_in_mid_step("remove a component")
            self.sync()
            entity.components.pop(kind)._leave()
            self.restructure(entity)

    # The world.

    @property
    def gravity(self) -> Vec3:
        return self._gravity

    @gravity.setter
    def gravity(self, gravity: Vec3) -> None:
        if gravity != self._gravity:
            self._gravity = gravity
            self.world.set_gravity(gravity)

    def follow_gravity(self, gravity: Vec3) -> None:
        """Note the gravity that a game has given its own world."""
        self._gravity = gravity

    @property
    def up(self) -> Vec3:
        """A unit vector."""
        up = self.settings.up or -self._gravity
        return UNIT_Y if up == ZERO else up.normalized()

    def wind_velocity(self) -> Vec3:
        """The wind at this moment, gusts included."""
        return self.wind.now()

    def native(self, entity: Entity | None = None) -> object:
        """The engine's own world, or its body for a node (None if it has none in the world)."""
        self.sync()
        if entity is None:
            return self.world.native
        rig = entity.rig
        return None if rig is None or rig.definition is None else self.world.native_body(rig.row)

    def system(self, kind: type[S]) -> S:
        """This simulation's system of a kind, made on first use."""
        if kind not in self._systems:
            # A new map, since one system may ask for another while they are being run.
            new: System = kind(self)
            made = sorted([*self._systems.values(), new], key=lambda each: each.order)
            self._systems = {type(each): each for each in made}
        return cast(S, self._systems[kind])

    def notify(self, entity: Entity, name: str, data: dict[str, Any]) -> None:
        """Put a notice in the next step's report."""
        self._notices.append(Notice(entity, name, data))

    def run_components(self) -> None:
        """Let components such as thrusters act. It comes once before each `step`."""
        self.sync()
        for system in self._systems.values():
            system.before_step(self.dt)

    def refuse_in_mid_step(self, deed: str) -> None:
        """For what a game's own engine callback must not do: it would be lost, or abort."""
        if self._is_stepping or self.world.is_calling_back:
            raise JostleError(
                f"cannot {deed} from a collision handler, while the engine is busy; "
                "emit an event there, and do it in `host.on` or in a script's `on_event`"
            )

    def step(self) -> StepReport:
        """Advance the world by one tick."""
        self.sync()
        self.rigs.nesting.before_step(self.dt)
        for system in self._systems.values():
            system.entering_step(self.dt)
        self._is_stepping = True
        try:
            events = self.world.step(self.dt, self._substeps)
        finally:
            self._is_stepping = False
        self.wind.time += self.dt
        self.rigs.nesting.after_step()
        for system in self._systems.values():
            system.after_step(events)
        notices = [notice for notice in self._notices if notice.entity.alive]
        self._notices.clear()
        contacts = self.contacts.digest(events)
        self.impacts.hear(contacts)
        return StepReport(contacts, notices)

    def staying(self, entities: Iterable[Entity]) -> list[Contact]:
        """The stay records of these nodes for the last step. Ask before anything changes."""
        return self.contacts.staying(entities)

    def state_bytes(self) -> bytes:
        """Everything that decides what physics does next and that a user can see, for a hash."""
        return digest.state_bytes(self, self._systems.values())
