"""Pages of the state table on loan to the portable VM: scripts and Python see one world."""

import pytest
from lupa import lua52

from jostle_api import portable_state
from kit import Game, crate, texts

# Long runs of short cuts, between calls in which Python reads and writes rows near and far.
SOURCE = """
    function fixed_update(node)
      apply_force(node, node.id % 3, 9 - node.vy, 0)
      node.z = node.z + 1
      if node.id % 50 == tick then
        local behind = find("c" .. (node.id - 3) % 300)
        behind.x = behind.x + 0.25
        teleport(node, node.x, node.y + 0.5)
        apply_impulse(behind, vec2(1, 0), behind.position + vec2(0, 1))
        log(node.y, behind.vx, overlap_sphere(behind.position, 0.1) == behind)
        spawn({ position = { tick * 3, -9 - node.id }, body = {}, scripts = { "s.lua" } })
      end
      if node.id == 77 and tick == 2 then error("on purpose") end
    end
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    """The log and the poses after a run, and how many pages were lent."""
    take_back, lent = portable_state.Lender.take_back, []

    def counting(lender):
        lent.extend(lender._pages)
        take_back(lender)

    monkeypatch.setattr(portable_state.Lender, "take_back", counting)

    def run(vm, **options):
        lent.clear()
        game = Game(tmp_path, vm)
        scripts = [game.write("s.lua", SOURCE)]
        crates = [crate(f"c{n}", (3 * n, 0), scripts=scripts) for n in range(300)]
        with game.start(*crates, strict=False, **options) as host:
            host.step(6)
            assert [error.message for error in host.errors] == ["on purpose"]
            poses = [(node.position, node.velocity) for node in host.nodes]
            return (texts(host), poses), len(lent)

    return run


def test_the_installed_lua_passes_the_self_check():
    assert portable_state.layout_is_known(lua52.LuaRuntime())


def test_loans_change_nothing(play):
    (seen, pages), (expected, _) = play("lua"), play("luajit")
    assert seen == expected
    assert pages > 20


def test_with_another_layout_nothing_is_lent(play, monkeypatch):
    expected, _ = play("lua")
    monkeypatch.setattr(portable_state, "_NUMBER_TYPE", 19)
    assert play("lua") == (expected, 0)


def test_loans_take_little_of_the_scripts_memory(play):
    expected, pages = play("lua")
    seen, fewer = play("lua", limits={"memory": 2 * 2**20})
    assert seen == expected
    assert 0 < fewer < pages
