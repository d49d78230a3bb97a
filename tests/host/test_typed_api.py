"""Editors and type checkers know `host.api`."""

import re
from pathlib import Path

from mypy import api as mypy

from jostle.api_stub_writer import STUB_FILE, stub_text

PROGRAM = """\
import jostle
host = jostle.load(".")
hit = host.api.raycast((0, 1), (0, -1), 20, ignore="frog")
distance: float = hit.distance if hit else 0
nodes: list[jostle.Node] = host.api.find_tagged("foe")
host.api.draw.line(nodes[0], (1, 2), "red", size=2)
host.api.raycast((0, 1), (0, -1), "far")
host.api.raycast((0, 1), (0, -1), 20, ignor="frog")
host.api.draw.lime((0, 0), (1, 2))
name: str = host.api.count("foe")
"""


def test_the_stub_is_current():
    assert STUB_FILE.read_text("utf-8") == stub_text(), "run python -m jostle.reference"


def test_mypy_accepts_right_calls_and_refuses_wrong_ones(tmp_path, monkeypatch):
    (tmp_path / "game.py").write_text(PROGRAM)
    monkeypatch.chdir(Path(__file__).parents[2])
    found, _, _ = mypy.run([str(tmp_path / "game.py")])
    assert re.findall(r"game\.py:(\d+): error", found) == ["7", "8", "9", "10"], found
