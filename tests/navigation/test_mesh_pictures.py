"""The mesh, agents and paths in pictures."""

import pytest

pygame = pytest.importorskip("pygame")
pytest.importorskip("shapely")

from jostle.viewer.render import navigation  # noqa: E402
from jostle.viewer.render.studio import Studio  # noqa: E402
from kit import WEIGHTLESS  # noqa: E402

SIZE = (320, 240)
FLAT = {**WEIGHTLESS, "navigation": {"bounds": [[-8, -6], [8, 6]]}, "camera": {"height": 14}}
SOLID = {"dimensions": 3, "camera": {"position": [0, 14, 6], "rotation": [-65, 0, 0]}}
FLOOR = {"position": [0, -0.5, 0], "collider": {"size": [16, 1, 12]}}
AGENT = {"name": "a", "position": [-5, 0], "nav_agent": {}}


def picture(host, file, point):
    """The colour that a saved picture has at a point of the world."""
    studio = Studio(host, SIZE, filming=False)
    studio.save_png(file)
    x, y = studio.renderer.to_screen(point)
    return tuple(pygame.image.load(file).get_at((int(x), int(y))))


@pytest.mark.parametrize("flat", [True, False])
def test_a_picture_shows_the_mesh_and_a_path_and_changes_nothing(game, flat):
    if not flat:
        pytest.importorskip("rapier3d")
    nodes, world, file = [] if flat else [FLOOR], FLAT if flat else SOLID, game.root / "a.png"
    bare = game.start(*nodes, world={**world, "navigation": {}})
    host = game.start(*nodes, AGENT, world=world)
    point = (2, 0 if flat else 0.08, 0)
    idle = picture(host, file, point)
    assert idle != picture(bare, file, point)
    host.api.navigate("a", (5, 0))
    host.step()
    before = host.state_hash()
    assert picture(host, file, point)[0] > (idle[0] + navigation._PATH[0]) / 2
    assert host.state_hash() == before


def test_a_level_with_nothing_walkable_is_still_drawn(game):
    host = game.start({"color": "#ff0000", "collider": {"size": [50, 50]}}, world=FLAT)
    red, green, _, _ = picture(host, game.root / "a.png", (0, 0, 0))
    assert red > 100 > green
