"""The collector is driven by the ticks, and must keep up with them."""

import pytest


@pytest.mark.parametrize("tables_a_tick", [2_000, 150_000])
def test_steady_garbage_leaves_the_heap_bounded(game, tables_a_tick):
    source = f"""
        local kept = {{}}
        function fixed_update()
          for i = 1, {tables_a_tick} do kept[i % 10] = {{ i }} end
        end
    """
    host, peak = game.run(source), 0
    lua = host._game.runtime._bridge._lua
    for _ in range(1_200_000 // tables_a_tick):
        host.step()
        peak = max(peak, lua.eval(b'(collectgarbage("count"))'))
    assert peak < 40_000  # kB, of about 100,000 that were allocated
