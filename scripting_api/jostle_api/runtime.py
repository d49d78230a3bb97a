"""The Lua runtime as the host sees it: one method for each of lua/entries.lua's functions."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple, Protocol

from jostle_api import signals
from jostle_api.bridge import Bridge
from jostle_api.calling import call
from jostle_api.catalogue import Catalogue
from jostle_api.colors import parse_color
from jostle_api.declaration import Builtin
from jostle_api.everyday import EverydayServices
from jostle_api.hooks import TRIGGER_WORDS
from jostle_api.limits import Limits
from jostle_api.protocol import Game
from jostle_api.rays import RayServices
from jostle_api.values import Handle
from jostle_api.wire import Numbers, Remains
from jostle_physics import state, values
from jostle_physics.component import Component
from jostle_physics.errors import RemovedError
from jostle_physics.spelling import did_you_mean

# `code`, `message`, `frames` and perhaps `suspends` or `is_warning`: see lua/failures.lua.
Failure = Mapping[str, Any]


class InstanceSpec(NamedTuple):
    id: int
    node: Handle
    program: int
    place: int  # in its node's list of scripts
    seed_a: int  # with `seed_b`, of all nodes with this file at this place
    seed_b: int
    params: Mapping[str, Any] | None


class Services(Protocol):
    """What the runtime asks of the host, besides the builtins."""

    @property
    def node_fields(self) -> Sequence[str]: ...

    def node_by_id(self, id: int, remains: Remains | None) -> Handle: ...

    def note_destroyed(self, ids: list[int]) -> None:
        """Scripts have destroyed these nodes, none of which is entangled."""

    @property
    def short_cuts(self) -> Mapping[str, Callable[..., object]]:
        """The services of lua/spawning.lua, by name."""

    def report(
        self, failure: Failure, file: str, node: Handle | None, hook: str | None
    ) -> None: ...

    def locate_module(self, name: str, user: str | None) -> str: ...

    def module_file(self, path: str) -> Mapping[str, Any]: ...

    def set_key(self, name: str, is_down: bool) -> str:
        """For a test's `press`, `hold` and `release`. Returns the key's canonical name."""

    def take_presses(self) -> tuple[list[str], list[str]]:
        """Show this tick what a test has done to the keys. Returns the keys and actions pressed."""


class Runtime:
    def __init__(
        self, game: Game, services: Services, catalogue: Catalogue, limits: Limits, vm: str | None
    ) -> None:
        self._game, self._services, self._limits = game, services, limits
        self._builtins = list(catalogue)
        self._bridge = bridge = Bridge(vm, limits, services.node_by_id, services.note_destroyed)
        self.vm, self.close, self.bridge = bridge.vm, bridge.close, bridge
        self._untold: list[Handle] = []  # destroyed while no script was running
        self._rays = RayServices(game)
        bridge.boot(
            game.physics.table,
            [(each.name, self._for_lua(each)) for each in self._builtins],
            {
                "settings": self._settings,
                "did_you_mean": lambda name, choices: did_you_mean(str(name), sorted(choices)),
                "node": lambda id: services.node_by_id(id, None),
                "identity": lambda node: [node.name, list(node.tags)],
                "get_field": getattr,
                "set_field": setattr,
                "get_component_field": _get_component_field,
                "set_component_field": _set_component_field,
                "get_camera": game.view.get,
                "set_camera": game.view.set,
                "convert_param": self._convert_param,
                "report": services.report,
                "locate_module": services.locate_module,
                "module_file": services.module_file,
                "set_key": services.set_key,
                "take_presses": services.take_presses,
                **services.short_cuts,
                **self._rays.by_name(),
                **EverydayServices(game, services.node_by_id).by_name(),
            },
        )

    def _enter(self, entry: bytes, *arguments: object) -> Any:
        if self._untold:
            self._tell_of_doomed()
        return self._bridge.enter(entry, *arguments)

    def _tell_of_doomed(self) -> None:
        nodes, self._untold = self._untold, []
        self.mark(nodes, "doomed", True)

    def _for_lua(self, builtin: Builtin) -> Callable[..., object]:
        run = partial(call, builtin, self._game)
        if builtin.signature.takes_caller:
            return lambda node, *arguments: run(_if_alive(node), arguments)
        return lambda *arguments: run(None, arguments)

    def _settings(self) -> Mapping[str, object]:
        return {
            "limits": asdict(self._limits),
            "dimensions": self._game.settings.dimensions,
            "tick_rate": self._game.settings.tick_rate,
            "largest_number": values.LARGEST,
            "columns": {name: value for name, value in vars(state).items() if type(value) is int},
            "node_fields": dict.fromkeys(self._services.node_fields, True),
            "trigger_words": TRIGGER_WORDS,
            "builtins": [
                {
                    "number": number,
                    "name": each.name,
                    "names": [each.name, *each.aliases],
                    "as_caller": each.signature.takes_caller,
                    "lua_only": each.lua_only,
                    "steady": each.steady,
                    "at_top_level": each.at_top_level,
                    "pair_in_lua": each.pair_in_lua,
                }
                for number, each in enumerate(self._builtins, 1)
            ],
        }

    def _convert_param(self, kind: str, value: object, node: Handle) -> object:
        if kind == "vec":
            return values.vector(value)
        if kind == "color":
            return parse_color(value)
        return None if value is None else self._game.nodes.resolve(value, node._entity)

    @property
    def is_running(self) -> bool:
        """Whether Python was called by a script."""
        return self._bridge.depth > 0

    def cause_of(self, message: str) -> BaseException | None:
        """The exception in a game's own builtin that a script's error message tells of."""
        cause = self._bridge.cause
        return cause[1] if cause and cause[0] in message else None

    def answers_changed(self) -> None:
        """Have Lua forget what the steady builtins have answered."""
        self._bridge.signals[signals.EPOCH] += 1

    # The tick.

    def begin_tick(
        self, events: Sequence[object], keys: Sequence[str], actions: Sequence[str]
    ) -> None:
        """Starts, events, key presses, timers and `fixed_update`."""
        self._enter(b"begin_tick", *((events, keys, actions) if events or keys else ()))

    def contacts(self, rows: "array[float] | memoryview", strangers: Sequence[Handle]) -> None:
        if self._untold:
            self._tell_of_doomed()
        if strangers:
            self._enter(b"meet", strangers)
        self._bridge.tell_doubles(b"contacts", rows)

    def destruction(self, nodes: Sequence[Handle]) -> None:
        self._enter(b"destruction", nodes)

    def set_paused(self, paused: bool) -> None:
        self._enter(b"set_paused", paused)

    def set_clock(self, tick: int) -> None:
        self._enter(b"set_clock", tick)

    def resume_clock(self, tick: int, time_offset: float) -> None:
        self._enter(b"resume_clock", tick, time_offset)

    def frame(self, tick: int, dt: float) -> None:
        if self._untold:
            self._tell_of_doomed()
        self._bridge.tell(b"frame", tick, dt)

    # Files, instances and nodes.

    def load_file(self, file: Mapping[str, Any]) -> Failure | None:
        failure: Failure | None = self._enter(b"load_file", file)
        return failure

    def attach(
        self,
        specs: Sequence[InstanceSpec],
        data: Sequence[object] = (),
        disabled: Sequence[Handle] = (),
        always: Sequence[Handle] = (),
    ) -> None:
        numbers: list[int] = []
        params: list[object] = []
        for id, node, program, place, seed_a, seed_b, given in specs:
            entity = node._entity
            if given is not None:
                params.append(given)
            numbers += (id, entity.id, entity.row, program, place, seed_a, seed_b)
            numbers.append(0 if given is None else len(params))
            object.__setattr__(node, "_in_lua", True)  # its own is slow
        more = (params, data, disabled, always)
        self._enter(b"attach", Numbers(array("d", numbers)), *(more if any(more) else ()))

    def detach(self, instance: int) -> None:
        self._enter(b"detach", instance)

    def mark(self, nodes: Sequence[Handle], flag: str, value: bool) -> None:
        if nodes:
            self._enter(b"mark", nodes, flag, value)

    def doom(self, nodes: Sequence[Handle]) -> None:
        """Lua hears of them before it next runs: all at once, or only as they depart."""
        self._untold += nodes
        if self.is_running:
            self._tell_of_doomed()

    def identity_changed(self, node: Handle) -> None:
        self.answers_changed()
        if node._in_lua:
            self._enter(b"forget_identity", node)

    def learn_recipe(
        self, prefab: str, number: int, parts: Sequence[object], row: Sequence[float] | None
    ) -> None:
        self._enter(b"learn_recipe", prefab, number, parts, row)

    def forget_recipes(self) -> None:
        self._enter(b"forget_recipes")

    def depart(self, nodes: Sequence[Handle]) -> None:
        """They include all that are doomed."""
        self._untold = []
        identities: dict[tuple[str, ...], int] = {}
        numbers: list[int] = []
        for entity in [node._entity for node in nodes if node._in_lua]:
            identity = identities.setdefault((entity.name, *entity.tags), len(identities) + 1)
            numbers += (entity.id, identity)
        if numbers:
            named = [[each[0], list(each[1:])] for each in identities]
            self._enter(b"depart", Numbers(array("d", numbers)), named)

    # Reloading.

    def try_reload(
        self,
        files: Sequence[Mapping[str, Any]],
        stale: Sequence[str],
        added: Sequence[InstanceSpec],
        dropped: Sequence[int],
        regiven: Sequence[tuple[int, Mapping[str, Any], Sequence[str]]] = (),
    ) -> list[tuple[Failure, str, Handle | None]]:
        failures = self._enter(b"try_reload", files, stale, added, dropped, regiven)
        return [(failure, file, node or None) for failure, file, node in failures]

    def commit_reload(self) -> None:
        self._enter(b"commit_reload")

    def resume_reload(self) -> list[tuple[str, Handle | None, str, int]]:
        """Notes: a file, a node unless it is a module, the words, and how many instances."""
        notes = self._enter(b"resume_reload")
        return [(file, node or None, note, count) for file, node, note, count in notes]

    # Looking inside.

    def inspect(self, entry: str, *arguments: object) -> Any:
        """Call one of lua/inspection.lua's functions."""
        return self._enter(entry.encode(), *arguments)

    def state_bytes(self) -> bytes:
        self._tell_of_doomed()
        return self._bridge.enter_for_bytes(b"everything")


def _if_alive(node: Handle | None) -> Any:
    return node._entity if node is not None and node._entity.alive else None


def _component(node: Handle, name: str) -> Component:
    node._entity.live_row()
    if name not in node._entity.components:
        raise RemovedError(f"{node._entity.label} no longer has a {name}")
    return node._entity.components[name]


def _get_component_field(node: Handle, name: str, key: object) -> object:
    component = _component(node, name)
    return getattr(component, component.field_named(key).name)


def _set_component_field(node: Handle, name: str, key: str, value: object) -> None:
    _component(node, name).update({key: value})
