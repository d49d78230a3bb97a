"""What a recording notes of the state each second, and how a difference from it is named.

Besides the state hash, a small world's values are kept as text, each only when it has changed.
That would hold up a large world, which gets two bytes for each node's pose and motion.
"""

from __future__ import annotations

from base64 import b64decode, b64encode
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from jostle.recording.facts import facts_of, first_difference, label
from jostle_physics import state

if TYPE_CHECKING:
    from jostle.host import Host

MOST_NODES_IN_FULL: Final = 25
_DIGEST: Final = np.dtype(">u2")
_MIXER: Final = 0x9E3779B97F4A7C15  # odd, so that no bit of a product is lost
_UNNAMED: Final = "the state hash differs, in something that the recording does not name"


class Checks:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._values: dict[str, str] = {}  # as of the last check

    def take(self) -> dict[str, Any]:
        check: dict[str, Any] = {"hash": self._host.state_hash()}
        if len(self._host._game.nodes.present) > MOST_NODES_IN_FULL:
            return {**check, "nodes": b64encode(self._digests().tobytes()).decode()}
        before, self._values = self._values, facts_of(self._host)
        changes = {key: text for key, text in self._values.items() if before.get(key) != text}
        return {
            **check,
            "values": changes | {key: None for key in before if key not in self._values},
        }

    def follow(self, check: dict[str, Any]) -> None:
        """Take in a recorded check."""
        merged = {**self._values, **check.get("values", {})}
        self._values = {key: text for key, text in merged.items() if text is not None}

    def difference(self, check: dict[str, Any]) -> str | None:
        """How the world differs from the check that was followed last, if it does."""
        if check["hash"] == self._host.state_hash():
            return None
        if "values" in check:
            return first_difference(self._values, facts_of(self._host)) or _UNNAMED
        then, now = np.frombuffer(b64decode(check["nodes"]), _DIGEST), self._digests()
        if len(then) != len(now):
            return f"there were {len(then):,} nodes, and are now {len(now):,}"
        for node, differs in zip(self._host._game.nodes.present.values(), then != now, strict=True):
            if differs:
                return f"the pose or motion of {label(node)} differs"
        return _UNNAMED

    def _digests(self) -> NDArray[np.uint16]:
        game = self._host._game
        rows = game.physics.table.rows[[node._entity.row for node in game.nodes.present.values()]]
        rows += 0.0  # no negative zeros
        rows[:, state.POSE] = 0
        bits = rows.view(np.uint64)
        weights = np.cumprod(np.full(bits.shape[1], _MIXER, np.uint64))
        mixed: NDArray[np.uint64] = ((bits ^ (bits >> 32)) * weights).sum(axis=1)
        return (mixed >> 48).astype(_DIGEST)
