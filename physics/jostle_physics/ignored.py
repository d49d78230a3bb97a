"""The pairs of bodies that pass through each other."""

from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.world import World


class IgnoredPairs:
    def __init__(self, world: World) -> None:
        self._world = world
        self.partners: dict[Entity, dict[Entity, frozenset[str]]] = {}  # with the reasons

    def set(self, first: Entity, second: Entity, ignored: bool, reason: str = "game") -> None:
        """They meet again once no reason is left."""
        if first is second:
            raise BadValueError(f"both are {first.label}, or its parts, which never meet")
        before = self.partners.get(first, {}).get(second, frozenset())
        if ignored != (reason in before):
            self._give(first, second, before ^ {reason})

    def _give(self, first: Entity, second: Entity, reasons: frozenset[str]) -> None:
        was_ignored = second in self.partners.get(first, ())
        for one, other in ((first, second), (second, first)):
            if reasons:
                self.partners.setdefault(one, {})[other] = reasons
            else:
                del self.partners[one][other]
                if not self.partners[one]:
                    del self.partners[one]
        if was_ignored != bool(reasons):
            self._world.ignore_pair(first.row, second.row, bool(reasons))

    def forget(self, entity: Entity) -> None:
        """Its row is about to be free for another."""
        for other in list(self.partners.get(entity, ())):
            self._give(entity, other, frozenset())

    def state(self) -> object:
        return sorted((one.id, other.id) for one in self.partners for other in self.partners[one])
