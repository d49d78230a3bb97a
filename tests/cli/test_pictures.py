"""`--png`, `--gif`, `--trace` and `--plot`."""

import csv
import json
import runpy
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from kit import GROUND, crate

SCRIPT = """
local word, aim = "=1+1", nil
function start() late = 7 end
function fixed_update(node)
  if time > 0.01 then aim = vec2(1, 2) end
  if time > 0.04 then destroy(node) end
end
"""


def frames(path):
    with Image.open(path) as gif:
        return [gif.seek(number) or gif.convert("RGB") for number in range(gif.n_frames)]


def test_a_gif_ends_on_the_png_and_a_replay_films_the_same(project):
    project.save(GROUND, crate("a", (0, 3)), world={"camera": {"height": 10}})
    pictures = ("--gif", "a.gif", "--png", "a.png", "--size", "160x90")
    assert project.jostle("run", ".", "--ticks", 30, *pictures, "--record", "r").returncode == 0
    assert project.jostle("replay", "r", "--gif", "b.gif", "--size", "160x90").returncode == 0
    run = frames(project.root / "a.gif")
    with Image.open(project.root / "a.png") as still:
        difference = ImageChops.difference(run[-1], still.convert("RGB"))
    assert (len(run), run[0].size) == (11, (160, 90))
    assert run[0] != run[-1]
    assert max(most for _, most in difference.getextrema()) < 24
    assert frames(project.root / "b.gif") == run


def test_traces_are_alone_on_stdout(project):
    project.write("s.lua", SCRIPT)
    project.save(crate("a.b", scripts=["s.lua"]))
    fields = ("body.mass", "word", "aim", "late", "position.x")
    result = project.jostle("run", ".", "--ticks", 5, *(f"--trace=a.b.{name}" for name in fields))
    header, first, second, *_, last = csv.reader(result.stdout.splitlines())
    names = ["body.mass", "word", "aim.x", "aim.y", "aim.z", "late", "position.x"]
    assert header == ["tick", "time", *(f"a.b.{name}" for name in names)]
    assert first[3:8] == ["'=1+1", "", "", "", "7"]
    assert [float(cell) for cell in second[4:7]] == [1, 2, 0]
    assert (last[0], last[2:]) == ("5", [""] * 7)


def test_traces_join_the_json_report(project):
    project.write("s.lua", "wild = 1 / 0")
    project.save(crate("a", (2, 0), scripts=["s.lua"]))
    traces = ("--trace", "a.x", "--trace", "a.wild")
    rows = json.loads(project.jostle("run", ".", "--ticks", 2, *traces, "--json").stdout)["traces"]
    assert [(row["tick"], row["a.x"], row["a.wild"]) for row in rows] == [
        (1, 2, None),
        (2, 2, None),
    ]


def test_a_plot_and_a_csv_file_go_with_json(project):
    project.save(crate("$a^$"))
    traces = ("--trace", "$a^$.velocity", "--trace", "$a^$.name", "--csv", "t.csv")
    result = project.jostle("run", ".", "--ticks", 4, *traces, "--plot", "p.svg", "--json")
    assert json.loads(result.stdout)["ticks"] == 4
    assert len((project.root / "t.csv").read_text().splitlines()) == 5
    assert "$a^$.velocity" in (project.root / "p.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--png no/a.png", "its folder does not exist"),
        ("--gif .", "is a folder"),
        ("--png scene.json", "something else"),
        ("--png a.png --size 0x9", "--size must be"),
        ("--plot a.png", "need at least one --trace"),
        ("--trace ball.x --plot a.txt", "must end in"),
        ("--trace bal.x", "did you mean 'ball'"),
        ("--trace ball.body.mas", "did you mean 'mass'"),
        ("--trace ball.joint.force", "has no joint"),
    ],
)
def test_a_wrong_call_is_refused_before_the_run(project, arguments, message):
    project.save(crate("ball"))
    result = project.jostle("run", ".", "--ticks", 10**9, *arguments.split())
    assert result.returncode == 2
    assert message in result.stderr


def test_the_readme_gif_can_be_made_and_is_small(tmp_path):
    script = Path(__file__).parents[2] / "docs" / "make_readme_gif.py"
    runpy.run_path(str(script))["make"](tmp_path / "lander.gif")
    assert 20_000 < (tmp_path / "lander.gif").stat().st_size < 500_000
