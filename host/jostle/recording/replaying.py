"""`jostle.replay`: a recording, run again in a host of its own."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jostle.arguments import checked, checked_path
from jostle.host import Host
from jostle.journal import muted_logger
from jostle.recording import signatures
from jostle.recording.actions import FRAME, TICK
from jostle.recording.facts import facts_of, first_difference
from jostle.recording.identities import Identities
from jostle.recording.logfile import Recording, Step, expecting_sense, made_with, read_recording
from jostle.recording.player import Audience, Player
from jostle_api.catalogue import Catalogue
from jostle_physics import values


class Replay(NamedTuple):
    host: Host
    """The world as the replay left it."""
    diverged_at: int | None
    """The first checked tick that differs from the recording, or None."""
    difference: str | None
    """Which node or variable differs there."""


def replay(
    path: str | os.PathLike[str],
    edited: bool = False,
    until: int | None = None,
    *,
    builtins: Iterable[Callable[..., Any]] = (),
    vm: str | None = None,
) -> Replay:
    """Run a recording again, to its end or to the tick `until`.

    With `edited`, today's files take the place of the recorded ones. `builtins` do not run during
    the replay: they declare what edited scripts may call, and serve the host afterwards.
    `vm` takes the place of the recorded one.
    """
    last = None if until is None else checked("until", values.integer, until, 0)
    return play_back(checked_path("path", path), edited, last, builtins, vm)


def play_back(
    path: Path,
    edited: bool,
    last: int | None,
    builtins: Iterable[Callable[..., Any]],
    vm: str | None,
    audience: Audience | None = None,
) -> Replay:
    recording = read_recording(path)
    given = {each.name: each.function for each in Catalogue(builtins) if each.is_the_games}
    with expecting_sense(recording.file, 2):
        root = _root(recording)
        recorded = {e["name"]: signatures.stand_in(e) for e in recording.steps[0]["builtins"]}
    host = Host._blank()
    player = Player(host, recording, root, Identities(), edited=edited, audience=audience)
    functions = list((recorded | given).values())
    try:
        player.play(_steps_until(recording.steps, last), functions, vm)
        difference = player.difference
        if player.unexplained:
            count, now = player.unexplained
            then = _recorded_facts(recording, root, count, list(recorded.values()))
            difference = (then and first_difference(then, now)) or difference
    except BaseException:
        host.close()
        raise
    host._game.use_tape(None)
    if difference and recording.made_with != (here := made_with()):
        difference += f" (it was recorded with {recording.made_with}, and this is {here})"
    return Replay(host, player.diverged_at, difference)


def _recorded_facts(
    recording: Recording, root: Path, count: int, builtins: Iterable[Callable[..., Any]]
) -> dict[str, str] | None:
    """What a large world's check has no room for is found by running the recorded code again."""
    with Host._blank() as host, muted_logger():
        player = Player(host, recording, root, Identities())
        player.play(count, builtins)
        return facts_of(host) if player.diverged_at is None else None


def _root(recording: Recording) -> Path:
    """The game's folder may have moved along with the recording, or the recording alone."""
    start = recording.steps[0]
    roots: list[Path] = [Path(recording.file).parent / root for root in start["roots"]]
    files = [file for verb, file, *_ in start.get("files", ()) if verb == "read"]
    return max(roots, key=lambda root: sum((root / file).is_file() for file in files))


def _steps_until(steps: Sequence[Step], tick: int | None) -> int:
    """How many steps lead to the end of the frame in which that tick was reached."""
    if tick is None:
        return len(steps)
    if tick == 0:
        return 1
    reached = next((at for at, step in enumerate(steps) if step["tick"] >= tick), len(steps))
    for at in range(reached + 1, len(steps)):
        if steps[at].get("do") in (TICK, FRAME):
            return at + 1 if steps[at]["do"] == FRAME else at
    return len(steps)
