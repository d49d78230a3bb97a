"""Tells the scenes from the other JSON files in a game's folder."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from jostle.files import FileError, Folder, parse_json
from jostle.files.text import read_text
from jostle.scene.containers import find_key
from jostle.scene.documents import MAX_FILE_BYTES
from jostle_physics.components import COMPONENTS

_NODE_KEYS = ("scripts", "prefab", "preset", *COMPONENTS)
_LISTS_NODES = re.compile(r'"nodes"\s*:\s*\[')
_SCENE_KEYS = {"$schema", "version", "include", "world", "input", "prefabs", "nodes"}


def scenes_among(files: Iterable[Path], named: Collection[Path]) -> list[Path]:
    """The files to load as scenes. One that another includes is checked as a part of that one."""
    scenes = [file for file in files if _is_scene(file, file in named)]
    includes = cache(_includes)
    whole: dict[Path, None] = {}
    for file in scenes:
        users = [] if file.name == "scene.json" else [*scenes, *sorted(file.parent.glob("*.json"))]
        chain = [file]
        while user := next((each for each in users if chain[-1].resolve() in includes(each)), None):
            if user in chain:  # loading reports the cycle
                break
            chain.append(user)
        whole[chain[-1]] = None
    return list(whole)


def _read(file: Path) -> object:
    """The file's value, or its text if that is not JSON."""
    text = ""
    with suppress(FileError):
        text = read_text(file, file.name, MAX_FILE_BYTES)
        return parse_json(text, file.name)
    return text


def _is_scene(file: Path, is_named: bool) -> bool:
    if file.name == "scene.json":
        return True
    raw = _read(file)
    if isinstance(raw, str):
        return is_named or bool(_LISTS_NODES.search(raw))
    if not isinstance(raw, dict):
        return False
    nodes = find_key(raw, "nodes")
    if nodes is None:
        is_prefab = _is_node(raw) or "children" in raw or "name" in raw
        return (is_named and not is_prefab) or ("include" in raw and raw.keys() <= _SCENE_KEYS)
    has_sections = any(find_key(raw, key) for key in ("world", "prefabs", "include"))
    return is_named or has_sections or (isinstance(nodes, list) and any(map(_is_node, nodes)))


def _is_node(raw: object) -> bool:
    return any(find_key(raw, key) is not None for key in _NODE_KEYS)


def _includes(file: Path) -> set[Path]:
    written = find_key(_read(file), "include")
    folder, found = Folder(file.parent), set()
    for path in written if isinstance(written, list) else [written]:
        if isinstance(path, str):
            with suppress(FileError):
                found.add(folder.root / folder.locate(path))
    return found
