"""Declared fields: one line gives a field's type, checks, default and documentation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    Literal,
    Self,
    TypedDict,
    TypeVar,
    Unpack,
    overload,
)

from jostle_physics import values
from jostle_physics.errors import (
    BadTypeError,
    BadValueError,
    FieldNameError,
    FieldTypeError,
    FieldValueError,
)
from jostle_physics.spelling import fold
from jostle_physics.vectors import Vec3, VecLike

Kind = Literal["number", "bool", "string", "vec", "node", "list", "map", "any"]
Read = TypeVar("Read")
Written = TypeVar("Written")


@dataclass(eq=False)
class Field(Generic[Read, Written]):
    """A descriptor. Its owner computes the value if it has a method `_get_NAME`."""

    kind: Kind
    parser: Callable[[object], Any]
    default: Any
    doc: str
    optional: bool = False  # None is a value too
    choices: tuple[str, ...] = ()
    writable: bool = True  # while the game runs
    in_scene: bool = True
    scaled: bool = False  # the default is multiplied by the world's units_per_metre
    name: str = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: "Declared", owner: type) -> Read: ...
    def __get__(self, instance: "Declared | None", owner: type) -> Any:
        return self if instance is None else instance._read(self.name)

    def __set__(self, instance: "Declared", value: Written) -> None:
        instance.update({self.name: value})

    def parse(self, section: str, value: object) -> Any:
        if value is None and self.optional:
            return None
        try:
            return self.parser(value)
        except BadTypeError as error:
            raise FieldTypeError(section, self.name, str(error)) from None
        except BadValueError as error:
            raise FieldValueError(section, self.name, str(error)) from None


class Options(TypedDict, total=False):
    writable: bool
    in_scene: bool
    scaled: bool


READ_ONLY: Options = {"writable": False, "in_scene": False}


def number(
    default: float,
    doc: str,
    parser: Callable[[object], float] = values.number,
    **options: Unpack[Options],
) -> Field[float, float]:
    return Field("number", parser, float(default), doc, **options)


def optional_number(doc: str) -> Field[float | None, float | None]:
    return Field("number", values.number, None, doc, optional=True)


def flag(default: bool, doc: str, **options: Unpack[Options]) -> Field[bool, bool]:
    return Field("bool", values.boolean, default, doc, **options)


def vector(
    default: Vec3,
    doc: str,
    parser: Callable[[object], Vec3] = values.vector,
    **options: Unpack[Options],
) -> Field[Vec3, VecLike]:
    return Field("vec", parser, default, doc, **options)


def optional_vector(
    doc: str, parser: Callable[[object], Vec3] = values.vector
) -> Field[Vec3 | None, VecLike | None]:
    return Field("vec", parser, None, doc, optional=True)


def rotation(doc: str) -> Field[Vec3, VecLike | float]:
    """An amount about each axis, which may be written as one number about Z."""
    return Field("vec", values.rotation, Vec3(), doc)


def choice(
    choices: tuple[str, ...], doc: str, hints: Mapping[str, str] | None = None
) -> Field[str, str]:
    """One of some words, of which the first is the default."""
    return Field(
        "string", lambda raw: values.choice(raw, choices, hints), choices[0], doc, choices=choices
    )


class Declared:
    """A record of declared fields: a component, or the world's settings."""

    section: ClassVar[str]  # its key in a scene
    fields: ClassVar[dict[str, Field[Any, Any]]]
    hints: ClassVar[Mapping[str, str]] = {}  # other engines' words, and ours for them
    _spellings: ClassVar[dict[str, Field[Any, Any]]]
    _getters: ClassVar[dict[str, Callable[[Any], Any]]]
    _defaults: ClassVar[dict[str, Any]]

    _values: dict[str, Any]

    def __init_subclass__(cls) -> None:
        cls.fields = {name: item for name, item in vars(cls).items() if isinstance(item, Field)}
        cls._spellings = {fold(name): field for name, field in cls.fields.items()} | cls.fields
        cls._defaults = {name: field.default for name, field in cls.fields.items()}
        cls._getters = {
            name: getattr(cls, f"_get_{name}")
            for name in cls.fields
            if hasattr(cls, f"_get_{name}")
        }

    @classmethod
    def field_named(cls, name: object) -> Field[Any, Any]:
        """The field that `name` spells, or an error with the nearest spelling."""
        text = str(name)
        field = cls._spellings.get(text) or cls._spellings.get(fold(text))
        if field is None:
            advice = values.advice(text, list(cls.fields), cls.hints)
            known = f"; the fields are {', '.join(cls.fields)}"
            raise FieldNameError(cls.section, text[:100], f"is not a field{advice or known}")
        return field

    @classmethod
    def parse(cls, raw: object, *, live: bool = False) -> dict[str, Any]:
        """Checked values under their canonical names, for just the keys that are given."""
        if type(raw) is not dict and not isinstance(raw, Mapping):
            raise BadTypeError(f"{cls.section} must be a map of fields, not {values.describe(raw)}")
        parsed: dict[str, Any] = {}
        for key, value in raw.items():
            field = cls._spellings.get(key) or cls.field_named(key)
            if not (field.writable if live else field.in_scene):
                raise FieldNameError(cls.section, field.name, "is read-only")
            if field.name in parsed:
                spellings = " and ".join(f"'{k}'" for k in raw if fold(str(k)) == fold(key))
                raise FieldValueError(cls.section, field.name, f"is given twice, as {spellings}")
            parsed[field.name] = field.parse(cls.section, value)
        return parsed

    @classmethod
    def check(cls, merged: Mapping[str, Any]) -> None:
        """Refuse parsed values that do not go together. Those left out have their defaults."""
        cls._check({**cls._defaults, **merged})

    @classmethod
    def _check(cls, complete: Mapping[str, Any]) -> None:
        """The rules that span fields."""

    @classmethod
    def _completed(cls, given: Mapping[str, Any], units_per_metre: float) -> dict[str, Any]:
        complete = {**cls._defaults, **given}
        if units_per_metre != 1:
            for name, field in cls.fields.items():
                if field.scaled and name not in given:
                    complete[name] = field.default * units_per_metre
        return complete

    def __dir__(self) -> list[str]:
        """What users may rely on. The rest is for Jostle's own packages."""
        return [*self.fields, "update"]

    def update(self, changes: Mapping[str, object]) -> None:
        """Write several fields at once: all of them, or none if one is wrong."""
        self._write(self.parse(changes, live=True))

    def _write(self, parsed: dict[str, Any]) -> None:
        self._check({**self._values, **parsed})
        self._values.update(parsed)

    def _read(self, name: str) -> Any:
        getter = self._getters.get(name)
        return self._values[name] if getter is None else getter(self)

    def _any_spelling(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._read(self.field_named(name).name)

    def _assign(self, name: str, value: object) -> None:
        if name[:1] == "_":
            object.__setattr__(self, name, value)
        else:
            self.update({name: value})

    if not TYPE_CHECKING:  # A type checker that saw these would accept every misspelling.
        __getattr__ = _any_spelling
        __setattr__ = _assign
