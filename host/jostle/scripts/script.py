"""One instance of a script, as Python sees it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, Never

from jostle.arguments import checked
from jostle.recording.actions import recorded
from jostle_api.calling import prefixed
from jostle_api.values import copy_data
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError, RemovedError
from jostle_physics.spelling import did_you_mean

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.node import Node
    from jostle.scripts.attachments import Attachment
    from jostle.scripts.units import Program


class Script:
    """A Lua file or a behavior, attached to a node."""

    __slots__ = ("__weakref__", "_attached", "_attachment", "_id", "_program")

    _id: int
    _attachment: Attachment
    _program: Program
    _attached: bool

    def __init__(self, *_arguments: Never, **_options: Never) -> None:
        raise BadTypeError("a Script cannot be made directly; use node.attach")

    @classmethod
    def _of(cls, id: int, attachment: Attachment, program: Program) -> Script:
        tape = attachment.node._game.tape
        script = tape.claim(cls, id) if tape else object.__new__(cls)
        script._id, script._attachment, script._program = id, attachment, program
        script._attached = True
        return script

    def __repr__(self) -> str:
        return f"<Script {self.name!r} on {self.node.name!r}>"

    @property
    def name(self) -> str:
        """The behavior's name, or else the file's stem."""
        return self._program.name

    @property
    def file(self) -> str:
        """Its path from the scene's folder."""
        return self._attachment.file

    @property
    def node(self) -> Node:
        return self._attachment.node

    @property
    def state(self) -> dict[str, Any]:
        """A copy of its variables as plain data: top-level locals included, functions left out."""
        return dict(copy_data(self._inspect("variables"), skip_opaque=True))

    @property
    def params(self) -> MutableMapping[str, Any]:
        """Its params. A value written here is checked, and the script sees it at once."""
        return _Params(self)

    @params.setter
    def params(self, given: Mapping[str, Any]) -> None:
        """Those that are left out keep their values."""
        if not isinstance(given, Mapping):
            raise BadTypeError(f"params must be a map, not {values.describe(given)}")
        _Params(self).update(given)

    @property
    def suspended(self) -> bool:
        """Whether it waits for a reload, having failed to load or failed too often in a row."""
        return bool(self._inspect("is_suspended"))

    @recorded
    def call(self, name: str, *args: object) -> Any:
        """Call one of its functions, and return the result as plain data.

        If the function fails, that is a script error like any other, and the result is None.
        """
        self._game.physics.refuse_in_mid_step("call a script")
        name = checked("the function's name", values.string, name)
        try:
            arguments = copy_data(args)
        except BadTypeError as error:
            raise prefixed(f"the arguments of {name}", error) from None
        found, _, result = self._inspect("call", name, arguments)
        if not found and not self.suspended:
            advice = did_you_mean(name, sorted(self._inspect("function_names")))
            raise BadValueError(f"{self.file} has no function '{name}'{advice}")
        self._game.raise_if_strict()
        return copy_data(result, skip_opaque=True)

    @recorded
    def _set_param(self, name: str, value: object) -> None:
        name = checked("a param's name", values.string, name)
        try:
            value = copy_data(value)
        except BadTypeError as error:
            raise prefixed(f"param '{name}'", error) from None
        if problem := self._inspect("set_param", name, value):
            raise BadValueError(problem)

    @property
    def _game(self) -> Game:
        return self.node._game

    def _retire(self) -> None:
        self._attached = False

    def _inspect(self, entry: str, *arguments: object) -> Any:
        if not self._attached:
            raise RemovedError(f"script '{self.name}' is no longer on node '{self.node.name}'")
        return self._game.runtime.inspect(entry, self._id, *arguments)


class _Params(MutableMapping[str, Any]):
    def __init__(self, script: Script) -> None:
        self._script = script

    def _values(self) -> dict[str, Any]:
        return dict(copy_data(self._script._inspect("params"), skip_opaque=True))

    def __getitem__(self, name: str) -> Any:
        return self._values()[name]

    def __setitem__(self, name: str, value: object) -> None:
        self._script._set_param(name, value)

    def __delitem__(self, name: str) -> None:
        raise BadTypeError("a param cannot be removed; its script declares it")

    def __iter__(self) -> Iterator[str]:
        return iter(self._values())

    def __len__(self) -> int:
        return len(self._values())

    def __repr__(self) -> str:
        return repr(self._values())
