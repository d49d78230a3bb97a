"""Kinematic bodies that were told where to be: they get there by velocity, and so carry."""

import math

import pymunk

from jostle_physics.backends.tolerances import THERE

Place = tuple[float, float, float]  # x, y and angle


class Glides:
    def __init__(self, units_per_metre: float) -> None:
        self._near = (THERE * units_per_metre, THERE * units_per_metre, THERE)
        self._goals: dict[pymunk.Body, Place] = {}
        # Each gliding body, its own velocity, and its goal along the axes on which it glides.
        self._under_way: list[tuple[pymunk.Body, Place, list[float | None]]] = []

    def set(self, body: pymunk.Body, goal: Place) -> None:
        self._goals[body] = goal

    def cancel(self, body: pymunk.Body) -> Place | None:
        return self._goals.pop(body, None)

    def start(self, dt: float) -> None:
        for body, goal in self._goals.items():
            own = (*body.velocity, body.angular_velocity)
            gaps = [to - at for to, at in zip(goal, (*body.position, body.angle), strict=True)]
            ends = [goal[axis] if abs(gaps[axis]) > self._near[axis] else None for axis in range(3)]
            gaps[2] = math.remainder(gaps[2], math.tau)  # the short way round
            x, y, spin = (own[axis] if ends[axis] is None else gaps[axis] / dt for axis in range(3))
            body.velocity, body.angular_velocity = (x, y), spin
            self._under_way.append((body, own, ends))
        self._goals.clear()

    def finish(self) -> None:
        """Land each body exactly on its goal, with its own velocity again."""
        for body, own, ends in self._under_way:
            reached = (*body.position, body.angle)
            x, y, angle = (at if to is None else to for to, at in zip(ends, reached, strict=True))
            body.angle, body.position = angle, (x, y)
            body.velocity, body.angular_velocity = own[:2], own[2]
        self._under_way.clear()
