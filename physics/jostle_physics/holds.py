"""Anchors and grips, and moving bodies together with whatever holds on to them."""

from jostle_physics.assemblies import body_of, is_dynamic
from jostle_physics.component import System
from jostle_physics.components.joint import Joint
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.simulation import Simulation
from jostle_physics.vectors import Vec3

_LOCKS = ("lock_position", "lock_rotation")
_EVERY_AXIS = "xyz"


def _bodies(joint: Joint) -> list[Entity]:
    """What a joint ties together now."""
    return [] if joint._placed is None else [rig.entity for rig in joint._placed[2]]


class Holds(System):
    """An anchored body has every axis locked. A grip is a fixed joint that is no node's own."""

    def set_up(self) -> None:
        self._anchored: dict[Entity, dict[str, str]] = {}  # with the locks that it had before
        self._grips: list[Joint] = []

    def before_step(self, dt: float) -> None:
        for body in [each for each in self._anchored if each.body_entity is not each]:
            del self._anchored[body]
        self._drop([grip for grip in self._grips if grip.broken])

    def state(self) -> object:
        anchored = [(body.id, locks) for body, locks in self._anchored.items()]
        return anchored + [(grip._entity.id, grip._state()) for grip in self._grips] or None

    def is_anchored(self, body: Entity) -> bool:
        return body in self._anchored

    def set_anchored(self, body: Entity, anchored: bool) -> None:
        settings = body_of(body)
        if anchored:
            self._anchored.setdefault(body, {name: getattr(settings, name) for name in _LOCKS})
            settings.update(dict.fromkeys(_LOCKS, _EVERY_AXIS))
        elif body in self._anchored:
            # A lock that was edited in the meantime stays as it was edited.
            locks = self._anchored.pop(body).items()
            settings.update({n: axes for n, axes in locks if getattr(settings, n) == _EVERY_AXIS})

    def is_gripped(self, body: Entity) -> bool:
        return any(body in _bodies(grip) for grip in self._grips)

    def grip(self, holder: Entity, other: Entity, break_force: float) -> None:
        if other.body_entity is holder.body_entity:
            raise BadValueError(f"'other' must be another body: {other.label} moves with this one")
        self._drop([g for g in self._grips if (g._entity, g._values["target"]) == (holder, other)])
        grip = Joint(self.simulation, holder, {"target": other, "break_force": break_force})
        self.simulation.sync()
        grip._join()
        holder.watchers[grip] = None  # so that it follows its holder as a component would
        grip._refresh()
        self._grips.append(grip)

    def release(self, holder: Entity, other: Entity | None) -> None:
        """End the grips of a body or of one part: all of them, or those on another's body."""
        held = other and (other.body_entity or other)
        self._drop(
            [
                grip
                for grip in self._grips
                if holder in (grip._entity, grip._entity.body_entity)
                and (held is None or held in _bodies(grip))
            ]
        )

    def _drop(self, grips: list[Joint]) -> None:
        for grip in grips:
            grip._leave()
            grip._entity.watchers.pop(grip, None)
            self._grips.remove(grip)


def _tied_to(simulation: Simulation, body: Entity) -> list[Entity]:
    """The body, and the dynamic ones that joints and grips tie to it, however indirectly."""
    group, seen = [body], {body}
    for each in group:
        joints = [j for j in (each.rig.attached if each.rig else ()) if isinstance(j, Joint)]
        for other in (end for joint in joints for end in _bodies(joint)):
            if other not in seen and is_dynamic(simulation, other):
                seen.add(other)
                group.append(other)
    return group


def teleport_together(
    simulation: Simulation, body: Entity, point: Vec3, rotation: Vec3 | None
) -> None:
    """Put a body at a world pose at once. What is tied to it keeps its place beside it."""
    simulation.sync()
    start = body.world_pose
    end = start._replace(position=point, rotation=start.rotation if rotation is None else rotation)
    group = sorted(_tied_to(simulation, body), key=lambda each: len(list(each.lineage())))
    poses = [end if e is body else end.then(start.local_pose(e.world_pose)) for e in group]
    for each, pose in zip(group, poses, strict=True):
        each.turn_to(pose)
        simulation.teleport(each, pose.position)
