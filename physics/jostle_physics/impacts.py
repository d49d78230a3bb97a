"""Surfaces, and the rules that turn hard hits into sounds and effects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Final

from jostle_physics import fields, values
from jostle_physics.errors import BadValueError, FieldError
from jostle_physics.fields import Declared, Field
from jostle_physics.vectors import Vec3

if TYPE_CHECKING:
    from jostle_physics.contact_changes import Changes
    from jostle_physics.entity import Entity

SURFACES: Final = ("default", "wood", "metal", "stone", "dirt", "glass", "flesh")
# In m/s: a hit this fast has half of its rule's volume.
_HALF_VOLUME_SPEED: Final = 5.0


def _name(doc: str) -> Field[str | None, str | None]:
    return Field("string", values.string, None, doc, optional=True)


class ImpactRule(Declared):
    """One item of `world.impacts`."""

    section = "rule"

    surface = fields.choice((*SURFACES, "water"), "The surface of the body that hits.")
    sound = _name("The game's name for a sound.")
    effect = _name("The game's name for an effect.")
    min_speed = fields.number(2.5, "In m/s.", values.non_negative, scaled=True)
    volume = fields.number(1, "What the hardest hits approach.", values.non_negative)


def _rule(value: object) -> dict[str, Any]:
    try:
        return ImpactRule.parse(value)
    except FieldError as error:
        raise BadValueError(f"{error.field} {error.problem}") from None


def parse_rules(value: object) -> tuple[dict[str, Any], ...]:
    return values.sequence(value, _rule)


class Impacts:
    def __init__(self, rules: Iterable[Mapping[str, Any]], units_per_metre: float) -> None:
        self._units_per_metre = units_per_metre
        self._waiting: list[tuple[Entity, dict[str, Any]]] = []
        self.set_rules(rules)

    def set_rules(self, rules: Iterable[Mapping[str, Any]]) -> None:
        self._rules: dict[str, list[dict[str, Any]]] = {}
        for given in rules:
            rule = ImpactRule._completed(given, self._units_per_metre)
            self._rules.setdefault(rule["surface"], []).append(rule)

    def add(self, entity: Entity, surface: str, point: Vec3, speed: float) -> None:
        """Of a surface's rules, the one with the highest `min_speed` that is met applies."""
        rules = self._rules.get(surface) or self._rules.get("default", [])
        if met := [rule for rule in rules if speed >= rule["min_speed"]]:
            rule = max(met, key=lambda rule: rule["min_speed"])
            loudness = speed / (speed + _HALF_VOLUME_SPEED * self._units_per_metre)
            data = {"sound": rule["sound"], "effect": rule["effect"], "surface": surface}
            data |= {"point": point, "speed": speed, "volume": rule["volume"] * loudness}
            self._waiting.append((entity, data))

    def hear(self, changes: Changes) -> None:
        """Add an impact for each moving body that has just hit something."""
        if not self._rules:
            return
        slowest = min(rule["min_speed"] for rules in self._rules.values() for rule in rules)
        for contact in changes.enters(slowest):
            entity = contact.entity
            if contact.trigger or entity.body_entity is not entity:
                continue
            body, collider = entity.components.get("body"), contact.part.components.get("collider")
            if body is None or body._values["type"] != "static":
                surface = "default" if collider is None else collider._values["surface"]
                self.add(entity, surface, contact.point, contact.speed)

    def take(self) -> list[tuple[Entity, dict[str, Any]]]:
        """The impacts since the last time, each with the body that hit."""
        waiting, self._waiting = self._waiting, []
        return waiting
