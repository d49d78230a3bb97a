"""The window's logic, under SDL's dummy drivers, with events put straight into the queue."""

import json
import wave
from contextlib import ExitStack, closing

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

import jostle
from jostle.viewer import overlays
from jostle.viewer.inspection import Link, Prose, Slider, Span, Toggle, Value, shown
from jostle.viewer.inspector import track_of
from jostle.viewer.session import Session
from jostle.viewer.window import Window

COUNTER = """\
defaults = { gain = 3, loud = false, push = vec2(1, 2) }
local STEP = 1
score = 0
function fixed_update()
  if input.pressed("space") then score += STEP end
end
"""
LAMP = """\
behavior Lamp
  intent "Light up when clicked."
  param glow = 2 in 1..5
  var clicks = 0
  on click
    clicks += 1
  end
  state Dark
  end
end
"""
SCENE = {
    "world": {"gravity": [0, 0]},
    "nodes": [
        {"name": "zone", "collider": {"size": [6, 6], "trigger": True}},
        {"name": "box", "body": {}, "scripts": ["counter.lua", "lamp.behavior"]},
    ],
}


class Player:
    """Sits at a window on the scene above."""

    def __init__(self, folder, held):
        self.folder, self._held = folder, held
        self.warnings = []
        self.write("counter.lua", COUNTER)
        self.write("lamp.behavior", LAMP)
        self.write("scene.json", json.dumps(SCENE))

    def start(self, counter=None, **options):
        if counter:
            self.write("counter.lua", counter)
        self.session = self._held.enter_context(closing(Session(self.folder, **options)))
        window = Window(self.session, lambda host: None, self.warnings.append)
        self.window = self._held.enter_context(closing(window))
        self.frames()
        return self.session

    @property
    def box(self):
        return self.session.host.find("box")

    @property
    def errors(self):
        return [(error.file, error.line) for error in self.session.faults.open]

    def write(self, file, text):
        (self.folder / file).write_text(text)

    def save(self, file, text):
        self.write(file, text)
        self.session.reload()
        self.frames()

    def frames(self, count=1, seconds=1 / 60):
        for _ in range(count):
            self.window.run_frame(seconds)

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def tap(self, key):
        self.post(pygame.KEYDOWN, key=key)
        self.post(pygame.KEYUP, key=key)
        self.frames()

    def click(self, pixel, drag_to=None):
        self.post(pygame.MOUSEBUTTONDOWN, button=1, pos=pixel)
        if drag_to:
            self.post(pygame.MOUSEMOTION, pos=drag_to, rel=(1, 0))
        self.post(pygame.MOUSEBUTTONUP, button=1, pos=drag_to or pixel)
        self.frames()

    def inspect(self, point=(0, 0, 0)):
        self.post(pygame.KEYDOWN, key=pygame.K_LCTRL)
        self.click(self.window.renderer.to_screen(point))
        self.post(pygame.KEYUP, key=pygame.K_LCTRL)
        self.frames()

    def row(self, kind, name):
        placed = self.window.inspector.placed
        return next((row, at) for row, at in placed if isinstance(row, kind) and row[0] == name)


