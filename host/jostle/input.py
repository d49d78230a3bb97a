"""The keys and sticks, as each tick and each frame sees them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from jostle.keys import KEY_NAMES, PAD_AXES, STICKS, canonical_key, canonical_stick
from jostle.mouse import Mouse
from jostle.scene import InputMap
from jostle_api.calling import prefixed
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean
from jostle_physics.vectors import Vec3


@dataclass
class _Edges:
    """The keys that went down and came up, in order."""

    pressed: dict[str, None] = field(default_factory=dict)
    released: dict[str, None] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.pressed or self.released)


class Input:
    def __init__(self, names: InputMap, on_change: Callable[[], None]) -> None:
        self.names = names
        self._on_change = on_change
        self.mouse = Mouse()
        self._down: set[str] = set()
        self._sticks: dict[str, float] = {}
        self._set_axes: dict[str, float | Vec3] = {}
        self._for_tick, self._for_frame, self._seen = _Edges(), _Edges(), _Edges()

    @property
    def held(self) -> frozenset[str]:
        return frozenset(self._down)

    @property
    def tilted(self) -> list[str]:
        """The gamepad's axes that are not at rest."""
        return [axis for axis, amount in self._sticks.items() if amount]

    def rename(self, names: InputMap) -> None:
        """Take another scene's actions and axes. What the player holds stays held."""
        before, self.names = self.names.axes, names
        kept = (name for name in self._set_axes if names.axes.get(name) == before.get(name))
        self._set_axes = {name: self._set_axes[name] for name in kept}

    # What the game does.

    def press(self, name: str) -> None:
        key = self.key_named(name)
        # A keyboard repeats a key that is held.
        if key not in self._down:
            self._down.add(key)
            self._for_tick.pressed[key] = self._for_frame.pressed[key] = None
            self._on_change()

    def release(self, name: str) -> None:
        key = self.key_named(name)
        if key in self._down:
            self._down.remove(key)
            self._for_tick.released[key] = self._for_frame.released[key] = None
            self._on_change()

    def set_axis(self, name: str, value: object) -> None:
        stick = None if name in self.names.axes else canonical_stick(values.string(name))
        if stick is None and name not in self.names.axes:
            advice = did_you_mean(name, (*self.names.axes, *STICKS, *PAD_AXES))
            raise BadValueError(f"there is no axis or stick '{name}'{advice}")
        is_vector = stick in STICKS if stick else self.names.axes[name].is_vector
        try:
            amount = values.vector(value) if is_vector else values.number(value)
        except (BadTypeError, BadValueError) as error:
            raise prefixed(f"axis '{name}'", error) from None
        if stick is None:
            self._set_axes[name] = amount
        elif isinstance(amount, Vec3):
            self._sticks |= zip(STICKS[stick], amount, strict=False)
        else:
            self._sticks[stick] = amount
        self._on_change()

    def key_named(self, name: str) -> str:
        if not isinstance(name, str):
            raise BadTypeError(f"a key must be a name, not {values.describe(name)}")
        if key := canonical_key(name) or next(iter(self.names.actions.get(name, ())), None):
            return key
        raise BadValueError(f"there is no key '{name}'{did_you_mean(name, KEY_NAMES)}")

    # What the tick does.

    def begin_tick(self) -> tuple[list[str], list[str]]:
        """Show the changes since the last tick. Returns the keys and actions that were pressed."""
        if not (self._for_tick or self._seen):
            return [], []
        self._seen, self._for_tick = self._for_tick, _Edges()
        self._on_change()
        pressed = self._seen.pressed
        actions = [name for name, keys in self.names.actions.items() if pressed.keys() & keys]
        return list(pressed), actions

    def begin_frame(self) -> None:
        self.mouse.begin_frame()
        if self._for_frame or self._seen:
            self._seen, self._for_frame = self._for_frame, _Edges()
            self._on_change()

    # What scripts ask.

    def _keys(self, name: str) -> tuple[str, ...]:
        return self.names.actions.get(name) or (self.key_named(name),)

    def is_down(self, name: str) -> bool:
        return not self._down.isdisjoint(self._keys(name))

    def was_pressed(self, name: str) -> bool:
        return any(key in self._seen.pressed for key in self._keys(name))

    def was_released(self, name: str) -> bool:
        return any(key in self._seen.released for key in self._keys(name))

    def is_active(self, action: str) -> bool:
        if action not in self.names.actions:
            raise _undeclared("action", action, "actions", list(self.names.actions))
        return not self._down.isdisjoint(self.names.actions[action])

    def axis(self, name: str) -> float | Vec3:
        if name not in self.names.axes:
            raise _undeclared("axis", name, "axes", list(self.names.axes))
        axis = self.names.axes[name]
        if axis.stick:
            parts = [self._sticks.get(each, 0.0) for each in STICKS.get(axis.stick, [axis.stick])]
        else:
            down = [float(key in self._down) for key in axis.keys]
            parts = [more - less for less, more in zip(down[::2], down[1::2], strict=True)]
        extra = self._set_axes.get(name, 0.0)
        if not axis.is_vector:
            return min(max(parts[0] + (0.0 if isinstance(extra, Vec3) else extra), -1.0), 1.0)
        total = Vec3(*parts) + (extra if isinstance(extra, Vec3) else Vec3())
        return total.normalized() if total.length() > 1 else total


def _undeclared(noun: str, name: str, section: str, known: list[str]) -> BadValueError:
    advice = did_you_mean(name, known) or f"; declare it in the scene's input.{section}"
    return BadValueError(f"there is no {noun} '{name}'{advice}")
