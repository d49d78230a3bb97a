"""Collider shapes, one-way colliders and continuous collision."""

import math
import struct

import png
import pytest
from pytest import approx

import jostle
from kit import GROUND, WEIGHTLESS, crate

CUP = [[-3, 0], [3, 0], [3, 4], [2, 4], [2, 1], [-2, 1], [-2, 4], [-3, 4]]
LEDGE = {"name": "ledge", "position": [0, 2], "collider": {"size": [6, 0.2], "one_way": [0, 1]}}


@pytest.fixture
def start(tmp_path):
    return lambda *nodes, **world: jostle.Host({"nodes": list(nodes), "world": world}, tmp_path)


def ball(position, radius=0.5, **body):
    return crate("a", position, body=body, collider={"shape": "circle", "radius": radius})


def land(**collider):
    return {"name": "land", "collider": collider}


def heard(host, *names):
    events = []
    for name in names:
        host.on(name, lambda event: event.sender.name == "a" and events.append(event.name))
    return events


def test_a_cylinder_is_a_rectangle(start):
    api = start(land(shape="cylinder", radius=2, height=3)).api
    assert api.raycast((1.99, 5), (0, -1), 9).distance == approx(3.5)
    assert api.raycast((5, 1.49), (-1, 0), 9).distance == approx(3)


@pytest.mark.parametrize("points", [CUP, CUP[::-1], [*CUP, CUP[0]]])
def test_an_outline_is_concave_and_solid(start, points):
    host = start(land(shape="mesh", points=points), ball((0, 3)))
    events = heard(host, "collision_enter", "collision_exit")
    host.step(120)
    assert host.find("a").position.y == approx(1.5, abs=0.02)
    assert events == ["collision_enter"]
    assert host.api.raycast((2.5, 2), (1, 0), 0.1).distance == 0


@pytest.mark.parametrize("x", [-1.3, 0, 0.05, 1])
@pytest.mark.parametrize("shape", ["box", "circle"])
def test_what_is_buried_comes_out(start, x, shape):
    ripples = [2 + 0.01 * (at % 2) for at in range(101)]
    buried = crate("a", (x, 1.6), collider={"shape": shape})
    host = start(land(shape="heightfield", heights=ripples, size=[10, 1]), buried)
    host.step(90)
    assert host.find("a").position.y == approx(2.5, abs=0.03)


@pytest.mark.parametrize("speed", [0.2, 3, 40])
@pytest.mark.parametrize("shape", ["box", "circle", "capsule"])
@pytest.mark.parametrize("ground", ["mesh", "heightfield"])
def test_nothing_catches_on_a_seam(start, ground, shape, speed):
    heights = [1e-5 * (at % 2) for at in range(201)]
    top = [[at / 2 - 50, height] for at, height in enumerate(heights)]
    given = {"points": [*top, [50, -3], [-50, -3]]} if ground == "mesh" else {"heights": heights}
    body = {"velocity": [speed, 0], "lock_rotation": True, "ccd": True}
    collider = {"shape": shape, "friction": 0, "height": 1.2}
    height = 0.595 if shape == "capsule" else 0.495
    slider = crate("a", (-0.1, height), body=body, collider=collider)
    host = start(land(shape=ground, size=[100, 1], **given), slider)
    host.step(60)
    assert host.find("a").velocity.x == approx(speed, rel=0.01)
    assert tuple(host.find("a").position) == approx((speed - 0.1, height, 0), abs=0.03)


@pytest.mark.parametrize("up", [1, -1])
def test_a_heightfield_is_centred_and_rises_against_gravity(start, up):
    host = start(land(shape="heightfield", heights=[0, 1, 3], size=[8, 2]), gravity=[0, -9 * up])
    tops = [host.api.raycast((x, 9 * up), (0, -up), 20).point.y * up for x in (-2, 0.5, 2)]
    assert tops == approx([1, 2.5, 4])
    host.find("land").collider.heights = [1, 1]
    assert host.api.raycast((0, 9 * up), (0, -up), 20).distance == approx(7)


@pytest.mark.parametrize("file", ["hill.png", "hill.r16"])
def test_a_heightmap_keeps_all_sixteen_bits(start, tmp_path, file):
    row = [0, 30001, 65535]
    png.from_array([[0] * 3, row, [0] * 3], "L;16").save(tmp_path / "hill.png")
    (tmp_path / "hill.r16").write_bytes(struct.pack("<3H", *row))
    host = start(land(shape="heightfield", heightmap=file, size=[4, 10]))
    assert host.api.raycast((0, 20), (0, -1), 30).point.y == approx(300010 / 65535)
    with pytest.raises(ValueError, match=r"collider.heightmap 'gone.png' .* no such file"):
        host.find("land").collider.heightmap = "gone.png"
    assert host.find("land").collider.heightmap == file


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (crate("a", collider={"shape": "mesh", "points": CUP}), "use 'convex', or several parts"),
        (crate("a", children=[land(shape="heightfield", heights=[0, 1])]), "use 'convex'"),
        (land(shape="mesh", points=[[0, 0], [2, 2], [2, 0], [0, 2]]), "does not cross itself"),
        (land(shape="heightfield", heights=[1]), "2 or more numbers"),
        (land(shape="heightfield", heightmap="../hill.png"), "outside the game's folder"),
        (land(shape="heightfield", heightmap="junk.png"), "not a whole PNG"),
        (land(one_way=[0, 0]), "one_way must not be zero"),
    ],
)
def test_wrong_shapes_are_refused(start, tmp_path, node, message):
    (tmp_path / "junk.png").write_text("hills")
    with pytest.raises(jostle.SceneError, match=message):
        start(node)


