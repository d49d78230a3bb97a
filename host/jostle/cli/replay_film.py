"""`jostle replay --gif`: films a recording as it plays."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from jostle.cli.outputs import writing
from jostle.host import Host

if TYPE_CHECKING:
    from jostle.viewer.render.studio import Studio


class Film:
    """The audience of a replay."""

    _studio: "Studio"

    def __init__(self, open_studio: Callable[[Host], "Studio"]) -> None:
        self._open_studio = open_studio
        self._has_ticked = False

    def started(self, host: Host) -> None:
        self._studio = self._open_studio(host)

    def before_tick(self) -> None:
        # A tick is filmed just before the next one, with what its frame drew.
        if self._has_ticked:
            self._studio.tick()
        self._has_ticked = True

    def save(self, gif: Path) -> None:
        with writing(gif):
            self._studio.save_gif(gif)
