"""The values that pass between scripts and Python, besides numbers, text, lists and maps."""

from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from jostle_api.colors import Color
from jostle_api.records import RECORDS
from jostle_physics.errors import BadTypeError
from jostle_physics.vectors import ZERO, Vec3

if TYPE_CHECKING:
    from jostle_physics.entity import Entity


class Handle:
    """What the script API needs of the host's `Node`."""

    __slots__ = ("__weakref__", "_entity", "_in_lua")

    _entity: "Entity"
    _in_lua: bool  # the runtime has a record of it, and must hear of its changes


class Hit(NamedTuple):
    """What a cast or a contact found. It stays valid."""

    node: Any
    """The node that was hit: the body's, when the collider is one of its parts."""
    part: Any
    """In a cast, the node whose collider was hit. In a contact, the listener's own part."""
    other_part: Any = None
    """In a contact, the part of the other node."""
    point: Vec3 = ZERO
    """Where, in the world."""
    normal: Vec3 = ZERO
    """A unit vector out of the surface that was hit, towards the caster or the listener."""
    distance: float = 0.0
    """How far a cast went."""
    speed: float = 0.0
    """A contact's closing speed before the solver, in m/s."""
    impulse: float = 0.0
    """What the solver applied at a contact, in N·s."""

    @property
    def x(self) -> float:
        return self.point.x

    @property
    def y(self) -> float:
        return self.point.y

    @property
    def z(self) -> float:
        return self.point.z

    @property
    def nx(self) -> float:
        return self.normal.x

    @property
    def ny(self) -> float:
        return self.normal.y

    @property
    def nz(self) -> float:
        return self.normal.z


class Opaque:
    """Stands for a script's value that has no form in Python, such as a function."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


def component_stand_in(node: Handle, section: str) -> Opaque:
    """A script's handle to a component. It is no data, but a builtin may ask whose it is."""
    stand_in = type(opaque("component"))()
    vars(stand_in)["source"] = (node, section)
    return stand_in


@cache
def opaque(kind: str) -> Opaque:
    # Messages name a value by its class.
    stand_in: Opaque = type(kind, (Opaque,), {})()
    return stand_in


_ATOMS = (type(None), bool, int, float, str, Vec3, Color, Hit, Handle)


def simplified(value: object) -> object:
    """`value` as an atom, a mapping or a sequence, or an error if scripts could not hold it."""
    if isinstance(value, Enum):
        return simplified(value.value)
    if isinstance(value, _ATOMS):
        return value
    if type(value) in RECORDS:
        return cast(NamedTuple, value)._asdict()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping | Sequence) and not isinstance(value, bytes | bytearray):
        return value
    what = f"a value of type {type(value).__name__}"
    if value is opaque("key"):
        what = "a table with keys that are not text, numbers, booleans or nodes"
    raise BadTypeError(
        f"must hold only numbers, text, booleans, vectors, nodes, lists and maps, not {what}"
    )


def is_key(value: object) -> bool:
    return isinstance(value, str | int | Handle) or (isinstance(value, float) and value == value)


def copy_data(root: object, *, skip_opaque: bool = False) -> Any:
    """A deep copy made of lists and dicts. Neither depth nor cycles matter."""
    copies: dict[int, Any] = {}
    queue: list[Any] = []

    def shell(raw: object) -> object:
        if skip_opaque and isinstance(raw, Opaque):
            return None
        value = simplified(raw)
        if isinstance(value, _ATOMS):
            return value
        if id(value) not in copies:
            copies[id(value)] = {} if isinstance(value, Mapping) else []
            queue.append(value)
        return copies[id(value)]

    result = shell(root)
    for source in queue:
        copy = copies[id(source)]
        if isinstance(copy, list):
            copy.extend(map(shell, source))
            continue
        for key, value in source.items():
            if not (skip_opaque and (isinstance(key, Opaque) or isinstance(value, Opaque))):
                copy[checked_key(key)] = shell(value)
    return result


def checked_key(raw: object) -> object:
    key = simplified(raw)
    if not is_key(key):
        raise BadTypeError(f"must have text, numbers, booleans or nodes as keys, not {raw!r:.40}")
    return key
