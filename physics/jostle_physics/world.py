"""The contract between Jostle and a physics engine.

- Vectors have three components and angles are in radians. A 2D engine ignores what it cannot use.
- Things are made from definition records, whose values have been checked already.
- A body is known by its row in the state table, and colliders and joints by numbers that are never
  used again. The engine's own objects stay inside the back end.
- Velocities, forces and PUSHED are taken from the table by each step, which then writes back every
  moving body's velocity, ASLEEP, and pose in world space.
- Contacts are records that a step returns. Nothing is called back.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple, NewType, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jostle_physics.geometry import Geometry
from jostle_physics.ledger import Ledger
from jostle_physics.native_rays import NativeRays
from jostle_physics.vectors import UNIT_Y, UNIT_Z, ZERO, Vec3

ColliderId = NewType("ColliderId", int)
JointId = NewType("JointId", int)
Rows: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]

ALL_LAYERS = 2**32 - 1
# A one-way collider stops a query only where its surface's normal has this much of its own.
ONE_WAY_FACING = 0.5


class BodyDef(NamedTuple):
    type: str = "dynamic"  # or "kinematic" or "static"
    gravity_scale: float = 1.0
    linear_damping: float = 0.0  # per second
    angular_damping: float = 0.0
    lock_position: str = ""  # world axes, as "xz"
    lock_rotation: str = ""
    ccd: bool = False  # it skips no trigger, and no static or kinematic collider


class ColliderDef(NamedTuple):
    geometry: Geometry
    position: Vec3 = ZERO  # in the body's frame
    rotation: Vec3 = ZERO
    friction: float = 0.6  # a contact takes the geometric mean
    restitution: float = 0.0  # a contact takes the larger
    trigger: bool = False
    mass: float = 0.0  # kg of its own; without any, it shares the body's
    layer: int = 1  # one bit
    meets: int = ALL_LAYERS  # the layers that it collides with and reports
    enabled: bool = True  # if false, it only lends its mass and its shape to the body's inertia
    one_way: Vec3 | None = None  # a unit normal in the body's frame: the only side that blocks


class Volume(NamedTuple):
    """A convex part of a body, in the body's frame."""

    volume: float  # an area in 2D
    center: Vec3
    radius: float  # of a ball about the centre that holds it
    # Its outline's edges in 2D, shaped (n, 2, 3), or triangles in 3D, (n, 3, 3); counter-clockwise.
    # Without any, it is the ball itself.
    facets: Floats


class Motor(NamedTuple):
    speed: float | None = None  # rad/s or m/s; None runs free
    force: float = 1000.0  # N·m or N
    goal: float | None = None  # a position to drive to, at no more than any non-zero `speed`

    @property
    def powered(self) -> bool:
        return self.speed is not None or self.goal is not None


class JointDef(NamedTuple):
    """Its position is 0 where the anchors meet and the body is turned by `rest_rotation`.

    The position of a rope, a distance joint or a spring is the distance between its anchors, and
    it has no motor. A wheel's position and motor are its axle's, and its limits are on its travel.
    """

    kind: str  # "fixed", "hinge", "ball", "slider", "rope", "distance", "spring" or "wheel"
    body: int | None  # None is the world
    target: int | None
    anchor: Vec3 = ZERO  # in the body's frame
    target_anchor: Vec3 = ZERO  # in the target's frame, as are the next two
    rest_rotation: Vec3 = ZERO
    axis: Vec3 = UNIT_Y
    limits: tuple[float, float] | None = None  # radians or metres
    break_force: float = 0.0  # N; 0 is never
    collide_connected: bool = False
    length: float | None = None  # of a rope, distance or spring; None leaves only the limits
    stiffness: float = 0.0  # N/m, of a spring or a wheel; it must be stable however great
    damping: float = 0.0  # N·s/m
    swing_limit: float | None = None  # radians to either side, of a ball
    twist_limit: float | None = None
    axle: Vec3 = UNIT_Z  # of a 3D wheel, in the target's frame
    wound: float = 0.0  # of the angles that are whole turns apart, it starts at the nearest to this


class JointReading(NamedTuple):
    position: float = 0.0  # radians or metres
    speed: float = 0.0
    force: float = 0.0  # N, in the last step


class Touch(NamedTuple):
    """Two colliders in contact."""

    first: ColliderId  # the lower number
    second: ColliderId
    point: Vec3
    normal: Vec3  # from the first to the second
    speed: float  # of closing, before the solver
    impulse: float  # N·s


