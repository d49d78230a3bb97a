"""The types of builtins' parameters and results, and how an argument is checked against one.

A builtin's annotations choose among these. A complaint reads on from the argument's name.
"""

import inspect
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from jostle_api.colors import Color, parse_color
from jostle_api.protocol import Game
from jostle_api.records import RECORDS
from jostle_api.values import Handle, Hit, copy_data
from jostle_physics import values
from jostle_physics.component import Component
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.vectors import Vec3

C = typing.TypeVar("C", bound=Component)


@dataclass(frozen=True)
class Kind:
    name: str  # in the behavior checker's words
    convert: Callable[[Game, Any], Any]
    loose: bool = False  # may be written as separate numbers
    optional: bool = False


def plain(name: str, parse: Callable[[Any], Any], *, loose: bool = False) -> Kind:
    """A kind that can be checked without looking at the world."""
    return Kind(name, lambda _game, value: parse(value), loose)


def _point(game: Game, value: object) -> Vec3:
    if type(value) is Vec3 or type(value) is tuple:
        return values.vector(value)
    if isinstance(value, Hit):
        return values.vector(value.point)
    if isinstance(value, Handle | str | int | np.integer) and not isinstance(value, bool):
        return game.nodes.resolve(value).world_position
    if isinstance(value, float | bool) or value is None:
        raise BadTypeError(f"must be a point or a node, not {values.describe(value)}")
    return values.vector(value)


def having(section: str) -> Kind:
    """A node with a component."""

    def convert(game: Game, value: object) -> Entity:
        entity = game.nodes.resolve(value)
        if section not in entity.components:
            raise BadValueError(f"must have a {section}, and '{entity.name}' has none")
        return entity

    return Kind("node", convert)


def component(entity: Entity, kind: type[C]) -> C:
    """A component that the node is known to have."""
    return typing.cast(C, entity.components[kind.section])


def _with_body(game: Game, value: object) -> Entity:
    entity = game.nodes.resolve(value)
    if entity.body_entity is None:
        raise BadValueError(f"must have a body, and '{entity.name}' has none")
    return entity


def _one_or_many(convert: Callable[[Game, Any], Any]) -> Callable[[Game, Any], tuple[Any, ...]]:
    def convert_all(game: Game, value: object) -> tuple[Any, ...]:
        if isinstance(value, list | tuple | Mapping) and not isinstance(value, Hit):
            return values.sequence(value, lambda item: convert(game, item))
        return (convert(game, value),)

    return convert_all


def _if_present(game: Game, value: object) -> Entity | None:
    is_gone = isinstance(value, Handle) and not value._entity.alive
    return None if is_gone else game.nodes.resolve(value)


def _not_a_function(value: object) -> None:
    raise BadTypeError(f"must be a function, not {values.describe(value)}")


# A function to call with the result. The caller's own language takes it out, and calls it.
THEN = plain("function", _not_a_function)
NODE = Kind("node", lambda game, value: game.nodes.resolve(value))
VECTOR = plain("vec", values.vector, loose=True)
ANY = plain("any", copy_data)
UNCHECKED = plain("any", lambda value: value)

Point = Annotated[Vec3, Kind("point", _point, loose=True)]
Direction = Annotated[Vec3, plain("vec", values.direction, loose=True)]
Angle = Annotated[Vec3, plain("angle", values.rotation, loose=True)]
NonNegative = Annotated[float, plain("number", values.non_negative)]
BodyNode = Annotated[Entity, Kind("node", _with_body)]
NodeOrGone = Annotated[Entity | None, Kind("node", _if_present)]
Nodes = Annotated[tuple[Entity | None, ...], Kind("node|list", _one_or_many(_if_present))]
Layers = Annotated[
    tuple[str, ...],
    Kind("string|list", _one_or_many(lambda game, value: game.settings.parse_layer(value))),
]
Then = Annotated[object, THEN]
Unchecked = Annotated[Any, UNCHECKED]
Function = Annotated[Any, replace(UNCHECKED, name="function")]

_BY_CLASS: dict[object, Kind] = {
    float: plain("number", values.number),
    int: plain("number", values.integer),
    bool: plain("bool", values.boolean),
    str: plain("string", values.string),
    Vec3: VECTOR,
    Color: plain("color", parse_color),
    Entity: NODE,
    type(None): replace(UNCHECKED, name="none"),
}


def kind_of(annotation: Any) -> Kind:
    """The kind that an annotation asks for. One that says nothing checkable takes any data."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        marked = [mark for mark in arguments[1:] if isinstance(mark, Kind)]
        return marked[0] if marked else kind_of(arguments[0])
    if origin in (typing.Union, types.UnionType):
        return _either(arguments)
    if origin is Literal:
        return _one_of(arguments)
    base = origin or (type(None) if annotation is None else annotation)
    if not inspect.isclass(base):
        return ANY
    if base in _BY_CLASS:
        return _BY_CLASS[base]
    if issubclass(base, Handle):
        return Kind("node", lambda game, value: game.nodes.resolve(value).handle)
    if issubclass(base, Component):
        return replace(UNCHECKED, name=base.section)
    if base in RECORDS:
        return replace(ANY, name=RECORDS[base])
    if base is Hit:
        return plain("hit", _hit)
    if issubclass(base, Mapping):
        return plain("map", _map)
    return _list_of(base, arguments) if issubclass(base, Sequence) else ANY


def _hit(value: object) -> Hit:
    if not isinstance(value, Hit):
        raise BadTypeError(f"must be a hit, not {values.describe(value)}")
    return value


def _map(value: object) -> Any:
    if not isinstance(value, Mapping) and value != []:
        raise BadTypeError(f"must be a map, not {values.describe(value)}")
    return copy_data(value) or {}


def _list_of(base: type, arguments: tuple[Any, ...]) -> Kind:
    item = kind_of(arguments[0]) if len(set(arguments) - {...}) == 1 else ANY
    collect = tuple if base is tuple else list
    return Kind(
        "list",
        lambda game, value: collect(values.sequence(value, lambda raw: item.convert(game, raw))),
    )


def _one_of(choices: tuple[Any, ...]) -> Kind:
    if all(isinstance(choice, str) for choice in choices):
        return plain("string", lambda value: values.choice(value, choices))

    def parse(value: object) -> object:
        if value not in choices:
            raise BadValueError(f"must be one of {choices}, not {values.describe(value)}")
        return value

    return plain("any", parse)


def _either(annotations: tuple[Any, ...]) -> Kind:
    kinds = [kind_of(each) for each in annotations if each is not type(None)]
    optional = len(kinds) < len(annotations)
    if len(kinds) == 1:
        return replace(kinds[0], optional=optional)
    names = list(dict.fromkeys(kind.name for kind in kinds))

    def convert(game: Game, value: object) -> Any:
        for kind in kinds:
            try:
                return kind.convert(game, value)
            except (BadTypeError, BadValueError):
                continue
        raise BadTypeError(f"must be a {' or a '.join(names)}, not {values.describe(value)}")

    return Kind("any" if "any" in names else "|".join(names), convert, optional=optional)
