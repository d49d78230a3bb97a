"""What builtins need of the host."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol

from jostle_api.drawing import Canvas
from jostle_physics.entity import Entity
from jostle_physics.settings import WorldSettings
from jostle_physics.simulation import Simulation
from jostle_physics.vectors import Vec3


class Nodes(Protocol):
    @property
    def doomed(self) -> Mapping[int, Entity]:
        """By id, those that were destroyed in this tick, and are still in the world."""

    def resolve(self, value: object, near: Entity | None = None) -> Entity:
        """The node in the world that a handle, id, name or hit stands for, or an error."""

    def exists(self, value: object) -> bool: ...

    def named(self, name: str) -> Collection[Entity]: ...

    def tagged(self, tag: str) -> Collection[Entity]: ...


class Population(Protocol):
    def spawn(
        self,
        prefab: str | Mapping[str, Any],
        point: Vec3 | None,
        overrides: Mapping[str, Any],
        parent: Entity | None,
    ) -> Entity: ...

    def destroy(self, entity: Entity) -> None: ...

    def tell_activity(self, root: Entity) -> None: ...


class Mouse(Protocol):
    buttons: tuple[str, ...]  # the keys, by number
    point: Vec3
    screen: Vec3
    delta: Vec3
    is_locked: bool


class Input(Protocol):
    @property
    def mouse(self) -> Mouse: ...

    def is_down(self, name: str) -> bool: ...

    def was_pressed(self, name: str) -> bool: ...

    def was_released(self, name: str) -> bool: ...

    def is_active(self, action: str) -> bool: ...

    def axis(self, name: str) -> float | Vec3: ...


class Events(Protocol):
    def tell_host(self, name: str, data: object, sender: Entity | None) -> None: ...

    def emit(self, name: str, data: object, sender: Entity | None, to: Entity | None) -> None: ...


class Journal(Protocol):
    def write(self, text: str, speaker: Entity | None) -> None: ...


class Ticker(Protocol):
    time_scale: float
    physics_steps: int | None

    def set_paused(self, paused: bool) -> None: ...


class Levels(Protocol):
    @property
    def current(self) -> str: ...

    def ask_for(self, name: str) -> None: ...


class Saves(Protocol):
    def get(self, key: str) -> Any: ...

    def set(self, key: str, value: object) -> None: ...


class View(Protocol):
    def get(self, name: object) -> Any: ...

    def set(self, name: object, value: object) -> None: ...

    def shift(self, offset: Vec3) -> None: ...


class Game(Protocol):
    @property
    def saves(self) -> Saves: ...
    @property
    def view(self) -> View: ...
    @property
    def canvas(self) -> Canvas: ...
    @property
    def levels(self) -> Levels: ...
    @property
    def ticker(self) -> Ticker: ...
    @property
    def settings(self) -> WorldSettings: ...
    @property
    def physics(self) -> Simulation: ...
    @property
    def nodes(self) -> Nodes: ...
    @property
    def population(self) -> Population: ...
    @property
    def input(self) -> Input: ...
    @property
    def events(self) -> Events: ...
    @property
    def journal(self) -> Journal: ...

    def call_own_builtin(self, name: str, run: Callable[[], Any]) -> Any:
        """Run one of the game's own builtins, unless a recording answers for it."""
