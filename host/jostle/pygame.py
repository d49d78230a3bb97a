"""Turns pygame's events into a host's input. pygame itself is imported on first use."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, Final
from weakref import WeakKeyDictionary

from jostle.keys import PAD_AXES, canonical_key
from jostle_physics.extras import require

if TYPE_CHECKING:
    from jostle.host import Host
    from jostle_physics.vectors import VecLike

__all__ = ["feed"]

# Each of these is in the order of SDL's numbers. Buttons 4 and 5 are echoes of the wheel.
_MOUSE_BUTTONS: Final = dict(
    zip((1, 2, 3, 6, 7), ("left", "middle", "right", "back", "forward"), strict=True)
)
_CONTROLLER_BUTTONS: Final = (
    *("a", "b", "x", "y", "back", "guide", "start", "left_thumb", "right_thumb"),
    *("left_shoulder", "right_shoulder", "up", "down", "left", "right"),
)
# A bare joystick has no standard layout, so it is taken for an Xbox pad.
_JOYSTICK_BUTTONS: Final = (
    *("a", "b", "x", "y", "left_shoulder", "right_shoulder", "back", "start"),
    *("left_thumb", "right_thumb", "guide"),
)
_JOYSTICK_AXES: Final = (
    tuple(PAD_AXES[place] for place in (0, 1, 4, 2, 3, 5)) if sys.platform == "linux" else PAD_AXES
)
_CONTROLLER_RANGE: Final = 32767
_DEAD_ZONE: Final = 0.15  # a stick at rest is seldom at 0
_TRIGGER_DOWN: Final = 0.5


def feed(
    host: Host, event: Any, to_world: Callable[[tuple[int, int]], VecLike] | None = None
) -> None:
    """Pass on a keyboard, mouse or gamepad event, and ignore any other.

    `to_world` turns a pixel of the window into a world point; without it they are the same.
    When the window loses focus, everything is released.
    """
    kind = _kinds().get(event.type)
    if kind is None:
        return
    devices = _DEVICES.setdefault(host, _Devices())
    if kind.startswith("MOUSE"):
        _feed_mouse(host, kind, event, to_world)
    elif kind.startswith("KEY"):
        devices.feed_key(host, event.key, kind == "KEYDOWN")
    elif kind == "WINDOWFOCUSLOST":
        devices.keys.clear()
        _let_go(host, "")
    elif kind.endswith("REMOVED"):
        _let_go(host, "pad_")
    elif kind.startswith("CONTROLLER"):
        devices.controllers.add(getattr(event, "instance_id", 0))
        _feed_controller(host, kind, event)
    elif getattr(event, "instance_id", 0) not in devices.controllers:
        _feed_joystick(host, kind, event)


class _Devices:
    def __init__(self) -> None:
        self.keys: dict[int, str] = {}  # those that are down, by pygame's code
        self.controllers: set[int] = set()  # they also send every event as a joystick's

    def feed_key(self, host: Host, code: int, is_down: bool) -> None:
        name = canonical_key(require("pygame", "viewer").key.name(code))
        if name is None:
            return
        if is_down:
            self.keys[code] = name
        else:
            self.keys.pop(code, None)
        # Both shift keys have one name.
        _set_key(host, name, name in self.keys.values())


_DEVICES: Final[WeakKeyDictionary[Host, _Devices]] = WeakKeyDictionary()


@cache
def _kinds() -> dict[int, str]:
    pygame = require("pygame", "viewer")
    names = (
        *("KEYDOWN", "KEYUP", "WINDOWFOCUSLOST", "JOYHATMOTION"),
        *("MOUSEMOTION", "MOUSEBUTTONDOWN", "MOUSEBUTTONUP", "MOUSEWHEEL"),
        *(
            device + change
            for device in ("JOY", "CONTROLLER")
            for change in ("BUTTONDOWN", "BUTTONUP", "AXISMOTION", "DEVICEREMOVED")
        ),
    )
    return {getattr(pygame, name): name for name in names}


def _set_key(host: Host, name: str, is_down: bool) -> None:
    (host.press if is_down else host.release)(name)


def _let_go(host: Host, prefix: str) -> None:
    controls = host._game.input
    for key in sorted(controls.held):
        if key.startswith(prefix):
            host.release(key)
    for axis in controls.tilted:
        host.set_axis(axis, 0.0)


def _feed_mouse(
    host: Host, kind: str, event: Any, to_world: Callable[[tuple[int, int]], VecLike] | None
) -> None:
    if kind == "MOUSEWHEEL":
        if event.y:
            name = "mouse_wheel_up" if event.y > 0 else "mouse_wheel_down"
            host.press(name)
            host.release(name)
        return
    if (pixel := getattr(event, "pos", None)) is not None:
        delta = getattr(event, "rel", None) if kind == "MOUSEMOTION" else (0, 0)
        host.move_mouse(to_world(pixel) if to_world else pixel, pixel, delta)
    if kind != "MOUSEMOTION" and event.button in _MOUSE_BUTTONS:
        _set_key(host, f"mouse_{_MOUSE_BUTTONS[event.button]}", kind == "MOUSEBUTTONDOWN")


def _feed_controller(host: Host, kind: str, event: Any) -> None:
    if kind != "CONTROLLERAXISMOTION":
        _set_button(host, _CONTROLLER_BUTTONS, event.button, kind)
    elif event.axis < len(PAD_AXES):
        _tilt(host, PAD_AXES[event.axis], event.value / _CONTROLLER_RANGE)


def _feed_joystick(host: Host, kind: str, event: Any) -> None:
    if kind == "JOYHATMOTION":
        x, y = event.value
        for way, is_down in (("left", x < 0), ("right", x > 0), ("down", y < 0), ("up", y > 0)):
            _set_key(host, f"pad_{way}", is_down)
    elif kind != "JOYAXISMOTION":
        _set_button(host, _JOYSTICK_BUTTONS, event.button, kind)
    elif event.axis < len(_JOYSTICK_AXES):
        axis = _JOYSTICK_AXES[event.axis]
        # A joystick's triggers rest at -1.
        _tilt(host, axis, (event.value + 1) / 2 if axis.endswith("trigger") else event.value)


def _set_button(host: Host, names: tuple[str, ...], button: int, kind: str) -> None:
    if button < len(names):
        _set_key(host, f"pad_{names[button]}", kind.endswith("DOWN"))


def _tilt(host: Host, axis: str, value: float) -> None:
    if axis.endswith("trigger"):
        _set_key(host, axis, value > _TRIGGER_DOWN)
    else:
        beyond = max(abs(value) - _DEAD_ZONE, 0.0) / (1 - _DEAD_ZONE)
        # Up is positive, as it is for an axis of four keys.
        value = math.copysign(beyond, -value if axis.endswith("_y") else value)
    host.set_axis(axis, min(max(value, -1.0), 1.0) + 0.0)