@pytest.fixture
def player(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.display.init()
    with ExitStack() as held:
        held.callback(pygame.mixer.quit)
        yield Player(tmp_path, held)


def test_pause_step_and_slow_motion_are_the_viewers_own(player):
    session = player.start()
    player.tap(pygame.K_F5)
    before = session.host.state_hash()
    player.frames(3)
    assert session.host.state_hash() == before and not session.host.paused
    player.tap(pygame.K_F6)
    assert session.host.tick == 2
    player.tap(pygame.K_F7)
    assert overlays.status(session) == ["Paused", "0.25× speed"]
    player.tap(pygame.K_F5)
    player.frames(7)
    assert (session.host.tick, session.host.time_scale) == (4, 1)


@pytest.mark.parametrize(
    ("name", "is_the_games"), [("escape", True), ("p", True), ("f4", True), ("f3", False)]
)
def test_only_its_f_keys_are_kept_from_the_game(player, name, is_the_games):
    host = player.start().host
    player.post(pygame.KEYDOWN, key=pygame.key.key_code(name))
    player.frames()
    assert host.api.input.key(name) == is_the_games


@pytest.mark.parametrize("mended", [COUNTER, COUNTER.replace("STEP = 1", "STEP = 2")])
def test_a_bad_save_shows_until_it_is_mended_or_undone(player, mended):
    session = player.start()
    for _ in range(2):
        player.save("counter.lua", COUNTER + "score = = 1\n")
        assert player.errors == [("counter.lua", 7)] and session.notice is None
        player.save("counter.lua", mended)
        assert player.errors == [] and session.notice.is_good


def test_a_suspended_scripts_error_outlasts_the_save_of_another_file(player):
    player.start("function fixed_update() error('no') end")
    player.frames(3, 0.1)
    player.save("lamp.behavior", LAMP + "\n")
    assert player.errors == [("counter.lua", 1)]
    player.save("counter.lua", COUNTER)
    assert player.errors == []


def test_a_rewind_replays_the_inputs_under_new_code_until_a_real_one(player):
    session = player.start()
    player.tap(pygame.K_SPACE)
    player.tap(pygame.K_F5)
    player.write("counter.lua", COUNTER.replace("STEP = 1", "STEP = 10"))
    player.tap(pygame.K_F8)
    assert (session.host.tick, player.box.score) == (0, 0)
    player.post(pygame.MOUSEMOTION, pos=(5, 5), rel=(5, 5))
    player.inspect()
    player.tap(pygame.K_F6)
    player.tap(pygame.K_F6)
    assert player.box.score == 10
    player.tap(pygame.K_F8)
    player.tap(pygame.K_a)
    assert not session.is_replaying


def test_only_a_kept_recording_has_checks(player):
    file = player.folder / "run.jsonl"
    for options in ({}, {"record": file}):
        session = player.start(**options)
        session.host.step(70)
        recording = session.host._lifetime.recorder.log
        assert any("check" in step for step in recording.read().steps) == bool(options)
        session.close()
        assert recording.path.exists() == bool(options)
    assert jostle.replay(file).diverged_at is None


def test_a_restart_keeps_saves_and_survives_a_wrong_scene(player):
    visits = "function start() save.set('visits', save.get('visits', 0) + 1) end"
    session = player.start(visits, save_file=player.folder / "save.json")
    player.tap(pygame.K_F9)
    assert (session.host.tick, session.host.saved["visits"]) == (1, 2)
    player.write("scene.json", "{")
    player.tap(pygame.K_F9)
    assert (session.host.tick, session.notice.title) == (2, "Cannot restart")


def test_a_click_is_the_nodes_and_a_ctrl_click_is_not(player):
    player.start()
    player.click(player.window.renderer.to_screen((0, 0, 0)))
    player.inspect()
    assert player.window.inspector.node is player.box
    assert player.row(Value, "clicks")[0].text == "1"
    assert player.row(Value, "state")[0].text == "Dark"
    assert player.row(Prose, "Light up when clicked.")
    player.inspect((-2, 0, 0))
    assert player.window.inspector.node.name == "zone"


def test_sliders_and_toggles_write_params(player):
    player.start()
    player.tap(pygame.K_F2)
    player.click(player.row(Link, "counter, Lamp")[1].center)
    for name in ("gain", "gain", "glow", "push.y"):
        track = track_of(player.row(Slider, name)[1])
        player.click(track.center, drag_to=(track.right + 500, 0))
    player.click(player.row(Toggle, "loud")[1].center)
    assert dict(player.box.script("counter").params) == {
        "gain": 10,
        "loud": True,
        "push": (1, 5, 0),
    }
    assert player.box.script("Lamp").params["glow"] == 5
    player.click((player.window.inspector.area.right - 10, player.window.inspector.area.top + 10))
    assert player.window.inspector is None


def test_a_node_may_go_in_the_middle_of_a_drag(player):
    session = player.start()
    player.inspect()
    track = track_of(player.row(Slider, "glow")[1])
    player.box.destroy()
    session.host.step()
    player.click(track.center)
    assert session.notice.title == "Cannot set the param"
    assert player.row(Prose, "It has been destroyed.")


def test_any_text_or_value_can_be_drawn(player):
    session = player.start(r"""
        defaults = { far = math.huge, name = "" }
        odd, loop = 0 / 0, {}
        loop.again = loop
        function start() log("") log("\0\255\n\t" .. ("long "):rep(9999)) error(("x"):rep(9999)) end
    """)
    player.inspect()
    player.tap(pygame.K_F3)
    assert len(session.remarks) == 2 and player.errors == [("counter.lua", 5)]
    assert player.row(Value, "far")[0].text == "inf"


def test_the_debug_view_has_time_by_script(player):
    player.start()
    player.tap(pygame.K_F3)
    player.frames(6, 0.1)
    assert "counter.lua" in player.window.timings.scripts and player.window.timings.rate > 0


def test_sounds_come_from_files_and_a_missing_one_is_told_once(player):
    (player.folder / "sounds").mkdir()
    with wave.open(str(player.folder / "sounds" / "ding.wav"), "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes(bytes(2 * 44100 * 30))
    player.write("bad.ogg", "text")
    player.start("function update() play_sound('ding') play_sound('gone') play_sound('bad') end")
    player.frames(3)
    assert pygame.mixer.Channel(0).get_sound().get_length() == pytest.approx(30)
    assert [line.partition(";")[0] for line in player.warnings] == [
        "there is no sounds/gone.wav",
        "bad.ogg cannot be read as a sound",
    ]


def test_no_audio_device_is_one_line(player, monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    player.start("function update() play_sound('a') play_sound('b') end")
    player.frames(2)
    assert player.warnings == ["there is no audio device, so the game is silent"]


@given(st.floats(-1e9, 1e9), st.floats(-1, 2))
def test_a_guessed_range_holds_its_value_and_every_drag(value, share):
    span = Span.of(value)
    assert span.low <= value <= span.high and span.low <= span.at(share) <= span.high


def test_values_are_shown_as_scripts_write_them():
    value = [None, True, -0.0001, 0.025, jostle.Vec3(1, 2.126, 0), {"a": ["x"]}, 7]
    assert shown(value) == "[nil, true, 0, 0.025, (1, 2.13), {a: […]}, …]"
