"""The files that set an editor up for a game, by their paths in its folder."""

import json
from typing import Final

from jostle.stubs.annotations import annotations
from jostle.stubs.schema import scene_schema
from jostle_api.catalogue import Catalogue

# Hidden, so that `jostle check` does not take them for the game's own scripts and scenes.
_FOLDER: Final = ".jostle"
_SCHEMA: Final = f"{_FOLDER}/scene.schema.json"


def stub_files(catalogue: Catalogue) -> dict[str, str]:
    """These are Jostle's, and are written afresh."""
    return {f"{_FOLDER}/jostle.lua": annotations(catalogue), _SCHEMA: _json(scene_schema())}


def settings_files() -> dict[str, str]:
    """These become the user's."""
    scenes = ["scene.json", "*.scene.json"]
    lua = {
        "runtime.version": "LuaJIT",
        "runtime.nonstandardSymbol": ["+=", "-=", "*=", "/=", "..="],
        "runtime.builtin": dict.fromkeys(("io", "os", "debug", "ffi", "jit"), "disable"),
        "workspace.library": [_FOLDER],
        # Hooks are globals, and every script has its own.
        "diagnostics.disable": ["lowercase-global", "duplicate-set-field"],
    }
    code = {
        "json.schemas": [{"fileMatch": scenes, "url": f"./{_SCHEMA}"}],
        "files.associations": dict.fromkeys(scenes, "jsonc"),
    }
    return {".luarc.json": _json(lua), ".vscode/settings.json": _json(code)}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
