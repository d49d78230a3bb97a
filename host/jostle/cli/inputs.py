"""The file of key presses that `--inputs` names."""

import json
from pathlib import Path
from typing import NamedTuple

from jostle.cli.mistakes import Mistake, file_problem
from jostle.files import FileError, read_json
from jostle.keys import KEY_NAMES, canonical_key
from jostle_physics.spelling import did_you_mean, fold

_FIELDS = ("tick", "key", "pressed")
_EXAMPLE = '{"tick": 10, "key": "w", "pressed": true}'


class KeyChange(NamedTuple):
    key: str
    pressed: bool


Inputs = dict[int, list[KeyChange]]


def read_inputs(path: Path) -> Inputs:
    """Each tick's changes, in the file's order."""
    try:
        return _by_tick(read_json(path), str(path))
    except FileError as error:
        raise Mistake(file_problem("inputs", error)) from None


def _by_tick(entries: object, file: str) -> Inputs:
    if not isinstance(entries, list):
        raise FileError(file, f"the file must hold a list, such as [{_EXAMPLE}]")
    inputs: Inputs = {}
    for number, entry in enumerate(entries, 1):
        try:
            tick, change = _entry(entry)
        except ValueError as fault:
            raise FileError(file, f"entry {number}: {fault}") from None
        inputs.setdefault(tick, []).append(change)
    return inputs


def _entry(entry: object) -> tuple[int, KeyChange]:
    fields = _fields(entry)
    tick, name, pressed = (fields[field] for field in _FIELDS)
    if isinstance(tick, bool) or not isinstance(tick, int | float) or tick < 0 or tick % 1:
        raise ValueError(f"'tick' must be a whole number from 0 up, not {_quoted(tick)}")
    if not isinstance(name, str):
        raise ValueError(f"'key' must be a key's name in quotes, not {_quoted(name)}")
    key = canonical_key(name)
    if key is None:
        raise ValueError(f"there is no key {_quoted(name)}{did_you_mean(name, KEY_NAMES)}")
    if not isinstance(pressed, bool):
        raise ValueError(f"'pressed' must be true or false, not {_quoted(pressed)}")
    return int(tick), KeyChange(key, pressed)


def _fields(entry: object) -> dict[str, object]:
    if not isinstance(entry, dict):
        raise ValueError(f"expected an object such as {_EXAMPLE}, not {_quoted(entry)}")
    fields = {}
    for name, value in entry.items():
        if fold(name) not in _FIELDS:
            hint = did_you_mean(name, _FIELDS) or f"; an entry looks like {_EXAMPLE}"
            raise ValueError(f"there is no field {_quoted(name)}{hint}")
        if fold(name) in fields:
            raise ValueError(f"'{fold(name)}' is given twice")
        fields[fold(name)] = value
    for field in _FIELDS:
        if field not in fields:
            raise ValueError(f"'{field}' is missing; an entry looks like {_EXAMPLE}")
    return fields


def _quoted(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:57] + "..."
