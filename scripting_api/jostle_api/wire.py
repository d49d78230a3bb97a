"""Values on their way to and from Lua, as doubles in a shared buffer and one string of bytes.

lupa can mix up Python objects that it has handed to Lua, so none is handed over. Cell 0 holds where
the message ends, and cell 1 how many values it has. Each value is a tag and its numbers; text is a
length, to be taken from the bytes. A list or map is only its number in order of first mention, and
their items follow the values in that order. So cycles and shared parts survive, and neither side
recurses.
"""

from array import array
from collections.abc import Callable, Mapping
from typing import Any, Final, TypeAlias, TypeGuard

from jostle_api import signals
from jostle_api.colors import Color
from jostle_api.records import RECORDS
from jostle_api.values import Handle, Hit, checked_key, component_stand_in, opaque, simplified
from jostle_physics.component import Component
from jostle_physics.entity import Entity
from jostle_physics.errors import BadValueError
from jostle_physics.state import STRIDE
from jostle_physics.vectors import Vec3

NIL, FALSE, TRUE, NUMBER, STRING, VEC, COLOR = range(7)
NODE, DEPARTED, HIT, LIST, MAP, COMPONENT, OPAQUE = range(7, 14)
# From Lua only: a long string that was sent before, by its number among those.
REPEATED: Final = 14
# To Lua only: a record's name and fields as one text, and then a map.
RECORD: Final = 15
# To Lua only: a count, and that many numbers without tags.
NUMBERS: Final = 16
_LONG_STRING: Final = 256

_HEADER: Final = 2
_FIRST_CAPACITY: Final = 4096
_EXACT_INTEGERS: Final = 2.0**53


Remains: TypeAlias = tuple[str, list[str]]  # the name and tags of a node that has left


class Numbers(bytes):
    """Doubles that cross in one piece. Lua gets a plain table, with the count in `n`."""


class Wire:
    """One message at a time: each side reads all of one before anything else runs."""

    def __init__(
        self,
        signal_cells: "array[float]",
        node_by_id: Callable[[int, Remains | None], Handle],
        max_cells: int,
    ) -> None:
        self.cells = array("d", bytes(8 * _FIRST_CAPACITY))
        self._signals, self._node_by_id, self._max_cells = signal_cells, node_by_id, max_cells
        self._publish()

    def grow(self) -> bool:
        """Double the buffer, unless that would be more than scripts could hold."""
        if len(self.cells) >= self._max_cells:
            return False
        self.cells.frombytes(bytes(8 * len(self.cells)))
        self._publish()
        return True

    def _publish(self) -> None:
        address, capacity = self.cells.buffer_info()
        self._signals[signals.WIRE_ADDRESS] = address
        self._signals[signals.WIRE_CAPACITY] = capacity

    def write(self, value: object) -> bytes:
        """Put one value in the buffer, and return its strings."""
        writer = _Writer()
        writer.put(value)
        writer.put_items()
        numbers = array("d", writer.numbers)
        for place, block in reversed(writer.blocks):
            numbers[place:place] = array("d", block)
        self.write_doubles(numbers)
        return b"".join(writer.strings)

    def write_doubles(self, numbers: "array[float] | memoryview") -> None:
        while len(numbers) > len(self.cells):
            if not self.grow():
                raise BadValueError("is more data than scripts may hold (limits: memory)")
        memoryview(self.cells)[: len(numbers)] = numbers

    def raw(self) -> bytes:
        """The message's numbers as they are."""
        return self.cells[: int(self.cells[0])].tobytes()

    def read(self, strings: bytes) -> list[Any]:
        """The values that Lua has put in the buffer."""
        cells = self.cells
        reader = _Reader(cells[_HEADER : int(cells[0])].tolist(), strings, self._node_by_id)
        values = [reader.take() for _ in range(int(cells[1]))]
        reader.take_items()
        return values


def decode_text(written: bytes) -> str:
    return written.decode("utf-8", "surrogateescape")


