"""Matches a call's arguments to its parameters, loose numbers included."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jostle_dsl.analysis import Type
from jostle_dsl.environment import Parameter, Signature
from jostle_dsl.typerules import describe, fits


class Complaint(NamedTuple):
    argument: int | None  # None is the call as a whole
    code: str
    message: str


def complaints(signature: Signature, types: Sequence[Type], *, host: bool) -> Iterator[Complaint]:
    """What is wrong with a call. The `host`'s functions convert more, and take loose numbers."""
    parameters = list(signature.parameters)
    if signature.variadic and parameters:
        repeated = Parameter(parameters[-1].name, _spec(parameters[-1]), optional=True)
        if host and parameters[-1].type == "any":
            parameters.pop()
        parameters += [repeated] * (len(types) - len(parameters))
    if host and _can_match(parameters, types):
        return

    at = 0
    for position, parameter in enumerate(parameters):
        if at == len(types):
            if missing := [f"`{each.name}`" for each in parameters[position:] if not each.optional]:
                listed = " and ".join(filter(None, [", ".join(missing[:-1]), missing[-1]]))
                message = f"`{signature.name}` is missing {listed}; the form is {_form(signature)}"
                yield Complaint(None, "argument-count", message)
            return
        loose = _loose_counts(parameters, position, types, at) if host else []
        if loose and types[at].name == "number":
            at += loose[0]
            continue
        if not fits(types[at], _spec(parameter), host=host):
            wanted, found = describe(parameter.type), describe(types[at].name)
            message = f"`{signature.name}` needs {wanted} for `{parameter.name}`, not {found}"
            yield Complaint(at, "wrong-type", message)
        at += 1
    if at < len(types):
        message = f"`{signature.name}` is given too many arguments; the form is {_form(signature)}"
        yield Complaint(at, "argument-count", message)


def _spec(parameter: Parameter) -> str:
    return f"{parameter.type.removesuffix('?')}?" if parameter.optional else parameter.type


def _form(signature: Signature) -> str:
    names = [f"[{each.name}]" if each.optional else each.name for each in signature.parameters]
    return f"`{signature.name}({', '.join(names)}{'…' if signature.variadic else ''})`"


def _can_match(parameters: list[Parameter], types: Sequence[Type]) -> bool:
    """An argument of unknown type may be a vector or a loose number, so try each reading."""
    taken = {0}  # how many arguments the parameters so far can have used
    may_end = False
    for position, parameter in enumerate(parameters):
        may_end = (may_end or len(types) in taken) and parameter.optional
        starts = [at for at in taken if at < len(types)]
        taken = {at + 1 for at in starts if fits(types[at], _spec(parameter), host=True)}
        for at in starts:
            taken.update(at + count for count in _loose_counts(parameters, position, types, at))
    return may_end or len(types) in taken


def _loose_counts(
    parameters: list[Parameter], position: int, types: Sequence[Type], at: int
) -> list[int]:
    """How many numbers from `at` on could stand for the parameter, most first."""
    kinds = parameters[position].type.removesuffix("?").split("|")
    if kinds == ["color"]:
        counts = [4, 3]
    elif any(kind in ("vec", "point", "angle") for kind in kinds):
        later = parameters[position + 1 : position + 9]
        counts = [3] if any(each.type.startswith("number") for each in later) else [3, 2]
    else:
        return []
    return [
        count
        for count in counts
        if at + count <= len(types) and all(fits(each, "number") for each in types[at : at + count])
    ]
