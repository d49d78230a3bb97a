"""`--trace NODE.FIELD`: values read after every tick, as a table."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final, TypeAlias

from jostle import Host, Node
from jostle_api.colors import Color
from jostle_physics.component import Component
from jostle_physics.components import COMPONENTS
from jostle_physics.errors import BadValueError, JostleError
from jostle_physics.spelling import did_you_mean
from jostle_physics.vectors import Vec3

Cell: TypeAlias = float | str | None

# What a spreadsheet would take for a formula, a number or a date.
_NOT_PLAIN: Final = re.compile(r"\s*[=+\-@]|[\t\r]|[\d\s.,:/%eE+-]*\d[\d\s.,:/%eE+-]*$")


def _field(holder: Node | Component, name: str) -> Any:
    """Unlike a node's own attributes, this also finds the top-level locals of its Lua scripts."""
    try:
        return getattr(holder, name)
    except AttributeError:
        if not isinstance(holder, Node):
            raise
        for script in holder.scripts:
            state = script.state
            if name in state or name in holder._game.library.units[script.file].local_slots:
                return state.get(name)
        raise


def _member(value: Any, name: str) -> Any:
    if value is None or isinstance(value, Mapping):
        return None if value is None else value.get(name)
    if isinstance(value, Node | Component) and not name.startswith("_"):
        if not callable(found := _field(value, name)):
            return found
        raise BadValueError(f"'{name}' is a function, not a field")
    names = value._fields if isinstance(value, Vec3 | Color) else ()
    if name not in names:
        raise BadValueError(f"there is no field '{name}' in it{did_you_mean(name, names)}")
    return getattr(value, name)


def _cells(label: str, value: object) -> dict[str, Cell]:
    if isinstance(value, Vec3 | Color):
        return {f"{label}.{name}": part for name, part in value._asdict().items()}
    if value is None or isinstance(value, int | float | str):
        return {} if value is None else {label: value}
    if isinstance(value, Node):
        return {label: value.name}
    plain = value.copy() if hasattr(value, "copy") else value
    return {label: json.dumps(plain, default=str, skipkeys=True, ensure_ascii=False)}


class _Trace:
    def __init__(self, host: Host, label: str) -> None:
        self._host, self.label = host, label
        self.columns: dict[str, None] = {}
        parts = label.split(".")
        if len(parts) < 2 or not parts[-1]:
            raise BadValueError("it must be NODE.FIELD, such as player.position")
        # A node's name may have dots in it.
        for cut in range(len(parts) - 1, 0, -1):
            self._name, self._path = ".".join(parts[:cut]), parts[cut:]
            if (node := host.find(self._name)) is not None:
                self._node = node
                break
        else:
            advice = did_you_mean(parts[0], [node.name for node in host.nodes])
            raise BadValueError(f"there is no node named '{parts[0]}'{advice}")
        self._check()

    def _check(self) -> None:
        first = self._path[0]
        if first in COMPONENTS and getattr(self._node, first) is None:
            raise BadValueError(f"node '{self._name}' has no {first}")
        if isinstance(value := self._value(), Component):
            raise BadValueError(f"name one of its fields: {', '.join(value.fields)}")

    def _value(self) -> object:
        value: object = self._node
        for name in self._path:
            value = _member(value, name)
        return value

    def read(self) -> dict[str, Cell]:
        """Nothing while its node or field is gone. A new node of the same name takes over."""
        if not self._node.alive:
            self._node = self._host.find(self._name) or self._node
        try:
            cells = _cells(self.label, self._value()) if self._node.alive else {}
        except (JostleError, AttributeError):
            return {}
        self.columns.update(dict.fromkeys(cells))
        return cells


class Traces:
    """Rows wait in a temporary file, as a variable may turn out to be a vector only later."""

    def __init__(self, host: Host, labels: Sequence[str]) -> None:
        self._host, self._traces = host, []
        for label in dict.fromkeys(labels):
            try:
                self._traces.append(_Trace(host, label))
            except (JostleError, AttributeError) as error:
                raise BadValueError(f"cannot trace '{label}': {error}") from None
        self._spool = tempfile.TemporaryFile("w+")  # noqa: SIM115 (`close` does)

    def close(self) -> None:
        self._spool.close()

    def tick(self) -> None:
        row: dict[str, Cell] = {"tick": self._host.tick, "time": self._host.time}
        for trace in self._traces:
            row |= trace.read()
        self._spool.write(json.dumps(row) + "\n")

    @property
    def columns(self) -> dict[str, list[str]]:
        """By trace."""
        return {trace.label: list(trace.columns) or [trace.label] for trace in self._traces}

    def rows(self) -> Iterator[dict[str, Cell]]:
        self._spool.seek(0)
        return map(json.loads, self._spool)

    def csv_lines(self) -> Iterator[str]:
        traced = (name for names in self.columns.values() for name in names)
        header = list(dict.fromkeys(["tick", "time", *traced]))
        yield csv_line(header)
        for row in self.rows():
            yield csv_line([row.get(name) for name in header])


def csv_line(cells: Sequence[Cell]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_for_spreadsheets, cells))
    return line.getvalue().removesuffix("\r\n") + "\n"


def _for_spreadsheets(cell: Cell) -> Cell:
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"'{cell}" if isinstance(cell, str) and _NOT_PLAIN.match(cell) else cell
