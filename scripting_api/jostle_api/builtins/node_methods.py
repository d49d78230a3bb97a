"""A node's methods. Lua calls them with a colon, and behaviors and Python with a dot."""

from collections.abc import Mapping
from typing import Any

from jostle_api.builtins.nodes import destroy
from jostle_api.declaration import builtin
from jostle_api.kinds import NodeOrGone, Unchecked
from jostle_api.protocol import Game
from jostle_physics.entity import Entity


@builtin('log self.has_tag("enemy")', name="node.has_tag", only_reads=True)
def has_tag(node: Entity, tag: str) -> bool:
    """Whether the node has a tag. A destroyed node still answers."""
    return tag in node.tags


@builtin('self.add_tag("burning")', name="node.add_tag")
def add_tag(node: Entity, tag: str) -> None:
    """Give the node a tag."""
    node.handle.add_tag(tag)


@builtin('self.remove_tag("burning")', name="node.remove_tag")
def remove_tag(node: Entity, tag: str) -> None:
    """Take a tag away, if the node has it."""
    node.handle.remove_tag(tag)


@builtin("let parts = self.children()", name="node.children", only_reads=True)
def children(node: Entity) -> list[Entity]:
    """The node's children."""
    return [child._entity for child in node.handle.children()]


@builtin('let arm = self.get_child("arm")', name="node.get_child", only_reads=True)
def get_child(node: Entity, name: str) -> Entity | None:
    """The child with a name, or else the nearest such descendant, or nothing."""
    child = node.handle.get_child(name)
    return None if child is None else child._entity


@builtin('let body = self.get_component("body")', name="node.get_component")
def get_component(node: Entity, name: str) -> Unchecked:
    """A component by name, or nothing if the node has none. "RigidBody" means `body`."""
    return node.handle.get_component(name)


@builtin('self.set_joint({kind: "hinge"})', name="node.set_joint")
def set_joint(node: Entity, fields: Mapping[str, Any] | None = None) -> None:
    """Give the node a joint, in place of any that it has. Without fields, remove its joint."""
    node.handle.set_joint(fields)


@builtin('let brain = self.get_script("brain")', name="node.get_script")
def get_script(node: Entity, name: str) -> Unchecked:
    """Another script's variables and functions, by file stem or behavior name, or nothing."""
    return node.handle.script(name)


@builtin('self.attach("spin.lua", {speed: 2})', name="node.attach")
def attach(node: Entity, file: str, params: Mapping[str, Any] | None = None) -> Unchecked:
    """Attach a script file to the node, and return it as `get_script` would."""
    node.handle.attach(file, params)


@builtin('self.detach("spin")', name="node.detach")
def detach(node: Entity, name: str) -> None:
    """Take a script off the node, with its timers."""
    node.handle.detach(name)


@builtin("self.destroy()", name="node.destroy")
def destroy_node(game: Game, node: NodeOrGone) -> None:
    """The same as `destroy(node)`."""
    destroy(game, node)
