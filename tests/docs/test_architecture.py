"""Holds docs/architecture.md to its word: a builtin and a component take one new file each."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")
SOURCES = ("host", "dsl", "scripting_api", "physics")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python on a copy of the source to which the page's files have been added."""
    copy = tmp_path_factory.mktemp("extended")
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, copy / folder)
    for name, text in re.findall(r"^```\w+ part file=(\S+)\n(.*?)^```$", PAGE, re.M | re.S):
        with (copy / name).open("x", encoding="utf-8") as file:
            file.write(text)
    path = os.pathsep.join(str(copy / folder) for folder in SOURCES)

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": path}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=copy, env=environment, capture_output=True
        )
        return (done.stdout + done.stderr).decode()

    return run


def test_the_example_logs_what_the_page_says(python):
    report = json.loads(python("-m", "jostle", "run", "scene.json", "--ticks", "60", "--json"))
    assert report["errors"] == []
    assert [line["text"] for line in report["log"]] == re.findall(r"The car logs `(.*)`", PAGE)


def test_python_has_both_with_their_checks(python):
    program = """
import jostle
host = jostle.load("scene.json")
car = host.nodes[0]
for wrong in (lambda: host.api.brake(car, -1), lambda: setattr(car.governor, "top_speed", 0)):
    try:
        wrong()
    except jostle.JostleError as error:
        print(error)
"""
    share, top_speed = python("-c", program).splitlines()
    assert share.startswith("brake: 'share' must")
    assert "top_speed" in top_speed


def test_the_reference_has_both(python):
    program = "from jostle.reference import gather, markdown; print(ascii(markdown(gather())))"
    reference = python("-c", program)
    assert "Take this share of a body" in reference
    assert "Keeps its body from going too fast." in reference
