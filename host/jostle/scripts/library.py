"""The script files that a host has read, each in the version that is running."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import count
from struct import Struct
from typing import TYPE_CHECKING, Any

from jostle.files import FileError, Folder
from jostle.scripts.lua_units import compile_lua
from jostle.scripts.units import Program, Unit, language_of
from jostle_api.catalogue import Catalogue
from jostle_api.limits import Limits

if TYPE_CHECKING:
    from jostle_dsl.environment import Environment

_HALVES = Struct(">II")


class Library:
    def __init__(self, folder: Folder, catalogue: Catalogue, limits: Limits, seed: int) -> None:
        self.folder = folder
        self.units: dict[str, Unit] = {}
        self.texts: dict[str, str] = {}  # also of modules that are compiled only into others
        self.missing: dict[tuple[str, str], None] = {}  # a module, and the file that wants it
        self.scene_files: Callable[[], Iterable[str]] = tuple
        self.awaited: list[str] = []  # other files whose saving may mend a reload that failed
        self._catalogue, self._limits, self._seed = catalogue, limits, seed
        self._versions = count(1)
        self._program_ids: dict[tuple[str, str], int] = {}

    @cached_property
    def _environment(self) -> "Environment":
        from jostle.scripts.behavior_units import describe_host

        return describe_host(self._catalogue, self._limits)

    def read(self, file: str) -> str:
        return self.folder.read(file, self._limits.source)

    def locate_script(self, path: str) -> str:
        file = self.folder.locate(path)
        if language_of(file) is None:
            raise FileError(path, "a script must be a .lua or a .behavior file")
        return file

    def locate_module(self, name: str, user: str | None) -> str:
        """`ai.steering`, `ai/steering` and `ai/steering.lua` are one module."""
        # `require` remembers a name for the whole world, so only `use` looks beside its file.
        beside = user if language_of(user or "") == "behavior" else None
        errors = []
        for path in _module_paths(name, user):
            try:
                return self.folder.locate(path, beside)
            except FileError as error:
                errors.append(error)
        raise max(errors, key=lambda error: "did you mean" in error.message)

    def watched(self) -> list[str]:
        """The files that were read, and those whose coming would mend a script."""
        wishes = [*self.missing, *(w for unit in self.units.values() for w in unit.missing_modules)]
        return [*self.texts, *self.scene_files(), *self.awaited, *wished_paths(wishes)]

    def unit(self, file: str) -> Unit:
        """The running version of a file, which is read on first use."""
        if file not in self.units:
            try:
                unit = self.compile(file, self._text(file, {}), {})
            except FileError as error:
                unit = unreadable(file, error)
            self.accept([unit], {})
        return self.units[file]

    def accept(self, units: Iterable[Unit], texts: Mapping[str, str]) -> None:
        self.texts |= texts
        for unit in units:
            self.units[unit.file] = unit
            self.texts |= {unit.file: unit.text, **unit.used_texts}

    def _text(self, file: str, newer: Mapping[str, str]) -> str:
        known = newer.get(file, self.texts.get(file))
        return self.read(file) if known is None else known

    def compile(self, file: str, text: str, newer: Mapping[str, str]) -> Unit:
        """`newer` has the texts of modules that a reload is taking in with it."""
        if language_of(file) == "lua":
            return compile_lua(file, text, self._catalogue, self._limits)
        # The compiler takes a while to import, which a game without behaviors need not wait for.
        from jostle.scripts.behavior_units import compile_behavior

        def read_module(name: str, user: str) -> tuple[str, str]:
            found = self.locate_module(name, user)
            return found, self._text(found, newer)

        unit = compile_behavior(file, text, self._environment, read_module)
        unit.version = next(self._versions)
        return unit

    def program_id(self, file: str, name: str) -> int:
        """Ids rise in order of first use, which is the order in which programs run."""
        return self._program_ids.setdefault((file, name), len(self._program_ids) + 1)

    def program_checkpoint(self) -> Callable[[], None]:
        """Returns what forgets the ids given from now on, so that they do not set the order."""
        known = dict(self._program_ids)
        return lambda: setattr(self, "_program_ids", known)

    def seeds(self, file: str, place: int = 0) -> tuple[int, int]:
        """For the random stream of a module, or those of a file's instances at a place."""
        return _seeds(self._seed, place, file)

    def for_runtime(self, unit: Unit, programs: Iterable[Program]) -> dict[str, Any]:
        """What lua/programs.lua takes."""
        fault = next(iter(unit.errors), None)
        return {
            "file": unit.file,
            "stem": unit.stem,
            "language": unit.language,
            "chunk": unit.chunk,
            "lua": unit.lua,
            "functions": unit.functions,
            "binds": unit.binds,
            "seeds": self.seeds(unit.file),
            "hidden": unit.hidden_builtins,
            "local_slots": unit.local_slots,
            "variables": unit.programs[0].variables if unit.language == "lua" and unit.lua else (),
            "programs": [
                {**asdict(each), "id": self.program_id(unit.file, each.name)} for each in programs
            ],
            "fault": fault and {key: vars(fault)[key] for key in _FAULT_FIELDS},
        }


@lru_cache(1024)
def _seeds(*owner: object) -> tuple[int, int]:
    return _HALVES.unpack(blake2b(ascii(owner).encode(), digest_size=8).digest())


_FAULT_FIELDS = ("code", "message", "file", "line", "column")


def wished_paths(wishes: Iterable[tuple[str, str]]) -> list[str]:
    """Where each module may turn up, for the file that wants it."""
    return [
        posixpath.join(folder, path)
        for name, user in wishes
        for path in _module_paths(name, user)
        for folder in ("", posixpath.dirname(user))
    ]


def _module_paths(name: str, user: str | None) -> list[str]:
    if language_of(name):
        return [name]
    is_path = "/" in name or "\\" in name or name.startswith(".")
    stem = name if is_path else name.replace(".", "/")
    own, other = (
        ("behavior", "lua") if language_of(user or "") == "behavior" else ("lua", "behavior")
    )
    return [f"{stem}.{own}", f"{stem}.{other}", f"{stem}/init.lua"]


def unreadable(file: str, error: FileError) -> Unit:
    unit = Unit(file, "", posixpath.splitext(file)[1][1:].lower())
    unit.complain(error.code, error.message, error.line, error.column)
    return unit
