"""Agents and crowds, from above in 2D and over a floor in 3D."""

import itertools
import math

import pytest
from pytest import approx

import jostle
from kit import WEIGHTLESS, texts


class Level:
    """Ground coordinates (u, v) in a world of either kind."""

    def __init__(self, game, dimensions):
        self.game, self.is_flat = game, dimensions == 2
        game.write("tell.behavior", 'on event "arrived"\n  log "here"\nend')

    def at(self, u, v, height=0):
        return [u, v] if self.is_flat else [u, height, v]

    def place(self, node):
        x, y, z = node.world_position
        return (x, y) if self.is_flat else (x, z)

    def wall(self, u, v, width, depth):
        size = self.at(width, depth, 3)
        return {"name": "wall", "position": self.at(u, v, 1.5), "collider": {"size": size}}

    def agent(self, u, v, name="a", height=0, parts=(), **fields):
        node = {"name": name, "position": self.at(u, v, height), "nav_agent": fields}
        return {**node, "tags": ["agent"], "scripts": ["tell.behavior"], **dict(parts)}

    def start(self, *nodes, **options):
        world = {**WEIGHTLESS, "navigation": {"bounds": [[-12, -12], [12, 12]]}}
        if not self.is_flat:
            floor = {"position": [0, -0.5, 0], "collider": {"size": [24, 1, 24]}}
            world, nodes = {"dimensions": 3}, (*nodes, floor)
        self.game.save(*nodes, world=world)
        return self.game.load(**options)

    def trail(self, host, ticks):
        return [(host.step(), self.place(host.find("a")))[1] for _ in range(ticks)]


@pytest.fixture(params=[2, 3], ids=["2d", "3d"])
def level(game, request):
    return Level(game, request.param)


def clearance(place):
    """From a wall of 1 by 6 at the origin."""
    return math.hypot(max(abs(place[0]) - 0.5, 0), max(abs(place[1]) - 3, 0))


@pytest.mark.parametrize(("speed", "acceleration"), [(3.5, 20), (60, 5000), (60, 20)])
def test_it_keeps_to_the_mesh_and_its_speed_and_never_overshoots(level, speed, acceleration):
    agent = level.agent(-4, 0, height=1, speed=speed, acceleration=acceleration)
    host = level.start(level.wall(0, 0, 1, 6), agent)
    assert host.api.navigate("a", level.at(4, 0))
    assert len(host.find("a").nav_agent.path) > 2
    trail = level.trail(host, 240)
    assert min(map(clearance, trail)) > 0.3
    assert max(u for u, _ in trail) <= 4
    assert max(itertools.starmap(math.dist, itertools.pairwise(trail))) <= speed / 60 + 1e-5
    assert math.dist(trail[-1], (4, 0)) <= 0.1
    assert (texts(host), host.api.arrived("a")) == (["here"], True)
    assert level.is_flat or host.find("a").position.y == approx(1, abs=1e-3)


BALL = {"shape": "sphere", "radius": 0.3}


@pytest.mark.parametrize(
    "parts",
    [
        {"character": {"height": 0.6, "move_speed": 1}},
        {"body": {"lock_rotation": True}, "collider": BALL},
        {"body": {"type": "kinematic"}, "collider": BALL},
        {"collider": BALL},
    ],
    ids=["character", "dynamic", "kinematic", "collider"],
)
def test_it_drives_what_it_has_and_then_stands_still(level, parts):
    host = level.start(level.wall(0, 0, 1, 6), level.agent(-4, 0, height=0.31, parts=parts))
    host.api.navigate("a", level.at(4, 0))
    host.step(30)
    if "collider" not in parts or "body" in parts:
        assert host.find("a").velocity.length() == approx(3.5, abs=0.3)
    trail = level.trail(host, 240)
    assert math.dist(trail[-1], (4, 0)) < 0.12
    assert trail[-1] == approx(trail[-20], abs=1e-4)
    assert texts(host) == ["here"]


