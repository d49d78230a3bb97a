"""Lark's LALR machine for grammar.lark, fed one token at a time."""

import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias, cast

import lark
from lark.grammar import Rule

from jostle_dsl import builder, tree
from jostle_dsl.tokens import Token

Checkpoint: TypeAlias = tuple[list[Any], list[Any]]

_DECLARED = ("NAME", "NUMBER", "COLOR", "TEXT_START", "TEXT_PART", "TEXT_END", "NEWLINE", "$END")


def _in_the_users_cache() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    folder = (Path(base) if base else Path.home() / ".cache") / "jostle"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _among_temporary_files() -> Path:
    """For a home folder that cannot be written, as in many containers."""
    user = "" if sys.platform == "win32" else f"-{os.getuid()}"
    folder = Path(tempfile.gettempdir(), f"jostle{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.is_symlink():  # anyone may have put it there, and could point it elsewhere
        raise NotADirectoryError(folder)
    return folder


def _is_private(folder: Path) -> bool:
    status = folder.stat()
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)


def _cache_file() -> str | None:
    """Where to keep the tables. They are a pickle, so only a folder of the user's own will do."""
    for place in (_in_the_users_cache, _among_temporary_files):
        with suppress(OSError, RuntimeError):
            folder = place()
            if _is_private(folder) and os.access(folder, os.W_OK):
                name = f"grammar-{sys.implementation.cache_tag}-lark-{lark.__version__}"
                return str(folder / name)
    return None


@cache
def _load() -> tuple[lark.Lark, dict[str, str]]:
    """The parser, and Lark's name for each kind of token."""
    grammar = files("jostle_dsl").joinpath("grammar.lark").read_text(encoding="utf-8")
    parser = lark.Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        keep_all_tokens=True,
        transformer=builder,
        cache=_cache_file() or False,
    )
    names = {terminal.pattern.value: terminal.name for terminal in parser.terminals}
    return parser, names | {name: name for name in _DECLARED}


class Automaton:
    def __init__(self) -> None:
        parser, self._names = _load()
        self._state = parser.parse_interactive("").parser_state
        self._rows = self._state.parse_conf.states

    @property
    def depth(self) -> int:
        return len(self._state.state_stack)

    def offers(self, kind: str) -> bool:
        """Whether the grammar has any use for such a token right after the last one."""
        return self._names.get(kind) in self._rows[self._state.state_stack[-1]]

    def feed(self, token: Token) -> bool:
        """Take the token if it fits. If not, the machine has to be restored."""
        token.type = self._names.get(token.kind, "")
        try:
            self._state.feed_token(cast(lark.Token, token))
        except lark.UnexpectedToken:
            return False
        return True

    def finish(self) -> list[tree.Declaration]:
        return cast(list[tree.Declaration], self._state.feed_token(lark.Token("$END", ""), True))

    def checkpoint(self) -> Checkpoint:
        return self._state.state_stack[:], self._state.value_stack[:]

    def restore(self, checkpoint: Checkpoint) -> None:
        self._state.state_stack[:], self._state.value_stack[:] = checkpoint

    def expected(self) -> list[str]:
        return sorted(kind for kind, name in self._names.items() if self._would_take(name))

    def _would_take(self, name: str) -> bool:
        """An LALR row also lists what fits only elsewhere, so follow the reductions through."""
        stack = self._state.state_stack[:]
        while action := self._rows[stack[-1]].get(name):
            rule = action[1]
            if not isinstance(rule, Rule):
                return True
            del stack[len(stack) - len(rule.expansion) :]
            stack.append(self._rows[stack[-1]][rule.origin.name][1])
        return False
