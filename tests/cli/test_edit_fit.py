import itertools
import json

import pytest
from pytest import approx
from typer.testing import CliRunner

from jostle.cli import make_app
from jostle.files import read_json
from kit import GROUND

CORNERS = list(itertools.product((0, 6), (1, 3), (-1, 1)))


@pytest.fixture
def fit(game):
    game.write(
        "log.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS) + "f 1 2 4 3\nf 5 7 8 6"
    )
    game.write("broken.obj", "v 0 0 0\nf 1 2 3\n")
    log = {"name": "log", "body": {}, "collider": {"radius": 9, "friction": 2}}
    game.save(log, GROUND, world={"dimensions": 3})

    def fit(*arguments):
        command = ["edit", str(game.root), "fit", "log", *arguments, "--save"]
        return CliRunner().invoke(make_app(), command, catch_exceptions=False)

    return fit


@pytest.mark.parametrize(
    ("shape", "fields", "depth"),
    [
        ("box", {"size": [6, 2, 2]}, 1),
        ("sphere", {"radius": 3.3166}, 3.3166),
        ("capsule", {"radius": 1.4142, "height": 8.8284, "rotation": [0, 0, 90]}, 1.4142),
        ("convex", None, 1),
    ],
)
def test_the_collider_encloses_the_model(game, fit, shape, fields, depth):
    assert fit("--model", "log.obj", "--shape", shape).exit_code == 0
    measures = {**fields, "offset": [3, 2, 0]} if fields else {}
    collider = read_json(game.root / "scene.json")["nodes"][0]["collider"]
    assert collider == {"friction": 2, "shape": shape, "mesh": "log.obj", **measures}
    hit = game.load().api.raycast((3, 2, 10), (0, 0, -1), 20)
    assert hit.point.z == approx(depth, abs=1e-3)


def test_fitting_again_uses_the_same_model_and_leaves_nothing_of_the_old_shape(game, fit):
    fit("--model", "log.obj", "--shape", "capsule")
    assert json.loads(fit("--json").stdout)["changed"]
    assert not json.loads(fit("--json").stdout)["changed"]
    assert game.load().api.raycast((5.9, 10, 0.9), (0, -1, 0), 20).point.y == approx(3)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "give one with --model"),
        (("--model", "lag.obj"), "did you mean 'log.obj'"),
        (("--model", "broken.obj"), "'broken.obj' cannot be used"),
        (("size=3",), "fit takes no fields"),
    ],
)
def test_a_wrong_fit_says_why_and_changes_nothing(game, fit, arguments, words):
    before = (game.root / "scene.json").read_bytes()
    result = fit(*arguments)
    assert result.exit_code == 2 and words in " ".join(result.output.split())
    assert (game.root / "scene.json").read_bytes() == before
