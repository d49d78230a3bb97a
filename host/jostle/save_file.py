"""Keeps the `save` values on disk."""

import json
import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

from jostle.saves import Saves
from jostle_physics.errors import JostleError

VERSION: Final = 1
_SECONDS_BETWEEN_WRITES: Final = 1.0


class SaveError(JostleError):
    """A save file cannot be read or written."""


class SaveFile:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self.saves = self._read()
        self._on_disk = dict(self.saves.texts)
        self._next_write = 0.0
        self._has_warned = False

    def _read(self) -> Saves:
        try:
            document = json.loads(self._path.read_bytes())
            version = document.get("version") if isinstance(document, dict) else None
            if isinstance(version, int) and version > VERSION:
                raise ValueError(f"it has version {version}, and this Jostle reads {VERSION}")
            if version != VERSION or not isinstance(document.get("values"), dict):
                raise ValueError("it must be a JSON object with a `version` and `values`")
            return Saves(document["values"])
        except FileNotFoundError:
            return Saves()
        except (OSError, ValueError, TypeError, RecursionError) as error:
            problem = f"cannot be read as a save file, and is left as it is: {error}"
            raise SaveError(f"{self._path}: {problem}") from None

    def write_now_and_then(self) -> None:
        """A disk that refuses does not stop the game: there is a warning, and more tries."""
        if self.saves.texts == self._on_disk or time.monotonic() < self._next_write:
            return
        self._next_write = time.monotonic() + _SECONDS_BETWEEN_WRITES
        try:
            self.write()
        except SaveError as error:
            if not self._has_warned:
                logging.getLogger("jostle").warning("%s", error)
            self._has_warned = True

    def write(self) -> None:
        """Replace the file in one move, if the values have changed."""
        if self.saves.texts == self._on_disk:
            return
        text = json.dumps({"version": VERSION, "values": self.saves.written()}, indent=1)
        draft = self._path.with_name(f".{self._path.name}.{os.getpid()}.tmp")
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("w", encoding="ascii") as file:
                file.write(text + "\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise SaveError(f"{self._path}: cannot write the save file: {error}") from None
        self._on_disk, self._has_warned = dict(self.saves.texts), False
