"""A body and its parts, as one thing. Given a part, each acts on the body that it belongs to."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from jostle_api.declaration import builtin
from jostle_api.kinds import Angle, BodyNode, Kind, Nodes, NonNegative, Point, Then
from jostle_api.protocol import Game
from jostle_api.records import record
from jostle_api.values import Handle
from jostle_physics import assemblies
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.holds import Holds, teleport_together
from jostle_physics.vectors import Vec3, radians
from jostle_physics.walking.footing import footing_of


def _part(game: Game, value: object) -> Entity:
    entity = game.nodes.resolve(value)
    if entity.body_entity is None or "body" not in entity.body_entity.components:
        raise BadValueError(f"must have a body, and '{entity.name}' has none")
    return entity


Part = Annotated[Entity, Kind("node", _part)]
Whole = Annotated[Entity, Kind("node", lambda game, value: _part(game, value).body_entity)]


@record
class AssemblyInfo(NamedTuple):
    mass: float
    com: Vec3
    vel: Vec3
    ang_vel: Vec3
    inertia: Vec3
    parts: list[Handle]
    grounded: bool
    anchored: bool
    gripped: bool


@record
class Impact(NamedTuple):
    part: Handle
    other: Handle
    impulse: float
    speed: float
    point: Vec3
    normal: Vec3
    x: float
    y: float
    z: float


def _require_present(game: Game, *entities: Entity) -> None:
    for entity in entities:
        if entity.id in game.nodes.doomed:
            raise BadValueError(f"{entity.label} was destroyed")


@builtin("log assembly.info(self).mass", name="assembly.info", only_reads=True)
def info(game: Game, node: Whole) -> AssemblyInfo:
    """`mass`, `com`, `vel`, `ang_vel`, `inertia`, `parts`, `grounded`, `anchored` and `gripped`.

    `mass` is the total. `inertia` is about the world's axes through `com`, in kg·m².
    """
    lump, holds = assemblies.lump_of(game.physics, node), game.physics.system(Holds)
    return AssemblyInfo(
        lump.mass,
        lump.center,
        lump.velocity,
        node.angular_velocity,
        Vec3(*lump.inertia.diagonal().tolist()),
        [part.handle for part in assemblies.parts_of(node) if part.id not in game.nodes.doomed],
        footing_of(game.physics, node).ground is not None,
        holds.is_anchored(node),
        holds.is_gripped(node),
    )


@builtin("assembly.force(self, (0, 50))", name="assembly.force")
def force(game: Game, node: BodyNode, v: Vec3) -> None:
    """Push at the centre of mass for this tick, in N."""
    game.physics.motion.apply_force(node, v)


@builtin("assembly.force_at(self, (0, 50), (1, 0))", name="assembly.force_at")
def force_at(game: Game, node: BodyNode, v: Vec3, at: Point) -> None:
    """Push at a world point or a node for this tick, in N."""
    game.physics.motion.apply_force(node, v, at)


@builtin("assembly.torque(self, 5)", name="assembly.torque")
def torque(game: Game, node: BodyNode, v: Angle) -> None:
    """Turn for this tick, in N·m. One number is about Z."""
    game.physics.motion.apply_torque(node, v)


@builtin("assembly.impulse_at(self, (0, 5), (1, 0))", name="assembly.impulse_at")
def impulse_at(game: Game, node: BodyNode, v: Vec3, at: Point) -> None:
    """Strike at a world point or a node, in N·s."""
    game.physics.motion.apply_impulse(node, v, at)


@builtin("let blows = assembly.impacts(self)", name="assembly.impacts", only_reads=True)
def impacts(game: Game, node: Whole) -> list[Impact]:
    """What began to hit the body in the latest step, hardest first.

    Each has `part`, `other`, `impulse`, `speed`, `point`, `normal`, and the loose `x`, `y`, `z`.
    """
    return [
        Impact(e.part.handle, e.other.handle, e.impulse, e.speed, e.point, e.normal, *e.point)
        for e in sorted(game.physics.contacts.blows(node), key=lambda each: -each.impulse)
    ]


@builtin(
    "assembly.split(self, [spawn({collider: {mass: 2}}, self, {parent: self})])",
    name="assembly.split",
)
def split(
    game: Game,
    node: Whole,
    parts: Nodes,
    fn: Then | None = None,
    prefab: str | Mapping[str, Any] | None = None,
) -> Entity:
    """Break parts off as a new body, and return its node. Momentum and the parts' ids are kept.

    `fn` is called with the new node, which is made from `prefab` and has no mass of its own.
    """
    chosen = [part for part in parts if part is not None and part.id not in game.nodes.doomed]
    plan = assemblies.Split(game.physics, node, chosen)
    place = plan.parts[0].world_position
    piece = game.population.spawn(prefab or {"name": f"{node.name}_split"}, place, {}, None)
    piece.rotation = node.world_pose.rotation
    plan.into(piece)
    game.population.tell_activity(piece)
    return piece


@builtin('assembly.merge(self, "crate")', name="assembly.merge")
def merge(game: Game, node: Whole, other: Whole) -> Entity:
    """Make another body a part of this one, and return this one. Momentum and ids are kept."""
    _require_present(game, node, other)
    assemblies.check_merge(node, other)
    holds = game.physics.system(Holds)
    holds.release(node, other)
    holds.release(other, node)
    assemblies.merge(game.physics, node, other)
    return node


@builtin("assembly.rebuild(self)", name="assembly.rebuild")
def rebuild(game: Game, node: Whole) -> None:
    """Work out the body's shape and mass from its parts now, and wake it. Edits do so anyway."""
    game.physics.restructure(node)


@builtin("assembly.set_anchored(self, true)", name="assembly.set_anchored")
def set_anchored(game: Game, node: Whole, on: bool = True) -> None:
    """Stop a body and hold it in place, or let it go again."""
    game.physics.system(Holds).set_anchored(node, on)


@builtin("assembly.teleport(self, (0, 5))", name="assembly.teleport")
def teleport(game: Game, node: Whole, point: Point, rotation: Angle | None = None) -> None:
    """Move a body at once, with the dynamic bodies that are jointed to it or gripped.

    `rotation` is in degrees, in the world. Velocities are kept.
    """
    teleport_together(game.physics, node, point, None if rotation is None else radians(rotation))


@builtin('assembly.grip(self, "crate")', name="assembly.grip")
def grip(game: Game, node: Part, other: Entity, break_force: NonNegative = 0.0) -> None:
    """Hold another node fast where it is, until `release`.

    Above `break_force` newtons (0 is never) it lets go, and `node` gets the event `joint_broken`.
    """
    _require_present(game, node, other)
    game.physics.system(Holds).grip(node, other, break_force)


@builtin("assembly.release(self)", name="assembly.release")
def release(game: Game, node: Part, other: Entity | None = None) -> None:
    """Let go of one node, or of all that this body or part grips."""
    game.physics.system(Holds).release(node, other)
