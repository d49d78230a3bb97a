"""Maps stay maps wherever they are kept, and Python's own sequences serve as vectors and lists."""

import copy
import json

import pytest

import jostle
from kit import WEIGHTLESS, crate, texts

SHAPES = ["{}", "[]", '{1: "a", 2: "b"}', "{z: 1, a: {}, l: [[], {}]}"]


def behave(game, *statements, **options):
    source = "on start\n" + "\n".join(statements) + "\nend"
    return game.run(source, file="s.behavior", **options)


@pytest.mark.parametrize("value", SHAPES)
def test_a_builtin_gives_a_behavior_back_what_it_got(game, value):
    def echo(value):
        return value

    host = behave(
        game,
        f'log save.get("k", {value})',
        f"log echo({value})",
        f'save.set("k", {value})',
        f'log save.get("k") == {value}',
        builtins=[echo],
    )
    assert texts(host) == [value, value, "true"]


def test_an_empty_default_takes_keys(game):
    host = behave(game, 'let best = save.get("b", {})', 'best["bob"] = 1', 'save.set("b", best)')
    assert host.saved == {"b": {"bob": 1}}


@pytest.mark.parametrize("first", [1, 5])
def test_a_map_in_data_takes_ids_as_keys(game, first):
    host = behave(
        game,
        "self.data.seen = {}",
        f'self.data.seen[{first}] = "a"',
        'self.data.seen[2] = "b"',
        f"log self.data.seen[{first}] + self.data.seen[2]",
    )
    assert texts(host) == ["ab"]
    assert host.find("a").data == {"seen": {first: "a", 2: "b"}}


def test_a_map_with_the_keys_of_a_lua_list_stays_a_map_in_data(game):
    host = behave(game, 'self.data.m = {1: "a", 2: "b"}', "log self.data.m[1]")
    data = host.find("a").data
    data["n"], data["o"] = {1: "c"}, {}
    data["o"][1] = "d"
    assert texts(host) == ["a"]
    assert data == {"m": {1: "a", 2: "b"}, "n": {1: "c"}, "o": {1: "d"}}


def test_an_empty_list_in_data_still_refuses_an_index(game):
    host = behave(game, "self.data.l = []", "self.data.l[0] = 1", strict=False)
    assert "out of range" in host.errors[0].message


def test_lua_may_fill_an_empty_saved_table_as_a_list(game):
    source = "function start() local t = save.get('t', {}) t[1] = 'a' save.set('t', t) end"
    assert game.run(source).saved == {"t": ["a"]}


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_a_copy_of_data_is_plain_and_stays_as_it_was(game, copier):
    data = game.start({"name": "n", "data": {"l": [1]}}).find("n").data
    before = copier(data)
    data["l"].append(2)
    assert json.dumps(before) == '{"l": [1]}'


def test_data_joins_and_sorts_as_lists_and_dicts_do(game):
    data = game.start({"name": "n", "data": {"l": [1, 3, 2]}}).find("n").data
    data["l"].sort(reverse=True)
    assert (data["l"] + [0], [4] + data["l"]) == ([3, 2, 1, 0], [4, 3, 2, 1])
    assert data | {"x": 1} == {"l": 0, "x": 1} | data == {"l": [3, 2, 1], "x": 1}


def test_any_sequence_is_a_vector_a_colour_or_a_list_and_replays(game):
    pygame = pytest.importorskip("pygame")
    given = crate("n", data={"home": [7, 8], "tags": ["x"]})
    host = game.start(given, world=WEIGHTLESS, record=game.root / "run.jsonl")
    node = host.find("n")
    node.position, node.tags = node.data["home"], node.data["tags"]
    node.velocity, node.color = pygame.Vector2(3, 4), pygame.Color("red")
    host.api.apply_impulse(node, pygame.Vector3(1, 0, 0))
    assert host.api.raycast(pygame.Vector2(7, 0), pygame.Vector2(0, 1), 20).node == node
    assert (node.position, node.velocity) == ((7, 8, 0), (4, 4, 0))
    assert (node.tags, node.color) == (["x"], (1, 0, 0, 1))
    host.step(2)
    host.close()
    assert jostle.replay(game.root / "run.jsonl").diverged_at is None


@pytest.mark.parametrize("value", ["12", b"12", {1, 2}, range(10**9)])
def test_what_is_no_pair_of_numbers_is_no_vector(game, value):
    with pytest.raises((TypeError, ValueError), match="must be a vector"):
        game.start({"name": "n"}).find("n").position = value


@pytest.mark.parametrize(
    ("given", "channels"),
    [
        ("tomato", (255, 99, 71, 255)),
        ("Steel_Blue", (70, 130, 180, 255)),
        ((0, 0, 0, 255), (0, 0, 0, 255)),
        ((0, 0, 0, 1), (0, 0, 0, 255)),
        ((0, 0, 0, 51), (0, 0, 0, 51)),
    ],
)
def test_colours_as_css_and_pygame_write_them(game, given, channels):
    color = game.start({"name": "n", "color": given}).find("n").color
    assert color == pytest.approx([channel / 255 for channel in channels])
