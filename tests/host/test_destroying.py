"""A script destroys most nodes without entering Python, and nothing may show it."""

import pytest

from jostle_physics.state import StateTable
from kit import texts

SWEEPER = """
    function fixed_update(node)
      for i, mote in ipairs(find_tagged("mote")) do
        if i % 3 == tick then destroy(mote) destroy(mote) end
        if i % 400 == 0 then log(count("mote"), exists(mote), find("mote").id) end
      end
    end
"""


def test_many_nodes_destroyed_at_once_go_as_they_do_one_by_one(game, monkeypatch):
    def sweep():
        mote = {"name": "mote", "tags": ["mote"], "scripts": ["mote.lua"]}
        game.write("mote.lua", "function on_destroy(node) log(node.id) end")
        host = game.run(SWEEPER, *[mote] * 900, ticks=3)
        return host.state_hash(), texts(host)

    together = sweep()
    assert together[1][:3] == ["767 true 2", "634 true 2", "4"]
    monkeypatch.setattr(StateTable, "take_row", entangled(StateTable.take_row))
    assert sweep() == together


def entangled(take_row):
    def take(table):
        table.entangle(row := take_row(table))
        return row

    return take


@pytest.mark.parametrize(
    "adopt",
    [
        'local child = spawn({ name = "child" }, { parent = parent })',
        'local child = spawn({ name = "child" }) child.parent = parent',
    ],
)
def test_a_child_that_came_later_is_destroyed_at_once_with_its_parent(game, adopt):
    host = game.run(f"""
        function start(node)
          local parent = spawn({{}})
          {adopt}
          destroy(parent)
          log(exists(child))
        end
    """)
    assert texts(host) == ["false"]


def test_the_camera_stays_where_the_node_that_it_followed_was_destroyed(game):
    host = game.run("""
        function start(node)
          node.x, camera.follow = 3, node
          destroy(node)
          node.x = 9
        end
    """)
    assert (host.camera.follow, host.camera.position.x) == (None, 3)
