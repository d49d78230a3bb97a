"""Lists and maps that a field gives as copies. They refuse a change, which would do nothing."""

from collections.abc import Iterable
from typing import Any, NoReturn, TypeVar

from jostle_physics.errors import BadTypeError

Item = TypeVar("Item")


def _refuse(*_arguments: object, **_keywords: object) -> NoReturn:
    raise BadTypeError(
        "this is a read-only copy of a field; assign a whole new value to the field, "
        "starting from `.copy()` if you like"
    )


class CopiedList(list[Item]):
    __slots__ = ()
    __setitem__ = __delitem__ = __imul__ = _refuse
    append = extend = insert = remove = pop = clear = sort = reverse = _refuse

    def __iadd__(self, more: Iterable[Item]) -> list[Item]:  # type: ignore[override, misc]
        return [*self, *more]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.copy(),)


class CopiedMap(dict[str, Item]):
    __slots__ = ()
    __setitem__ = __delitem__ = update = setdefault = pop = popitem = clear = _refuse

    def __ior__(self, more: Any) -> dict[str, Item]:  # type: ignore[override, misc]
        return {**self, **dict(more)}

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)
