"""The scene's tree of nodes as the file has it, whatever the game has done to them since."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from jostle.scene import NodeSpec
from jostle.scene.specs import walk
from jostle_physics.entity import Entity

if TYPE_CHECKING:
    from jostle.node import Node
    from jostle.scripts.attachments import Attachment


@dataclass(eq=False, slots=True)
class Placed:
    """One node of the file."""

    spec: NodeSpec
    parent: Placed | None
    # With those that the spec only implies, such as a lone body's collider.
    kinds: tuple[str, ...]
    always: bool
    node: Node | None = None
    attachments: Sequence[Attachment] = ()  # one for each of the spec's scripts
    children: list[Placed] = field(default_factory=list)

    @property
    def living(self) -> Node | None:
        """Its node, unless the game has destroyed that."""
        return self.node if self.node is not None and self.node.alive else None

    @property
    def components(self) -> dict[str, Mapping[str, Any]]:
        return {kind: self.spec.components.get(kind, {}) for kind in self.kinds}


def place(roots: Sequence[NodeSpec], entities: Iterable[Entity]) -> list[Placed]:
    """Each node before its children. `entities` have just been made of `roots`, in that order."""
    placed: dict[Entity | None, Placed] = {}
    for spec, entity in zip(walk(roots), entities, strict=True):
        parent = placed.get(entity.parent)
        always = spec.process == "always" or (parent is not None and parent.always)
        placed[entity] = Placed(spec, parent, tuple(entity.components), always, entity.handle)
        if parent is not None:
            parent.children.append(placed[entity])
    return list(placed.values())


def roots_of(placed: Iterable[Placed]) -> Iterator[Placed]:
    return (each for each in placed if each.parent is None)
