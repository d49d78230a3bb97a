"""Descriptions of nodes, with nothing left to look up."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from jostle.scene.containers import copy_plain
from jostle.scene.errors import Place
from jostle_api.colors import Color
from jostle_physics.vectors import ONE, ZERO, Vec3


@dataclass(frozen=True, slots=True)
class ScriptSpec:
    """One entry of a node's `scripts`."""

    file: str  # canonical
    behavior: str | None = None  # None is all that the file holds
    _params: dict[str, Any] = field(default_factory=dict, hash=False)

    @property
    def params(self) -> dict[str, Any]:
        """A copy, for the caller to keep."""
        return dict(copy_plain(self._params)) if self._params else {}


@dataclass(frozen=True, slots=True)
class NodeSpec:
    """A node with its prefab and preset worked in.

    Instances of a prefab share its children, so one spec may stand for many nodes. Specs are equal
    when they describe the same node, wherever they were written.
    """

    name: str = "node"
    position: Vec3 = ZERO
    rotation: Vec3 = ZERO  # degrees
    scale: Vec3 = ONE
    color: Color | None = None
    tags: tuple[str, ...] = ()
    layer: str | None = None  # None follows from the components
    enabled: bool = True
    process: str = "pausable"
    _data: dict[Any, Any] = field(default_factory=dict, hash=False)
    scripts: tuple[ScriptSpec, ...] = ()
    # Parsed values, for just the fields that were given.
    components: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, hash=False)
    children: tuple["NodeSpec", ...] = ()
    # `origin.error(field, problem)` makes a SceneError about this node.
    origin: Place = field(default=Place(), compare=False)
    # How many nodes this is, and how many levels, with its descendants.
    count: int = field(init=False, default=1, compare=False)
    depth: int = field(init=False, default=1, compare=False)

    def __post_init__(self) -> None:
        if self.children:
            object.__setattr__(self, "count", 1 + sum(child.count for child in self.children))
            object.__setattr__(self, "depth", 1 + max(child.depth for child in self.children))

    @property
    def data(self) -> dict[Any, Any]:
        """A copy, for the caller to keep."""
        return dict(copy_plain(self._data))


def walk(roots: Iterable[NodeSpec]) -> Iterator[NodeSpec]:
    """Every node, each before its children."""
    pending = list(roots)[::-1]
    while pending:
        spec = pending.pop()
        yield spec
        pending.extend(reversed(spec.children))
