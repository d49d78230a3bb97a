"""Merges treads into rectangles, and finds the shortest way across them."""

import heapq
import math
from typing import Final, NamedTuple

import numpy as np

from jostle_physics.navigation.treads import NORTH, SOUTH, WEST
from jostle_physics.outlines import Point
from jostle_physics.world import Floats, Rows

_TINY: Final = 1e-9


class Door(NamedTuple):
    """A stretch of the line `v` that leads into a patch."""

    patch: int
    v: int
    left: int
    right: int
    heading: int  # 1 or -1, along v


class Leg(NamedTuple):
    """A straight part of a way, within one patch."""

    patch: int
    start: Point
    end: Point
    turns: bool  # whether the way may change direction at its start


class _View(NamedTuple):
    """The part of a door that is seen from `root`, the last corner of a way."""

    root: Point
    travelled: float
    door: Door
    left: float
    right: float
    before: "_View | None"


def _heads(previous: Rows) -> Rows:
    """The first of each chain, in which -1 comes before the first."""
    heads = np.where(previous < 0, np.arange(len(previous)), previous)
    while ((further := heads[heads]) != heads).any():
        heads = further
    return heads


class Patches:
    """Rectangles of linked treads. Each is as wide as it can be, so doors lie only along u."""

    def __init__(self, u: Rows, v: Rows, links: Rows) -> None:
        west, south = links[WEST, :-1], links[SOUTH, :-1]
        run = _heads(west)
        lengths = np.bincount(run, minlength=len(run))
        below = np.where(south < 0, -1, run[south])
        agreeing = np.bincount(run, below == below[run], len(run))
        stacks = (below >= 0) & (lengths > 0) & (agreeing == lengths) & (lengths[below] == lengths)
        head = _heads(np.where(stacks, below, -1))[run]
        is_corner = head == np.arange(len(run))
        corners = np.flatnonzero(is_corner)
        self.of_tread: Rows = (is_corner.cumsum() - 1)[head]
        counts = np.bincount(self.of_tread)
        self.low: Rows = np.column_stack([u[corners], v[corners]])
        self.size: Rows = np.column_stack([lengths[corners], counts // lengths[corners]])
        self._treads, self._firsts = np.argsort(self.of_tread, kind="stable"), counts.cumsum()
        self._firsts -= counts

    def tread_at(self, patches: Rows, points: Floats) -> Rows:
        """The tread of each patch that is nearest to each point."""
        size = self.size[patches]
        u, v = (points - self.low[patches]).clip(0, size - 1).astype(np.intp).T
        return np.asarray(self._treads[self._firsts[patches] + v * size[:, 0] + u])


class Ways:
    """Searches by stretches of doors, not by cells, so that a way is the shortest on the plan."""

    def __init__(self, patches: Patches, u: Rows, v: Rows, links: Rows) -> None:
        count, north, patch = len(patches.low), links[NORTH, :-1], patches.of_tread
        at = np.flatnonzero((north >= 0) & (patch[north] != patch))
        at = at[np.lexsort((u[at], patch[north[at]], patch[at]))]
        stretches: list[list[int]] = []
        for a, b, line, left in np.array(
            [patch[at], patch[north[at]], v[at] + 1, u[at]]
        ).T.tolist():
            if stretches and stretches[-1][:2] == [a, b] and stretches[-1][4] == left:
                stretches[-1][4] += 1
            else:
                stretches.append([a, b, line, left, left + 1])
        self._doors: list[list[Door]] = [[] for _ in range(count)]
        for a, b, line, left, right in stretches:
            self._doors[a].append(Door(b, line, left, right, 1))
            self._doors[b].append(Door(a, line, left, right, -1))
        islands = [-1] * count
        for first in range(count):
            waiting = [first]
            while waiting:
                if islands[each := waiting.pop()] < 0:
                    islands[each] = first
                    waiting += [door.patch for door in self._doors[each]]
        self.islands: Rows = np.array(islands)

    def between(self, first: int, start: Point, last: int, goal: Point) -> list[Leg]:
        """From a point in one patch to a point in another of the same island."""
        if first == last:
            return [Leg(first, start, goal, True)]
        queue: list[tuple[float, int, _View]] = []
        best: dict[tuple[Point, Door], float] = {}
        views = [
            _View(start, 0.0, door, door.left, door.right, None) for door in self._doors[first]
        ]
        count = 0
        while True:
            for view in views:
                if view.before is None or view.root != view.before.root:
                    if best.get((view.root, view.door), math.inf) <= view.travelled + _TINY:
                        continue
                    best[view.root, view.door] = view.travelled
                count -= 1
                heapq.heappush(queue, (_estimate(view, goal), count, view))
            view = heapq.heappop(queue)[2]
            if view.door.patch == last:
                return _legs(first, start, view, goal)
            views = self._beyond(view)

    def _beyond(self, view: _View) -> list[_View]:
        root, travelled, entry, left, right, _ = view
        if root[1] == entry.v:  # from on the door's line, the whole patch is seen
            corner = (min(max(root[0], left), right), root[1])
            travelled += abs(corner[0] - root[0])
            back = (entry.v, entry.left)
            doors = [door for door in self._doors[entry.patch] if (door.v, door.left) != back]
            return [_View(corner, travelled, d, d.left, d.right, view) for d in doors]
        found = []

        def turn(u: float, door: Door, low: float, high: float) -> None:
            corner = (u, entry.v)
            found.append(_View(corner, travelled + math.dist(root, corner), door, low, high, view))

        for door in self._doors[entry.patch]:
            scale = (door.v - root[1]) / (entry.v - root[1])
            low, high = root[0] + (left - root[0]) * scale, root[0] + (right - root[0]) * scale
            if door.heading != entry.heading:
                low, high = entry.left, entry.right
            elif (near := max(low, door.left)) <= (far := min(high, door.right)):
                found.append(_View(root, travelled, door, near, far, view))
            if left <= entry.left + _TINY and door.left < low:
                turn(entry.left, door, door.left, min(low, door.right))
            if right >= entry.right - _TINY and door.right > high:
                turn(entry.right, door, max(high, door.left), door.right)
        return found


def _through(view: _View, goal: Point) -> Point:
    """Where the shortest way from the root to the goal, by way of the view, meets its line."""
    (u, v), line = view.root, view.door.v
    before, after = abs(line - v), abs(goal[1] - line)
    if before:
        u += (goal[0] - u) * before / (before + after)
    return min(max(u, view.left), view.right), line


def _estimate(view: _View, goal: Point) -> float:
    middle = _through(view, goal)
    return view.travelled + math.dist(view.root, middle) + math.dist(middle, goal)


def _legs(first: int, start: Point, last: _View, goal: Point) -> list[Leg]:
    legs: list[Leg] = []
    view: _View | None = last
    while view is not None:
        middle = _through(view, goal)
        (au, av), (bu, bv) = np.subtract([view.root, goal], middle).tolist()
        is_straight = abs(au * bv - av * bu) < 1e-7 and au * bu + av * bv < 0
        legs.append(Leg(view.door.patch, middle, goal, not is_straight))
        view, goal = view.before, middle
    return [Leg(first, start, goal, True), *reversed(legs)]
