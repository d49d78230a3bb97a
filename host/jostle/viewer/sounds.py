"""Plays the `sound` and `impact` events from the game's sound files."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final
from zlib import crc32

import numpy as np
import pygame

from jostle.events import Event
from jostle.files import FileError, Folder
from jostle.host import Host

_SUFFIXES: Final = ("", ".wav", ".ogg", ".mp3", ".flac")
_RATE: Final = 44_100
_CHANNELS: Final = 16
# A falling heap would otherwise add one sound to itself a hundred times.
_LEAST_GAP: Final = 0.05
# Names may be computed, and each new one costs a search of the disk.
_MOST_NAMES: Final = 500
_BLIP_SECONDS: Final = 0.14
_BLIP_LOUDNESS: Final = 0.12
_PENTATONIC: Final = (0, 2, 4, 7, 9, 12, 14, 16)


class Sounds:
    """`warn` gets one line for a missing device, and one for each file that cannot be played."""

    def __init__(self, root: Path, warn: Callable[[str], object]) -> None:
        self._folder, self._warn = Folder(root), warn
        self._loaded: dict[str, pygame.mixer.Sound] = {}
        self._played_at: dict[str, float] = {}
        self._has_warned = False
        with suppress(pygame.error, NotImplementedError), _without_stderr():
            pygame.mixer.init(_RATE, -16, 2, allowedchanges=0)
            pygame.mixer.set_num_channels(_CHANNELS)

    def listen(self, host: Host) -> None:
        """It also forgets the files, so that a restart hears new ones."""
        self._loaded.clear()
        host.on("sound", self._hear)
        host.on("impact", self._hear)

    def _hear(self, event: Event) -> None:
        # A script may emit an event of the same name, with any data.
        data = event.data if isinstance(event.data, dict) else {}
        name, volume = data.get("name" if event.name == "sound" else "sound"), data.get("volume", 1)
        if name and isinstance(name, str) and isinstance(volume, int | float):
            self._play(name, volume, is_impact=event.name == "impact")

    def _play(self, name: str, volume: float, *, is_impact: bool) -> None:
        if not pygame.mixer or not pygame.mixer.get_init():
            if not self._has_warned:
                self._warn("there is no audio device, so the game is silent")
            self._has_warned = True
            return
        if name not in self._loaded:
            if len(self._loaded) == _MOST_NAMES:
                return
            self._loaded[name] = self._read(name) or _blip(name, is_impact=is_impact)
        now = time.monotonic()
        if now - self._played_at.get(name, -_LEAST_GAP) >= _LEAST_GAP:
            self._played_at[name] = now
            if channel := self._loaded[name].play():
                channel.set_volume(min(max(volume, 0.0), 1.0))

    def _read(self, name: str) -> pygame.mixer.Sound | None:
        for path in (f"{folder}{name}{end}" for folder in ("sounds/", "") for end in _SUFFIXES):
            try:
                file = self._folder.locate(path)
            except FileError:
                continue
            try:
                return pygame.mixer.Sound(self._folder.root / file)
            except (pygame.error, OSError):
                self._warn(f"{file} cannot be read as a sound; a blip plays in its place")
                return None
        self._warn(f"there is no sounds/{name}.wav; a blip plays in its place")
        return None


def _blip(name: str, *, is_impact: bool) -> pygame.mixer.Sound:
    """A quiet note whose pitch follows from the name: low and falling for an impact."""
    seconds = np.arange(int(_BLIP_SECONDS * _RATE)) / _RATE
    semitones = _PENTATONIC[crc32(name.encode(errors="replace")) % len(_PENTATONIC)]
    pitch = (110 if is_impact else 440) * 2 ** (semitones / 12)
    phase = 2 * np.pi * pitch * seconds * (1 + seconds * (-2 if is_impact else 0.5))
    envelope = np.minimum(seconds / 0.004, 1) * (1 - seconds / _BLIP_SECONDS) ** 2
    samples = (np.sin(phase) * envelope * _BLIP_LOUDNESS * 32767).astype(np.int16)
    return pygame.mixer.Sound(buffer=np.repeat(samples, 2).tobytes())


@contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA writes a page of complaints there when it finds no device."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
