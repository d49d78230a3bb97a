"""Where and how fast two colliders meet."""

from typing import Final, NamedTuple

import rapier3d as rapier

from jostle_physics.backends.rapier.records import ColliderRecord, Engine
from jostle_physics.vectors import Vec3
from jostle_physics.world import Touch

_UP: Final = rapier.Vec3(0, 1, 0)
_TINY: Final = 1e-6
_PARALLEL: Final = 0.99  # the cosine between the normals of one surface
_FLUSH: Final = 0.002  # a point this much further off than the nearest still touches


class Motion(NamedTuple):
    """A collider's pose and its body's velocity, at one moment."""

    pose: rapier.Isometry3
    center: rapier.Vec3
    linear: rapier.Vec3
    angular: rapier.Vec3

    def at(self, point: rapier.Vec3) -> rapier.Vec3:
        return self.linear + self.angular.cross(point - self.center)

    def earlier(self, dt: float) -> "Motion":
        """Turning is left out."""
        back = self.linear * dt
        pose = rapier.Isometry3(self.pose.translation - back, self.pose.rotation)
        return Motion(pose, self.center - back, self.linear, self.angular)


def as_vector(point: rapier.Point3) -> rapier.Vec3:
    return rapier.Vec3(point.x, point.y, point.z)


def motion_of(body: rapier.RigidBody, pose: rapier.Isometry3) -> Motion:
    return Motion(pose, as_vector(body.center_of_mass), body.linvel, body.angvel)


def motion_now(record: ColliderRecord) -> Motion:
    body, offset = record.body.native, record.native.position_wrt_parent
    # A collider's own pose lags behind a body that was put somewhere.
    return motion_of(body, body.position * offset)


class Pair:
    """Two colliders, the lower number first."""

    __slots__ = ("first", "key", "second", "solid")

    def __init__(self, first: ColliderRecord, second: ColliderRecord) -> None:
        self.first, self.second = (first, second) if first.id < second.id else (second, first)
        self.key = (self.first.id, self.second.id)
        self.solid = not (first.definition.trigger or second.definition.trigger)

    def motions_now(self) -> tuple[Motion, Motion]:
        return motion_now(self.first), motion_now(self.second)

    def touch(
        self,
        point: rapier.Vec3,
        normal: rapier.Vec3,
        motions: tuple[Motion, Motion],
        impulse: float = 0.0,
    ) -> Touch:
        speed = max(0.0, normal.dot(motions[0].at(point) - motions[1].at(point)))
        way = Vec3(normal.x + 0.0, normal.y + 0.0, normal.z + 0.0)  # never -0
        return Touch(*self.key, Vec3(*point.to_tuple()), way, speed, impulse)


def solid_touch(
    pair: Pair, found: rapier.ContactPair, motions: tuple[Motion, Motion]
) -> Touch | None:
    """Describe what the solver has just dealt with, at the poses of `motions`."""
    # A mesh has a patch for each triangle; the impulse is only known for the whole.
    patches = [(each.data.normal, points) for each in found.manifolds if (points := each.points)]
    if not patches:
        return None
    push = found.total_impulse()
    normal, _ = max(
        patches, key=lambda each: (each[0].dot(push), -min(point.dist for point in each[1]))
    )
    points = [point for way, each in patches if way.dot(normal) > _PARALLEL for point in each]
    if not points:  # the normal is zero or NaN, as between bodies of extreme size or speed
        return None
    reach = max(0.0, min(point.dist for point in points)) + _FLUSH
    points = [point for point in points if point.dist <= reach]
    # The point is on the slower collider; but a compound's points are in the frames of its parts.
    own = min((0, 1), key=lambda at: (_is_compound(pair, at), motions[at].linear.norm_squared()))
    swapped = found.collider1 != pair.first.handle
    total = rapier.Vec3.zeros()
    for point in points:
        total += as_vector(point.local_p1 if own == swapped else point.local_p2)
    place = as_vector(motions[own].pose.transform_point(total / len(points)))
    way = -normal if swapped else normal
    return pair.touch(place, way, motions, found.total_impulse_magnitude())


def _is_compound(pair: Pair, side: int) -> bool:
    return (pair.first, pair.second)[side].native.shape.shape_type == rapier.ShapeType.COMPOUND


def cast(engine: Engine, pair: Pair, motions: tuple[Motion, Motion], dt: float) -> Touch | None:
    """The first touch within `dt` of these motions. Turning is left out."""
    own, other = motions
    # Queries see the first collider only where it is now, so the second is put beside that.
    to_now = pair.first.native.position * own.pose.inverse()
    velocity = other.linear - own.linear if dt else rapier.Vec3.zeros()
    if velocity.norm() < _TINY:
        velocity, dt = _UP, _TINY  # the engine casts nothing that stands still
    target = pair.first.handle
    found = engine.native.query_pipeline.cast_shape(
        to_now * other.pose,
        to_now.transform_vector(velocity),
        pair.second.native.shape,
        rapier.ShapeCastOptions(dt),
        rapier.QueryFilter(predicate=lambda handle, _: handle == target),
    )
    if found is None:
        return None
    hit, back = found[1], to_now.inverse()
    point = as_vector(back.transform_point(hit.witness1)) + own.linear * hit.time_of_impact
    normal = back.transform_vector(hit.normal1)
    if not (normal.norm() > 0.5 and point.norm() < float("inf")):
        return _between_centers(pair, motions)
    return pair.touch(point, normal, motions)


def _between_centers(pair: Pair, motions: tuple[Motion, Motion]) -> Touch:
    first, second = motions[0].pose.translation, motions[1].pose.translation
    way = second - first
    normal = way.normalize() if way.norm() > _TINY else _UP
    return pair.touch((first + second) / 2, normal, motions)


def trigger_touch(engine: Engine, pair: Pair, motions: tuple[Motion, Motion], dt: float) -> Touch:
    """Describe an overlap, of which the engine only says that there is one."""
    # It began in the last move, or else the engine has foreseen it in this one.
    before = motions[0].earlier(dt), motions[1].earlier(dt)
    return (
        cast(engine, pair, before, 2 * dt)
        or cast(engine, pair, motions, 0.0)
        or _between_centers(pair, motions)
    )
