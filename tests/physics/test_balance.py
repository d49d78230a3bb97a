"""The engine's trees are rebuilt after a load, which nothing but the speed shows."""

import pytest

from jostle_physics.backends.chipmunk import balance
from kit import GROUND, crate


def tiles(count, y=0):
    return [{"name": f"tile {n}", "position": [n, y], "collider": {}} for n in range(count)]


@pytest.fixture
def rebuilt(monkeypatch):
    trees, optimize = [], balance.optimizer()
    monkeypatch.setattr(balance, "optimizer", lambda: lambda at: trees.append(at) or optimize(at))
    return trees


def test_the_installed_pymunk_passes_the_self_check():
    assert balance.optimizer() is not None


@pytest.mark.parametrize(("name", "wrong"), [("_SERIAL_AT", 15), ("_TREES_AT", (18, 17))])
def test_another_layout_leaves_the_trees_alone(monkeypatch, name, wrong):
    monkeypatch.setattr(balance, name, wrong)
    assert balance.optimizer.__wrapped__() is None


def test_loads_rebuild_both_trees_and_steady_growth_does_not(plain_bench, rebuilt):
    world = plain_bench(*tiles(300)).step(2)
    assert len(set(rebuilt)) == len(rebuilt) == 2
    for row in range(1, 7):
        world.add(*tiles(200, y=2 * row))
        world.step()
    world.add(*tiles(300, y=20))
    world.step()
    assert len(rebuilt) == 2


def test_contacts_and_rays_are_the_same_without_it(game, monkeypatch, rebuilt):
    def play():
        fallers = [crate(f"c{n}", (2 * n, 1.1), collider={"shape": "circle"}) for n in range(100)]
        host, met = game.start(*tiles(200), *fallers), []
        host.on("collision_enter", lambda event: met.append((host.tick, event.sender.name)))
        host.step(20)
        rays = [host.api.raycast((x, 5), (0, -1), 9).node.name for x in range(200)]
        return sorted(met), rays

    balanced = play()
    assert rebuilt
    assert balanced[1][:3] == ["c0", "tile 1", "c1"]
    assert len(balanced[0]) >= 100
    monkeypatch.setattr(balance, "optimizer", lambda: None)
    assert play() == balanced


def test_a_game_may_choose_a_spatial_hash(game, rebuilt):
    host = game.start(GROUND, crate("a", (-9, 2)), *tiles(300, y=9))
    host.space.use_spatial_hash(1, 1000)
    host.step(60)
    assert rebuilt
    assert host.find("a").y == pytest.approx(0.5, abs=0.02)
