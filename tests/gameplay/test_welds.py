"""Bodies that are welded to the world, on the ground or in it."""

import pytest
from pytest import approx

import jostle
from kit import GROUND, crate

WEIGHT = 98.1


@pytest.fixture(params=[2, 3])
def start(request):
    def start(height, *others, **joint):
        post = crate("post", (0, height), body={"mass": 10}, joint=joint)
        world = {"dimensions": request.param, "allow_sleep": False}
        return jostle.Host({"world": world, "nodes": [GROUND, post, *others]}, strict=True)

    return start


@pytest.mark.parametrize("height", [0.5, 0.499999, 0.4998, 0.495, 0.49, 0.2])
@pytest.mark.parametrize("target", [None, "wall"])
def test_the_ground_carries_it_and_does_not_fight_the_weld(start, height, target):
    wall = {"name": "wall", "position": [-3, 0.5], "collider": {}}
    host = start(height, wall, break_force=20, target=target)
    host.step(300)
    post = host.find("post")
    assert not post.joint.broken
    assert (post.joint.force, post.y) == approx((0, height), abs=1e-3)


@pytest.mark.parametrize(("push", "breaks"), [(15, False), (25, True)])
def test_a_push_breaks_it_and_then_it_is_an_ordinary_body(start, push, breaks):
    host = start(0.4, break_force=20)
    for _ in range(5):
        host.api.apply_force("post", (push, 0))
        host.step()
    host.step(180)
    post = host.find("post")
    assert post.joint.broken == breaks
    assert post.y == approx(0.5 if breaks else 0.4, abs=0.02)
    host.api.break_joint(post)
    post.y = 2
    host.step(90)
    assert post.y == approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    "change",
    [
        lambda ground: ground.destroy(),
        lambda ground: setattr(ground, "y", -5),
        lambda ground: setattr(ground, "enabled", False),
    ],
)
def test_the_weld_takes_the_weight_when_the_ground_goes(start, change):
    host = start(0.45)
    host.step(5)
    host.find("post").body.linear_damping = 1
    host.step(5)
    assert host.find("post").joint.force == approx(0, abs=1e-3)
    change(host.find("ground"))
    host.step(30)
    assert host.find("post").joint.force == approx(WEIGHT, rel=0.02)


def test_a_break_leaves_a_pair_that_the_game_has_parted(start):
    host = start(0.4)
    host.step()
    host.api.physics.ignore_pair(host.find("post"), host.find("ground"))
    host.api.break_joint("post")
    host.step(60)
    assert host.find("post").y < -3


def test_its_row_is_clean_for_the_next_body(start):
    host = start(0.4)
    host.step()
    host.find("post").destroy()
    host.step()
    box = host.spawn({"body": {}}, (0, 2))
    host.step(90)
    assert box.y == approx(0.5, abs=0.02)
