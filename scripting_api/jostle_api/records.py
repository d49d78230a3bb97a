"""Results with named fields: a NamedTuple in Python, a table in Lua, a map in behaviors.

Every language reads the fields in any spelling, and the behavior checker knows their types.
"""

import re
from typing import Any, Final, TypeVar

from jostle_physics.spelling import did_you_mean, fold

R = TypeVar("R", bound=tuple[Any, ...])

# Each class, with its name in the behavior checker's words.
RECORDS: Final[dict[type[Any], str]] = {}


def record(kind: type[R]) -> type[R]:
    """Declare a NamedTuple that builtins return. Its nodes are handles, not entities."""
    name = RECORDS[kind] = re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__).lower()
    fields: tuple[str, ...] = vars(kind)["_fields"]
    places = {fold(field): place for place, field in enumerate(fields)}

    def any_spelling(self: R, key: str) -> Any:
        if key.startswith("_") or fold(key) not in places:
            raise AttributeError(f"{name} has no field '{key}'{did_you_mean(key, fields)}")
        return self[places[fold(key)]]

    type.__setattr__(kind, "__getattr__", any_spelling)
    return kind
