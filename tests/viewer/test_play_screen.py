"""`jostle play` as a program, with a real keyboard and mouse on a virtual screen."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from PIL import ImageGrab

from jostle.viewer.ink import ACCENT, BAD, GOOD, WARNING

PATIENCE = 60
SCRIPT = """\
defaults = { gain = 3 }
local WORD = "old"
function start() log("ready") end
function on_event(_, name) log("event", name) end
function fixed_update()
  if input.pressed("escape") then log("escape", WORD, params.gain) save.set("word", WORD) end
  if input.pressed("l") then input.set_mouse_locked(true) log("locked") end
  if input.mouse_delta() == 37 then log("turned") end
end
"""
BOX = {"name": "box", "collider": {}, "color": "#804020", "scripts": ["box.lua"]}
COMMAND = [sys.executable, "-m", "jostle", "play"]


def environment(**more):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    kept = {name: value for name, value in os.environ.items() if name not in unset}
    return {**kept, "SDL_AUDIODRIVER": "dummy", **more}


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "box.lua").write_text(SCRIPT)
    (tmp_path / "scene.json").write_text(json.dumps({"nodes": [BOX]}))
    return tmp_path


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "960x540x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"


def test_a_game_is_played_edited_and_inspected(folder, display):
    env, output, script = environment(DISPLAY=display), folder / "out.txt", folder / "box.lua"

    def do(words):
        command = ["xdotool", *words.split()]
        return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout

    def is_held_inside():
        return f"window:{window}" in do("mousemove_relative -- -2000 0 getmouselocation")

    def said(text):
        return until(lambda: text in output.read_text())

    def line_of(color):
        """The end of the first long run of a colour: a panel's edge, or a slider's filled part."""
        image = ImageGrab.grab(xdisplay=display)
        at = image.tobytes().find(bytes(color) * 25)
        return at >= 0 and divmod(at // 3 + 25, image.width)[::-1]

    with (
        output.open("w") as file,
        running([*COMMAND, folder, "--seed", "1"], env=env, stdout=file, stderr=file) as game,
    ):
        said("ready")
        do("mousemove 480 257")
        window = do("getmouselocation").rpartition("window:")[2].strip()
        do(f"windowfocus --sync {window} sleep 0.2 click 1")
        said("event click")

        script.write_text(SCRIPT + "oops(\n")
        until(lambda: line_of(BAD))
        do("key Escape")
        said("escape old 3")
        script.write_text(SCRIPT.replace("old", "new"))
        until(lambda: line_of(GOOD) and not line_of(BAD))

        do("keydown ctrl click 1 keyup ctrl")
        x, y = until(lambda: line_of(ACCENT))
        do(f"mousemove {x} {y} mousedown 1 mousemove {x + 140} {y} mouseup 1 key Escape")
        said("escape new 10")
        assert output.read_text().count("event click") == 1

        do("key F2 key F5")
        left, _ = until(lambda: line_of(WARNING))
        do(f"mousemove 200 200 windowsize {window} 660 420")
        until(lambda: (line_of(WARNING) or [left])[0] < left - 50)

        do("key F5 key l")
        said("locked")
        until(lambda: do("mousemove_relative 37 0 sleep 0.2") or "turned" in output.read_text())
        assert is_held_inside()
        do("key F5")
        until(lambda: not is_held_inside())

        game.send_signal(signal.SIGINT)
        assert game.wait(PATIENCE) == 0, output.read_text()
    assert json.loads((folder / ".jostle-save.json").read_text())["values"] == {"word": "new"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_no_screen_is_one_line(folder):
    done = subprocess.run([*COMMAND, folder], env=environment(), capture_output=True, text=True)
    [line] = (done.stdout + done.stderr).splitlines()
    assert done.returncode == 2 and "no screen" in line and "--gif" in line
