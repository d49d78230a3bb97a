"""The one spelling rule: `gravity_scale`, `gravityScale` and `GRAVITYSCALE` are the same name."""

from collections.abc import Iterable
from difflib import get_close_matches


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return name.replace("_", "").lower()


def nearest(name: str, choices: Iterable[str]) -> str | None:
    """The choice that `name` is most likely a misspelling of."""
    by_fold = {fold(choice): choice for choice in choices}
    matches = get_close_matches(fold(name)[:100], by_fold, n=1, cutoff=0.6)
    return by_fold[matches[0]] if matches else None


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A clause to end a message with, or nothing when no choice is near."""
    match = nearest(name, choices)
    return f"; did you mean '{match}'?" if match else ""
