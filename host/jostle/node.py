"""A node, as Python sees it. Scripts reach the same fields through the same code."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, Never, TypeVar, cast

from jostle.arguments import checked_path
from jostle.files import FileError
from jostle.node_fields import NODE_FIELDS, NodeField, read_only, refuse_departed
from jostle.node_footing import FootingFields
from jostle.node_motion import MotionFields
from jostle.node_traits import TraitFields
from jostle.recording.actions import recorded
from jostle.scripts.attachments import Attachment
from jostle.scripts.script import Script
from jostle_api.calling import prefixed
from jostle_api.colors import Color
from jostle_api.values import Handle, copy_data
from jostle_physics import values
from jostle_physics.component import Component
from jostle_physics.components import COMPONENTS
from jostle_physics.components.body import Body
from jostle_physics.components.character import Character
from jostle_physics.components.cloth import Cloth
from jostle_physics.components.collider import Collider
from jostle_physics.components.field import ForceField
from jostle_physics.components.joint import Joint
from jostle_physics.components.nav_agent import NavAgent
from jostle_physics.components.spawner import Spawner
from jostle_physics.components.thruster import Thruster
from jostle_physics.components.water import Water
from jostle_physics.entity import Entity
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean, fold
from jostle_physics.state import StateTable

if TYPE_CHECKING:
    from jostle.game import Game

C = TypeVar("C", bound=Component)


class NoSuchFieldError(BadValueError, AttributeError):
    """A name is neither a field of a node nor a variable of its scripts."""


def _component(kind: type[C]) -> NodeField[C | None, Never]:
    return read_only(
        f"{kind.section}?",
        f"Its {kind.section}, if it has one.",
        lambda node: cast("C | None", node._entity.components.get(kind.section)),
    )


class Node(Handle, MotionFields, FootingFields, TraitFields):
    """A thing in the world. One node is one object, so `==` holds and it works as a key.

    Any name that is not a field is a variable of the node's scripts.
    """

    __slots__ = ("_always", "_color", "_game", "_hooks", "_places", "_scripts")

    _game: Game
    _color: Color | None
    _always: bool  # its scripts run while the game is paused
    _scripts: tuple[Script, ...]
    _hooks: Collection[str]  # those that any of its scripts has
    _places: int  # how many scripts it has ever had

    def __init__(self, *_arguments: Never, **_options: Never) -> None:
        raise BadTypeError("a Node cannot be made directly; use host.spawn or host.adopt")

    @classmethod
    def _of(
        cls,
        game: Game,
        entity: Entity,
        color: Color | None,
        in_lua: bool = False,
        always: bool = False,
        hooks: Collection[str] = (),
        owed: int = 0,
    ) -> Node:
        """`owed` counts the scripts, with these hooks, that only Lua knows so far."""
        # One that is made up for a departed node's id is not that node's own object.
        tape = game.tape if entity._table is game.physics.table else None
        if tape:
            node = tape.claim(cls, entity.id)
            object.__setattr__(node, "__class__", _Unguarded)
        else:
            node = object.__new__(_Unguarded)
        node._game, node._entity, node._color = game, entity, color
        node._in_lua, node._always, node._hooks = in_lua, always, hooks
        node._places = owed
        if not owed:
            node._scripts = ()
        node.__class__ = cls
        return node

    @classmethod
    def _departed(cls, game: Game, id: int, name: str, tags: list[str]) -> Node:
        """Stands for a node that has left the world, and that only a script or a log remembers."""
        entity = Entity(StateTable(1), id, name, tags)
        entity.alive = False
        node = entity.handle = cls._of(game, entity, None)
        return node

    def _retire(self) -> None:
        """A rewind has gone back to before it was made."""
        self._entity.alive, self._scripts = False, ()

    def __repr__(self) -> str:
        return f"<Node {self.id} {self.name!r}{'' if self.alive else ' (destroyed)'}>"

    def __copy__(self) -> Node:
        return self

    def __deepcopy__(self, _memo: object) -> Node:
        """So that a game can copy a script's state, or an event, that holds nodes."""
        return self

    def __str__(self) -> str:
        return self.name

    # Spelled out for type checkers; the end of this file adds any other kind of component.
    body = _component(Body)
    cloth = _component(Cloth)
    character = _component(Character)
    collider = _component(Collider)
    field = _component(ForceField)
    joint = _component(Joint)
    nav_agent = _component(NavAgent)
    spawner = _component(Spawner)
    thruster = _component(Thruster)
    water = _component(Water)

    @property
    def native(self) -> Any:
        """The physics engine's own body, if the node has one."""
        return self._game.physics.native(self._entity)

    def has_tag(self, tag: str) -> bool:
        return tag in self._entity.tags

    def add_tag(self, tag: str) -> None:
        self.tags = [*self.tags, tag]

    def remove_tag(self, tag: str) -> None:
        self.tags = [each for each in self.tags if each != tag]

    def children(self) -> list[Node]:
        refuse_departed(self, "children")
        return [child.handle for child in self._entity.children if child.handle.alive]

    def get_child(self, name: str) -> Node | None:
        """The child with this name, or else the nearest such descendant."""
        refuse_departed(self, "get_child")
        below = (each.handle for each in self._entity.subtree()[1:] if each.name == name)
        return next((node for node in below if node.alive), None)

    def get_component(self, name: str) -> Component | None:
        refuse_departed(self, "get_component")
        is_body = isinstance(name, str) and fold(name) == "rigidbody"
        try:
            kind = "body" if is_body else values.choice(name, list(COMPONENTS))
        except (BadTypeError, BadValueError) as error:
            raise prefixed("a component's name", error) from None
        return self._entity.components.get(kind)

    @recorded
    def set_joint(self, fields: Mapping[str, Any] | None = None, **more: Any) -> None:
        """Give it a joint, in place of any that it has. Without fields, remove its joint."""
        refuse_departed(self, "set_joint")
        if not isinstance(fields, Mapping | None):
            raise BadTypeError(f"a joint's fields must be a map, not {values.describe(fields)}")
        if fields is None and not more:
            self._game.physics.remove_component(self._entity, "joint")
        else:
            parsed = Joint.parse({**(fields or {}), **more})
            self._game.physics.add_component(self._entity, "joint", parsed)

    @recorded
    def destroy(self) -> None:
        """It stops existing at once, and leaves the world with its children as the tick ends."""
        if self.alive:
            self._game.population.destroy(self._entity)

    @property
    def scripts(self) -> list[Script]:
        """In the order of attachment."""
        refuse_departed(self, "scripts")
        return list(self._scripts)

    def script(self, name: str) -> Script | None:
        """The script with this behavior name, file stem or path."""
        by_name = (each for each in self.scripts if each.name == name)
        units = self._game.library.units
        by_file = (each for each in self.scripts if name in (each.file, units[each.file].stem))
        return next(by_name, None) or next(by_file, None)

    @recorded
    def attach(
        self, file: str | os.PathLike[str], params: Mapping[str, Any] | None = None
    ) -> Script | None:
        """Attach a Lua file, or every behavior of a file, and return the first instance."""
        refuse_departed(self, "attach")
        game = self._game
        checked_path("a script's file", file)
        if not isinstance(params, Mapping | None):
            raise BadTypeError(f"params must be a map, not {values.describe(params)}")
        try:
            attachment = Attachment(
                self, game.library.locate_script(os.fspath(file)), None, copy_data(params or {})
            )
        except FileError as error:
            raise BadValueError(str(error)) from None
        except BadTypeError as error:
            raise prefixed("params", error) from None
        game.runtime.attach(game.attachments.add(attachment))
        game.raise_if_strict()
        return next(iter(attachment.scripts), None)

    @recorded
    def detach(self, name: str) -> None:
        """Take off a behavior by its name, or all that a file gave by its stem or path."""
        script = self.script(name)
        if script is None:
            advice = did_you_mean(str(name), [each.name for each in self._scripts])
            raise BadValueError(f"node '{self.name}' has no script '{name}'{advice}")
        for each in [script] if script.name == name else list(script._attachment.scripts):
            self._game.attachments.detach(each)

    def _holder_of(self, name: str) -> Script | None:
        return next((each for each in self._scripts if name in each._program.variables), None)

    def _field_spelled(self, name: str) -> str:
        refuse_departed(self, name)
        for field in NODE_FIELDS:
            if fold(field) == fold(name):
                return field
        variables = [each for script in self._scripts for each in script._program.variables]
        advice = did_you_mean(name, [*(n for n in dir(Node) if n[0] != "_"), *variables])
        raise NoSuchFieldError(f"node '{self.name}' has no field '{name}'{advice}")

    def _read_other(self, name: str) -> Any:
        if name == "_scripts" and self in self._game.attachments.owed:
            self._game.attachments.settle()
            return self._scripts
        if name.startswith("_"):
            raise AttributeError(name)
        if script := self._holder_of(name):
            return script.state.get(name)
        return getattr(self, _METHODS.get(fold(name)) or self._field_spelled(name))

    def _write_any(self, name: str, value: object) -> None:
        if name[0] == "_":
            object.__setattr__(self, name, value)
        else:
            self._set_field(name, value)

    @recorded
    def _set_field(self, name: str, value: object) -> None:
        if name in NODE_FIELDS:
            object.__setattr__(self, name, value)
        elif script := self._holder_of(name):
            script._inspect("set_variable", name, copy_data(value))
        else:
            object.__setattr__(self, self._field_spelled(name), value)

    if not TYPE_CHECKING:  # A type checker that saw these would accept every misspelling.
        __getattr__ = _read_other
        __setattr__ = _write_any


class _Unguarded(Node):
    """A node while it is filled in: its own `__setattr__` is slow, and a game may spawn many."""

    __slots__ = ()
    __setattr__ = object.__setattr__


for _kind in COMPONENTS.values():
    if _kind.section not in NODE_FIELDS:
        setattr(Node, _kind.section, _field := _component(_kind))
        _field.__set_name__(Node, _kind.section)

_METHODS = {
    fold(name): name for name, each in vars(Node).items() if callable(each) and name[0] != "_"
}
