"""Checks what a scene and its prefabs give to their scripts."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from jostle.checking.rehearsal import param_of, rehearse, stage
from jostle.files import parse_json
from jostle.game import Game
from jostle.node import Node
from jostle.scene import NodeSpec, SceneError, ScriptSpec
from jostle.scene.containers import find_key
from jostle.scene.errors import Place
from jostle.scene.specs import walk
from jostle.scripts.attachments import Attachment
from jostle.scripts.errors import ScriptError

Finding = tuple[ScriptError, Place, str | None]
"""An error, the node that met it, and the scene's field to blame, unless the script is to blame."""


def scene_findings(game: Game) -> Iterator[Finding]:
    """Each entry of `scripts` is tried once, however many nodes have it from a prefab."""
    prefabs = list(_prefab_nodes(game))
    written_at: dict[int, Place] = {}
    for spec, place in prefabs:
        for script in spec.scripts:
            written_at.setdefault(id(script), place)
    outcomes: dict[str, list[ScriptError]] = {}
    tried: set[int] = set()

    def findings(spec: NodeSpec, node: Node) -> Iterator[Finding]:
        for index, script in enumerate(spec.scripts):
            if id(script) in tried:
                continue
            tried.add(id(script))
            if (key := repr(script)) not in outcomes:
                attachment = Attachment(node, script.file, script.behavior, script.params)
                outcomes[key] = list(rehearse(game, game.library.unit(script.file), attachment))
            place = written_at.get(id(script), spec.origin)
            yield from ((error, place, _blamed(error, script, index)) for error in outcomes[key])

    for spec, node in zip(walk(game.scene.nodes), stage(game, game.scene.nodes), strict=True):
        yield from findings(spec, node)
    stand_ins = stage(game, [NodeSpec(spec.name) for spec, _ in prefabs])
    outcomes.clear()
    for (spec, _), node in zip(prefabs, stand_ins, strict=True):
        for error, place, field in findings(spec, node):
            if "there is no such node" in error.message:  # there may be, by the time of spawning
                error.severity = "warning"
            yield error, place, field


def _blamed(error: ScriptError, script: ScriptSpec, index: int) -> str | None:
    if error.code == "unknown-behavior":
        return f"scripts[{index}].behavior"
    name = param_of(error)
    return f"scripts[{index}].params.{name}" if name in script.params else None


def _prefab_nodes(game: Game) -> Iterator[tuple[NodeSpec, Place]]:
    for name, place in _prefabs(game).items():
        root = None
        with suppress(SceneError):  # one that others build on may be incomplete
            root = game.scene.describe(name)
        for spec in walk([root] if root else []):
            yield spec, place if spec is root else spec.origin


def _prefabs(game: Game) -> dict[str, Place]:
    """By name or by path. Those that write `scripts` come first, as the others only inherit."""
    found: dict[str, tuple[bool, Place]] = {}
    for file in game.scene.files:
        raw = parse_json(game.library.folder.read(file), file)
        if find_key(raw, "scripts") or find_key(raw, "children"):
            found[file] = False, Place(file, "", PurePosixPath(file).stem, "prefab")
        section = find_key(raw, "prefabs")
        for name, prefab in section.items() if isinstance(section, dict) else ():
            place = Place(file, f"prefabs.{name}", name, "prefab")
            found.setdefault(name, (not find_key(prefab, "scripts"), place))
    return {name: place for name, (_, place) in sorted(found.items(), key=lambda each: each[1][0])}
