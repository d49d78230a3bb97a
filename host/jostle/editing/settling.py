"""Runs a scene until it rests, and writes the poses into its file."""

import math
from collections.abc import Iterator, Sequence
from typing import Final

from jostle.editing.json_text import Splice
from jostle.editing.paths import EditError, parse_path, put, span_at
from jostle.editing.scene_file import SceneFile
from jostle.editing.targets import is_written_in
from jostle.host import Host
from jostle.node import Node
from jostle.scene import NodeSpec

# A body rests once it has been slower than these for longer than the turn of a swing or bounce.
_REST_SPEED: Final = 0.01  # m/s
_REST_SPIN: Final = 0.01  # rad/s
_REST_SECONDS: Final = 0.5
# Less than these is the solver's play, so settling twice changes nothing.
_LEAST_SHIFT: Final = 0.005  # m
_LEAST_TURN: Final = 0.2  # degrees
_MOST_NAMED: Final = 5

_Pairs = list[tuple[NodeSpec, Node]]


def settle(file: SceneFile, host: Host, most_ticks: int) -> list[str]:
    """`host` has just loaded the file. Returns notes for the user."""
    units = file.original.world.units_per_metre
    roots = [node for node in host.nodes if node.parent is None]
    bodies = list(_loose_bodies(file.original.nodes, roots))
    resting = _run_until_rest(host, [node for _, node in bodies], most_ticks, units)
    kept: _Pairs = []
    notes: dict[str, list[str]] = {}
    for spec, node in bodies:
        if not is_written_in(file, spec):
            note = "Not kept, as an include or a prefab places them"
        elif not node.alive:
            note = "Not kept, as they were destroyed"
        elif node.id not in resting:
            note = f"Not kept, as they still move after {most_ticks:,} ticks"
        else:
            kept.append((spec, node))
            if "joint" not in spec.components:
                continue
            note = "Their joints' limits and default lengths now count from the new poses"
        notes.setdefault(note, []).append(spec.name)
    lines = [f"{note}: {_listed(names)}." for note, names in notes.items()]
    if bodies and not kept:
        raise EditError(" ".join(["there is no resting pose to keep.", *lines]))
    # In two rounds, as both may add a last entry to the same map.
    file.apply([splice for pair in kept for splice in _position(file, *pair, units)])
    file.apply([splice for pair in kept for splice in _rotation(file, *pair)])
    return lines


def _loose_bodies(
    specs: Sequence[NodeSpec], nodes: Sequence[Node]
) -> Iterator[tuple[NodeSpec, Node]]:
    for spec, node in zip(specs, nodes, strict=False):
        if node.character is not None or (node.body is not None and node.body.type == "dynamic"):
            yield spec, node
        yield from _loose_bodies(spec.children, node.children())


def _run_until_rest(host: Host, nodes: list[Node], most_ticks: int, units: float) -> set[int]:
    """The ids of those that rest in the end."""
    needed = math.ceil(_REST_SECONDS * host.tick_rate)
    calm = {node.id: 0 for node in nodes}
    for _ in range(most_ticks):
        host.step()
        calm = {
            node.id: (calm[node.id] + 1) * _is_slow(node, units) for node in nodes if node.alive
        }
        if all(ticks >= needed for ticks in calm.values()):
            break
    return {id for id, ticks in calm.items() if ticks >= needed}


def _is_slow(node: Node, units: float) -> bool:
    spin = 0 if node.body is None else node.angular_velocity.length()
    return node.velocity.length() < _REST_SPEED * units and spin < _REST_SPIN


def _position(file: SceneFile, spec: NodeSpec, node: Node, units: float) -> list[Splice]:
    digits = max(0, 3 - round(math.log10(units)))  # millimetres
    position = [
        _plain(old) if abs(new - old) < _LEAST_SHIFT * units else _plain(round(new, digits))
        for old, new in zip(spec.position, node.position, strict=True)
    ]
    return _write(file, spec, "position", position, position if position[2] else position[:2])


def _rotation(file: SceneFile, spec: NodeSpec, node: Node) -> list[Splice]:
    rotation = [
        _plain(old)
        if abs(math.remainder(new - old, 360)) < _LEAST_TURN
        else _plain(round(math.remainder(new, 360), 1))
        for old, new in zip(spec.rotation, node.rotation, strict=True)
    ]
    return _write(file, spec, "rotation", rotation, rotation if any(rotation[:2]) else rotation[2])


def _write(
    file: SceneFile, spec: NodeSpec, field: str, vector: list[float], shortest: object
) -> list[Splice]:
    """In the form that the file has, if that has room for all three numbers."""
    if tuple(vector) == getattr(spec, field):
        return []
    steps = (*parse_path(spec.origin.path), field)
    span = span_at(file.text, steps)
    if span is None or not span.opener or any(vector[len(span.entries) :]):
        return put(file.text, steps, shortest)
    numbers = vector[: len(span.entries)]
    named = dict(zip("xyz", numbers, strict=False))
    return file.text.replace(span, numbers if span.opener == "[" else named)


def _plain(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def _listed(names: list[str]) -> str:
    others = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {others:,} more" * (others > 0)
