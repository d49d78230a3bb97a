"""Layers as bits, and which of them ignore each other."""

from collections.abc import Iterable

from jostle_physics.settings import WorldSettings
from jostle_physics.world import ALL_LAYERS


class Layers:
    def __init__(self, settings: WorldSettings) -> None:
        self._parse = settings.parse_layer
        self.bits = {name: 1 << place for place, name in enumerate(settings.all_layers)}
        self.meets = dict.fromkeys(self.bits, ALL_LAYERS)
        self.edition = 0  # rises when the pairs that meet have changed
        for first, second in settings.ignore_pairs:
            self.ignore(first, second, True)

    def add(self, name: str) -> None:
        self.bits[name], self.meets[name] = 1 << len(self.bits), ALL_LAYERS

    def ignore(self, first: str, second: str, ignored: bool) -> None:
        first, second = self._parse(first), self._parse(second)
        self.edition += 1
        for layer, other in ((first, second), (second, first)):
            self.meets[layer] |= self.bits[other]
            if ignored:
                self.meets[layer] ^= self.bits[other]

    def mask(self, names: Iterable[str]) -> int:
        """The bits of some layers, or of one."""
        names = [names] if isinstance(names, str) else names
        return sum({self.bits[self._parse(name)] for name in names})
