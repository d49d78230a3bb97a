"""The language's own vocabulary: functions, methods, special names and triggers."""

from dataclasses import dataclass, replace
from typing import Literal

from jostle_dsl.environment import Field, Parameter, Record, Signature


def _declare(head: str, doc: str) -> Signature:
    """Read `name(a: type, [b: type], c: type...) -> type`."""
    call, _, returns = head.partition(" -> ")
    name, _, listed = call.removesuffix(")").partition("(")
    parameters = []
    for text in filter(None, listed.removesuffix("...").split(", ")):
        label, _, kind = text.strip("[]").partition(": ")
        parameters.append(Parameter(label, kind or "any", optional=text.startswith("[")))
    variadic = listed.endswith("...")
    return Signature(name, tuple(parameters), returns or "none", doc, variadic=variadic)


def _table(docs: dict[str, str], *, pure: bool = False) -> tuple[Signature, ...]:
    return tuple(replace(_declare(head, doc), pure=pure) for head, doc in docs.items())


_PURE = {
    "abs(x: number) -> number": "x without its sign.",
    "min(values: number|list...) -> number": "The least of the numbers, or of one list of them.",
    "max(values: number|list...) -> number": "The greatest of the numbers, or of one list of them.",
    "clamp(x: number, low: number, high: number) -> number": "x, kept between low and high.",
    "floor(x: number) -> number": "The whole number at or below x.",
    "ceil(x: number) -> number": "The whole number at or above x.",
    "round(x: number, [digits: number]) -> number": "x rounded; halves go away from zero.",
    "sign(x: number) -> number": "-1, 0 or 1.",
    "sqrt(x: number) -> number": "The square root.",
    "pow(x: number, power: number) -> number": "x raised to a power.",
    "exp(x: number) -> number": "e raised to x.",
    "ln(x: number) -> number": "The natural logarithm.",
    "sin(radians: number) -> number": "The sine.",
    "cos(radians: number) -> number": "The cosine.",
    "tan(radians: number) -> number": "The tangent.",
    "asin(x: number) -> number": "The angle with this sine, in radians.",
    "acos(x: number) -> number": "The angle with this cosine, in radians.",
    "atan(x: number) -> number": "The angle with this tangent, in radians.",
    "atan2(y: number, x: number) -> number": "The angle of the point (x, y), in radians.",
    "deg(radians: number) -> number": "Radians as degrees.",
    "rad(degrees: number) -> number": "Degrees as radians.",
    "lerp(a: number|vec|color, b: number|vec|color, t: number) -> any": (
        "a at t = 0, b at t = 1, and a straight line through both."
    ),
    "smoothstep(low: number, high: number, x: number) -> number": (
        "0 up to low, 1 from high on, and an S-curve between."
    ),
    "approach(current: number|vec, target: number|vec, step: number) -> any": (
        "current, moved toward target by at most step."
    ),
    "noise(x: number, [y: number], [z: number]) -> number": (
        "Smooth noise from -1 to 1, always the same at the same place."
    ),
    "vec(x: number, y: number, [z: number]) -> vec": "A vector.",
    "length(value: vec|string|list|map) -> number": "The same as value.length.",
    "normalize(v: vec) -> vec": "v with length 1; zero stays zero.",
    "dot(a: vec, b: vec) -> number": "The dot product.",
    "cross(a: vec, b: vec) -> vec": "The cross product.",
    "str(value) -> string": "The value as `log` shows it.",
    "num(value) -> number?": "The number that text spells, or none.",
}

_IMPURE = {
    "key(key: string) -> bool": "Whether the key is held.",
    "pressed(key: string) -> bool": "Whether the key has just gone down.",
    "released(key: string) -> bool": "Whether the key has just come up.",
    "action(name: string) -> bool": "Whether any key of the action is held.",
    "axis(name: string) -> any": "The axis, from -1 to 1: a vector if it has four keys.",
    "random([a: number], [b: number]) -> number": "From 0 up to 1, 0 up to a, or a up to b.",
    "random_int(low: number, high: number) -> number": "A whole number; both ends can come up.",
    "chance(probability: number) -> bool": "True with this probability, from 0 to 1.",
    "pick(items: list) -> any": "One of the items, at random.",
    "shuffle(items: list) -> list": "Puts the list in a random order, and returns it.",
}

FUNCTIONS = {entry.name: entry for entry in _table(_PURE, pure=True) + _table(_IMPURE)}
# The methods that change their list or map, folded.
CHANGING_METHODS = ("push", "pop", "insert", "remove", "removeat", "sort", "reverse", "clear")

