"""The game's builtins as a recording keeps them: enough to check scripts that call them."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from jostle_api.declaration import REQUIRED, Builtin, Parameter
from jostle_api.kinds import ANY, Kind
from jostle_physics.errors import JostleError


def describe(builtin: Builtin) -> dict[str, Any]:
    signature = builtin.signature
    return {
        "name": builtin.name,
        "doc": builtin.doc,
        "parameters": [_parameter(each) for each in signature.parameters],
        "rest": [_parameter(signature.rest)] if signature.rest else [],
        "options": [_parameter(each) for each in signature.options.values()],
        "any_options": signature.any_options,
        "returns": _kind(signature.returns),
    }


def _kind(kind: Kind) -> list[Any]:
    return [kind.name, kind.loose, kind.optional]


def _parameter(parameter: Parameter) -> list[Any]:
    return [parameter.name, parameter.default is not REQUIRED, *_kind(parameter.kind)]


def stand_in(described: Mapping[str, Any]) -> Callable[..., Any]:
    """A function with that signature. It is called only if the host goes on after its replay."""

    def absent(*_arguments: object, **_options: object) -> None:
        raise JostleError(f"the recording is over; give replay the builtin {described['name']}")

    declare = inspect.Parameter
    parameters = [
        declare(name, place, default=None if has_default else REQUIRED, annotation=_hint(*kind))
        for group, place in (
            ("parameters", declare.POSITIONAL_OR_KEYWORD),
            ("rest", declare.VAR_POSITIONAL),
            ("options", declare.KEYWORD_ONLY),
        )
        for name, has_default, *kind in described[group]
    ]
    if described["any_options"]:
        parameters.append(declare("_any_options", declare.VAR_KEYWORD))
    absent.__name__, absent.__doc__ = described["name"], described["doc"]
    returns = _hint(*described["returns"])
    vars(absent)["__signature__"] = inspect.Signature(parameters, return_annotation=returns)
    return absent


def _hint(name: str, loose: bool, optional: bool) -> object:
    return Annotated[Any, Kind(name, ANY.convert, loose, optional)]
