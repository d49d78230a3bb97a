"""Advice for run-time errors that come of a habit from another engine, in either language."""

import re
from collections.abc import Mapping, Sequence
from typing import Final

from jostle.node_fields import NODE_FIELDS
from jostle.scripts.errors import Frame
from jostle.scripts.units import Unit
from jostle_api.catalogue import Catalogue
from jostle_physics.spelling import fold

_NO_FIELD: Final = re.compile(
    r"(?P<fault>(?P<owner>node|a hit|a vector|draw)(?: '.*')? has no field '(?P<key>\w+)')"
    r"(?P<guess>; did you mean '\w+'\?)?"
)
_OUR_WORDS: Final = {
    "node": {"queuefree": "destroy", "getnode": "get_child", "findfirstchild": "get_child"},
    "a vector": {"magnitude": "length", "unit": "normalized"},
    "draw": {"rect": "box", "rectangle": "box", "circle": "sphere", "print": "text"},
}
_VECTOR_AND_NUMBER: Final = re.compile(r"(?:cannot \w+|`[+-]` does not work on) a vector and a num")


def advice_on_field(message: str, unit: Unit, catalogue: Catalogue) -> str | None:
    """The message with a way on, if it is about a missing field."""
    if not (missing := _NO_FIELD.fullmatch(message)):
        return None
    fault, owner, key, guess = missing.groups()
    if ours := _OUR_WORDS.get(owner, {}).get(fold(key)):
        return f"{fault}; did you mean '{ours}'?"
    if owner == "a hit" and (key in NODE_FIELDS or catalogue.find(f"node.{key}")):
        return f"{fault}; its node has, as hit.node"
    if owner != "node":
        return None
    builtin = catalogue.find(key)
    if builtin and [each.kind.name for each in builtin.signature.parameters[:1]] == ["node"]:
        return f"{fault}; that is a builtin, which takes the node first: {builtin.name}(node, …)"
    declared = "a global" if unit.language == "lua" else "a `var`"
    return None if guess else f"{fault}; make it {declared} of its script, or a key of its data"


def advice_on_turning(message: str, line: str) -> str | None:
    if _VECTOR_AND_NUMBER.match(message) and re.search(r"\.rotation\s*[+-]", line):
        return f"{message}; rotation is a vector, and a 2D angle is its z, or roll in radians"
    return None


def advice_on_colon(message: str, frames: Sequence[Frame], units: Mapping[str, Unit]) -> str | None:
    """`other:hurt(1)` gives a script's `hurt(amount)` the node for its amount."""
    if len(frames) < 2 or not re.search(r"\btable\b|\ba node\b|\ba script\b", message):
        return None
    (file, _, name), caller = frames[:2]
    if not (name and file in units and caller.file in units):
        return None
    name = re.escape(name)
    takes_no_node = rf"(?<!local )function\s+{name}\s*\((?!\s*(?:self|node|_)\b)"
    call = units[caller.file].source_line(caller.line) or ""
    if re.search(rf":{name}\s*\(", call) and re.search(takes_no_node, units[file].text):
        return f"{message}; call '{name}' with a dot, since a colon passes one argument more"
    return None
