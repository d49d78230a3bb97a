"""The Python functions that a game gives its scripts."""

from typing import Literal

import numpy as np
import pytest

import jostle
from kit import texts


def test_own_builtins_take_their_types_from_their_hints(game):
    calls = []

    def award(who: jostle.Node, at: jostle.Vec3, points: int = 1, *, why: Literal["a", "b"] = "a"):
        calls.append((who.name, at, points, why))
        return {"total": np.int64(points), "to": who}

    source = """
        function start(node)
          log(award("a", 1, 2, 3, 7, {why = "B"}).total, award(node, vec2(1, 2)).to == node)
          log(select(2, pcall(award, node, vec2(0, 0), 1.5)))
        end"""
    host = game.run(source, builtins=[award])
    assert calls == [("a", (1, 2, 3), 7, "b"), ("a", (1, 2, 0), 1, "a")]
    assert texts(host) == ["7 true", "award: 'points' must be a whole number, not 1.5"]


def test_an_own_builtins_exception_is_the_errors_cause(game):
    def fetch():
        raise KeyError("sword")

    [error] = game.run("function start()\n fetch()\nend", builtins=[fetch], strict=False).errors
    assert (error.line, error.hook, type(error.__cause__)) == (2, "start", KeyError)


@pytest.mark.parametrize("name", ["raycast", "rayCast", "math", "input", "<lambda>"])
def test_an_own_builtin_needs_a_free_name(game, name):
    def function():
        pass

    function.__name__ = name
    with pytest.raises(ValueError, match="builtins: "):
        game.start(builtins=[function])


def test_a_builtin_cannot_step_its_own_host(game):
    def again():
        host.step()

    host = game.run("function start() again() end", builtins=[again], strict=False, ticks=0)
    host.step()
    assert (host.tick, "inside a tick" in host.errors[0].message) == (1, True)
