"""A builtin is one typed, documented Python function. All else about it is read from that.

A first parameter named `game` is given the world, and a keyword `caller` the node whose script
calls. The other keyword-only parameters, or the keys of an unpacked TypedDict, are its `opts`.
"""

import inspect
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import Any, TypeVar

from jostle_api.kinds import Kind, kind_of

Function = TypeVar("Function", bound=Callable[..., Any])

REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    default: Any = REQUIRED

    @property
    def is_optional(self) -> bool:
        return self.default is not REQUIRED or self.kind.optional


@dataclass
class Signature:
    parameters: list[Parameter] = field(default_factory=list)
    rest: Parameter | None = None  # *args
    options: dict[str, Parameter] = field(default_factory=dict)
    any_options: bool = False  # **kwargs
    takes_game: bool = False
    takes_caller: bool = False
    returns: Kind = field(default_factory=lambda: kind_of(Any))


@dataclass(frozen=True, eq=False)
class Builtin:
    name: str  # dotted inside a namespace; the namespace `node` holds nodes' methods
    function: Callable[..., Any]
    topic: str
    aliases: Sequence[str] = ()
    example: str = ""  # a statement of the behavior language, or of Lua if it is `lua_only`
    lua_only: bool = False  # the function only declares it; the runtime has its body
    steady: bool = False  # Lua may remember its answer until `Runtime.answers_changed`
    at_top_level: bool = False  # allowed while a file's top level runs
    is_the_games: bool = False
    pair_in_lua: bool = False  # Lua gets the x and y of its result; the others get the vector
    only_reads: bool = False  # no call of it changes the game, so `jostle query` may make one

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def signature(self) -> Signature:
        signature = Signature()
        hints = _hints(self.function)
        for name, declared in inspect.signature(self.function).parameters.items():
            parameter = Parameter(name, kind_of(hints.get(name, Any)), declared.default)
            if name == "game" and not self.is_the_games:
                signature.takes_game = True
            elif name == "caller" and not self.is_the_games:
                signature.takes_caller = True
            elif declared.kind is declared.VAR_POSITIONAL:
                signature.rest = parameter
            elif typing.get_origin(hints.get(name)) is typing.Unpack:
                _add_shared_options(signature, typing.get_args(hints[name])[0])
            elif declared.kind is declared.VAR_KEYWORD:
                signature.any_options = True
            elif declared.kind is declared.KEYWORD_ONLY:
                signature.options[name] = parameter
            else:
                signature.parameters.append(parameter)
        signature.returns = kind_of(hints.get("return", Any))
        return signature

    @property
    def has_options(self) -> bool:
        return bool(self.signature.options or self.signature.any_options)

    def __str__(self) -> str:
        signature = self.signature
        words = [each.name + "?" * each.is_optional for each in signature.parameters]
        words += ["..."] * (signature.rest is not None) + ["opts?"] * self.has_options
        return f"{self.name}({', '.join(words)})"


def _add_shared_options(signature: Signature, typed_dict: type) -> None:
    for name, hint in typing.get_type_hints(typed_dict, include_extras=True).items():
        if name == "caller":
            signature.takes_caller = True
        else:
            signature.options[name] = Parameter(name, kind_of(hint), None)


def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    """Annotations that cannot be evaluated, such as names imported only for typing, are dropped."""
    signature = inspect.signature(function)
    written = {name: each.annotation for name, each in signature.parameters.items()}
    written["return"] = signature.return_annotation
    names = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    hints: dict[str, Any] = {}
    for name, annotation in written.items():
        if annotation is not REQUIRED:
            holder = SimpleNamespace(__annotations__={name: annotation})
            try:
                hints |= typing.get_type_hints(holder, names, {}, include_extras=True)
            except (NameError, TypeError, SyntaxError, AttributeError):
                continue
    return hints


DECLARED: list[Builtin] = []


def builtin(
    example: str,
    *,
    name: str | None = None,
    aliases: Sequence[str] = (),
    lua_only: bool = False,
    steady: bool = False,
    at_top_level: bool = False,
    pair_in_lua: bool = False,
    only_reads: bool = False,
) -> Callable[[Function], Function]:
    """Declare a function as a builtin. Its module's name is its topic in the reference."""

    def declare(function: Function) -> Function:
        declared = Builtin(
            name or function.__name__,
            function,
            topic=function.__module__.rpartition(".")[2],
            aliases=aliases,
            example=example,
            lua_only=lua_only,
            steady=steady,
            at_top_level=at_top_level,
            pair_in_lua=pair_in_lua,
            only_reads=only_reads,
        )
        DECLARED.append(declared)
        return function

    return declare