@pytest.mark.parametrize("speed", [3.5, 60])
@pytest.mark.parametrize("kind", ["character", "body"])
@pytest.mark.parametrize("v", [-1, 1])
def test_one_wider_than_the_mesh_allows_for_feels_its_way_round(level, kind, speed, v):
    parts = {kind: {"radius": 0.5} if kind == "character" else {"lock_rotation": True}}
    agent = level.agent(-4, v, height=0.91, parts=parts, speed=speed, acceleration=speed * 20)
    host = level.start(level.wall(0, 0, 1, 6), agent)
    host.api.navigate("a", level.at(4, v))
    assert math.dist(level.trail(host, 400)[-1], (4, v)) < 0.12
    assert texts(host) == ["here"]


def test_sent_every_tick_it_plans_once_and_arrives_once(level):
    host = level.start(level.agent(0, 0))
    host.api.navigate("a", level.at(3, 0))
    plan = host.find("a").nav_agent._journey.ahead
    host.step(5)
    host.api.navigate("a", level.at(3, 0))
    assert host.find("a").nav_agent._journey.ahead is plan
    for _ in range(120):
        host.api.navigate("a", level.at(3, 0))
        host.step()
    for _ in range(3):
        host.api.stop_navigation("a")
        host.api.navigate("a", host.find("a").position)
        host.step()
    assert texts(host) == ["here"]
    host.api.teleport("a", level.at(0, 0))
    assert not host.api.arrived("a")
    host.api.navigate("a", level.at(3, 0))
    host.step(120)
    assert texts(host) == ["here", "here"]


@pytest.mark.parametrize(("parts", "gap"), [({}, 0.1), ({"nav_agent": {}}, 1)])
def test_it_follows_a_node(level, parts, gap):
    host = level.start(level.agent(0, 0), {"name": "b", "position": level.at(3, 0), **parts})
    host.api.navigate("a", "b")
    for u, v, ticks in [(3, 0, 20), (3, 3, 120), (-2, 3, 150)]:
        host.find("b").position = level.at(u, v)
        host.step(ticks)
    assert gap - 0.1 < math.dist(level.place(host.find("a")), (-2, 3)) <= gap
    assert texts(host) == ["here", "here"]
    host.find("b").destroy()
    host.step(2)
    assert host.api.arrived("a")


@pytest.mark.parametrize("auto_repath", [True, False])
def test_it_waits_at_a_shut_door_and_repaths_when_that_opens(level, auto_repath):
    host = level.start(level.wall(0, 0, 1, 30), level.agent(-3, 0, auto_repath=auto_repath))
    assert not host.api.navigate("a", level.at(3, 0))
    host.step(90)
    assert level.place(host.find("a"))[0] == approx(-1, abs=0.3)
    assert (texts(host), host.api.arrived("a")) == ([], False)
    host.find("wall").destroy()
    host.step(120)
    assert host.api.arrived("a") == auto_repath
    assert host.api.navigate("a", level.at(3, 0))


def test_its_fields_send_stop_and_resume_it(level):
    fields = {"destination": level.at(5, 0), "stopping_distance": 2, "turn_speed": 720}
    host = level.start(level.agent(5, -6, **fields))
    node = host.find("a")
    host.step(30)
    assert node.nav_agent.navigating
    assert list(host.api.forward(node))[: len(level.at(0, 1))] == approx(level.at(0, 1), abs=1e-6)
    node.nav_agent.navigating = False
    assert len(set(level.trail(host, 5))) == 1
    node.nav_agent.navigating = True
    assert level.trail(host, 90)[-1] == approx((5, -2), abs=0.02)
    assert (node.nav_agent.navigating, node.nav_agent.path) == (False, [])


def ring(level, count, **fields):
    turns = [index * math.tau / count for index in range(count)]
    spots = [(5 * math.cos(turn), 5 * math.sin(turn)) for turn in turns]
    return [level.agent(u, v, destination=level.at(-u, -v), **fields) for u, v in spots]