def encode_text(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


def _is_map(container: object) -> TypeGuard[Mapping[Any, Any]]:
    kind = type(container)  # to ask an abstract class is slow
    return kind is dict or (kind is not list and isinstance(container, Mapping))


class _Writer:
    __slots__ = ("blocks", "containers", "numbered", "numbers", "strings")

    def __init__(self) -> None:
        self.numbers: list[float] = [0.0, 1.0]
        self.blocks: list[tuple[int, Numbers]] = []  # each with its place among the numbers
        self.strings: list[bytes] = []
        self.containers: list[Any] = []
        self.numbered: dict[int, int] = {}

    def put(self, value: Any) -> None:
        kind = type(value)
        if kind is float:
            self.numbers += (NUMBER, value)
        elif kind is int:
            self.numbers += (NUMBER, _as_double(value))
        elif kind is Vec3:
            self.numbers += (VEC, *value)
        elif value is None:
            self.numbers.append(NIL)
        elif kind is list or kind is dict:
            self._put_container(value)
        elif kind is Numbers:
            self.numbers += (NUMBERS, len(value) // 8)
            self.blocks.append((len(self.numbers), value))
        elif isinstance(value, Handle):
            self._put_node(value)
        elif kind is Hit:
            self.numbers.append(HIT)
            for field in value:
                self.put(field)
        elif kind is bool:
            self.numbers.append(TRUE if value else FALSE)
        elif isinstance(value, str):
            self.strings.append(encode_text(value))
            self.numbers += (STRING, len(self.strings[-1]))
        elif isinstance(value, int | float):
            self.numbers += (NUMBER, _as_double(value))
        else:
            self._put_rare(value)

    def _put_rare(self, value: Any) -> None:
        if isinstance(value, Entity):
            self._put_node(value.handle)
        elif isinstance(value, Color):
            self.numbers += (COLOR, *value)
        elif isinstance(value, Component):
            self.numbers.append(COMPONENT)
            self.put(value._entity)
            self.put(value.section)
        elif type(value) in RECORDS:
            self.numbers.append(RECORD)
            self.put(" ".join((RECORDS[type(value)], *value._fields)))
            self.put(value._asdict())
        elif (simple := simplified(value)) is value:
            self._put_container(value)
        else:
            self.put(simple)

    def _put_node(self, node: Handle) -> None:
        entity = node._entity
        if entity.alive:
            if not node._in_lua:
                node._in_lua = True
            self.numbers += (NODE, entity.id, entity.row * STRIDE)
            return
        self.numbers += (DEPARTED, entity.id)
        for part in (entity.name, len(entity.tags), *entity.tags):
            self.put(part)

    def _put_container(self, container: object) -> None:
        number = self.numbered.setdefault(id(container), len(self.containers))
        if number == len(self.containers):
            self.containers.append(container)
        self.numbers += (MAP if _is_map(container) else LIST, number)

    def put_items(self) -> None:
        put = self.put
        for container in self.containers:
            self.numbers.append(len(container))
            if _is_map(container):
                for key, value in container.items():
                    put(key if type(key) is str else checked_key(key))
                    put(value)
            else:
                for value in container:
                    put(value)


def _as_double(number: float) -> float:
    try:
        return float(number)
    except OverflowError:
        raise BadValueError("is a number too large for scripts") from None


class _Reader:
    __slots__ = ("_at", "_containers", "_long", "_next", "_node_by_id", "_strings")

    def __init__(
        self,
        numbers: list[float],
        strings: bytes,
        node_by_id: Callable[[int, Remains | None], Handle],
    ) -> None:
        self._next = iter(numbers).__next__
        self._strings, self._at, self._node_by_id = strings, 0, node_by_id
        self._containers: list[Any] = []
        self._long: list[str] = []

    def take(self) -> Any:
        tag = self._next()
        if tag <= TRUE:
            return None if tag == NIL else tag == TRUE
        if tag == HIT:
            return Hit(*[self.take() for _ in Hit._fields])
        if tag == COMPONENT:
            return component_stand_in(self.take(), self.take())
        number = self._next()
        if tag == NUMBER:
            return int(number) if number.is_integer() and abs(number) <= _EXACT_INTEGERS else number
        if tag == VEC:
            return Vec3(number, self._next(), self._next())
        if tag == NODE:
            return self._node_by_id(int(number), None)
        if tag in (STRING, OPAQUE):
            start, self._at = self._at, self._at + int(number)
            text = self._strings[start : self._at].decode("utf-8", "surrogateescape")
            if number >= _LONG_STRING:
                self._long.append(text)
            return text if tag == STRING else opaque(text)
        if tag == REPEATED:
            return self._long[int(number)]
        if tag == COLOR:
            return Color(number, self._next(), self._next(), self._next())
        if tag == DEPARTED:
            name = self.take()
            return self._node_by_id(int(number), (name, [self.take() for _ in range(self.take())]))
        if number == len(self._containers):
            self._containers.append([] if tag == LIST else {})
        return self._containers[int(number)]

    def take_items(self) -> None:
        take = self.take
        for container in self._containers:
            count = range(int(self._next()))
            if type(container) is list:
                container.extend([take() for _ in count])
            else:
                container.update([(take(), take()) for _ in count])
