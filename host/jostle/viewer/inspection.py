"""What the inspector says of a node, as rows. It draws nothing."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, Final, NamedTuple

from jostle.host import Host
from jostle.node import Node
from jostle.scripts.script import Script
from jostle_api.colors import Color
from jostle_physics.vectors import Vec3

_MOST_ROWS: Final = 100  # of any one list
_MOST_ITEMS: Final = 6
# A range of whole numbers that is this wide is dragged in whole steps.
_WIDE: Final = 20


class Heading(NamedTuple):
    text: str
    aside: str = ""


class Prose(NamedTuple):
    text: str


class Value(NamedTuple):
    name: str
    text: str


class Link(NamedTuple):
    name: str
    node: Node


class Toggle(NamedTuple):
    name: str
    is_on: bool
    write: Callable[[bool], object]


class Span(NamedTuple):
    low: float
    high: float
    step: float

    @classmethod
    def of(cls, value: float, low: float | None = None, high: float | None = None) -> "Span":
        """Without ends, it runs from 0 to a round number that is at least twice the value."""
        if low is None or high is None:
            power = 10.0 ** math.floor(math.log10(abs(value))) if abs(value) > 1e-9 else 1.0
            reach = next(power * n for n in (2, 5, 10, 20, 50) if power * n >= 2 * abs(value))
            low, high = -reach if value <= 0 else 0, reach
        step = 10.0 ** math.floor(math.log10(max(high - low, 1e-9) / 50))
        is_whole = high - low >= _WIDE and all(each % 1 == 0 for each in (value, low, high))
        return cls(low, high, max(step, 1) if is_whole else step)

    def at(self, share: float) -> float:
        if not 0 < share < 1:
            return self.low if share <= 0 else self.high
        value = round(
            round((self.low + share * (self.high - self.low)) / self.step) * self.step, 12
        )
        return min(max(value, self.low), self.high)

    def share(self, value: float) -> float:
        return min(max((value - self.low) / ((self.high - self.low) or 1), 0), 1)


class Slider(NamedTuple):
    name: str
    value: float
    span: Span
    write: Callable[[float], object]


Row = Heading | Prose | Value | Link | Toggle | Slider


def scripted_nodes(host: Host) -> Iterator[Row]:
    """A way to those that have no shape to click, which come first."""
    nodes = [node for node in host.nodes if node.scripts]
    nodes.sort(key=lambda node: bool(node.collider or node.character))
    for node in nodes[:_MOST_ROWS]:
        yield Link(", ".join(script.name for script in node.scripts), node)
    if len(nodes) > _MOST_ROWS:
        yield Prose(f"and {len(nodes) - _MOST_ROWS:,} more")
    elif not nodes:
        yield Prose("No node has a script.")


class Inspection:
    def __init__(self, node: Node) -> None:
        self.node = node
        # Kept, or a range that follows from the value would run away under the pointer.
        self._guessed: dict[tuple[Script, str], Span] = {}

    def rows(self) -> Iterator[Row]:
        if not self.node.alive:
            yield Prose("It has been destroyed.")
            return
        yield from self._fields()
        for script in self.node.scripts:
            yield from self._script(script)
        if children := self.node.children():
            yield Heading("Children")
            yield from (Link(f"id {child.id}", child) for child in children[:_MOST_ROWS])

    def _fields(self) -> Iterator[Row]:
        node = self.node
        turn = node.rotation
        fields: dict[str, object] = {"position": node.position}
        fields["rotation"] = f"{shown(turn if turn.x or turn.y else turn.z)}°"
        if node.body or node.character:
            fields["velocity"] = node.velocity
        if node.body:
            fields["mass"] = node.body.mass
        fields["components"] = ", ".join(node._entity.components) or None
        fields["tags"] = ", ".join(node.tags) or None
        fields["layer"] = None if node.layer == "default" else node.layer
        fields["enabled"] = None if node.enabled else False
        for name, value in fields.items():
            if value is not None:
                yield Value(name, value if isinstance(value, str) else shown(value))
        for key, value in islice(node.data.items(), _MOST_ROWS):
            yield Value(f"data.{key}", shown(value))
        if node.parent:
            yield Link("parent", node.parent)

    def _script(self, script: Script) -> Iterator[Row]:
        yield Heading(script.name, "suspended" if script.suspended else script.file)
        if intent := script._program.intent:
            yield Prose(intent)
        if state := script._inspect("state_name"):
            yield Value("state", state)
        declared = script._program.params or {}
        values = script.params
        for name in islice(declared or values, _MOST_ROWS):
            write = partial(values.__setitem__, name)
            yield from self._param(script, name, values.get(name), declared.get(name, {}), write)
        for name, value in islice(script.state.items(), _MOST_ROWS):
            yield Value(name, shown(value))

    def _param(
        self,
        script: Script,
        name: str,
        value: Any,
        declared: Mapping[str, Any],
        write: Callable[[Any], object],
    ) -> Iterator[Row]:
        if isinstance(value, bool):
            yield Toggle(name, value, write)
        elif isinstance(value, int | float) and abs(value) < 1e300:
            yield Slider(name, value, self._span(script, name, value, declared), write)
        elif isinstance(value, Vec3 | Color):
            ends = {"low": 0, "high": 1} if isinstance(value, Color) else {}
            for part in value._fields:
                write_part = partial(_write_part, script, name, part)
                yield from self._param(
                    script, f"{name}.{part}", getattr(value, part), ends, write_part
                )
        else:
            yield Value(name, shown(value))

    def _span(self, script: Script, name: str, value: float, declared: Mapping[str, Any]) -> Span:
        if declared.get("low") is not None:
            return Span.of(declared.get("default", value), declared["low"], declared["high"])
        span = self._guessed.get((script, name))
        if span is None or not span.low <= value <= span.high:
            span = self._guessed[script, name] = Span.of(value)
        return span


def _write_part(script: Script, name: str, part: str, number: float) -> None:
    script.params[name] = script.params[name]._replace(**{part: number})


def shown(value: object, depth: int = 2) -> str:
    """A value as a script would write it, kept short."""
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return f"{round(value, 2) + 0:.10g}" if not 0.001 < abs(value) < 0.1 else f"{value:.2g}"
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, Vec3 | Color):
        parts = value[:2] if isinstance(value, Vec3) and not value.z else value
        return f"({', '.join(map(shown, parts))})"
    if not isinstance(value, Mapping | Sequence):
        return str(value)
    if isinstance(value, Mapping):
        ends, items = "{}", (f"{key}: {shown(each, depth - 1)}" for key, each in value.items())
    else:
        ends, items = "[]", (shown(each, depth - 1) for each in value)
    first = list(islice(items, _MOST_ITEMS if depth else 0))
    return ends[0] + ", ".join(first + ["…"] * (len(value) > len(first))) + ends[1]
