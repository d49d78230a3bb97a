"""One version of a script file, compiled."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from jostle.scripts.errors import ScriptError

if TYPE_CHECKING:
    from jostle_dsl.compiler import TestInfo


@dataclass(frozen=True)
class Program:
    """What a node can have an instance of: a Lua file, or one behavior."""

    name: str
    hook_keys: Mapping[str, str] = field(default_factory=dict)  # each hook, as the file spells it
    variables: Sequence[str] = ()
    params: Mapping[str, Mapping[str, Any]] | None = None  # Lua declares its own as it runs
    events: Sequence[str] | None = None  # None for all
    params_line: int | None = None
    intent: str | None = None
    tests: Sequence["TestInfo"] = ()


@dataclass(eq=False)
class Unit:
    file: str
    text: str
    language: str  # "lua" or "behavior"
    lua: str | None = None  # None if it has errors
    functions: Mapping[str, Any] | None = None  # for lua/twins.lua
    binds: bool = False  # whether its Lua names a builtin that acts as the instance
    programs: Sequence[Program] = ()
    problems: list[ScriptError] = field(default_factory=list)
    local_slots: Sequence[str] = ()
    hidden_builtins: Sequence[str] = ()
    lines: Sequence[int] | None = None  # the source's line for each of the Lua's, where they differ
    version: int = 0
    # The behavior modules that were compiled into it, and the `use` paths that led nowhere.
    used_texts: Mapping[str, str] = field(default_factory=dict)
    missing_modules: Sequence[tuple[str, str]] = ()
    reword: Callable[[str, int | None], str] = lambda message, _line: message

    @property
    def stem(self) -> str:
        return posixpath.splitext(posixpath.basename(self.file))[0]

    @property
    def chunk(self) -> str:
        """Its name in the VM, which lua/failures.lua reads. A version has its own map of lines."""
        return f"@{self.file}" if self.language == "lua" else f"@{self.file}?{self.version}"

    @property
    def errors(self) -> list[ScriptError]:
        return [problem for problem in self.problems if problem.severity == "error"]

    @cached_property
    def _source_lines(self) -> list[str]:
        return self.text.split("\n")

    def source_line(self, line: int | None) -> str | None:
        return self._source_lines[line - 1] if line and line <= len(self._source_lines) else None

    def complain(
        self, code: str, message: str, line: int | None, column: int | None, severity: str = "error"
    ) -> None:
        problem = ScriptError(message, self.file, line, column, code, severity)
        problem.source_line = self.source_line(line)
        self.problems.append(problem)


def language_of(file: str) -> str | None:
    extension = posixpath.splitext(file)[1].lower()
    return extension[1:] if extension in (".lua", ".behavior") else None
