"""Takes a recording host back: its world is made anew, and the game's side is carried over."""

from jostle.game import Game
from jostle.journal import muted_logger
from jostle.recording.feed import Feed
from jostle.recording.identities import Identities
from jostle.recording.logfile import RecordingError
from jostle.recording.player import Player
from jostle.recording.recorder import Recorder


def rewind_to(recorder: Recorder, tick: int) -> None:
    """Go to the moment just before that tick ran. If this fails, nothing has changed."""
    host, recording = recorder.host, recorder.log.read()
    old, steps = host._game, recording.steps
    count = next((at for at, step in enumerate(steps) if step["tick"] > tick), len(steps))
    identities = Identities(recorder.identities)
    player = Player(host, recording, recorder.folder.root, identities)
    try:
        with muted_logger():
            player.play(count, [each.function for each in old.catalogue if each.is_the_games])
        if player.diverged_at is not None:
            problem = f"the run does not repeat: at tick {player.diverged_at}, {player.difference}"
            raise RecordingError(recording.file, f"cannot rewind, as {problem}")
        recorder.log.cut(recording.ends[count - 1])
    except BaseException:
        if host._game is not old:
            host._game.runtime.close()
        host._game = old
        identities.give_back()
        raise
    identities.settle()
    _carry_over(old, host._game)
    recorder.resume(player)
    unfed = recorder.feed or Feed(host, (), old.input.held)
    recorder.feed = Feed(host, [*steps[count:], *unfed.steps], unfed.live_keys)
    old.use_tape(None)
    old.runtime.close()


def _carry_over(old: Game, new: Game) -> None:
    new.strict = old.strict
    new.events.listeners = old.events.listeners
    new.ticker.on_tick = old.ticker.on_tick
    new.journal.on_log, new.journal.on_error = old.journal.on_log, old.journal.on_error
