"""JSON as people write it, with comments and trailing commas.

The standard parser does the work. Only when it fails does `json_faults` go through the text, token
by token, to say what is wrong.
"""

import json
import re
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

from jostle.files.errors import FileError
from jostle.files.json_faults import COMMENT, STRING, check_json, is_in_range
from jostle.files.text import read_text

# Each level of a scene's nodes takes two, and the standard parser recurses once for each.
MAX_DEPTH = 400

_STRING_OR_COMMENT = re.compile(rf"({STRING})|{COMMENT}|(/\*[\s\S]*)")
_KEPT_OR_TRAILING_COMMA = re.compile(rf"({STRING}|[\[{{]\s*+,)|,(?=\s*+[\]}}])")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(path: str | PathLike[str]) -> Any:
    """The value in a JSON file anywhere on disk, such as one named on the command line."""
    return parse_json(read_text(Path(path), str(path)), str(path))


def parse_json(text: str, name: str, max_depth: int = MAX_DEPTH) -> Any:
    """The value of `text`. Duplicate keys, NaN, infinity and deep nesting are errors."""
    try:
        value = _parse(text)
    except (ValueError, RecursionError) as error:
        check_json(text, name, max_depth)
        raise FileError(name, "the JSON is nested too deeply to be read") from error
    if _is_deeper(value, max_depth) or _SURROGATE_ESCAPE.search(text):
        check_json(text, name, max_depth)
    return value


def _parse(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        text = _STRING_OR_COMMENT.sub(lambda match: match[1] or match[2] or " ", text)
        return _DECODER.decode(_KEPT_OR_TRAILING_COMMA.sub(lambda match: match[1] or "", text))


def _is_deeper(value: object, max_depth: int) -> bool:
    level: list[Any] = [value] if isinstance(value, dict | list) else []
    for _ in range(max_depth):
        if not level:
            break
        level = [
            item
            for parent in level
            for item in (parent.values() if type(parent) is dict else parent)
            if type(item) is dict or type(item) is list
        ]
    return bool(level)


def _refuse(text: str) -> NoReturn:
    raise ValueError(text)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    return entries if len(entries) == len(pairs) else _refuse("duplicate key")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique,
    parse_constant=_refuse,
    parse_float=lambda text: float(text) if is_in_range(text) else _refuse(text),
    parse_int=lambda text: int(text) if is_in_range(text) else _refuse(text),
)
