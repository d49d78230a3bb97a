"""The pygame example, played without a screen."""

import importlib
import shutil
from pathlib import Path

import pytest

pygame = pytest.importorskip("pygame")

FOLDER = Path(__file__).parents[2] / "examples" / "embed_pygame"


@pytest.fixture
def program(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.syspath_prepend(FOLDER)
    program = importlib.import_module("game")
    monkeypatch.setattr(program, "SCRIPTS", shutil.copytree(FOLDER / "scripts", tmp_path / "s"))
    pygame.init()
    program.sprites.font.cache_clear()  # a font does not outlive `pygame.quit`
    return program


@pytest.fixture
def hop(program, vm):
    hop = program.Game(vm=vm, strict=True)
    yield hop
    hop.host.close()


def play(hop, frames, run=0):
    for _ in range(frames):
        hop.update(1 / 60, run)


def test_running_into_a_gem_scores_and_takes_it_out_of_the_space(hop):
    body = hop.host.find("gem").native
    play(hop, 40, run=1)
    assert (hop.score, len(hop.host.tagged("gem")), body.space) == (10, 3, None)


def test_a_key_reaches_the_scripts_and_an_edit_takes_effect(program, hop):
    play(hop, 10)
    file = program.SCRIPTS / "gem.lua"
    file.write_text(file.read_text().replace("POINTS = 10", "POINTS = 7"))
    assert hop.host.reload().ok
    hop.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_m))
    play(hop, 25)
    assert hop.score == 7


def test_a_slime_hops_towards_the_player_and_bursts_when_stamped_on(hop):
    slime = hop.host.find("slime")
    play(hop, 125)
    assert slime.position.x < 580
    hop.player.position = slime.native.position - (0, 40)
    play(hop, 12)
    assert (slime.alive, hop.score, hop.lives) == (False, 50, 3)
    assert hop.player.velocity.y < 0


def test_a_bat_swoops_and_the_games_own_handler_takes_a_life(hop):
    hop.player.position = (760, 470)
    play(hop, 80)
    assert hop.lives == 2


def test_a_heart_heals(hop):
    hop.player.position = (810, 190)
    play(hop, 2)
    assert (hop.lives, hop.host.find("heart")) == (4, None)


def test_the_loop_draws_frames_until_the_window_closes(program, monkeypatch):
    frames = iter([[], [], [pygame.Event(pygame.QUIT)]])
    monkeypatch.setattr(pygame.event, "get", lambda: next(frames))
    program.main()
    assert pygame.display.get_surface().get_at((398, 434)).r > 100  # a crate
