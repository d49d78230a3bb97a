"""The public front of a running world."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack, cast

from jostle.api import Api
from jostle.arguments import checked, checked_callback, checked_path
from jostle.camera import Camera
from jostle.events import Event
from jostle.game import Game
from jostle.journal import LogLine
from jostle.lifetime import Lifetime, Setup, scene_place
from jostle.loop import Loop
from jostle.node import Node
from jostle.outlines import DebugLine, debug_lines
from jostle.recording.actions import recorded_input
from jostle.saves import SavedValues
from jostle.scripts.attachments import Overrides
from jostle.scripts.errors import ScriptError
from jostle.scripts.reloading import ReloadReport
from jostle.stats import stats_of
from jostle.transforms import Transforms
from jostle_api.drawing import Drawing
from jostle_api.limits import Limits
from jostle_physics import values
from jostle_physics.errors import JostleError
from jostle_physics.vectors import VecLike

if TYPE_CHECKING:
    from jostle.typed_api import TypedApi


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
    return Host(*scene_place(checked_path("path", path)), **options)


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

    _game: Game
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
        seed = None if seed is None else checked("seed", values.integer, seed)
        setup = Setup({} if scene is None else scene, builtins, Limits.of(limits), seed, vm, space)
        root = checked_path("root", root)
        self._lifetime.begin(
            setup, root, watch=watch, strict=strict, record=record, save_file=save_file
        )

    def _prepare(self) -> None:
        """Make what outlasts a rewind."""
        self.api: TypedApi = cast("TypedApi", Api(self))
        """Every builtin, as scripts call it."""
        self.saved = SavedValues(self)
        """The scripts' `save` values."""
        self.camera = Camera._of(self)
        self._lifetime, self._loop = Lifetime(self), Loop(self)

    @classmethod
    def _blank(cls) -> Self:
        """A host for a replay to start."""
        host = object.__new__(cls)
        host._prepare()
        return host

    def close(self) -> None:
        """Stop watching and recording, and free the scripts.

        The log, the nodes, `stats` and `state_hash` stay readable.
        """
        self._lifetime.end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    # Time.

    def step(self, n: int = 1) -> None:
        """Run n frames of exactly one tick each."""
        for _ in range(checked("n", values.integer, n, 0)):
            self._loop.step()

    def advance(self, seconds: float) -> None:
        """Run one frame: the ticks that fit in the time that has passed, then `update`."""
        self._loop.advance(checked("seconds", values.non_negative, seconds))

    def rewind(self, seconds: float) -> ReloadReport:
        """Go back in game time, and take in today's files. It needs `record`.

        The recorded inputs are then fed again as the game goes on, until a live one comes.
        """
        return self._loop.rewind(checked("seconds", values.non_negative, seconds))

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
        self._game.ticker.on_tick.append(checked_callback(callback))

    # Nodes.

    @property
    def nodes(self) -> list[Node]:
        """Every node, oldest first."""
        return list(self._game.nodes.living())

    def find(self, name: str) -> Node | None:
        """The first node with a name."""
        named = self._game.nodes.named(checked("name", values.string, name))
        return next((entity.handle for entity in named), None)

    def tagged(self, tag: str) -> list[Node]:
        """Every node with a tag, oldest first."""
        tagged = self._game.nodes.tagged(checked("tag", values.string, tag))
        return [entity.handle for entity in tagged]

    def spawn(
        self,
        prefab: str | Mapping[str, Any],
        point: VecLike | Node | float | None = None,
        *more: Any,
        **opts: Any,
    ) -> Node:
        """The builtin `spawn`, in any of the forms that scripts may call it in."""
        spawn: Callable[..., Node] = self.api.spawn
        return spawn(prefab, point, *more, **opts)

    def adopt(self, body: Any, name: str = "", tags: Sequence[str] = ()) -> Node:
        """Make a node of a body in the game's own `space`, or of a shape on a static body."""
        if self._game.adopted is None:
            raise JostleError("cannot adopt without the game's own space; start with space=")
        name = checked("name", values.string, name)
        tags = checked("tags", lambda raw: values.sequence(raw, values.string), tags)
        return self._game.adopted.adopt(body, name, tags)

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
        name, callback = checked("name", values.string, name), checked_callback(callback)
        self._game.events.listeners.setdefault(name, []).append(callback)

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
        self._game.journal.on_log.append(checked_callback(callback))

    def on_error(self, callback: Callable[[ScriptError], object]) -> None:
        """Call this with each new error or warning, but not with its repeats."""
        self._game.journal.on_error.append(checked_callback(callback))

    # Reloading.

    def reload(self) -> ReloadReport:
        """Take in every changed file now, or none if any has an error. It never raises for that."""
        return self._loop.reload()

    def on_reload(self, callback: Callable[[ReloadReport], object]) -> None:
        """Call this after each reload that found a change, whether it worked or not."""
        self._loop.on_reload.append(checked_callback(callback))

    # Looking inside.

    def state_hash(self) -> str:
        """A digest of nodes, bodies, timers and script variables, but not of source text."""
        return self._game.state_hash()

    @property
    def stats(self) -> dict[str, Any]:
        """`counts`, and the milliseconds spent so far, in `phase_ms` and by file in `script_ms`."""
        return stats_of(self._game)
