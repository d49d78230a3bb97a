"""Indexing the state table by many rows at once."""

from jostle_physics.world import Rows


def span(rows: Rows) -> slice | Rows:
    """Ascending rows as a slice if they have no gaps: that is several times quicker to index by."""
    first, last = int(rows[0]), int(rows[-1])
    return slice(first, last + 1) if last - first + 1 == len(rows) else rows
