"""What the renderer puts on a surface."""

import pygame
import pytest
from pytest import approx

from jostle.files.folder import shipped_setups
from jostle.viewer.render import Renderer
from kit import GROUND, WEIGHTLESS, crate, scripted

SIZE = (200, 200)
CAMERA = {"camera": {"position": [0, 0], "height": 10}}
STILL = {**WEIGHTLESS, **CAMERA}
RED, BLUE = (255, 0, 0), (0, 0, 255)


class Shot:
    def __init__(self, host, **options):
        self.renderer, self.surface = Renderer(host, SIZE, **options), pygame.Surface(SIZE)

    def take(self, debug=False):
        self.renderer.draw(self.surface, debug=debug)
        return pygame.image.tobytes(self.surface, "RGB")

    def at(self, *point, debug=False):
        self.take(debug)
        x, y = self.renderer.to_screen(point)
        return tuple(self.surface.get_at((round(x), round(y))))[:3]


@pytest.mark.parametrize(("gravity", "row"), [(-10, 40), (10, 160)])
def test_up_is_up_whichever_way_y_runs(game, gravity, row):
    shot = Shot(
        game.start(crate("a", (2, 3), color="red"), world={"gravity": [0, gravity], **CAMERA})
    )
    assert shot.renderer.to_screen((2, 3)) == approx((140, row))
    assert shot.renderer.to_world((140, row)) == approx((2, 3, 0))
    assert shot.at(2, 3) == RED


def test_a_followed_node_stays_in_the_middle_between_ticks(game):
    world = {**WEIGHTLESS, "camera": {"follow": "a", "height": 10}}
    host = game.start(crate("a", body={"velocity": [60, 0]}), world=world)
    host.advance(2.5 / 60)
    assert Renderer(host, SIZE).to_screen(host.transforms().positions[0]) == approx((100, 100))


def test_a_picture_covers_its_collider_and_mirrors(game):
    picture = pygame.Surface((2, 1))
    picture.set_at((0, 0), RED)
    picture.set_at((1, 0), BLUE)
    pygame.image.save(picture, game.root / "hero.png")
    host = game.start(crate("a", data={"image": "hero.png"}), world=STILL)
    shot = Shot(host)
    assert (shot.at(-0.3, 0), shot.at(0.3, 0)) == (RED, BLUE)
    host.find("a").scale = (-1, 1, 1)
    assert shot.at(-0.3, 0) == BLUE


@pytest.mark.parametrize("name", ["missing.png", "text.png", "../outside.png"])
def test_a_bad_picture_is_told_once_and_the_shape_shows(game, name):
    game.write("text.png", "not a picture")
    problems = []
    host = game.start(crate("a", color="red", data={"image": name}), world=STILL)
    shot = Shot(host, on_problem=problems.append)
    assert shot.at(0, 0) == shot.at(0, 0) == RED
    assert len(problems) == 1
    assert name in problems[0]


def test_water_shows_the_waves_that_physics_has(game):
    water = {"size": [40, 4], "waves": {"height": 2, "length": 8}}
    shot = Shot(game.start({"position": [0, -2], "color": "blue", "water": water}, world=CAMERA))
    assert shot.at(2, 0.6)[2] > 150 > shot.at(-2, -0.6)[2]


def test_gizmos_and_rays_show_only_in_the_debug_view(game):
    source = """function fixed_update()
      gizmo.point(vec2(3, 3), 'red')
      raycast(vec2(-3, 4), vec2(0, -1), 9)
    end"""
    game.write("s.lua", source)
    host = game.start(GROUND, scripted("a", "s.lua"), world=STILL)
    shot = Shot(host)
    before = shot.at(-3, 2, debug=True)
    host.step()
    assert shot.at(3, 3, debug=True) == RED
    assert shot.at(-3, 2, debug=True) != before
    assert shot.at(3, 3) != RED
    assert shot.at(-3, 2) == before


def test_an_effect_shows_and_fades(game):
    host = game.start(world=STILL)
    shot = Shot(host)
    empty = shot.take()
    host.api.spawn_effect("anything", (0, 0))
    host.step()
    assert shot.take() != empty
    shot.renderer.advance(5)
    assert shot.take() == empty


def test_a_flame_burns_behind_a_firing_thruster(game):
    host = game.start(crate("a", thruster={"force": 0.01, "spool": 0}), world=STILL)
    shot = Shot(host)
    assert shot.at(0, -0.8)[0] < 100
    host.find("a").thruster.throttle = 1
    host.step()
    assert shot.at(0, -0.8)[0] == 255


def test_huge_and_odd_drawings_are_clipped(game):
    host = game.start(world=STILL)
    host.api.draw.tri((-1e8, -1e8), (1e8, -1e8), (0, 1e8), "blue")
    host.api.draw.line((-1e8, 0), (1e8, 0), "red", size=6)
    host.api.draw.sphere((0, 0), 1e8)
    host.api.draw.text((0, 4), "a\0\u200b\n\U0001f680", size=8)
    host.api.draw.text((1e8, 4), "far", size=1e6)
    shot = Shot(host)
    assert (shot.at(3, 0), shot.at(3, -3)) == (RED, BLUE)


@pytest.mark.parametrize("setup", shipped_setups())
def test_a_setup_shows_and_drawing_it_changes_nothing(game, setup):
    seen, unseen = (game.start({"prefab": setup}, world=CAMERA) for _ in range(2))
    shot, empty = Shot(seen), Shot(game.start(world=CAMERA)).take()
    for debug in (True, True, False):
        seen.step()
        unseen.step()
        picture = shot.take(debug)
    assert picture != empty
    assert seen.state_hash() == unseen.state_hash()


def test_symbols_in_text_are_told_apart(game):
    pictures = set()
    for symbol in "♥★→":
        host = game.start(world=STILL)
        host.api.draw.text((0, 0), symbol, size=40)
        pictures.add(Shot(host).take())
    assert len(pictures) == 3
