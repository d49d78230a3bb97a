"""The one door to a game's files."""

import os
import posixpath
import unicodedata
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Final

from jostle.files.errors import FileError
from jostle.files.text import read_bytes, read_text
from jostle_physics.spelling import did_you_mean, nearest

# A game may sit in a huge folder, and a suggestion is not worth a long search.
_MOST_ENTRIES_SEARCHED = 2000

# A path that starts with this names a file of the built-in setups, whatever the game's folder.
SHIPPED: Final = "@jostle/"
_SETUPS: Final = Path(__file__).resolve().parents[1] / "setups"


@cache
def shipped_setups() -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in _SETUPS.glob("*.json")))


@cache
def setup_file(name: str, dimensions: int) -> str:
    """A setup's canonical file: its variant for these dimensions, if it needs one."""
    variant = f"{dimensions}d/{name}.json"
    return SHIPPED + (variant if (_SETUPS / variant).is_file() else f"{name}.json")


class Folder:
    """Finds and reads files under `root`, alike on every system, and none outside it."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(root))

    def locate(self, path: str | os.PathLike[str], beside: str | None = None) -> str:
        """The canonical name of a file: its path from the root, spelled as on disk, with `/`.

        With `beside`, a canonical name, the folder of that file is tried before the root.
        """
        written = os.fspath(path)
        relative = self._relative(written)
        if relative.startswith(SHIPPED):
            try:
                return SHIPPED + Folder(_SETUPS).locate(relative.removeprefix(SHIPPED))
            except FileError as error:
                raise FileError(written, error.message) from None
        starts = dict.fromkeys((posixpath.dirname(beside or ""), ""))
        candidates = [posixpath.normpath(posixpath.join(start, relative)) for start in starts]
        inside = [name for name in candidates if name.split("/")[0] != ".."]
        if not inside:
            raise _outside(written)
        for candidate in inside:
            if found := self._find(candidate, written):
                return found
        raise FileError(written, f"there is no such file{self._suggestion(inside[0])}")

    def read(self, canonical: str, max_bytes: int | None = None) -> str:
        """The text of a file that `locate` has named."""
        if canonical.startswith(SHIPPED):
            return Folder(_SETUPS).read(canonical.removeprefix(SHIPPED), max_bytes)
        return read_text(self._resolve(canonical, canonical), canonical, max_bytes)

    def read_bytes(self, canonical: str, max_bytes: int | None = None) -> bytes:
        return read_bytes(self._resolve(canonical, canonical), canonical, max_bytes)

    def _relative(self, written: str) -> str:
        if not written.strip():
            raise FileError("", "the path is empty")
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in written):
            raise FileError(
                repr(written)[1:-1],
                "the path holds a control character, as a single backslash starts an escape; "
                "write / or \\\\",
            )
        path = written.replace("\\", "/")
        if Path(path).is_absolute():
            return self._resolve(path, written).relative_to(self.root).as_posix()
        if PureWindowsPath(path).anchor:
            raise _outside(written)
        return path

    def _resolve(self, path: str, written: str) -> Path:
        real = Path(os.path.realpath(self.root / path))
        if not real.is_relative_to(self.root):
            raise _outside(written)
        return real

    def _find(self, path: str, written: str) -> str | None:
        found, real = "", self.root
        for part in path.split("/"):
            names = [entry.name for entry in _entries(real)]
            matches = [part] if part in names else _alike(part, names)
            if not matches:
                return None
            if len(matches) > 1:
                choices = " or ".join(f"'{name}'" for name in matches)
                raise FileError(written, f"'{part}' could mean {choices}; spell it exactly")
            found = posixpath.join(found, matches[0])
            real = self._resolve(found, written)
        if os.path.isdir(real):  # noqa: PTH112 (pathlib raises where permission is lacking)
            raise FileError(written, "this is a folder, not a file")
        return found

    def _suggestion(self, path: str) -> str:
        """The file with the nearest name, wherever it is; of several, the nearest path."""
        by_name: dict[str, list[str]] = {}
        for file in islice(self._walk(), _MOST_ENTRIES_SEARCHED):
            if not file.endswith("/"):
                by_name.setdefault(posixpath.basename(file), []).append(file)
        name = nearest(posixpath.basename(path), by_name)
        # Two short names are alike by their suffix alone.
        if name is None or not nearest(Path(path).stem, [Path(name).stem]):
            return ""
        return did_you_mean(path, by_name[name]) or f"; did you mean '{by_name[name][0]}'?"

    def _walk(self) -> Iterator[str]:
        """Files, and folders with a closing `/`, the shallowest first."""
        folders = deque([""])
        while folders:
            folder = folders.popleft()
            for entry in sorted(_entries(self.root / folder), key=lambda entry: entry.name):
                if entry.name.startswith(".") or entry.is_symlink():
                    continue
                path = folder + entry.name
                if entry.is_dir():
                    path += "/"
                    folders.append(path)
                yield path


class EditedFolder(Folder):
    """`unsaved` has texts to read in place of files', by canonical name."""

    def __init__(self, root: str | os.PathLike[str], unsaved: Mapping[str, str]) -> None:
        super().__init__(root)
        self._unsaved = unsaved

    def read(self, canonical: str, max_bytes: int | None = None) -> str:
        text = self._unsaved.get(canonical)
        return super().read(canonical, max_bytes) if text is None else text


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _alike(part: str, names: list[str]) -> list[str]:
    """The names that differ only in normal form or, failing that, in letter case too."""
    wanted = unicodedata.normalize("NFD", part)
    forms = {name: unicodedata.normalize("NFD", name) for name in sorted(names)}
    return [name for name, form in forms.items() if form == wanted] or [
        name for name, form in forms.items() if form.casefold() == wanted.casefold()
    ]


def _outside(written: str) -> FileError:
    return FileError(written, "the path leads outside the game's folder")
