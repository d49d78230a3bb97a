"""The parts of a running world, wired together. `Host` is the public front of this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from jostle.adopted import Adopted
from jostle.events import Events, Outbox
from jostle.files import FileError, Folder
from jostle.input import Input
from jostle.journal import Journal
from jostle.levels import Levels
from jostle.node import Node
from jostle.node_fields import NODE_FIELDS
from jostle.nursery import GameNursery
from jostle.population import Population
from jostle.registry import Registry
from jostle.saves import Saves
from jostle.scene import Scene
from jostle.scene_reload.world import edit_world
from jostle.scripts.attachments import Attachments, Overrides
from jostle.scripts.errors import ScriptError
from jostle.scripts.failures import script_error
from jostle.scripts.library import Library
from jostle.ticker import Ticker
from jostle.transforms import Interpolator
from jostle.view import View
from jostle_api.catalogue import Catalogue
from jostle_api.drawing import Canvas
from jostle_api.interrupts import runs_the_games_code
from jostle_api.limits import Limits
from jostle_api.runtime import Failure, Runtime
from jostle_api.values import Handle
from jostle_api.wire import Remains
from jostle_physics.errors import BadValueError, JostleError
from jostle_physics.settings import WorldSettings
from jostle_physics.simulation import Simulation
from jostle_physics.state import StateTable

if TYPE_CHECKING:
    from jostle.recording.tape import Tape


class Game:
    def __init__(
        self,
        scene: Scene,
        folder: Folder,
        *,
        builtins: Iterable[Callable[..., Any]],
        limits: Limits,
        seed: int | None,
        strict: bool,
        vm: str | None,
        saves: Saves | None = None,
        space: object = None,
    ) -> None:
        self.limits, self.strict = limits, strict
        self.is_busy = False  # a tick, a frame or a reload is under way
        self.tape: Tape | None = None
        self.overrides: Overrides = {}
        self.catalogue = Catalogue(builtins)
        self.outbox = Outbox()
        self.ticker = Ticker(self)
        self.journal = Journal(lambda: self.ticker.tick, self.outbox)
        self.events = Events(self.outbox, limits.events)
        self.nodes: Registry = Registry()
        self.input = Input(scene.input, lambda: self.runtime.answers_changed())
        self.saves = saves or Saves()
        self.levels: Levels = Levels(self)
        self._chosen_seed, self._vm = seed, vm
        self._last_seconds: Mapping[str, float] | None = None  # once it is closed
        self._last_variables: bytes | None = None  # likewise
        self.adopted: Adopted | None = None  # only in a game's own space
        self._make_world(scene, folder, space)
        if space is not None:
            self.adopted = Adopted(self)

    def _make_world(self, scene: Scene, folder: Folder, space: object = None) -> None:
        """Make the parts that last as long as one scene."""
        self.scene, self.settings, limits = scene, scene.world, self.limits
        if space is not None:
            self.settings = WorldSettings(scene.world._values)  # a copy, for the space's gravity
        seed = scene.world.seed if self._chosen_seed is None else self._chosen_seed
        self.physics: Simulation = Simulation(
            self.settings,
            StateTable(limits.nodes),
            resolve=self.nodes.resolve,
            held=self.input.is_down,
            seed=seed,
            space=space,
        )
        self.physics.nursery = GameNursery(self)
        self.library = Library(folder, self.catalogue, limits, seed)
        self.physics.read_file, self.physics.warn = self._read_file, self._warn_of_scene
        self._shape_files: dict[str, None] = {}  # by their canonical names
        self.library.scene_files = lambda: (*self.scene.files, *self._shape_files)
        self.view: View = View(self)
        self.canvas = Canvas()
        self.interpolator = Interpolator(self)
        self.traced: dict[object, Any] = {}  # the outlines of shapes, once asked for
        self.attachments = Attachments(self)
        self.population: Population = Population(self)
        self.runtime: Runtime = Runtime(self, self, self.catalogue, limits, self._vm)

    def replace_world(self, scene: Scene) -> None:
        """Put a new world, without its nodes, in place of one that has been emptied."""
        old_runtime, (last_id, _) = self.runtime, self.physics.checkpoint()
        time = self.ticker.time
        self._make_world(scene, self.library.folder)
        old_runtime.close()
        self.physics.return_to((last_id, 0))
        self.use_tape(self.tape)
        self._begin_scene(scene, time)

    def reuse_world(self, scene: Scene) -> None:
        """As `replace_world`, where adopted nodes and their scripts must go on."""
        list(edit_world(self.physics, self.scene.world, scene.world))
        self.scene, self.settings._values["camera"] = scene, scene.world.camera
        self.view = View(self)
        self.runtime.set_paused(False)
        self._begin_scene(scene, self.ticker.time)

    def _begin_scene(self, scene: Scene, time: float) -> None:
        self.events.take_for_scripts()
        self.input.rename(scene.input)
        self.journal.forget_repeats()
        self.ticker.begin_scene(time)

    def _read_file(self, path: str, max_bytes: int) -> bytes:
        folder = self.library.folder
        try:
            file = folder.locate(path)
            self._shape_files[file] = None
            return folder.read_bytes(file, max_bytes)
        except FileError as error:
            raise BadValueError(error.message) from None

    def _warn_of_scene(self, message: str) -> None:
        warning = ScriptError(message, self.scene.file, code="scene", severity="warning")
        self.journal.record(warning, None, None)

    def use_tape(self, tape: Tape | None) -> None:
        self.tape = self.physics.witness = tape

    @runs_the_games_code
    def call_own_builtin(self, name: str, run: Callable[[], Any]) -> Any:
        return self.tape.call_builtin(name, run) if self.tape else run()

    def raise_if_strict(self) -> None:
        """Raise the first script error since the last time, once the world is in one piece."""
        if self.is_busy or self.runtime.is_running:
            return
        error, self.journal.unraised = self.journal.unraised, None
        if error is not None and self.strict:
            raise error

    def state_hash(self) -> str:
        digest = blake2b(self.physics.state_bytes(), digest_size=16)
        colors = [(id, node._color) for id, node in self.nodes.present.items() if node._color]
        digest.update(ascii((self.ticker.tick, colors, list(self.nodes.doomed))).encode())
        saved = sorted(self.saves.texts.items())
        digest.update(ascii((saved, self.view.state(), self.ticker.physics_steps)).encode())
        digest.update(self._last_variables or self.runtime.state_bytes())
        return digest.hexdigest()

    def seconds_by_script(self) -> Mapping[str, float]:
        last = self._last_seconds
        return self.runtime.inspect("seconds") if last is None else last

    def close(self) -> None:
        """Free the scripts, and keep what the statistics and the state hash need of them."""
        try:
            self._last_seconds = self.seconds_by_script()
            with suppress(JostleError):  # it is closed already, or the scripts are past reading
                self._last_variables = self.runtime.state_bytes()
        finally:
            self.runtime.close()
            if self.adopted:
                self.adopted.leave()

    # What the runtime asks for.

    @property
    def node_fields(self) -> Sequence[str]:
        return list(NODE_FIELDS)

    def node_by_id(self, id: int, remains: Remains | None) -> Handle:
        node = self.nodes.present.get(id) or self.nodes.departed.get(id)
        if node is None:
            # Only a script still remembers it.
            node = self.nodes.departed[id] = Node._departed(self, id, *remains or ("", []))
        return node

    def note_destroyed(self, ids: list[int]) -> None:
        self.population.doom([self.nodes.present[id]._entity for id in ids])

    @property
    def short_cuts(self) -> Mapping[str, Callable[..., object]]:
        return {
            "spawn_from_recipe": self.population.recipes.spawn,
            "give_params": self.attachments.give_params,
            "destroy_by_id": self.population.destroy_by_id,
        }

    def report(self, failure: Failure, file: str, node: Handle | None, hook: str | None) -> None:
        error = script_error(failure, file, self.library.units, self.catalogue)
        error.__cause__ = self.runtime.cause_of(failure["message"])
        self.journal.report(error, node, hook)
        if failure.get("suspends"):
            times = self.limits.failures
            message = f"failed {times} times in a row, and is suspended until its file is reloaded"
            warning = ScriptError(
                f"this script {message}", file, None, None, "suspended", "warning"
            )
            self.journal.record(warning, node, None)

    def locate_module(self, name: str, user: str | None) -> str:
        try:
            return self.library.locate_module(name, user)
        except FileError as error:
            if user is not None:
                self.library.missing[name, user] = None
            raise BadValueError(f"cannot require '{name}': {error}") from None

    def set_key(self, name: str, is_down: bool) -> str:
        (self.input.press if is_down else self.input.release)(name)
        return self.input.key_named(name)

    def take_presses(self) -> tuple[list[str], list[str]]:
        return self.input.begin_tick()

    def module_file(self, path: str) -> Mapping[str, Any]:
        return self.library.for_runtime(self.library.unit(path), ())
