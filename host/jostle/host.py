"""The public front of a running world."""

from __future__ import annotations

import math
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final, Self, TypedDict, TypeVar, Unpack, cast

from jostle.api import Api
from jostle.camera import Camera
from jostle.events import Event
from jostle.files import Folder
from jostle.game import Game
from jostle.journal import LogLine
from jostle.node import Node
from jostle.outlines import DebugLine, debug_lines
from jostle.recording.actions import recorded, recorded_input
from jostle.recording.folder import TapedFolder
from jostle.recording.logfile import LogFile
from jostle.recording.recorder import Recorder
from jostle.recording.rewinding import rewind_to
from jostle.recording.tape import Tape
from jostle.save_file import SaveFile
from jostle.saves import SavedValues, Saves
from jostle.scene import SceneError, read_scene
from jostle.scripts.attachments import Overrides
from jostle.scripts.errors import ScriptError
from jostle.scripts.reloading import Reload, ReloadReport
from jostle.scripts.watcher import Watcher
from jostle.transforms import Transforms
from jostle_api.calling import prefixed
from jostle_api.drawing import Drawing
from jostle_api.limits import Limits
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError, JostleError
from jostle_physics.vectors import VecLike

if TYPE_CHECKING:
    from jostle.typed_api import TypedApi

T = TypeVar("T")

# A frame that took longer drops the rest, or a slow machine would fall ever further behind.
MAX_TICKS_PER_FRAME: Final = 8
# Sixty frames of 1/60 s must make sixty ticks, whatever the rounding.
_TICK_TOLERANCE: Final = 1e-9


class Options(TypedDict, total=False):
    builtins: Iterable[Callable[..., Any]]
    watch: bool
    strict: bool
    seed: int | None
    limits: Mapping[str, float] | None
    vm: str | None
    space: Any
    record: str | os.PathLike[str] | None
    save_file: str | os.PathLike[str] | None


def load(path: str | os.PathLike[str], **options: Unpack[Options]) -> Host:
    """Start a host on a scene file, or on a folder that holds `scene.json`."""
    return Host(*scene_place(Path(path)), **options)


def scene_place(path: Path) -> tuple[str, Path]:
    """A scene file's name, and its folder."""
    if not path.exists():
        raise SceneError("there is no such file or folder", str(path))
    return ("scene.json", path) if path.is_dir() else (path.name, path.parent)


