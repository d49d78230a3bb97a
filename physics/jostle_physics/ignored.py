"""The pairs of bodies that pass through each other."""

from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.world import World


class IgnoredPairs:
    def __init__(self, world: World) -> None:
        self._world = world
        self.partners: dict[Entity, dict[Entity, None]] = {}

    def set(self, first: Entity, second: Entity, ignored: bool) -> None:
        if first is second:
            raise BadValueError(f"both are {first.label}, or its parts, which never meet")
        if ignored == (second in self.partners.get(first, ())):
            return
        for one, other in ((first, second), (second, first)):
            if ignored:
                self.partners.setdefault(one, {})[other] = None
            else:
                del self.partners[one][other]
                if not self.partners[one]:
                    del self.partners[one]
        self._world.ignore_pair(first.row, second.row, ignored)

    def forget(self, entity: Entity) -> None:
        """Its row is about to be free for another."""
        for other in list(self.partners.get(entity, ())):
            self.set(entity, other, False)

    def state(self) -> object:
        return sorted((one.id, other.id) for one in self.partners for other in self.partners[one])
