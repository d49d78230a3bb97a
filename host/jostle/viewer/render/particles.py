"""The sparks and puffs of `effect` and `impact` events. They never touch the game."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Final, NamedTuple

from jostle.events import Event
from jostle.host import Host
from jostle.viewer.render.palette import WHITE, Rgba, faded, mixed, rgba
from jostle.viewer.render.pen import Pen
from jostle_physics.vectors import Vec3

_MOST_PARTICLES: Final = 600


class _Look(NamedTuple):
    color: Rgba
    particles: int
    speed: float  # m/s
    lift: float  # m/s², upwards
    radius: float  # m
    seconds: float
    is_cloud: bool = False  # it swells and thins, where a spark shrinks


_SPARKS: Final = _Look((255, 200, 96, 255), 16, 7, -12, 0.09, 0.6)
_SPRAY: Final = _Look((170, 215, 255, 255), 16, 5, -12, 0.1, 0.7)
_FIRE: Final = _Look((255, 140, 60, 255), 30, 9, 2, 0.3, 0.8)
# The first of these words that is in an effect's name decides its look.
_LOOKS: Final = {
    "sparkle": _Look((255, 232, 140, 255), 14, 4, 0, 0.09, 0.6),
    "smoke": _Look((170, 176, 190, 255), 10, 1.8, 2, 0.3, 1.2, is_cloud=True),
    "dust": _Look((200, 180, 150, 255), 8, 2.2, 0.5, 0.2, 0.8, is_cloud=True),
    "spark": _SPARKS,
    "spray": _SPRAY,
    "splash": _SPRAY,
    "explo": _FIRE,
    "fire": _FIRE,
}


@dataclass(slots=True)
class _Particle:
    look: _Look
    color: Rgba
    position: Vec3
    velocity: Vec3
    seconds: float
    age: float = 0.0


class Particles:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._random = Random(0)
        self._flying: deque[_Particle] = deque(maxlen=_MOST_PARTICLES)
        host.on("effect", self._on_effect)
        host.on("impact", self._on_impact)
        host.on("scene_loaded", lambda _: self._flying.clear())

    def _on_effect(self, event: Event) -> None:
        name = event.data["name"]
        self._scatter(event, name, event.data["count"] if name == "burst" else None)

    def _on_impact(self, event: Event) -> None:
        if event.data["effect"]:
            self._scatter(event, event.data["effect"], None)

    def _scatter(self, event: Event, name: str, count: int | None) -> None:
        look = next((look for word, look in _LOOKS.items() if word in name.lower()), None)
        if look is None:
            own = None if event.sender is None else event.sender._color
            look = _SPARKS._replace(color=rgba(own) if own else _SPARKS.color, lift=0)
        metre, random = self._host._game.settings.units_per_metre, self._random
        for _ in range(min(look.particles if count is None else count, _MOST_PARTICLES)):
            angle, speed = random.uniform(0, math.tau), look.speed * metre * random.uniform(0.3, 1)
            velocity = Vec3(math.cos(angle), math.sin(angle)) * speed
            if self._host._game.settings.dimensions == 3:
                z = random.uniform(-1, 1)
                velocity = velocity * math.sqrt(1 - z * z) + Vec3(0.0, 0.0, z * speed)
            color = mixed(look.color, WHITE, random.choice((0, 0.2, 0.5)))
            seconds = look.seconds * random.uniform(0.6, 1)
            self._flying.append(_Particle(look, color, event.data["point"], velocity, seconds))

    def advance(self, seconds: float) -> None:
        game = self._host._game
        up, kept = game.physics.up * game.settings.units_per_metre, math.exp(-2 * seconds)
        for each in self._flying:
            each.age += seconds
            each.velocity = each.velocity * kept + up * (each.look.lift * seconds)
            each.position += each.velocity * seconds
        living = [each for each in self._flying if each.age < each.seconds]
        self._flying = deque(living, _MOST_PARTICLES)

    def paint(
        self,
        pen: Pen,
        size: tuple[int, int],
        locate: Callable[[Vec3], tuple[complex, float] | None],
    ) -> None:
        """`locate` gives a point's pixel and the pixels in one unit there, if it is seen."""
        metre = self._host._game.settings.units_per_metre
        for each in self._flying:
            if (spot := locate(each.position)) is None:
                continue
            spent, (pixel, zoom) = each.age / each.seconds, spot
            radius, color = each.look.radius * metre * zoom, each.color
            if each.look.is_cloud:
                radius, color = radius * (1 + 1.5 * spent), faded(color, 0.45 * (1 - spent))
            else:
                radius, color = radius * (1 - spent**2), faded(color, 3 * (1 - spent))
            if -radius < pixel.real < size[0] + radius and -radius < pixel.imag < size[1] + radius:
                pen.disc(pixel, radius, color)
