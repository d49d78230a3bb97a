"""A hit's fields, however they are reached."""

import pytest

from kit import GROUND, texts

CAST = "function start() local hit = raycast(vec2(2, 5), vec2(0, -1), 10) %s end"


@pytest.mark.parametrize(
    ("code", "logged"),
    [
        ("log(hit.node.name, hit.part.name, hit.other_part, hit.speed)", "ground ground nil 0"),
        ("log(hit.x, hit.z, hit.nx, hit.ny, hit.nz, hit.normal.y, hit.point.x)", "2 0 0 1 0 1 2"),
        ("log(hit.Node.name, hit.otherPart, hit.Point == hit.point)", "ground nil true"),
        ("hit.point, hit.speed = vec2(7, 8), 3 log(hit.x, hit.point.y, hit.Speed)", "7 8 3"),
        ("hit.point = vec2(7, 1) teleport(node, hit) log(node.x)", "7"),
        ("log(next(hit), hit.x, hit.other_part)", "distance 2 nil"),
        (
            "local all = {} for key in pairs(hit) do all[#all + 1] = key end log(unpack(all))",
            "distance impulse node normal part point speed",
        ),
    ],
)
def test_fields(game, code, logged):
    assert texts(game.run(CAST % code, GROUND)) == [logged]
