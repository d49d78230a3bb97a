"""The part of a simulation that moves live entities: in space, in the tree, and between layers."""

from collections.abc import Iterable

from jostle_physics import state
from jostle_physics.components.collider import Collider
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.layers import Layers
from jostle_physics.rigs import Rigs
from jostle_physics.settings import WorldSettings
from jostle_physics.state import StateTable
from jostle_physics.vectors import Vec3
from jostle_physics.world import World


class Arranging:
    settings: WorldSettings
    table: StateTable
    world: World
    layers: Layers
    rigs: Rigs
    by_row: dict[int, Entity]
    jumped: set[int]
    _moved: memoryview

    def restructure(self, entity: Entity) -> None:
        """Bring the world into line with a node and its descendants."""
        self.sync()
        subtree = entity.subtree()
        self.rigs.classify(subtree)
        self.rigs.rebuild(subtree)

    def set_enabled(self, entity: Entity, enabled: bool) -> None:
        entity.live_row()
        if enabled != entity.enabled:
            entity.enabled = enabled
            self.restructure(entity)

    def set_layer(self, entity: Entity, layer: str | None) -> None:
        """None has the layer follow from the node's components."""
        entity.live_row()
        entity.chosen_layer = None if layer is None else self.settings.parse_layer(layer)
        self.restructure(entity)

    def add_layers(self, names: Iterable[str]) -> None:
        """Those that exist keep their bits. The caller keeps to the limit."""
        for name in names:
            if name not in self.layers.bits:
                self.settings._layers += (name,)
                self.layers.add(name)

    def ignore_pair(self, first: str, second: str, ignored: bool = True) -> None:
        """Have two layers pass through each other unreported, or meet again."""
        self.layers.ignore(first, second, ignored)
        for entity in self.by_row.values():
            if entity.parent is None:
                self.restructure(entity)

    def set_parent(self, entity: Entity, parent: Entity | None, *, keep_world: bool = True) -> None:
        """Move a node in the tree. It keeps its place in the world, or else its local pose."""
        row = entity.live_row()
        if parent is not None:
            parent.live_row()
        if parent is not None and entity in parent.lineage():
            raise BadValueError(f"{entity.label} cannot be a child of itself or of its descendant")
        if parent is not None and parent.body_entity is not None:
            Collider._check_as_parts(entity, parent.body_entity)
        self.sync()
        pose = entity.world_pose
        for each in entity.subtree():
            if each.rig is not None and each.rig.entity is each:
                self.rigs.nesting.forget(each.rig)
        entity.place_under(parent)
        if parent is not None:
            pose = parent.world_pose.local_pose(pose)
        self.jumped.add(row)
        if keep_world:
            for column, vector in zip((state.X, state.PITCH, state.SCALE_X), pose, strict=True):
                self.table.set_vector(row, column, vector)
        self.restructure(entity)
        self.rigs.moved(entity, at_once=True)
        self.rigs.weigh()

    def teleport(self, entity: Entity, point: Vec3) -> None:
        """Put a node at a world point at once, whatever its type of body."""
        self.sync()
        self.table.set_vector(entity.live_row(), state.X, entity.in_parent(point))
        self.jumped.add(entity.row)
        self.rigs.moved(entity, at_once=True)
        self.rigs.weigh()

    def sync(self) -> None:
        """Take in the poses that were written to the table. Every call that needs it does this."""
        if self._moved[0] and not self.world.is_calling_back:
            for row in self.table.take_moved():
                self.rigs.moved(self.by_row[row], at_once=False)
            self.rigs.weigh()
