import json

import pytest
from pytest import approx

from jostle_api.catalogue import Catalogue
from kit import GROUND, crate


@pytest.fixture
def ask(project):
    project.save(GROUND, crate("box", (0, 5)))
    return lambda name, args, *more: project.jostle("query", ".", name, "--args", args, *more)


def test_a_ray_is_cast_after_the_ticks(ask):
    answer = json.loads(ask("raycast", "[[0, 10], [0, -1], 20]", "--ticks", 200, "--json").stdout)
    assert answer["result"]["node"] == {"id": 2, "name": "box"}
    assert answer["result"]["point"] == approx([0, 1, 0], abs=0.05)


def test_arguments_and_options_may_be_named(ask):
    result = ask("overlap_sphere_all", '{"point": [0, 2], "radius": 9, "ignore": "box"}')
    assert (result.returncode, result.stdout) == (0, "ground (id 1)\n")


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("explode", "[[0, 0], 1, 1]", "explode may change the game"),
        ("raycats", "[]", "did you mean 'raycast'"),
        ("raycast", "[0,", "--args must be JSON"),
        ("raycast", "[[0, 1]]", "is missing"),
    ],
)
def test_a_wrong_call_is_refused(ask, name, args, message):
    result = ask(name, args)
    assert result.returncode == 2
    assert message in result.stderr


def test_each_builtin_with_a_result_is_known_to_read_or_not():
    with_results = [b for b in Catalogue() if not b.lua_only and b.signature.returns.name != "none"]
    assert {each.name for each in with_results if not each.only_reads} == {
        *("assembly.merge", "assembly.split", "explode", "jump", "spawn", "time_scale"),
        "navigate",
        *("node.attach", "node.get_component", "node.get_script"),  # these give live handles
    }
