"""A capsule that is swept through the world: it slides, climbs steps and keeps to the ground."""

import math
from collections.abc import Callable
from typing import Final, NamedTuple

from jostle_physics.vectors import ZERO, Vec3, across
from jostle_physics.world import ColliderId, Gap, Probe, QueryFilter, RayHit, World

# Surfaces that one move may slide along. Three make a corner that stops it.
_SLIDES: Final = 4
# A ceiling that is flatter than 45° ends a jump; a steeper one only turns it aside.
_CEILING: Final = -math.sqrt(0.5)

_Test = Callable[[ColliderId], bool]


class Ground(NamedTuple):
    collider: ColliderId
    point: Vec3
    normal: Vec3


def _along_both(rest: Vec3, normal: Vec3, before: Vec3) -> Vec3:
    """What is left of a move that slides on one surface, and may not go back into the last."""
    slid = across(rest, normal)
    if slid.dot(before) >= -1e-9 * rest.length():
        return slid
    crease = normal.cross(before).normalized()
    return crease * rest.dot(crease)


class Mover:
    """One tick's moves. `probe` is the capsule with its skin, and `center` is where it has got."""

    def __init__(
        self,
        world: World,
        probe: Probe,
        only: QueryFilter,
        up: Vec3,
        *,
        height: float,
        skin: float,
        max_slope: float,
        step_height: float,
    ) -> None:
        self._world, self._probe, self._only, self._up = world, probe, only, up
        self._skin, self._step_height = skin, step_height
        self._half_height = height / 2 + skin
        self._flattest = max(math.cos(math.radians(max_slope)) - 1e-6, 1e-3)
        self.center = probe.position
        self.hits: list[RayHit] = []  # all that it ran into
        self.walls: list[tuple[Vec3, RayHit]] = []  # what stopped it walking, by level normal
        self.passing: tuple[ColliderId, ...] = ()  # what is never in its way

    def gaps(self, margin: float) -> list[Gap]:
        return self._world.overlap(self._probe._replace(position=self.center), margin, self._only)

    def advance(self, move: Vec3, past: _Test | None = None) -> tuple[RayHit | None, Vec3]:
        """Go straight until something is in the way. Gives that, and the rest of the move."""
        length = move.length()
        if length < self._skin * 1e-6:
            return None, ZERO
        probe = self._probe._replace(position=self.center)
        only = self._only
        if past or self.passing:
            only = only._replace(
                accept=lambda each: each not in self.passing and not (past and past(each))
            )
        hit = self._world.sweep(probe, move, length, only, escape=True)
        done = move if hit is None else move * min(hit.distance / length, 1.0)
        self.center += done
        return hit, move - done

    def slide(self, move: Vec3, past: _Test | None = None) -> list[RayHit]:
        """Move, whichever way is up, and give what was in the way, but for `past`."""
        hits, before = [], ZERO
        for _ in range(_SLIDES):
            hit, rest = self.advance(move, past)
            if hit is None:
                break
            hits.append(hit)
            move, before = _along_both(rest, hit.normal, before), hit.normal
        self.hits += hits
        return hits

    def is_walkable(self, normal: Vec3) -> bool:
        return normal.dot(self._up) >= self._flattest

    def support(self, touch: RayHit | Gap) -> Ground | None:
        """The ground that a touch gives: a walkable surface, or the edge of a low step."""
        collider, point, normal = touch[:3]
        up, skin = self._up, self._skin
        if normal.dot(up) <= 1e-3:
            return None
        if self.is_walkable(normal):
            return Ground(collider, point, normal)
        outward, above = across(normal, up).normalized() * skin, point + up * 2 * skin
        tread = self._world.raycast(above - outward, -up, 4 * skin, self._only)
        if tread is None or not tread.distance or not self.is_walkable(tread.normal):
            return None
        below = self._world.raycast(above + outward, -up, self._step_height + 3 * skin, self._only)
        if below is None or not below.distance or not self.is_walkable(below.normal):
            return None
        return Ground(collider, point, tread.normal)

    def walk(self, move: Vec3, grounded: bool) -> None:
        """Move level. It goes up walkable slopes without losing pace; steeper ones are walls."""
        up, before = self._up, ZERO
        for _ in range(_SLIDES):
            hit, rest = self.advance(move)
            if hit is None:
                return
            level, lift = across(rest, up), hit.normal.dot(up)
            if self.is_walkable(hit.normal):
                move = level - up * (level.dot(hit.normal) / lift)
            elif lift < _CEILING and not grounded:
                move = across(rest, hit.normal)
            elif grounded and lift > -1e-3 and self._step_up(level):
                return
            else:
                wall = across(hit.normal, up).normalized()
                self.walls.append((wall, hit))
                move, before = _along_both(level, wall, before), wall
            self.hits.append(hit)

    def _step_up(self, move: Vec3) -> bool:
        start, up = self.center, self._up
        self.advance(up * self._step_height)
        raised = self.center
        self.advance(move)
        if (self.center - raised).dot(move.normalized()) > self._skin * 1e-3:
            hit, _ = self.advance(start - raised)
            if hit is not None and self.support(hit) and self._is_low(hit, start):
                self.hits.append(hit)
                return True
        self.center = start
        return False

    def _is_low(self, hit: RayHit, start: Vec3) -> bool:
        """Whether a point is within a step of the feet. The round foot could reach a higher one."""
        feet = start.dot(self._up) - self._half_height
        return hit.point.dot(self._up) - feet <= self._step_height + self._skin

    def keep_to_ground(self, travelled: float) -> Ground | None:
        """Drop onto a slope or a step that fell away over this distance, or else stay put."""
        start = self.center
        steepest = min(math.sqrt(1 - self._flattest**2) / self._flattest, 4.0)
        drop = max(self._step_height, travelled * steepest) + 4 * self._skin
        hit, _ = self.advance(self._up * -drop)
        ground = None if hit is None else self.support(hit)
        if ground is None:
            self.center = start
        return ground

    def rise(self, height: float) -> bool:
        """Move up or down, sliding off what is steep. Says whether a floor or ceiling ended it."""
        move, before = self._up * height, ZERO
        for _ in range(_SLIDES):
            hit, rest = self.advance(move)
            if hit is None:
                return False
            self.hits.append(hit)
            if hit.normal.dot(self._up) < _CEILING if height > 0 else self.support(hit):
                return True
            move, before = _along_both(rest, hit.normal, before), hit.normal
            if move.dot(self._up) * height <= 1e-9 * height**2:
                return True  # It is wedged.
        return True
