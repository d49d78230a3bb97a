"""Finds the files that a command's PATH arguments mean, and the game that each belongs to."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from jostle.cli.mistakes import Mistake
from jostle.cli.problems import Problem

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def find_files(paths: Iterable[Path], suffixes: Iterable[str]) -> list[Path]:
    """Files as given, and those under each folder with a suffix such as ".lua". Each comes once."""
    endings = tuple(suffix.lower() for suffix in suffixes)
    found: dict[str, Path] = {}
    try:
        for path in paths:
            if not path.exists():
                raise Mistake(Problem("call", "there is no such file or folder", str(path)))
            for file in _search(path, endings) if path.is_dir() else [path]:
                found.setdefault(os.path.realpath(file), file)
    except OSError as error:
        _refuse(error)
    return list(found.values())


def game_root(file: Path, named: Iterable[Path] = ()) -> Path:
    """The absolute folder that script paths are relative to. `named` is what `find_files` got.

    That is the nearest folder with a scene.json. The search stops at the folder that was named,
    or else at the working directory, or else at the file's own folder, and falls back on that.
    """
    folders = list(_absolute(file).parents)
    tops = [top for top in map(_absolute, [*named, Path()]) if top in folders]
    top = tops[0] if tops else folders[0]
    # `jostle check scripts/`, run in a game's folder, still belongs to that game.
    reach = max(map(folders.index, [top, *tops]))
    return next((at for at in folders[: reach + 1] if (at / "scene.json").is_file()), top)


def _absolute(path: Path) -> Path:
    """Without `..`, but links stay: a linked script belongs to the game that links to it."""
    return Path(os.path.normpath(path.absolute()))


def _search(top: Path, endings: tuple[str, ...]) -> Iterator[Path]:
    for folder, inner, names in os.walk(top, onerror=_refuse):
        inner[:] = sorted(name for name in inner if not _is_skipped(Path(folder, name)))
        files = (Path(folder, name) for name in sorted(names) if name.lower().endswith(endings))
        yield from filter(Path.is_file, files)


def _is_skipped(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name == "node_modules":
        return True
    return any((folder / mark).exists() for mark in _ENVIRONMENT_MARKS)


def _refuse(error: OSError) -> None:
    raise Mistake(Problem("call", f"this cannot be read ({error.strerror})", error.filename))
