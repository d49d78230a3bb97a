"""Turns the runtime's account of a failure into a `ScriptError` in the user's terms."""

import re
from collections.abc import Mapping
from typing import Any

from jostle.scripts import habits
from jostle.scripts.errors import Frame, ScriptError
from jostle.scripts.units import Unit
from jostle_api.catalogue import Catalogue
from jostle_api.runtime import Failure

# Lua puts a chunk's name, cut to 60 characters, before a message.
_POSITION = re.compile(
    r"(?P<chunk>jostle/[\w.]+|[^\n]{1,60}?\.(?:lua|behavior\?\d+)):(?P<line>\d+): ", re.IGNORECASE
)
_VERSION = re.compile(r"\?\d+$")


def script_error(
    failure: Failure, file: str, units: Mapping[str, Unit], catalogue: Catalogue
) -> ScriptError:
    """`file` is where the failure is put when it has no frames."""
    raw_frames = list(failure["frames"])
    message = failure["message"].encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    while position := _POSITION.match(message):
        named = _frame_named(position["chunk"], int(position["line"]), raw_frames, units)
        if named is None and not position["chunk"].startswith("jostle/"):
            break
        message = message[position.end() :]
        if named in raw_frames:
            raw_frames = raw_frames[raw_frames.index(named) :]  # `error(text, 2)` blames the caller
        elif named is not None:
            raw_frames.insert(0, named)  # it was caught there, and raised again
    frames = tuple(frame for raw in raw_frames if (frame := _frame(raw, units)))
    file, line = frames[0][:2] if frames else (file, None)
    unit = units.get(file)
    column = raw_frames[0].get("column") if raw_frames else None
    severity = "warning" if failure.get("is_warning") else "error"
    if unit:
        message = unit.reword(_naming_nothing(message, unit), line)
        message = (
            habits.advice_on_field(message, unit, catalogue)
            or habits.advice_on_turning(message, unit.source_line(line) or "")
            or habits.advice_on_colon(message, frames, units)
            or message
        )
    error = ScriptError(message, file, line, column, failure["code"], severity)
    error.source_line, error.traceback = unit.source_line(line) if unit else None, frames
    return error


def _naming_nothing(message: str, unit: Unit) -> str:
    """Python's checks serve both languages, which have their own words for no value."""
    word = "nil" if unit.language == "lua" else "none"
    message = message.replace("' is missing; it is", f"' is missing or {word}; it is")
    return re.sub(r", not nothing\b", f", not {word}", message)


def _frame_named(
    name: str, line: int, frames: list[dict[str, Any]], units: Mapping[str, Unit]
) -> dict[str, Any] | None:
    def is_named(chunk: str) -> bool:
        return chunk[1:] == name or (name.startswith("...") and chunk.endswith(name[3:]))

    for frame in frames:
        if is_named(frame.get("chunk", "")) and frame["line"] == line:
            return frame
    chunk = next((unit.chunk for unit in units.values() if is_named(unit.chunk)), None)
    return None if chunk is None else {"chunk": chunk, "line": line}


def _frame(raw: Mapping[str, Any], units: Mapping[str, Unit]) -> Frame | None:
    if "file" in raw:
        return Frame(raw["file"], raw.get("line") or 1)
    file = _VERSION.sub("", raw["chunk"][1:])
    unit, line, name = units.get(file), raw["line"], raw.get("name")
    if unit is None or unit.lines is None:
        is_users_name = name and not name.startswith("_j_") and name not in ("hook", "run", "?")
        return Frame(file, line, re.split("[#@]", str(name))[0] if is_users_name else None)
    is_mapped = unit.chunk == raw["chunk"] and line < len(unit.lines) and unit.lines[line]
    return Frame(file, unit.lines[line]) if is_mapped else None
