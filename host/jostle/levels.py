"""`scene.load`: one scene gives way to another, and the game's side of things goes on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from jostle.scene import Scene, SceneError, read_scene
from jostle.scene_reload.trial import try_scene
from jostle_physics.errors import BadValueError

if TYPE_CHECKING:
    from jostle.game import Game
    from jostle.node import Node
    from jostle_physics.entity import Entity

_SUFFIX: Final = ".json"


class Levels:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.coming: Scene | None = None
        # A behavior's test would end with its scene, so there a load only changes the name.
        self.is_held = False

    @property
    def current(self) -> str:
        file = ((self.is_held and self.coming) or self._game.scene).file
        return file[: -len(_SUFFIX)] if file.lower().endswith(_SUFFIX) else file

    def ask_for(self, name: str) -> None:
        """Read and try the scene now, so that the caller hears of any fault."""
        game = self._game
        file = name if name.lower().endswith(_SUFFIX) else name + _SUFFIX
        try:
            if name == self.current and not game.scene.file:
                scene = game.scene.read_again(())
            else:
                limits = game.limits
                scene = read_scene(file, game.library.folder, limits.nodes, limits.nesting)
            try_scene(scene, game)
        except SceneError as error:
            raise BadValueError(str(error)) from None
        self.coming = scene

    def swap_if_asked(self) -> None:
        if self.coming is None or self.is_held:
            return
        game, scene = self._game, self.coming
        self._empty_the_world()
        # A player's `on_destroy` may ask for "game over", which must not undo a win.
        self.coming = None
        (game.reuse_world if game.adopted else game.replace_world)(scene)
        game.population.create(scene.nodes)
        game.events.tell_host("scene_loaded", self.current, None)

    def _empty_the_world(self) -> None:
        # What `on_destroy` spawns has yet to start, and so goes without a hook in the next round.
        game = self._game
        for node in game.nodes.living() if game.adopted else ():
            if node._entity.adopted and not _is_kept(node._entity.parent or node._entity):
                node.parent = None
        while leaving := [n._entity for n in game.nodes.present.values() if not self._stays(n)]:
            for entity in leaving:
                if entity.parent is None:
                    game.population.destroy(entity)
            game.population.remove_doomed()

    def _stays(self, node: Node) -> bool:
        return self._game.adopted is not None and node.alive and _is_kept(node._entity)


def _is_kept(entity: Entity) -> bool:
    """Adopted nodes are the game's, and outlast a scene along with their descendants."""
    return any(each.adopted for each in entity.lineage())
