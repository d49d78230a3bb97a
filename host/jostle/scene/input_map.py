"""The `input` section of a scene: the game's own names for keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from jostle.keys import KEY_NAMES, PAD_AXES, STICKS, canonical_key, canonical_stick
from jostle.scene.containers import Keys, as_list, as_named
from jostle.scene.errors import Place
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean

_KEYS = Keys(("actions", "axes"), {"keys": "actions", "buttons": "actions", "bindings": "actions"})


@dataclass(frozen=True)
class Axis:
    """Two keys (negative, positive), four (left, right, down, up), or else a stick."""

    keys: tuple[str, ...] = ()
    stick: str | None = None  # one of jostle.keys.STICKS or PAD_AXES

    @property
    def is_vector(self) -> bool:
        return len(self.keys) == 4 or self.stick in STICKS


@dataclass(frozen=True)
class InputMap:
    """Actions and axes under their exact names, with canonical keys."""

    actions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    axes: Mapping[str, Axis] = field(default_factory=dict)

    def keys_for(self, name: str) -> tuple[str, ...]:
        """The keys of the action `name`, or else the key of that name."""
        if name in self.actions:
            return self.actions[name]
        if key := canonical_key(name):
            return (key,)
        advice = did_you_mean(name, (*KEY_NAMES, *self.actions))
        raise BadValueError(f"must be a key or an action, not {values.describe(name)}{advice}")


def read_input(sections: Iterable[tuple[Place, object]]) -> InputMap:
    """Merge `input` sections. A later one replaces an action or axis of the same name."""
    actions: dict[str, tuple[str, ...]] = {}
    axes: dict[str, Axis] = {}
    for place, raw in sections:
        given = _KEYS.read(raw, place, "input")
        for name, keys in place.parse("input.actions", as_named, given.get("actions", {})).items():
            actions[name] = place.parse(f"input.actions.{name}", _action, keys)
        for name, axis in place.parse("input.axes", as_named, given.get("axes", {})).items():
            axes[name] = place.parse(f"input.axes.{name}", _axis, axis)
    return InputMap(MappingProxyType(actions), MappingProxyType(axes))


def _key(value: object) -> str:
    name = values.string(value)
    key = canonical_key(name)
    if key is None:
        advice = did_you_mean(name, KEY_NAMES)
        raise BadValueError(f"must be a key, not {values.describe(name)}{advice}")
    return key


def _action(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values.sequence(as_list(value), _key)))


def _axis(value: object) -> Axis:
    problem = (
        "must be two keys (negative, positive), four (left, right, down, up) or a gamepad stick, "
        f"not {values.describe(value)}"
    )
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        raise BadTypeError(problem)
    if len(items) in (2, 4):
        return Axis(keys=values.sequence(items, _key))
    if len(items) == 1 and isinstance(items[0], str):
        if stick := canonical_stick(items[0]):
            return Axis(stick=stick)
        problem += did_you_mean(items[0], (*STICKS, *PAD_AXES))
    raise BadValueError(problem)
