"""The order of a tick and of a frame."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Final

from jostle.contact_news import tell_contacts
from jostle_api.interrupts import runs_the_games_code

if TYPE_CHECKING:
    from jostle.game import Game

PHASES: Final = ("scripts", "components", "physics", "contacts", "removal", "frame")


class Ticker:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.tick = 0
        self.paused = False
        self.time_scale = 1.0
        self.physics_steps: int | None = None  # how many it may still take, if it is paused
        self._scripts_paused = False
        self.seconds = dict.fromkeys(PHASES, 0.0)
        self.on_tick: list[Callable[[], object]] = []
        self._lap_began = 0.0
        self._scripts_tick = 0  # what Lua's clock shows
        self._time_offset = 0.0  # from earlier scenes with other tick rates

    @property
    def time(self) -> float:
        return self._time_offset + self.tick / self._game.settings.tick_rate

    def begin_scene(self, time: float) -> None:
        """Unpaused and at full speed, with the clock going on from `time`."""
        self.paused = self._scripts_paused = False
        self.time_scale, self.physics_steps = 1.0, None
        self._time_offset = time - self.tick / self._game.settings.tick_rate
        self._scripts_tick = self.tick
        self._game.runtime.resume_clock(self.tick, self._time_offset)

    def _lap(self, phase: str) -> None:
        now = perf_counter()
        self.seconds[phase] += now - self._lap_began
        self._lap_began = now

    def set_paused(self, paused: bool) -> None:
        if paused != self.paused:
            self.paused = paused
            self._game.events.announce("pause" if paused else "resume", None, None, None)

    def _tell_scripts_of_pause(self) -> None:
        if self._scripts_paused != self.paused:
            self._scripts_paused = self.paused
            self._game.runtime.set_paused(self.paused)

    def run_tick(self) -> None:
        game = self._game
        self._lap_began = perf_counter()
        if self._scripts_tick != self.tick:
            game.runtime.set_clock(self.tick)
        # What was destroyed since the last tick takes no part in this one.
        game.population.remove_doomed()
        game.attachments.tell_places()
        self._tell_scripts_of_pause()
        game.canvas.begin("tick", self.paused)
        game.input.mouse.begin_tick()
        keys, actions = game.input.begin_tick()
        game.runtime.begin_tick(game.events.take_for_scripts(), keys, actions)
        self._lap("scripts")
        if self._scripts_paused:
            game.population.remove_doomed()
            game.levels.swap_if_asked()
            return
        if self.physics_steps == 0:
            game.physics.table.drop_forces()
        else:
            self.physics_steps = self.physics_steps and self.physics_steps - 1
            self._run_physics()
        game.population.remove_doomed()
        self._lap("removal")
        self.tick += 1
        game.levels.swap_if_asked()

    @runs_the_games_code
    def _run_on_tick(self) -> None:
        game = self._game
        if game.tape:
            game.tape.run_on_tick(self.on_tick)
        elif game.adopted:
            game.adopted.run_on_tick()
        else:
            for callback in self.on_tick:
                callback()

    def _run_physics(self) -> None:
        game = self._game
        game.physics.run_components()
        self._run_on_tick()
        self._lap("components")
        contacts, notices = game.physics.step()
        self._lap("physics")
        for entity, name, data in notices:
            game.events.announce(name, data, entity, entity)
        for entity, data in game.physics.impacts.take():
            game.events.tell_host("impact", data, entity)
        tell_contacts(game, contacts)
        if game.adopted:
            game.adopted.catch_up(())  # the game's handlers may have removed bodies
        self._lap("contacts")

    def run_frame(self, seconds: float) -> None:
        self._lap_began = perf_counter()
        self._game.input.begin_frame()
        self._tell_scripts_of_pause()
        self._game.canvas.begin("frame", self.paused)
        self._scripts_tick = self.tick
        self._game.runtime.frame(self.tick, seconds)
        self._game.levels.swap_if_asked()
        self._lap("frame")
