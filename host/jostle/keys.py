"""The names of keys, mouse buttons and gamepad controls."""

from string import ascii_lowercase, digits
from typing import Final

from jostle_physics.spelling import fold

# Each table maps a name to its other spellings, among them those of pygame and of browsers.
_KEYPAD_SYMBOLS = {
    **{digit: digit for digit in digits},
    "plus": "+",
    "minus": "-",
    "multiply": "*",
    "divide": "/",
    "period": ".",
    "equals": "=",
    "enter": "enter",
}
_MODIFIERS = {
    "shift": (),
    "ctrl": ("control",),
    "alt": ("option", "alt_gr"),
    "meta": ("super", "cmd", "command", "win", "windows", "gui"),
}
_KEYS: dict[str, tuple[str, ...]] = {
    **{letter: (f"key_{letter}",) for letter in ascii_lowercase},
    **{digit: (f"digit_{digit}", f"key_{digit}") for digit in digits},
    **{f"f{number}": () for number in range(1, 25)},
    **{way: (f"arrow_{way}", f"{way}_arrow") for way in ("left", "right", "up", "down")},
    **{
        name: tuple(
            spelling.format(word)
            for word in (name, *others)
            for spelling in ("{}", "left_{}", "right_{}", "l{}", "r{}", "{}_left", "{}_right")
        )
        for name, others in _MODIFIERS.items()
    },
    "space": (" ", "spacebar"),
    "enter": ("return", "\n", "\r"),
    "escape": ("esc",),
    "tab": ("\t",),
    "backspace": (),
    "insert": ("ins",),
    "delete": ("del",),
    "home": (),
    "end": (),
    "page_up": ("pgup",),
    "page_down": ("pgdn",),
    "caps_lock": (),
    "num_lock": (),
    "scroll_lock": (),
    "print_screen": (),
    "pause": ("break",),
    "menu": (),
    "minus": ("-", "dash", "hyphen"),
    "plus": ("+",),
    "equals": ("=", "equal"),
    "comma": (",",),
    "period": (".", "dot"),
    "slash": ("/",),
    "backslash": ("\\",),
    "semicolon": (";",),
    "quote": ("'", "apostrophe"),
    "backquote": ("`", "grave", "backtick"),
    "left_bracket": ("[", "bracket_left"),
    "right_bracket": ("]", "bracket_right"),
    **{
        f"keypad_{name}": (f"kp_{name}", f"numpad_{name}", f"num_{name}", f"[{symbol}]")
        for name, symbol in _KEYPAD_SYMBOLS.items()
    },
    "mouse_left": ("left_mouse", "lmb"),
    "mouse_right": ("right_mouse", "rmb"),
    "mouse_middle": ("middle_mouse", "mmb"),
    "mouse_back": ("mouse_x1",),
    "mouse_forward": ("mouse_x2",),
    "mouse_wheel_up": ("wheel_up",),
    "mouse_wheel_down": ("wheel_down",),
    "pad_a": ("pad_south",),
    "pad_b": ("pad_east",),
    "pad_x": ("pad_west",),
    "pad_y": ("pad_north",),
    **{f"pad_{way}": (f"dpad_{way}",) for way in ("left", "right", "up", "down")},
    "pad_left_shoulder": ("pad_lb", "pad_l1"),
    "pad_right_shoulder": ("pad_rb", "pad_r1"),
    "pad_left_trigger": ("pad_lt", "pad_l2"),
    "pad_right_trigger": ("pad_rt", "pad_r2"),
    "pad_left_thumb": ("pad_l3",),
    "pad_right_thumb": ("pad_r3",),
    "pad_start": (),
    "pad_back": ("pad_select",),
    "pad_guide": (),
}

KEY_NAMES: Final = tuple(_KEYS)
# In the order of their numbers in `input.button(n)`.
MOUSE_BUTTONS: Final = ("mouse_left", "mouse_right", "mouse_middle", "mouse_back", "mouse_forward")
# A whole stick is a vector of two of the gamepad's axes.
STICKS: Final = {
    "pad_left_stick": ("pad_left_x", "pad_left_y"),
    "pad_right_stick": ("pad_right_x", "pad_right_y"),
}
PAD_AXES: Final = (
    *(axis for axes in STICKS.values() for axis in axes),
    "pad_left_trigger",
    "pad_right_trigger",
)


def canonical_key(name: str) -> str | None:
    """The entry of `KEY_NAMES` that `name` means, if any."""
    return _KEY_BY_SPELLING.get(_fold_key(name))


def canonical_stick(name: str) -> str | None:
    """The entry of `STICKS` or `PAD_AXES` that `name` means, if any."""
    return _STICK_BY_SPELLING.get(_fold_key(name))


def _fold_key(name: str) -> str:
    # Spaces and hyphens part words, except where they are the key itself.
    if name in (" ", "-", "[-]"):
        return name
    return fold(name.replace(" ", "").replace("-", ""))


_KEY_BY_SPELLING = {
    _fold_key(spelling): name for name, others in _KEYS.items() for spelling in (name, *others)
}
_STICK_BY_SPELLING = {
    _fold_key(spelling): name
    for name in (*STICKS, *PAD_AXES)
    for full in (name, name.replace("_x", "_stick_x").replace("_y", "_stick_y"))
    for spelling in (full, full.removeprefix("pad_"))
}
