"""A reload that changes no meaning, or that fails, leaves no mark on any example."""

import json
import shutil
import tempfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import jostle
from jostle.files import parse_json
from jostle.scene.containers import find_key

EXAMPLES = sorted(file.parent for file in Path(__file__).parents[2].glob("examples/*/scene.json"))
TICKS = 180
COMMENTS = {".lua": "-- edited\n", ".behavior": "-- edited\n", ".json": "// edited\n"}

pytestmark = pytest.mark.parametrize("example", EXAMPLES, ids=lambda folder: folder.name)
ticks = st.integers(0, TICKS)
# `vm` is only a name, so examples may share it.
few = settings(
    max_examples=4,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@cache
def undisturbed(example, vm):
    with jostle.load(example, vm=vm) as host:
        host.step(TICKS)
        return host.state_hash()


def disturbed(example, vm, tick, edit):
    """The report of a reload after `edit(folder)` at a tick, and the final hash."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(example, Path(scratch) / "game")
        with jostle.load(folder, vm=vm) as host:
            host.step(tick)
            edit(folder)
            report = host.reload()
            host.step(TICKS - tick)
            return report, host.state_hash()


def comment(folder, suffixes):
    for file in folder.rglob("*"):
        if file.suffix in suffixes:
            file.write_bytes(COMMENTS[file.suffix].encode() + file.read_bytes())


@pytest.mark.parametrize("suffixes", [(".json",), tuple(COMMENTS)], ids=["scene", "all"])
@few
@given(tick=ticks)
def test_a_reload_of_comments_changes_nothing(example, vm, suffixes, tick):
    report, final = disturbed(example, vm, tick, lambda folder: comment(folder, suffixes))
    assert (report.errors, "scene.json" in report.files) == ([], True)
    assert final == undisturbed(example, vm)


@pytest.mark.parametrize(
    "bad",
    [{"scripts": ["raises.lua"], "body": {}}, {"body": {"mass": -1}}],
    ids=["script", "scene"],
)
@few
@given(tick=ticks, dropped=st.integers(0, 1))
def test_a_failed_reload_changes_nothing(example, vm, bad, tick, dropped):
    def edit(folder):
        file = folder / "scene.json"
        scene = parse_json(file.read_text("utf-8"), file.name)
        nodes = find_key(scene, "nodes")
        nodes[len(nodes) - dropped :] = [bad]
        file.write_text(json.dumps(scene))
        (folder / "raises.lua").write_text("error('no')")
        comment(folder, (".lua", ".behavior"))

    report, final = disturbed(example, vm, tick, edit)
    assert not report.ok
    assert final == undisturbed(example, vm)
