"""The edits that are spelled out on the command line: add, set and remove."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from jostle.editing.paths import EditError, Steps, drop, parse_path, put, show_path, span_at
from jostle.editing.scene_file import SceneFile
from jostle.editing.targets import find_node, find_target
from jostle.files import FileError, parse_json
from jostle.scene import SceneError
from jostle.scene.specs import walk


def add_node(file: SceneFile, node: str, assignments: Sequence[str], parent: str | None) -> None:
    """`node` is a name, or a whole description in JSON."""
    listed: Steps = ("nodes",) if parent is None else (*find_node(file, parent), "children")
    description = _value("the node", node) if node.lstrip().startswith("{") else {"name": node}
    siblings = span_at(file.text, listed)
    if siblings is None:
        _refuse_hiding_children(file, listed[:-1])
        file.apply(put(file.text, listed, [description]))
    elif siblings.opener == "[":
        file.apply(file.text.append(siblings, description))
    else:
        raise EditError(f"{show_path(listed)} must be a list")
    _assign(file, (*listed, len(siblings.entries) if siblings else 0), assignments)


def set_fields(file: SceneFile, target: str, assignments: Sequence[str]) -> None:
    if not assignments:
        raise EditError(f"say what to set, as in: set {target} FIELD=VALUE")
    _assign(file, find_target(file, target), assignments)


def remove(file: SceneFile, target: str, fields: Sequence[str]) -> None:
    """Remove some fields, or without any the whole target."""
    steps = find_target(file, target)
    for path in [parse_path(field) for field in fields] or [()]:
        file.apply(drop(file.text, (*steps, *path)))


def _assign(file: SceneFile, target: Steps, assignments: Sequence[str]) -> None:
    for assignment in assignments:
        field, equals, value = assignment.partition("=")
        if not equals:
            raise EditError(f"'{assignment}' must be FIELD=VALUE, as in body.mass=5")
        file.apply(put(file.text, (*target, *parse_path(field)), _value(field, value)))


def _value(field: str, written: str) -> Any:
    """JSON, or else plain text, which spares quotes inside the shell's quotes."""
    try:
        return parse_json(written, field)
    except FileError as error:
        if written.lstrip().startswith(("[", "{", '"')):
            raise EditError(f"the JSON for {field} is wrong: {error.message}") from None
        return written


def _refuse_hiding_children(file: SceneFile, parent: Steps) -> None:
    with suppress(SceneError):
        for spec in walk(file.original.nodes):
            if spec.children and spec.origin[:2] == (file.original.file, show_path(parent)):
                raise EditError(
                    f"the children of '{spec.name}' come from its prefab, and a list of its own "
                    "would replace them; edit the prefab"
                )
