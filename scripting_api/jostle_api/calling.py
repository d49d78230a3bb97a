"""Checks a call's arguments against a builtin's declaration, and makes the call."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from jostle_api.declaration import REQUIRED, Builtin, Parameter
from jostle_api.protocol import Game
from jostle_api.values import Handle
from jostle_physics import values
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean, fold

_NO_KEYWORDS: Mapping[str, Any] = {}
# What can stand for a vector or a point by itself.
_WHOLE = (tuple, list, dict, np.ndarray, Handle)
# Their builtins change bodies, which cannot be done while the engine steps.
_BODILY_TOPICS = frozenset({"assemblies", "forces", "motors", "physics", "spawners"})
_NUMBERS = (float, int, np.number)


def call(
    builtin: Builtin,
    game: Game,
    caller: Entity | None,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any] = _NO_KEYWORDS,
) -> Any:
    """Nothing is changed unless every argument is right."""
    if builtin.is_the_games:
        run = partial(_call, builtin, game, caller, arguments, keywords)
        return game.call_own_builtin(builtin.name, run)
    return _call(builtin, game, caller, arguments, keywords)


def _call(
    builtin: Builtin,
    game: Game,
    caller: Entity | None,
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
) -> Any:
    signature = builtin.signature
    if builtin.topic in _BODILY_TOPICS and not builtin.only_reads:
        game.physics.refuse_in_mid_step(f"call {builtin.name}")
    try:
        positional, options = _bind(builtin, game, arguments, keywords)
        if signature.takes_caller:
            options["caller"] = caller
        if signature.takes_game:
            return builtin.function(game, *positional, **options)
        return builtin.function(*positional, **options)
    except (BadTypeError, BadValueError) as error:
        raise prefixed(f"{builtin.name.removeprefix('node.')}:", error) from None


def prefixed(words: str, error: Exception) -> BadTypeError | BadValueError:
    """The same complaint, with words before it that say what it is about."""
    return (BadTypeError if isinstance(error, BadTypeError) else BadValueError)(f"{words} {error}")


def _bind(
    builtin: Builtin, game: Game, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    signature = builtin.signature
    parameters, given = signature.parameters, list(arguments)
    while given and given[-1] is None and signature.rest is None:
        given.pop()
    if sum(map(_is_number, given)) > 1:
        given = _gather_loose_numbers(builtin, given)
    if keywords:
        keywords = _place_keywords(parameters, given, keywords)
    surplus = given[len(parameters) :]
    if builtin.has_options and signature.rest is None:
        if not surplus and given and _is_early_options(parameters[len(given) - 1], given[-1]):
            surplus = [given.pop()]
        if surplus:
            keywords = {**_as_options(builtin, surplus.pop(0)), **keywords}
    if surplus and signature.rest is None:
        raise BadTypeError(f"there are too many arguments; it is called as {builtin}")
    given += [None] * (len(parameters) - len(given))
    positional = [
        _convert(builtin, game, parameter, value)
        for parameter, value in zip(parameters, given, strict=False)
    ]
    if signature.rest:
        positional += [signature.rest.kind.convert(game, value) for value in surplus]
    return positional, _convert_options(builtin, game, keywords)


def _convert(builtin: Builtin, game: Game, parameter: Parameter, value: object) -> Any:
    if value is None:
        if parameter.default is not REQUIRED:
            return parameter.default
        if parameter.kind.optional or parameter.kind.name == "any":
            return None
        raise BadTypeError(f"'{parameter.name}' is missing; it is called as {builtin}")
    try:
        return parameter.kind.convert(game, value)
    except (BadTypeError, BadValueError) as error:
        raise prefixed(f"'{parameter.name}'", error) from None


def _is_number(value: object) -> bool:
    return isinstance(value, _NUMBERS) and not isinstance(value, bool)


def _gather_loose_numbers(builtin: Builtin, given: list[Any]) -> list[Any]:
    """Turn `(0, 5, 0)` written as three arguments into one, in the way that makes the call fit."""
    parameters = builtin.signature.parameters
    least = sum(not parameter.is_optional for parameter in parameters)
    ways = list(_groupings(parameters, given))
    for way in ways:
        extra = way[len(parameters) :]
        fits = len(extra) <= builtin.has_options and not any(map(_is_number, extra))
        if fits and len(way) >= least:
            return way
    return ways[0]


def _groupings(parameters: Sequence[Parameter], given: list[Any]) -> Iterator[list[Any]]:
    if not parameters or not given:
        yield given
        return
    parameter, later = parameters[0], parameters[1:]
    widths = [1]
    if parameter.kind.name == "color":
        numbers = len(list(takewhile(_is_number, given[:4])))
        widths = [numbers if numbers > 2 else 1]
    elif parameter.kind.loose and len(given) > 1 and _is_number(given[0]):
        # A wrong y, as in `(0, nil, 0)`, is still loose, and gets a message about that y.
        three = len(given) > 2 and _is_number(given[2]) and not isinstance(given[1], _WHOLE)
        two = _is_number(given[1]) and not (later and later[0].kind.name == "number")
        widths = [3] * three + [2] * two + [1]
    elif parameter.kind.name == "vec" and len(given) > 2 and not isinstance(given[0], _WHOLE):
        widths = [3, 1] if _is_number(given[1]) and _is_number(given[2]) else [1]
    for width in widths:
        head = given[0] if width == 1 else tuple(given[:width])
        for rest in _groupings(later, given[width:]):
            yield [head, *rest]


def _place_keywords(
    parameters: Sequence[Parameter], given: list[Any], keywords: Mapping[str, Any]
) -> dict[str, Any]:
    """Move Python's named arguments to their places in `given`, and return the options."""
    options = dict(keywords)
    for place, parameter in enumerate(parameters):
        if parameter.name in options:
            if place < len(given) and given[place] is not None:
                raise BadTypeError(f"'{parameter.name}' is given twice")
            given += [None] * (place + 1 - len(given))
            given[place] = options.pop(parameter.name)
    return options


def _is_early_options(parameter: Parameter, value: object) -> bool:
    """Whether `opts` follows straight on, as in `spawn("crate", {name = "a"})`."""
    is_vector = isinstance(value, Mapping) and "x" in value and "y" in value
    is_color = parameter.kind.name == "color" and isinstance(value, Mapping) and "r" in value
    takes_maps = is_color or parameter.kind.name in ("map", "any")
    return parameter.is_optional and isinstance(value, Mapping) and not (is_vector or takes_maps)


def _as_options(builtin: Builtin, value: object) -> Mapping[str, Any]:
    if isinstance(value, str) and "tag" in builtin.signature.options:
        return {"tag": value}
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise BadTypeError(f"'opts' must be a map of options, not {values.describe(value)}")
    return value


def _convert_options(builtin: Builtin, game: Game, given: Mapping[str, Any]) -> dict[str, Any]:
    declared = builtin.signature.options
    options: dict[str, Any] = {}
    for key, value in given.items():
        option = declared.get(key) or next(
            (each for each in declared.values() if fold(each.name) == fold(key)), None
        )
        if option:
            options[option.name] = _convert(builtin, game, option, value)
        elif builtin.signature.any_options and key not in ("game", "caller"):
            options[key] = value
        else:
            known = f"; the options are {', '.join(declared)}" if declared else ""
            raise BadTypeError(f"there is no option '{key}'{did_you_mean(key, declared) or known}")
    if builtin.is_the_games:
        for option in declared.values():
            if option.name not in options:
                options[option.name] = _convert(builtin, game, option, None)
    return options
