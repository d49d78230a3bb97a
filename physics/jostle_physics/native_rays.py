"""The contract by which a back end lets LuaJIT cast rays without entering Python."""

from abc import ABC, abstractmethod
from collections.abc import Mapping


class NativeRays(ABC):
    """`source` is a LuaJIT chunk. Given the FFI, `numbers` and `learn`, it returns `cast`.

    `cast(ray, accept)` is `World.raycast`, to the last bit. It reads `x y z`, `dx dy dz`, `reach`,
    `layers`, `triggers` and `skip_body` (-1 for none) from the table `ray`. For a hit it writes
    `px py pz`, `nx ny nz` and `distance` there, and returns true: the collider is the last that
    `accept` was asked about. For a miss it returns false, and nil if `World.raycast` must be asked.

    The addresses among `numbers` are good for as long as this object is held.
    """

    source: bytes
    numbers: Mapping[str, float]

    @abstractmethod
    def learn(self) -> None:
        """Tell the chunk what it lacks about the thing that it has just hit."""

    @abstractmethod
    def suspend(self, suspended: bool) -> None:
        """While suspended, `cast` returns nil."""