class StepEvents(NamedTuple):
    """What changed since the last step. A pair that only touched in passing began, then ended."""

    began: list[Touch]
    ended: list[tuple[ColliderId, ColliderId]]
    broken: list[tuple[JointId, float]]  # with the force; they hold no more, and await removal


class QueryFilter(NamedTuple):
    layers: int = ALL_LAYERS
    triggers: bool = False
    skip_body: int | None = None
    accept: Callable[[ColliderId], bool] | None = None
    as_body: bool = False  # also skip the bodies that `skip_body` does not collide with


class Probe(NamedTuple):
    """A shape that is only asked about, in world space."""

    geometry: Geometry
    position: Vec3
    rotation: Vec3 = ZERO


class Gap(NamedTuple):
    """How a probe lies against one convex piece of a collider."""

    collider: ColliderId
    point: Vec3  # on the collider
    normal: Vec3  # from the collider to the probe
    distance: float  # negative where they overlap
    one_way: Vec3 | None  # the collider's, in world space


class RayHit(NamedTuple):
    collider: ColliderId
    point: Vec3
    normal: Vec3
    distance: float


class Mould:
    """Makes bodies that are alike, each with one collider. A back end may know a quicker way."""

    def __init__(
        self,
        world: "World",
        body: BodyDef,
        collider: ColliderDef,
        mass: float | None,
        center: Vec3 | None,
    ) -> None:
        self._world, self.body, self.collider = world, body, collider
        self._mass, self._center = mass, center

    def add(self, body: int, position: Vec3, rotation: Vec3) -> ColliderId:
        self._world.add_body(body, self.body, position, rotation)
        collider = self._world.add_collider(body, self.collider)
        if self._mass is not None:
            self._world.set_mass(body, self._mass, self._center)
        return collider

    def remove(self, colliders: Mapping[int, ColliderId]) -> None:
        """By row: bodies without joints, whose definition, colliders and mass are as added."""
        for body, collider in colliders.items():
            self._world.remove_collider(collider)
            self._world.remove_body(body)


