"""Scripts' rays at the edges of the short cut: bad calls, limits, and worlds that come and go."""

import gc
import re

import pytest

import jostle
from kit import GROUND, scripted, texts

DOWN = "vec2(0, 5), vec2(0, -1)"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("raycast(vec2(0/0, 5), vec2(0, -1), 9)", "'point' x must be a finite number"),
        ("raycast(nil, vec2(0, -1), 9)", "'point' is missing"),
        ("raycast(node, vec2(0, 1e-10), 9)", "'direction' must not be zero"),
        ("raycast(0, 5, 0, 0, 1/0, 0, 9)", "'direction' y must be a finite number"),
        (f"raycast({DOWN})", "'max' is missing"),
        (f"raycast({DOWN}, -1)", "'max' must be at least 0"),
        (f"raycast({DOWN}, '9')", "'max' must be a number"),
        (f"raycast({DOWN}, 9, nil, 1)", "raycast: "),
        (f"raycast({DOWN}, 9, true)", "'opts' must be a map"),
        (f"raycast({DOWN}, 9, node)", "'opts' must be a map"),
        (f"raycast({DOWN}, 9, {{tga = 'a'}})", "there is no option 'tga'"),
        (f"raycast({DOWN}, 9, {{tag = 1}})", "'tag' must be"),
        (f"raycast({DOWN}, 9, {{triggers = 1}})", "'triggers' must be"),
        (f"raycast({DOWN}, 9, {{layers = {{'static', 'fogg'}}}})", "fogg"),
        (f"raycast({DOWN}, 9, {{ignore = {{node, true}}}})", "'ignore' item 2 must be a node"),
        ("line_of_sight(node)", "'b' is missing"),
        ("line_of_sight(node, vec2(1/0, 0))", "'b' x must be a finite number"),
    ],
)
def test_a_wrong_call_is_refused_at_its_line(game, call, message):
    with pytest.raises(jostle.ScriptError, match=re.escape(message)) as raised:
        game.run(f"function start(node)\n  local found = {call}\nend", GROUND)
    assert raised.value.line == 2


@pytest.mark.parametrize("call", [f"raycast({DOWN}, 9)", f"line_of_sight({DOWN})"])
def test_top_level_code_casts_no_ray(game, call):
    with pytest.raises(jostle.ScriptError, match="not allowed in top-level code"):
        game.run(f"local found = {call}", GROUND)


def test_a_ray_from_a_child_starts_where_it_is_in_the_world(game):
    script = game.write("s.lua", "function start(n) log(raycast(n, vec2(0, -1), 9).x) end")
    eye = scripted("eye", script, position=[1, 0])
    host = game.start(GROUND, {"position": [3, 4], "scale": 2, "children": [eye]})
    host.step()
    assert texts(host) == ["5"]


def test_a_behavior_gives_options_as_a_map(game):
    source = """
        on start
          log raycast((0, 5), (0, -1), 9, {ignore: [find("lid")], layers: ["static"]}).node.name
          log raycast((0, 5), (0, -1), 9, {ignore: none, tag: none, layers: none}).node.name
        end"""
    lid = {"name": "lid", "position": [0, 2], "collider": {}}
    assert texts(game.run(source, GROUND, lid, file="s.behavior")) == ["ground", "lid"]


def test_the_limit_on_steps_falls_at_the_same_ray_whoever_listens(game):
    source = f"""
        rays = 0
        function fixed_update() while true do raycast({DOWN}, 9, "floor") rays += 1 end end"""
    nodes = [scripted("a", game.write("s.lua", source)), {**GROUND, "tags": ["floor"]}]
    heard, counts = [], []
    for listener in (None, lambda *ray: heard.append(ray)):
        host = game.start(*nodes, limits={"steps": 20_000}, strict=False)
        host._game.physics.queries.listen(listener)
        host.step()
        assert "limit of 20000 steps" in host.errors[0].message
        counts.append(host.find("a").scripts[0].state["rays"])
    assert counts == [len(heard)] * 2
    assert 300 < len(heard) < 400


def test_a_ray_passes_any_number_of_triggers_and_leaves_them_as_they_were(game):
    fog = [{"position": [0, 1 + n], "collider": {"trigger": True}} for n in range(40)]
    source = """
        function start()
          for _, y in ipairs({3.75, 50}) do log(raycast(0, y, 0, 0, -1, 0, 60).node.name) end
          log(#raycast_all(0, 50, 0, 0, -1, 0, 60, {triggers = true}))
        end"""
    assert texts(game.run(source, GROUND, *fog)) == ["ground", "ground", "41"]


def test_a_ray_finds_only_the_latest_of_those_that_stood_in_one_place(game):
    source = f"""
        function fixed_update()
          local post = spawn({{collider = {{}}}}, vec2(0, 2))
          assert(raycast({DOWN}, 9).node == post)
          destroy(post)
          log(raycast({DOWN}, 9).node.name)
        end"""
    host = game.run(source, GROUND, ticks=0)
    for _ in range(20):
        host.step()
        gc.collect(1)
    assert texts(host) == ["ground"] * 20


def test_rays_follow_a_change_of_scene(game):
    source = f"function fixed_update() log(raycast({DOWN}, 9).node.name) scene.load('next') end"
    caster = scripted("a", game.write("s.lua", source))
    game.save(caster, {**GROUND, "name": "sand"})
    (game.root / "scene.json").rename(game.root / "next.json")
    game.save(caster, GROUND)
    host = game.load()
    for _ in range(3):
        host.step()
        gc.collect()
    assert texts(host) == ["ground", "sand", "sand"]


def test_a_host_that_closes_in_mid_hook_keeps_its_world_until_the_hook_ends(game):
    hosts = []

    def shut() -> None:
        """Close the host."""
        hosts.pop().close()
        gc.collect()

    source = f"function start() raycast({DOWN}, 9) shut() raycast({DOWN}, 9) end"
    hosts.append(game.run(source, GROUND, ticks=0, builtins=[shut]))
    with pytest.raises(jostle.JostleError, match="this host is closed"):
        hosts[0].step()
