"""Lets pytest collect the `test` blocks of `.behavior` files.

Every pytest run loads this, so it stands outside `jostle`, and imports that only for such a file.
"""

import re
from pathlib import Path

import pytest

# Judged by its text, so that a file with tests is collected even if it cannot be parsed.
_TEST_BLOCK = re.compile(rb"^\W*test\b(?![ \t]*[-+*/]?[=.(\[])", re.MULTILINE)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("jostle", "tests in .behavior files")
    vm = "the Lua VM; by default LuaJIT, where there is one"
    builtins = "a Python module or .py file whose public functions behaviors may call"
    group.addoption("--jostle-vm", choices=["luajit", "lua"], help=vm)
    group.addoption(
        "--jostle-builtins", action="append", default=[], metavar="MODULE", help=builtins
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".behavior":
        return None
    # Without its zero bytes, UTF-16 can be searched too.
    if not _TEST_BLOCK.search(file_path.read_bytes().replace(b"\0", b"")):
        return None
    from jostle_pytest.items import BehaviorFile

    return BehaviorFile.from_parent(parent, path=file_path)
