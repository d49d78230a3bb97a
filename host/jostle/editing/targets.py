"""From what a user calls a node or a section to its place in the file."""

from collections.abc import Iterator
from contextlib import suppress
from json import loads

from jostle.editing.paths import EditError, Steps, parse_path, show_path, span_at
from jostle.editing.scene_file import SceneFile
from jostle.scene import NodeSpec, SceneError
from jostle.scene.specs import walk
from jostle_physics.spelling import did_you_mean

_MOST_LISTED = 8


def is_written_in(file: SceneFile, spec: NodeSpec) -> bool:
    """Whether the file describes this very node, and not an include or a prefab."""
    return spec.origin.file == file.original.file and spec.origin.path.startswith("nodes[")


def find_target(file: SceneFile, target: str) -> Steps:
    """A node, or else `world`, `input` or `prefabs.NAME`."""
    is_section = target in ("world", "input") or target.startswith("prefabs.")
    if not is_section or target in _names(file).values():
        return find_node(file, target)
    steps = tuple(target.split(".", 1))
    if len(steps) > 1 and span_at(file.text, steps) is None:
        prefabs = span_at(file.text, steps[:1])
        advice = did_you_mean(steps[1], map(str, prefabs.entries if prefabs else ()))
        raise EditError(f"the prefab '{steps[1]}' is not written in {file.path.name}{advice}")
    return steps


def find_node(file: SceneFile, target: str) -> Steps:
    """By its name, or by a place such as `nodes[2].children[0]`."""
    names = _names(file)
    places = [place for place, name in names.items() if target in (name, place)]
    if len(places) == 1:
        return parse_path(places[0])
    if places:
        listed = ", ".join(places[:_MOST_LISTED]) + ", …" * (len(places) > _MOST_LISTED)
        raise EditError(f"{len(places)} nodes are named '{target}'; give one's place: {listed}")
    specs = list(walk(file.original.nodes))
    for spec in specs:
        if spec.name == target:
            raise EditError(_elsewhere(spec))
    advice = did_you_mean(target, (spec.name for spec in specs))
    raise EditError(f"{file.path.name} has no node '{target}'{advice}")


def _elsewhere(spec: NodeSpec) -> str:
    file, path = spec.origin.file, spec.origin.path
    if path.startswith("nodes["):
        return f"'{spec.name}' comes from the included file {file}; edit that file"
    return (
        f"'{spec.name}' is a child of a prefab ({file}: {path}), which all its copies share; "
        "edit the prefab"
    )


def _names(file: SceneFile) -> dict[str, str]:
    """The names of the file's own nodes, by place. A prefab may supply one."""
    names = dict(_written_names(file, ("nodes",)))
    with suppress(SceneError):
        specs = walk(file.original.nodes)
        names |= {spec.origin.path: spec.name for spec in specs if is_written_in(file, spec)}
    return names


def _written_names(file: SceneFile, listed: Steps) -> Iterator[tuple[str, str]]:
    nodes = span_at(file.text, listed)
    for index in nodes.entries if nodes else ():
        node = (*listed, index)
        name = span_at(file.text, (*node, "name")) or span_at(file.text, (*node, "prefab"))
        yield show_path(node), loads(file.text.source(name)) if name and not name.opener else "node"
        yield from _written_names(file, (*node, "children"))
