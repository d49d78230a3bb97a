"""What a world knows of the recorder or the player that is attached to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from jostle.recording.actions import COMPONENT
from jostle.recording.checks import Checks
from jostle.recording.folder import TapedFolder
from jostle.recording.identities import Identities

if TYPE_CHECKING:
    from jostle.host import Host

T = TypeVar("T")


class Tape(ABC):
    def __init__(self, host: Host, folder: TapedFolder, identities: Identities) -> None:
        self.host, self.folder, self.identities = host, folder, identities
        self.checks = Checks(host)

    @abstractmethod
    def act(self, name: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
        """One of the actions is called, by anybody."""

    @abstractmethod
    def call_builtin(self, name: str, run: Callable[[], Any]) -> Any:
        """One of the game's own builtins is called."""

    @abstractmethod
    def run_on_tick(self, callbacks: Sequence[Callable[[], object]]) -> None:
        """The tick has come to the place for the game's own forces."""

    def use_component(self, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
        return self.act(COMPONENT, arguments, options)

    def claim(self, kind: type[T], number: int | None = None) -> T:
        return self.identities.claim(kind, number)