class World(ABC):
    """One engine's world. Every change is seen by the next query, except a glide."""

    ledger: Ledger | None = None

    @property
    @abstractmethod
    def native(self) -> object:
        """The engine's own world."""

    @property
    def is_calling_back(self) -> bool:
        """Whether the engine is waiting for a game's callback, and can only be asked questions."""
        return False

    @abstractmethod
    def set_gravity(self, gravity: Vec3) -> None:
        """Change gravity, and wake every body."""

    @abstractmethod
    def step(self, dt: float, substeps: int) -> StepEvents:
        """Advance one tick. The table's forces act through all of it, and are cleared."""

    @abstractmethod
    def add_body(self, body: int, definition: BodyDef, position: Vec3, rotation: Vec3) -> None:
        """Add a body with the table's velocity. It needs `set_mass` before the next step."""

    def mould(
        self, body: BodyDef, collider: ColliderDef, mass: float | None, center: Vec3 | None
    ) -> Mould:
        """`mass` and `center` are as in `set_mass`. A lone collider has no mass."""
        return Mould(self, body, collider, mass, center)

    @abstractmethod
    def change_body(self, body: int, definition: BodyDef) -> None:
        """Redefine a body, which keeps its colliders and joints. It needs `set_mass` again."""

    @abstractmethod
    def remove_body(self, body: int) -> None:
        """Remove a body whose colliders and joints have been removed."""

    @abstractmethod
    def native_body(self, body: int) -> object:
        """The engine's own body."""

    @abstractmethod
    def set_mass(self, body: int, own: float, center: Vec3 | None) -> None:
        """Work out a body's inertia from its colliders' masses and its own; the sum is positive.

        Its own is spread by volume over the colliders that have none, or else over all of them.
        Triggers take a share only when there is nothing solid. `center` overrides the result's.
        """

    @abstractmethod
    def place(self, body: int, position: Vec3, rotation: Vec3) -> None:
        """Put a body somewhere at once. It keeps its velocity."""

    @abstractmethod
    def glide(self, body: int, position: Vec3, rotation: Vec3) -> None:
        """Move a kinematic body over the next step, so that it pushes and carries.

        Along an axis on which it is there already, it goes by its own velocity.
        """

    @abstractmethod
    def poses(self, bodies: Rows) -> tuple[Floats, Floats]:
        """The positions and the rotations of moving bodies, a row for each."""

    @abstractmethod
    def center_of_mass(self, body: int) -> Vec3:
        """In world space."""

    @abstractmethod
    def mass_centers(self, bodies: Rows) -> Floats:
        """The centres of mass of dynamic bodies in world space, a row for each."""

    @abstractmethod
    def inertias(self, bodies: Rows) -> Floats:
        """Dynamic bodies' 3 × 3 inertia tensors in world space, as if nothing were locked."""

    @abstractmethod
    def volumes(self, body: int) -> list[Volume]:
        """What a body's enabled colliders fill. Triggers count only when nothing is solid."""

    @abstractmethod
    def bodies_near(self, point: Vec3, radius: float) -> list[tuple[int, Vec3]]:
        """The dynamic bodies whose centre of mass is within reach, each with the way to it."""

    @abstractmethod
    def spin_from(self, body: int, angular_impulse: Vec3) -> Vec3:
        """The change of angular velocity that an angular impulse would give."""

    @abstractmethod
    def push_locally(self, bodies: Rows, forces: Floats, torques: Floats) -> None:
        """Add to the table forces that act at the bodies' origins, and torques, in their frames.

        The bodies are dynamic, and one may be named several times.
        """

    @abstractmethod
    def wake(self, body: int) -> None: ...

    @abstractmethod
    def sleep(self, body: int) -> None:
        """Stop a dynamic body and those jointed to it, and put them to sleep, if they can."""

    @abstractmethod
    def settle(self, bodies: Rows) -> None:
        """Put these dynamic bodies to sleep, even in a world that does not allow it.

        One stays awake if touches or joints lead from it to a moving body that is not named.
        """

    @abstractmethod
    def ignore_pair(self, first: int, second: int, ignored: bool) -> None:
        """Have two bodies pass through each other unreported, or meet again.

        It holds for these rows until it is taken back, whether or not they have bodies meanwhile.
        """

    @abstractmethod
    def add_collider(self, body: int, definition: ColliderDef) -> ColliderId: ...

    @abstractmethod
    def remove_collider(self, collider: ColliderId) -> None:
        """Remove a collider. The next step reports that its touches have ended."""

    @abstractmethod
    def volume(self, collider: ColliderId) -> float:
        """What its share of its body's own mass goes by. It is more than 0."""

    @abstractmethod
    def touch(self, first: ColliderId, second: ColliderId) -> Touch | None:
        """How a pair that has begun to touch touches now."""

    @abstractmethod
    def add_joint(self, definition: JointDef, motor: Motor) -> JointId:
        """Join two different bodies. The joint is idle while neither is dynamic."""

    @abstractmethod
    def set_motor(self, joint: JointId, motor: Motor) -> None:
        """Change a joint's motor, and wake both bodies."""

    @abstractmethod
    def set_joint_length(self, joint: JointId, length: float) -> None:
        """Change the length of a joint that has one, and wake both bodies."""

    @abstractmethod
    def read_joint(self, joint: JointId) -> JointReading: ...

    @abstractmethod
    def remove_joint(self, joint: JointId) -> None: ...

    @abstractmethod
    def raycast(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> RayHit | None:
        """The nearest hit. A ray that starts inside a collider hits it at distance 0."""

    @property
    def native_rays(self) -> NativeRays | None:
        """`raycast` for LuaJIT, if the engine can offer it."""
        return None

    @abstractmethod
    def raycast_all(
        self, origin: Vec3, direction: Vec3, reach: float, only: QueryFilter
    ) -> list[RayHit]:
        """Every hit, in any order."""

    @abstractmethod
    def stop_points(self, starts: Floats, ends: Floats, margin: float, only: QueryFilter) -> Floats:
        """Where moving points end up if they slide along colliders, about `margin` outside them."""

    @abstractmethod
    def sweep(
        self,
        probe: Probe,
        direction: Vec3,
        reach: float,
        only: QueryFilter,
        *,
        escape: bool = False,
    ) -> RayHit | None:
        """The first thing that a moving shape meets; the point and the normal are that thing's.

        It hits what it starts inside at distance 0, or with `escape` only if it heads further in.
        A one-way collider stops a sweep, as it does a ray, only from outside and from its own side.
        """

    @abstractmethod
    def overlap(self, probe: Probe, margin: float, only: QueryFilter) -> list[Gap]:
        """Whatever is within `margin` of a shape, deepest first."""

    @abstractmethod
    def overlap_sphere(
        self, center: Vec3, radius: float, only: QueryFilter
    ) -> list[tuple[ColliderId, float]]:
        """The colliders within reach, in any order, with their distances (0 from inside)."""
