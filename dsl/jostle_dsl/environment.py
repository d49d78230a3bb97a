"""What the host tells the compiler about the world that behaviors run in.

Types are named by strings:

- `number bool string vec color node list map any none hit function`, or a key of `records`;
- `point`: a vec, a node, a hit or a node's name;
- `angle`: a vec or one number;
- `options`: a map or a bare string;
- `a|b` for either, and a final `?` where the value may be none.

A name that is none of these counts as `any`. As a parameter, `node` also takes an id, a name or a
hit; `vec`, `point` and `angle` also take three loose numbers (or two, when no number parameter
follows); and `color` also takes text, a vec, a list or three or four loose numbers.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


def fold(name: str) -> str:
    """What all the spellings of a builtin, a field or a trigger have in common."""
    return name.replace("_", "").lower()


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str = "any"
    optional: bool = False  # may be left out, or be none


@dataclass(frozen=True, slots=True)
class Signature:
    """A builtin, a standard function, or a method (whose receiver is not a parameter)."""

    name: str  # canonical, and dotted inside a namespace: `input.key`
    parameters: Sequence[Parameter] = ()
    returns: str = "none"
    doc: str = ""
    aliases: Sequence[str] = ()  # whole names: `impulse`, `input.down`
    variadic: bool = False  # the last parameter may be repeated
    as_caller: bool = False  # needs to know the instance that calls it
    lua_only: bool = False
    pure: bool = False  # a standard function whose result depends only on its arguments
    trusted: bool = True  # False where `returns` is only a hint, as for a game's own function


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    type: str = "any"
    optional: bool = False  # may be none
    writable: bool = True
    doc: str = ""
    aliases: Sequence[str] = ()
    resettable: bool = False  # may be given none, though it never reads as none
    copied: bool = False  # a list or a map, of which each read gives a new copy


@dataclass(frozen=True, slots=True)
class Record:
    """The members of a node, a hit, a component or the like."""

    fields: Sequence[Field] = ()
    methods: Sequence[Signature] = ()
    is_map: bool = False  # it also serves wherever a map does


@dataclass(frozen=True, slots=True)
class Limits:
    source_bytes: int = 2 * 1024 * 1024
    nesting: int = 150


class UseError(Exception):
    """A `use` path leads to no readable file. The message says why, in a plain sentence."""


def _no_modules(path: str, importer: str) -> tuple[str, str]:
    raise UseError(f'there is no module "{path}" for {importer} to use')


@dataclass(frozen=True, eq=False)
class Environment:
    builtins: Sequence[Signature] = ()

    records: Mapping[str, Record] = field(default_factory=dict)
    """By type name: `node`, `hit`, and each component. Any other field of a node is taken to be
    a script's variable, and any other field of a hit to be its node's."""

    objects: Mapping[str, str] = field(default_factory=dict)
    """Global values and their types, such as `{"camera": "camera"}`."""

    hints: Mapping[str, str] = field(default_factory=dict)
    """Other engines' words and ours: `{"sensor": "trigger", "body.friction":
    "collider.friction"}`."""

    key_name: Callable[[str], str | None] = str.lower
    """The canonical name of a key, or None if there is no such key."""

    key_names: Sequence[str] = ()
    """The canonical key names, from which the nearest spelling is offered."""

    limits: Limits = Limits()

    resolve_use: Callable[[str, str], tuple[str, str]] = _no_modules
    """From (the path as written, the file that says it) to (canonical path, source text), or
    raises `UseError`. A canonical path that ends in `.lua` is a Lua module."""