_LIST_METHODS = {
    "push(item)": "Adds the item at the end.",
    "pop() -> any": "Takes the last item out, and returns it.",
    "insert(index: number, item)": "Adds the item, so that it has this index.",
    "remove(item) -> bool": "Takes out the first equal item, and says whether there was one.",
    "remove_at(index: number) -> any": "Takes out the item at the index, and returns it.",
    "contains(item) -> bool": "Whether the list has an equal item.",
    "index_of(item) -> number": "The index of the first equal item, or -1.",
    "slice(start: number, [stop: number]) -> list": "A new list, from start to just before stop.",
    "sort() -> list": "Puts numbers or texts in rising order, and returns the list.",
    "reverse() -> list": "Turns the list around, and returns it.",
    "sum() -> any": "The total of the numbers or vectors; 0 for an empty list.",
    "join([separator: string]) -> string": "The items as one text.",
    "clear()": "Takes every item out.",
}

_MAP_METHODS = {
    "get(key, [default]) -> any": "The key's value, or the default if the map lacks the key.",
    "has(key) -> bool": "Whether the map has the key.",
    "keys() -> list": "The keys, in the order that they were added.",
    "values() -> list": "The values, in the order of their keys.",
    "remove(key) -> any": "Takes the key out, and returns its value or none.",
}

_TEXT_METHODS = {
    "lower() -> string": "The text in small letters.",
    "upper() -> string": "The text in capitals.",
    "trim() -> string": "The text without the spaces at its ends.",
    "split([separator: string]) -> list": "The pieces between separators, or between spaces.",
    "replace(old: string, new: string) -> string": "The text with each old replaced by new.",
    "starts_with(start: string) -> bool": "Whether the text begins like this.",
    "ends_with(ending: string) -> bool": "Whether the text ends like this.",
}

_VECTOR_METHODS = {
    "dot(other: vec) -> number": "The dot product.",
    "cross(other: vec) -> vec": "The cross product.",
    "length() -> number": "The same as .length.",
    "normalized() -> vec": "The vector with length 1; zero stays zero.",
    "lerp(other: vec, t: number) -> vec": "This vector at t = 0, the other at t = 1.",
    "distance(other: vec) -> number": "How far apart the two points are.",
}

_LENGTH = Field("length", "number", writable=False, doc="How long it is.")

RECORDS = {
    "list": Record((_LENGTH,), _table(_LIST_METHODS)),
    "map": Record((_LENGTH,), _table(_MAP_METHODS)),  # any other field is a key
    "string": Record((_LENGTH,), _table(_TEXT_METHODS, pure=True)),
    "vec": Record(
        (*(Field(axis, "number") for axis in "xyz"), _LENGTH), _table(_VECTOR_METHODS, pure=True)
    ),
    "color": Record(tuple(Field(channel, "number") for channel in "rgba")),
}

SPECIAL_NAMES = {
    field.name: field
    for field in (
        Field("self", "node", doc="The node that this behavior is on."),
        Field("dt", "number", doc="The seconds that this tick or frame lasts."),
        Field("time", "number", doc="Game seconds at the start of this tick."),
        Field("tick", "number", doc="The number of this tick, from 0."),
        Field("pi", "number", doc="Half a turn, in radians."),
        Field("state", "string", optional=True, doc="The name of the current state."),
        Field("state_time", "number", doc="Seconds since the current state was entered."),
        Field("hit_point", "vec", optional=True, doc="Where this instance's last cast hit."),
        Field("hit_normal", "vec", optional=True, doc="The normal where the last cast hit."),
        Field("hit_distance", "number", optional=True, doc="How far away the last cast hit."),
        Field("other", "node", optional=True, doc="The node touched, or the event's sender."),
        Field("data", "any", doc="What the event carries."),
        Field("contact_point", "vec", doc="Where the two nodes touch."),
        Field("contact_normal", "vec", doc="The contact's normal, pointing at self."),
        Field("impact", "number", doc="The closing speed, in m/s."),
    )
}


@dataclass(frozen=True, slots=True)
class Trigger:
    argument: Literal["none", "optional", "required"] = "none"
    names: tuple[str, ...] = ()  # the special names that only such handlers have
    runs_once: bool = False
    needs_state: bool = False


_CONTACT = Trigger("optional", ("other", "contact_point", "contact_normal", "impact"))

TRIGGERS = {
    "start": Trigger(runs_once=True),
    "tick": Trigger(),
    "frame": Trigger(),
    "destroy": Trigger(runs_once=True),
    "reload": Trigger(runs_once=True),
    "pause": Trigger(runs_once=True),
    "resume": Trigger(runs_once=True),
    "click": Trigger(runs_once=True),
    "key": Trigger("required", runs_once=True),
    "action": Trigger("required", runs_once=True),
    "event": Trigger("required", ("other", "data"), runs_once=True),
    "enter": Trigger(runs_once=True, needs_state=True),
    "exit": Trigger(runs_once=True, needs_state=True),
    "collide": replace(_CONTACT, runs_once=True),
    "collide_stay": _CONTACT,
    "collide_exit": replace(_CONTACT, runs_once=True),
    "trigger_enter": replace(_CONTACT, runs_once=True),
    "trigger_stay": _CONTACT,
    "trigger_exit": replace(_CONTACT, runs_once=True),
}
