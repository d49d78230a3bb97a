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
        ("teleport(node, hit) log(node.x)", "2"),
        ("log(next(hit), hit.x, hit.other_part)", "distance 2 nil"),
        (
            "local all = {} for key in pairs(hit) do all[#all + 1] = key end log(unpack(all))",
            "distance impulse node normal part point speed",
        ),
    ],
)
def test_fields(game, code, logged):
    assert texts(game.run(CAST % code, GROUND)) == [logged]


@pytest.mark.parametrize("cast", ["raycast(%s)", "raycast_all(%s)[1]"])
@pytest.mark.parametrize(
    "change",
    [
        "hit.speed = 3",
        "hit.point = vec2(7, 8)",
        "hit.mine = true",
        "hit[1] = node",
        "for key in pairs(hit) do hit[key] = nil end",
    ],
)
def test_a_hit_cannot_be_changed(refused, cast, change):
    hit = cast % "vec2(4, 3), vec2(0, -1), 10"
    refused(f"local hit = {hit} {change}", "hit cannot be changed")
