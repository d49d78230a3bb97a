"""How much a game's scripts may ask of the machine."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean, fold

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    """Each is far above what an ordinary game needs, and low enough to fail within a moment."""

    steps: int = 10_000_000  # loop turns and calls in one hook call
    memory: int = 256 * MEGABYTE  # bytes, for all scripts together
    nodes: int = 200_000  # alive at once
    events: int = 100_000  # emitted in one tick; also the timers that one script may have pending
    source: int = 2 * MEGABYTE  # bytes in one script file
    nesting: int = 150  # of blocks, brackets and nodes; Lua's own parser stops at 200
    failures: int = 5  # in a row, before an instance is suspended

    @classmethod
    def of(cls, settings: Mapping[str, float] | None) -> Self:
        """The defaults, with a host's `limits` option applied."""
        if not isinstance(settings, Mapping | None):
            raise BadTypeError(f"limits must be a dict, not {values.describe(settings)}")
        names = [field.name for field in fields(cls)]
        chosen: dict[str, int] = {}
        for name, value in (settings or {}).items():
            if fold(str(name)) not in names:
                advice = did_you_mean(str(name), names) or f"; the limits are {', '.join(names)}"
                raise BadValueError(f"limits: there is no limit '{name}'{advice}")
            try:
                chosen[fold(name)] = values.integer(value, 1)
            except (BadValueError, BadTypeError) as error:
                raise type(error)(f"limits: {name} {error}") from None
        if chosen.get("memory", MEGABYTE) < MEGABYTE:
            raise BadValueError(f"limits: memory is in bytes, and must be at least {MEGABYTE}")
        return cls(**chosen)