def test_a_mesh_never_becomes_part_of_a_dynamic_body(start):
    cup = crate("cup", body={"type": "kinematic"}, collider={"shape": "mesh", "points": CUP})
    host = start(cup, land(shape="mesh", points=CUP), crate("a"))
    with pytest.raises(ValueError, match="use 'convex'"):
        host.find("cup").body.kinematic = False
    with pytest.raises(ValueError, match="use 'convex'"):
        host.find("land").parent = host.find("a")
    assert (host.find("cup").body.type, host.find("land").parent) == ("kinematic", None)


@pytest.mark.parametrize("ccd", [False, True])
def test_a_ledge_is_passed_in_silence_and_then_landed_on(start, ccd):
    host = start(LEDGE, ball((0, 0), 0.2, velocity=[0, 10], ccd=ccd))
    events = heard(host, "collision_enter", "collision_exit")
    host.step(60)
    assert events == []
    host.step(120)
    assert (host.find("a").position.y, events) == (approx(2.3, abs=0.02), ["collision_enter"])


@pytest.mark.parametrize("concave", [False, True])
def test_what_began_to_pass_keeps_passing(start, concave):
    outline = {"shape": "mesh", "points": [[-3, -0.1], [3, -0.1], [3, 0.1], [-3, 0.1]]}
    ledge = {**LEDGE, "collider": LEDGE["collider"] | (outline if concave else {})}
    host = start(ledge, ball((0, 0), velocity=[0, math.sqrt(2 * 9.81 * 2.4)]))
    host.step(120)
    assert host.find("a").position.y < 0


def test_the_blocking_side_turns_with_the_node(start):
    for x, ends in ((-4, -0.6), (4, -4)):
        gate = {**LEDGE, "position": [0, 0], "rotation": 90}
        host = start(gate, ball((x, 0), velocity=[-x, 0]), **WEIGHTLESS)
        host.step(120)
        assert host.find("a").position.x == approx(ends, abs=0.02)


WALLS = {
    "plate": {"size": [0.02, 9]},
    "post": {"shape": "circle", "radius": 0.01},
    "line": {"shape": "segment", "points": [[0, -5], [0, 5]]},
    "outline": {"shape": "mesh", "points": [[0, -5], [0.02, -5], [0.02, 5], [0, 5]]},
}


@pytest.mark.parametrize("wall", WALLS)
@pytest.mark.parametrize("shape", ["box", "circle", "capsule"])
@pytest.mark.parametrize("x", [-0.045, -7.3, -21])
def test_ccd_stops_at_thin_things(start, wall, shape, x):
    collider = {"shape": shape, "size": [0.1, 0.1], "radius": 0.05, "height": 0.3}
    bullet = crate("a", (x, 0), body={"velocity": [900, 0], "ccd": True}, collider=collider)
    host = start(land(**WALLS[wall]), bullet, **WEIGHTLESS)
    speeds = []
    host.on("collision_enter", lambda event: speeds.append(event.data.speed))
    host.step(10)
    assert -0.2 < host.find("a").position.x < 0
    assert speeds[0] == approx(900)


def test_a_fast_paddle_cannot_skip_a_ccd_body(start):
    paddle = crate("p", (-7, 0), body={"type": "kinematic", "velocity": [100, 0]})
    host = start(paddle, ball((0, 0), 0.05, ccd=True), **WEIGHTLESS)
    host.step(20)
    assert host.find("a").position.x > host.find("p").position.x


def test_ccd_reports_each_trigger_up_to_the_wall_and_loses_no_way(start):
    gates = [
        {"name": f"gate{x}", "position": [x, 0], "collider": {"size": [0.01, 1], "trigger": True}}
        for x in (1, 2, 12, 16)
    ]
    wall = {**GROUND, "position": [15, 0], "collider": {}}
    host = start(*gates, wall, ball((0, 0), 0.05, velocity=[600, 0], ccd=True), **WEIGHTLESS)
    events = heard(host, "trigger_enter", "trigger_exit")
    host.step()
    assert host.find("a").position.x == approx(10)
    host.step(5)
    assert sorted(events) == ["trigger_enter"] * 3 + ["trigger_exit"] * 3


@pytest.mark.parametrize("shape", ["box", "capsule", "circle"])
@pytest.mark.parametrize("heading", [0.3, 0.8, 2.1, 4])
def test_a_bouncing_ccd_body_stays_in_a_pen(start, shape, heading):
    pen = land(shape="segment", points=[[-5, -5], [5, -5], [5, 5], [-5, 5], [-5, -5]])
    body = {"velocity": [300 * math.cos(heading), 300 * math.sin(heading)], "ccd": True}
    dart = {"shape": shape, "size": [0.6, 0.04], "radius": 0.05, "height": 0.3, "restitution": 0.9}
    host = start(pen, crate("a", body=body, collider=dart, rotation=25))
    host.step(60)
    assert max(map(abs, host.find("a").position)) < 5


@pytest.mark.parametrize(
    "ground", [{"shape": "mesh", "points": CUP}, {"shape": "heightfield", "heights": [0, 0.1, 0]}]
)
def test_an_ignored_body_falls_through_what_is_concave(start, ground):
    host = start(land(**ground), ball((0.1, 2)))
    host.api.physics.ignore_pair("land", "a")
    host.step(90)
    assert host.find("a").vy == approx(1.5 * host.api.gravity().y)


@pytest.mark.filterwarnings("error")  # pymunk only prints what a callback raises
def test_a_ball_at_the_very_centre_of_a_piece_comes_out(start):
    block = land(shape="mesh", points=[[-1, -1], [1, -1], [1, 1], [-1, 1]])
    host = start(block, ball((0, 0)), **WEIGHTLESS)
    host.step(90)
    assert host.find("a").position.length() > 1.49