def nearest_miss(level, host, ticks):
    agents, nearest = host.tagged("agent"), math.inf
    for _ in range(ticks):
        host.step()
        pairs = itertools.combinations(map(level.place, agents), 2)
        nearest = min(nearest, *itertools.starmap(math.dist, pairs))
        if not any(each.nav_agent.navigating for each in agents):
            break
    return nearest


@pytest.mark.parametrize(
    ("count", "avoidance"), [(2, "none"), (2, "medium"), (4, "low"), (8, "high"), (12, "medium")]
)
def test_a_symmetric_stand_off_breaks_up(level, count, avoidance):
    host = level.start(*ring(level, count, avoidance=avoidance))
    assert (nearest_miss(level, host, 900) > 0.75) == (avoidance != "none")
    assert all(map(host.api.arrived, host.tagged("agent")))


def test_a_crowd_goes_through_a_door_and_gathers_round_one_goal(level):
    walls = [level.wall(0, side * 7.2, 1, 12) for side in (-1, 1)]
    spots = itertools.product((-3, -4.5, -6), (-2, 0, 2))
    host = level.start(*walls, *(level.agent(u, v, destination=level.at(5, 3)) for u, v in spots))
    assert nearest_miss(level, host, 900) > 0.7
    host.step()
    assert all(math.dist(level.place(each), (5, 3)) < 3 for each in host.tagged("agent"))
    assert texts(host) == ["here"] * 9


def test_agents_on_different_storeys_ignore_each_other(game):
    level = Level(game, 3)
    deck = {"position": [0, 2.9, 0], "collider": {"size": [12, 0.2, 12]}}
    above = level.agent(4, 0, "b", height=3, destination=[-4, 3, 0])
    host = level.start(deck, level.agent(-4, 0, destination=[4, 0, 0]), above)
    assert max(abs(v) for _, v in level.trail(host, 180)) < 1e-6
    assert tuple(host.find("b").position) == approx((-4, 3, 0), abs=0.11)


def test_a_moved_origin_takes_its_path_along(level):
    host = level.start(level.wall(0, 0, 1, 6), level.agent(-4, 0, destination=level.at(4, 0)))
    host.step(30)
    host.api.physics.shift_origin(level.at(100, 0))
    goal = (level.place(host.find("wall"))[0] + 4, 0)
    assert abs(goal[0]) > 90
    assert math.dist(level.trail(host, 240)[-1], goal) <= 0.1


def test_with_nothing_walkable_it_is_told_once(game):
    game.write("s.behavior", 'on event "navigation_failed"\n  log "lost"\nend')
    agent = {"name": "a", "nav_agent": {"destination": [1, 0, 0]}, "scripts": ["s.behavior"]}
    host = game.start(agent, world={"dimensions": 3})
    host.step(5)
    assert texts(host) == ["lost"]
    with pytest.raises(ValueError, match="walk"):
        host.api.navigate("a", [2, 0, 0])


def test_its_goal_is_in_the_hash_and_a_crowd_replays(level):
    record = level.game.root / "run.jsonl"
    with level.start(level.wall(0, 0, 1, 1), *ring(level, 6), record=record) as host:
        host.step(70)
        before = host.state_hash()
        host.api.navigate("a", level.at(0, 8))
        assert host.state_hash() != before
        host.step(70)
        final = host.state_hash()
    with jostle.replay(record).host as again:
        assert again.state_hash() == final


@pytest.mark.parametrize("height", [0.35, 0.4])
def test_a_character_climbs_the_steps_on_its_path_and_only_while_it_is_steered(game, height):
    level = Level(game, 3)
    step = {"position": [6, height / 2, 0], "collider": {"size": [12, height, 24]}}
    host = level.start(step, level.agent(-2, 0, height=0.9, parts={"character": {}}))
    assert host.api.navigate("a", (2, height, 0))
    host.step(120)
    assert texts(host) == ["here"]
    host.api.teleport("a", (-2, 0.9, 0))
    for _ in range(60):
        host.api.walk("a", (1, 0, 0))
        host.step()
    assert host.find("a").x < 0
