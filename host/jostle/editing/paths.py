"""Paths such as `nodes[2].body.mass`, followed through a scene's text in any spelling."""

import json
import re
from typing import Any, Final

from jostle.editing.json_text import JsonText, Span, Splice
from jostle_physics.errors import JostleError
from jostle_physics.spelling import did_you_mean, fold

Steps = tuple[str | int, ...]

_PATH = re.compile(r"[^.\[\]]+(?:\.[^.\[\]]+|\[[0-9]{1,9}\])*")
_STEP = re.compile(r"\[([0-9]+)\]|([^.\[\]]+)")
_AXES: Final[dict[str | int, int]] = {"x": 0, "y": 1, "z": 2}


class EditError(JostleError):
    """An edit that cannot be made."""


def parse_path(path: str) -> Steps:
    if not _PATH.fullmatch(path):
        raise EditError(f"'{path}' is not a field such as body.mass or scripts[0].params.speed")
    return tuple(name or int(index) for index, name in _STEP.findall(path))


def show_path(steps: Steps) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[1:]


def follow(text: JsonText, steps: Steps) -> tuple[Span, Steps]:
    """The last value on the path that is written, and the path to it as the file spells it."""
    span = text.root
    found: Steps = ()
    for step in steps:
        key = _AXES.get(step, step) if span.opener == "[" else step
        if isinstance(step, str) and key not in span.entries and not _holds_own_names(found):
            key = next((each for each in span.entries if fold(str(each)) == fold(step)), key)
        if key not in span.entries:
            break
        span, found = span.entries[key], (*found, key)
    return span, found


def span_at(text: JsonText, steps: Steps) -> Span | None:
    span, found = follow(text, steps)
    return span if len(found) == len(steps) else None


def put(text: JsonText, steps: Steps, value: Any) -> list[Splice]:
    """Set a value, making the maps that lead to it."""
    span, found = follow(text, steps)
    missing = steps[len(found) :]
    if not missing:
        return text.replace(span, value)
    if span.opener == "[" or any(isinstance(step, int) for step in missing):
        raise _not_written(span, found, steps)
    for step in reversed(missing[1:]):
        value = {step: value}
    key = str(missing[0])
    if span.opener:
        return text.append(span, value, key)
    old = json.loads(text.source(span))
    if old is None:
        return text.replace(span, {key: value})
    if len(found) > 1 and fold(str(found[-2])) == "scripts":
        return text.replace(span, {"file": old, key: value})
    raise EditError(f"{show_path(found)} is {text.source(span)}, so it has no field '{key}'")


def drop(text: JsonText, steps: Steps) -> list[Splice]:
    span, found = follow(text, steps)
    if len(found) < len(steps):
        raise _not_written(span, found, steps)
    return text.remove(follow(text, found[:-1])[0], found[-1])


def _holds_own_names(steps: Steps) -> bool:
    """Whether the keys here are the user's, and so exact."""
    words = [fold(str(step)) for step in steps]
    if words[:1] == ["prefabs"]:
        return len(words) == 1 or bool({"data", "params"} & set(words[2:]))
    return bool({"data", "params", "actions", "axes"} & set(words))


def _not_written(span: Span, found: Steps, steps: Steps) -> EditError:
    step = steps[len(found)]
    keys = [key for key in span.entries if isinstance(key, str)]
    advice = did_you_mean(str(step), keys)
    return EditError(f"{show_path((*found, step))} is not written in this file{advice}")
