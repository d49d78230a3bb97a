import math

import pytest
from pytest import approx

import jostle
from kit import WEIGHTLESS, texts

PREFABS = {"marble": {"body": {"mass": 2}, "collider": {"shape": "sphere", "trigger": True}}}


def source(node=(), **spawner):
    return {"name": "s", "spawner": {"prefab": "marble", **spawner}, **dict(node)}


def start(game, node=(), seed=0, options=(), **spawner):
    world = {**WEIGHTLESS, "seed": seed}
    return game.start(source(node, **spawner), world=world, prefabs=PREFABS, **dict(options))


def marbles(host):
    return host.api.find_all("marble")


@pytest.mark.parametrize(
    ("spawner", "count"),
    [
        ({}, 4),
        ({"rate": 10}, 20),
        ({"rate": 90}, 180),
        ({"rate": 0, "burst": 7}, 7),
        ({"rate": 10, "burst": 3, "total": 8}, 8),
        ({"rate": 10, "max_alive": 6}, 6),
        ({"rate": 1e12, "max_alive": 2}, 2),
        ({"rate": 10, "lifetime": 0.5}, 5),
        ({"active": False, "burst": 3}, 0),
    ],
)
def test_how_many_there_are_after_two_seconds(game, spawner, count):
    host = start(game, **spawner)
    host.step(120)
    assert (host.api.spawned_count("s"), len(marbles(host))) == (count, count)


def test_the_oldest_goes_and_the_destroyed_do_not_count(game):
    host = start(game, active=False, max_alive=3)
    host.api.spawner_burst("s", 3)
    first, second, third = marbles(host)
    second.destroy()
    assert host.api.spawned_count("s") == 2
    host.api.spawner_burst("s", 2)
    assert [each.alive for each in (first, third)] == [False, True]


def test_copies_keep_their_lifetime_without_their_spawner(game):
    host = start(game, rate=0, burst=2, lifetime=1)
    host.step(10)
    host.find("s").destroy()
    host.step(49)
    assert len(marbles(host)) == 2
    host.step(1)
    assert not marbles(host)


def test_copies_leave_from_the_area_within_the_spread(game):
    node = {"position": [5, 5], "rotation": 90}
    host = start(game, node, active=False, speed=4, spread=20, area=[6, 2], spin=3)
    host.api.spawner_burst("s", 100)
    copies = marbles(host)
    headings = [math.degrees(math.atan2(each.vy, each.vx)) for each in copies]
    assert [each.velocity.length() for each in copies] == approx([4] * 100)
    for found, reach in (
        (headings, 20),
        ([each.x - 5 for each in copies], 1),
        ([each.y - 5 for each in copies], 3),
        ([each.angular_velocity.z for each in copies], 3),
    ):
        assert -reach <= min(found) < -0.8 * reach and 0.8 * reach < max(found) <= reach


def test_mass_follows_size_and_the_body_type_is_replaced(game):
    host = start(game, rate=0, burst=20, size_variety=0.5, body="kinematic")
    host.step()
    sizes = [each.scale.x for each in marbles(host)]
    assert 0.5 <= min(sizes) < 0.8 and 1.2 < max(sizes) <= 1.5
    assert [each.body.mass for each in marbles(host)] == approx([2 * size**2 for size in sizes])
    assert {each.body.type for each in marbles(host)} == {"kinematic"}


def test_the_seed_decides(game):
    def run(seed):
        host = start(game, seed=seed, rate=30, speed=2)
        host.step(20)
        return [each.position for each in marbles(host)]

    assert run(1) == run(1) != run(2)


def test_scripts_switch_it_and_copies_are_announced_and_started(game):
    game.write("copy.lua", "function start() log('here') end")
    game.write("s.lua", "function start() set_spawner(node, true, 30) end")
    spawner = source({"scripts": ["s.lua"]}, active=False, total=3)
    host, heard = game.start(spawner, prefabs={"marble": {"scripts": ["copy.lua"]}}), []
    host.on("spawned", lambda *event: heard.append(event))
    host.step(10)
    assert (texts(host), len(heard)) == (["here"] * 3, 3)


@pytest.mark.parametrize(
    ("spawner", "words"),
    [
        ({"prefab": "marbel"}, "node 's'.*spawner.prefab 'marbel'.*did you mean 'marble'"),
        ({"prefab": "gone.json"}, "spawner.prefab names 'gone.json'"),
        ({"prefab": ""}, "spawner.prefab must name"),
        ({"rate": -1}, "spawner.rate must be at least 0"),
        ({"burst": 1.5}, "spawner.burst must be a whole number"),
        ({"area": [-1, 0]}, "spawner.area must have no negative side"),
    ],
)
def test_a_wrong_spawner_is_refused_at_loading(game, spawner, words):
    with pytest.raises(jostle.SceneError, match=words):
        start(game, **spawner)


def test_a_wrong_prefab_is_refused_while_running(game):
    host = start(game)
    with pytest.raises(ValueError, match="did you mean 'marble'"):
        host.find("s").spawner.prefab = "marbel"
    with pytest.raises(ValueError, match="did you mean 'marble'"):
        host.api.spawn(source(prefab="marbel"))
    assert (host.find("s").spawner.prefab, len(host.nodes)) == ("marble", 1)


def test_the_node_limit_is_one_error(game):
    prefabs = {"marble": source(rate=60)}  # each copy is a spawner too
    host = game.start(source(rate=60), prefabs=prefabs, limits={"nodes": 2}, strict=False)
    host.step(30)
    assert [error.count for error in host.errors] == [1]
    assert "more than 2 nodes (limits: nodes)" in host.errors[0].message


def test_a_burst_that_does_not_fit_makes_nothing(game):
    host = start(game, options={"limits": {"nodes": 5}})
    with pytest.raises(ValueError, match="more than 5 nodes"):
        host.api.spawner_burst("s", 5)
    assert len(host.nodes) == 1


def test_a_reload_edits_it_and_the_run_replays(game):
    game.save(source(rate=6, speed=3, lifetime=5), prefabs=PREFABS)
    host = game.load(record=game.root / "run.jsonl")
    host.step(60)
    game.edit("scene.json", '"rate": 6', '"rate": 12')
    host.reload()
    host.api.spawner_burst("s", 2)
    host.step(60)
    assert host.api.spawned_count("s") == 20
    final = host.state_hash()
    host.close()
    with jostle.replay(game.root / "run.jsonl").host as again:
        assert again.state_hash() == final


@pytest.mark.parametrize("is_written_later", [False, True])
@pytest.mark.parametrize(("prefab", "name"), [("parts/die.json", "die"), ("ragdoll", "ragdoll")])
def test_a_prefab_may_be_a_file_or_a_setup(game, prefab, name, is_written_later):
    game.write("parts/die.json", '{"name": "die", "body": {}}')
    host = start(game, prefab="marble" if is_written_later else prefab, burst=2, rate=0)
    if is_written_later:
        host.find("s").spawner.prefab = prefab
    host.step(2)
    assert len(host.api.find_all(name)) == 2
