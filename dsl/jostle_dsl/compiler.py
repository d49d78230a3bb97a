"""Compile a behavior file: its diagnostics, its Lua, and what a host needs to know about it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from jostle_dsl.diagnostics import Diagnostic
from jostle_dsl.environment import Environment


class Color(NamedTuple):
    """A colour constant, each channel from 0 to 1."""

    r: float
    g: float
    b: float
    a: float


# A vector is a plain tuple of three numbers.
Constant: TypeAlias = (
    "bool | float | str | Color | tuple[float, float, float]"
    " | list[Constant] | dict[str, Constant] | None"
)


@dataclass(frozen=True)
class ParamInfo:
    name: str
    default: Constant
    low: float | None
    high: float | None
    doc: str | None
    line: int


@dataclass(frozen=True)
class BehaviorInfo:
    name: str
    line: int
    intent: str | None
    params: tuple[ParamInfo, ...]
    vars: tuple[str, ...]
    fns: tuple[str, ...]
    hooks: tuple[str, ...]
    """The keys of the table of hooks that its factory returns."""
    events: tuple[str, ...]
    """The event names that its `on_event` answers, with pause, resume and click."""


@dataclass(frozen=True)
class Compiled:
    diagnostics: tuple[Diagnostic, ...]
    lua: str | None = None
    """None if any diagnostic is an error."""
    lines: tuple[int, ...] = ()
    """`lines[n]` is the behavior's line for line n of the Lua, counted from 1; 0 if it has none."""
    uses: tuple[str, ...] = ()
    """The resolved paths of the modules that it names."""
    behaviors: tuple[BehaviorInfo, ...] = ()


def compile_behaviors(source: str, file: str, environment: Environment) -> Compiled:
    """Check `source`, the text of `file`, and translate it to Lua if it has no errors."""
    raise NotImplementedError
