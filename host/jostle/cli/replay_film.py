"""`jostle replay --gif`: plays a recording once more, in front of a camera."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jostle.cli.outputs import writing
from jostle.host import Host
from jostle.recording.actions import TICK
from jostle.recording.identities import Identities
from jostle.recording.logfile import Step, read_recording
from jostle.recording.player import Player

if TYPE_CHECKING:
    from jostle.viewer.render.studio import Studio


class _FilmedPlayer(Player):
    on_start: Callable[[], "Studio"]
    studio: "Studio"
    _has_ticked = False

    def _start(self, *arguments: Any) -> None:
        super()._start(*arguments)
        self.studio = self.on_start()

    def _do(self, step: Step) -> None:
        # A tick is filmed just before the next one, with what its frame drew.
        if step.get("do") == TICK:
            if self._has_ticked:
                self.studio.tick()
            self._has_ticked = True
        super()._do(step)


def film_replay(
    file: Path, replayed: Host, gif: Path, open_studio: Callable[[Host], "Studio"], *, edited: bool
) -> None:
    """`replayed` has played the recording already, and so knows its folder, builtins and VM."""
    game, recording, host = replayed._game, read_recording(file), Host._blank()
    builtins = [each.function for each in game.catalogue if each.is_the_games]
    player = _FilmedPlayer(host, recording, game.library.folder.root, Identities(), edited=edited)
    with host, ExitStack() as stack:
        player.on_start = lambda: stack.enter_context(closing(open_studio(host)))
        player.play(len(recording.steps), builtins, game.runtime.vm)
        with writing(gif):
            player.studio.save_gif(gif)