class Host:
    """A world, its scripts and its clock.

    `scene` is a dict, or a file's name in `root`, the folder that script paths start from.
    `builtins` are the game's own functions for scripts to call. With `watch`, saved files are
    reloaded between frames. With `strict`, script errors are raised instead of only collected.
    `seed` overrides the scene's. `limits` is a dict of settings, and `vm` is "luajit" or "lua".
    `space` is the game's own pymunk space, for the host to step and to `adopt` bodies from.
    `record` names a file for a recording, which `jostle.replay` and `rewind` need.
    `save_file` keeps the scripts' `save` values from one run to the next.
    """

    _watcher: Watcher | None
    _recorder: Recorder | None
    _save_file: SaveFile | None
    _overrides: Overrides = MappingProxyType({})

    def __init__(
        self,
        scene: Mapping[str, Any] | str | None = None,
        root: str | os.PathLike[str] = ".",
        *,
        builtins: Iterable[Callable[..., Any]] = (),
        watch: bool = False,
        strict: bool = False,
        seed: int | None = None,
        limits: Mapping[str, float] | None = None,
        vm: str | None = None,
        space: Any = None,
        record: str | os.PathLike[str] | None = None,
        save_file: str | os.PathLike[str] | None = None,
    ) -> None:
        self._prepare()
        chosen, scene = Limits.of(limits), {} if scene is None else scene
        seed = None if seed is None else checked("seed", values.integer, seed)
        if space is not None and record is not None:
            raise BadValueError("cannot record with space=: a replay could not rebuild that space")
        saves = Saves()
        if save_file is not None:
            self._save_file = SaveFile(save_file)
            saves = self._save_file.saves
            weakref.finalize(self, self._save_file.write)  # for a game that never calls `close`
        try:
            if record is None:
                self._start(scene, Folder(root), builtins, chosen, seed, vm, None, saves, space)
            else:
                if not isinstance(record, str | os.PathLike):
                    raise BadTypeError(f"record must be a path, not {values.describe(record)}")
                recorder = Recorder(self, LogFile(record), TapedFolder(root))
                with recorder.starting(scene, seed, saves):
                    self._start(scene, recorder.folder, builtins, chosen, seed, vm, recorder, saves)
                self._recorder = recorder
            self._game.strict = strict
            self._game.raise_if_strict()
        except BaseException:
            self.close()
            raise
        if watch:
            root = self._game.library.folder.root
            self._watcher = Watcher(root, lambda: self._game.library.watched())

    def _prepare(self) -> None:
        """Make what outlasts a rewind."""
        self.api: TypedApi = cast("TypedApi", Api(self))
        """Every builtin, as scripts call it."""
        self.saved = SavedValues(self)
        """The scripts' `save` values."""
        self.camera = Camera(self)
        self._watcher = self._recorder = self._save_file = None
        self._on_reload: list[Callable[[ReloadReport], object]] = []
        self._ticks_owed = 0.0

    @classmethod
    def _blank(cls) -> Self:
        """A host for a replay to start."""
        host = object.__new__(cls)
        host._prepare()
        return host

    def _start(
        self,
        scene: Mapping[str, Any] | str,
        folder: Folder,
        builtins: Iterable[Callable[..., Any]],
        limits: Limits,
        seed: int | None,
        vm: str | None,
        tape: Tape | None,
        saves: Saves,
        space: object = None,
    ) -> None:
        """Make the world, in place of any earlier one."""
        read = read_scene(scene, folder, limits.nodes, limits.nesting)
        self._game: Game = Game(
            read,
            folder,
            builtins=builtins,
            limits=limits,
            seed=seed,
            strict=False,
            vm=vm,
            saves=saves,
            space=space,
        )
        self._game.use_tape(tape)
        self._game.overrides = self._overrides
        self._game.population.create(read.nodes)

    def close(self) -> None:
        """Stop watching and recording, and free the scripts. The log and nodes stay readable."""
        recorder, self._recorder, self._watcher = self._recorder, None, None
        try:
            if recorder:
                recorder.close()
        finally:
            if hasattr(self, "_game"):
                self._game.runtime.close()
                if self._game.adopted:
                    self._game.adopted.leave()
            if self._save_file:
                self._save_file.write()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # Time.

    def step(self, n: int = 1) -> None:
        """Run n frames of exactly one tick each."""
        for _ in range(checked("n", values.integer, n, 0)):
            self._game.interpolator.show_exactly()
            self._run_frame(1, 1 / self.tick_rate)

    def advance(self, seconds: float) -> None:
        """Run one frame: the ticks that fit in the time that has passed, then `update`."""
        seconds = checked("seconds", values.non_negative, seconds)
        scale = 1.0 if self.paused else self.time_scale
        owed = self._ticks_owed + seconds * scale * self.tick_rate
        ticks = int(owed + _TICK_TOLERANCE)
        self._ticks_owed = max(owed - ticks, 0.0)
        self._game.interpolator.show_part(self._ticks_owed)
        self._run_frame(min(ticks, math.ceil(MAX_TICKS_PER_FRAME * scale)), seconds * scale)

    def _run_frame(self, ticks: int, seconds: float) -> None:
        # A callback may rewind, which replaces the game.
        if self._watcher and not self._game.is_busy and self._watcher.has_news():
            self.reload()
        for remaining in reversed(range(ticks)):
            with self._game.interpolator.watching_tick():
                self._run_tick()
            if remaining:
                self._game.outbox.deliver()
        self._end_frame(seconds)
        if self._save_file:
            self._save_file.write_now_and_then()
        self._game.outbox.deliver()
        self._game.raise_if_strict()

    @recorded
    def _run_tick(self) -> None:
        with self._busy("step"):
            self._game.ticker.run_tick()

    @recorded
    def _end_frame(self, seconds: float) -> None:
        with self._busy("step"):
            self._game.ticker.run_frame(seconds)

    def rewind(self, seconds: float) -> ReloadReport:
        """Go back in game time, and take in today's files. It needs `record`.

        The recorded inputs are then fed again as the game goes on, until a live one comes.
        """
        seconds, recorder = checked("seconds", values.non_negative, seconds), self._recorder
        if recorder is None:
            raise JostleError("cannot rewind a host that is not recording; start it with record=")
        with self._busy("rewind"):
            if not recorder.is_between_steps:
                raise JostleError("cannot rewind from inside a builtin")
            rewind_to(recorder, max(self.tick - round(seconds * self.tick_rate), 0))
        if self._save_file:
            self._save_file.saves = self._game.saves
        self._ticks_owed = 0.0
        return self.reload()

    @contextmanager
    def _busy(self, action: str) -> Iterator[None]:
        game = self._game
        if game.is_busy or game.runtime.is_running:
            raise JostleError(f"cannot {action} from inside a tick or a script's call")
        game.is_busy = True
        try:
            if game.adopted:
                with game.adopted.scripts_turn():
                    yield
            else:
                yield
        finally:
            game.is_busy = False

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._game.ticker.tick

    @property
    def time(self) -> float:
        """Game seconds."""
        return self._game.ticker.time

    @property
    def tick_rate(self) -> float:
        """Ticks a second."""
        return self._game.settings.tick_rate

    @property
    def paused(self) -> bool:
        """Whether `pause_game` has stopped time."""
        return self._game.ticker.paused

    @property
    def time_scale(self) -> float:
        """How many game seconds `advance` makes of a real one."""
        return self._game.ticker.time_scale

    def on_tick(self, callback: Callable[[], object]) -> None:
        """Call this before each physics step: the place for a game's own forces."""
        self._game.ticker.on_tick.append(_callable(callback))

    # Nodes.

    @property
    def nodes(self) -> list[Node]:
        """Every node, oldest first."""
        return list(self._game.nodes.living())

    def find(self, name: str) -> Node | None:
        """The first node with a name."""
        return next((entity.handle for entity in self._game.nodes.named(name)), None)

    def tagged(self, tag: str) -> list[Node]:
        """Every node with a tag, oldest first."""
        return [entity.handle for entity in self._game.nodes.tagged(tag)]

    def spawn(
        self, prefab: str | Mapping[str, Any], point: VecLike | Node | None = None, **opts: Any
    ) -> Node:
        """The builtin `spawn`."""
        node: Node = self.api.spawn(prefab, point, **opts)
        return node

    def adopt(self, native: Any, name: str = "", tags: Sequence[str] = ()) -> Node:
        """Make a node of a body in the game's own `space`, or of a shape on a static body."""
        if self._game.adopted is None:
            raise JostleError("cannot adopt without the game's own space; start with space=")
        name = checked("name", values.string, name)
        tags = checked("tags", lambda raw: values.sequence(raw, values.string), tags)
        return self._game.adopted.adopt(native, name, tags)

    @property
    def space(self) -> Any:
        """The physics engine's own world."""
        return self._game.physics.native()

    # Input and events.

    @recorded_input
    def press(self, key: str) -> None:
        """Put a key down, until `release`."""
        self._game.input.press(key)

    @recorded_input
    def release(self, key: str) -> None:
        self._game.input.release(key)

    @recorded_input
    def set_axis(self, name: str, value: float | VecLike) -> None:
        """Set one of the scene's axes, or a gamepad's stick, until it is set again."""
        self._game.input.set_axis(name, value)

    @recorded_input
    def move_mouse(
        self, point: VecLike, screen: VecLike | None = None, delta: VecLike | None = None
    ) -> None:
        """Put the pointer over a world point, and at a pixel of the window.

        `delta` is how many pixels it moved, for a locked pointer; else `screen` tells that.
        """
        self._game.input.mouse.move(
            checked("point", values.vector, point),
            None if screen is None else checked("screen", values.vector, screen),
            None if delta is None else checked("delta", values.vector, delta),
        )

    @property
    def mouse_locked(self) -> bool:
        """Whether scripts have asked for the pointer to be hidden and held."""
        return self._game.input.mouse.is_locked

    @recorded_input
    def click(self, node: Node | str) -> None:
        """Send a node's scripts the event `click`."""
        self.emit("click", None, checked("the node", self._game.nodes.resolve, node).handle)

    def emit(self, name: str, data: object = None, to: Node | str | None = None) -> None:
        """Send scripts an event in the next tick."""
        self.api.emit(name, data, to)

    def on(self, name: str, callback: Callable[[Event], object]) -> None:
        """Call this with each event of a name, once its tick is over."""
        listeners = self._game.events.listeners
        listeners.setdefault(checked("name", values.string, name), []).append(_callable(callback))

    # Drawing.

    def transforms(self) -> Transforms:
        """Where to draw each node: between its last two ticks after `advance`, else exactly."""
        return self._game.interpolator.transforms()

    def debug_lines(self) -> list[DebugLine]:
        """The outlines of colliders, then of joints, placed as `transforms` places their nodes."""
        return debug_lines(self)

    # What scripts have to say.

    @property
    def drawings(self) -> list[Drawing]:
        """What the last tick drew, and then the last frame."""
        return self._game.canvas.drawings

    @recorded
    def _set_camera(self, name: str, value: object) -> None:
        self._game.view.set(name, value)

    @property
    def log(self) -> list[LogLine]:
        """The latest 10,000 lines."""
        return self._game.journal.log

    @property
    def errors(self) -> list[ScriptError]:
        """The latest 1,000 script errors."""
        return self._game.journal.errors

    @property
    def warnings(self) -> list[ScriptError]:
        """The latest 1,000 warnings, which even a strict host does not raise."""
        return self._game.journal.warnings

    def on_log(self, callback: Callable[[LogLine], object]) -> None:
        """Call this with each new log line, once its tick is over."""
        self._game.journal.on_log.append(_callable(callback))

    def on_error(self, callback: Callable[[ScriptError], object]) -> None:
        """Call this with each new error or warning, but not with its repeats."""
        self._game.journal.on_error.append(_callable(callback))

    # Reloading.

    def reload(self) -> ReloadReport:
        """Take in every changed file now, or none if any has an error. It never raises for that."""
        game = self._game
        owed = game.journal.unraised
        report = self._take_in_files()
        game.journal.unraised = owed
        if report.files:
            game.outbox.post(self._on_reload, report)
        game.outbox.deliver()
        return report

    @recorded
    def _take_in_files(self) -> ReloadReport:
        with self._busy("reload"):
            return Reload(self._game).run()

    def on_reload(self, callback: Callable[[ReloadReport], object]) -> None:
        """Call this after each reload that found a change, whether it worked or not."""
        self._on_reload.append(_callable(callback))

    # Looking inside.

    def state_hash(self) -> str:
        """A digest of nodes, bodies, timers and script variables, but not of source text."""
        return self._game.state_hash()

    @property
    def stats(self) -> dict[str, Any]:
        """`counts`, and the milliseconds spent so far, in `phase_ms` and by file in `script_ms`."""
        game, nodes = self._game, self.nodes
        by_script = game.runtime.inspect("seconds")
        return {
            "vm": game.runtime.vm,
            "counts": {
                "ticks": self.tick,
                "nodes": len(nodes),
                "bodies": sum("body" in node._entity.components for node in nodes),
                "scripts": len(game.attachments),
            },
            "phase_ms": {phase: 1000 * each for phase, each in game.ticker.seconds.items()},
            "script_ms": {file: 1000.0 * each for file, each in by_script.items()},
        }


def checked(name: str, parse: Callable[..., T], value: object, *bounds: float) -> T:
    try:
        return parse(value, *bounds)
    except (BadTypeError, BadValueError) as error:
        raise prefixed(name, error) from None


def _callable(callback: T) -> T:
    if not callable(callback):
        raise BadTypeError(f"the callback must be a function, not {values.describe(callback)}")
    return callback
