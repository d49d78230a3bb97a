"""Copies of a prefab take short ways in and out of the world, and nothing may show it."""

import gc
import weakref

import pytest

import jostle
from jostle.recipes import Recipe
from jostle_physics.backends.chipmunk import handling, moulds
from jostle_physics.templates import Templates
from kit import GROUND, WEIGHTLESS, crate, scripted, texts

SHOT = """
    defaults = { life = 9 }
    local luck, age = math.random(), 0
    function fixed_update(node)
      age += 1
      if age % 4 == 0 and node.body then apply_torque(node, luck) end
      if age >= params.life then node:destroy() end
    end
    function on_collision_enter(node, other) log(node.id, "meets", other.id) end
    function on_collision_stay(node, other) luck += 1 end
    function on_collision_exit(node, other) log(node.id, "leaves", other.name, #other.tags) end
    function on_destroy(node) log(node.name, node.data.power, luck) end
"""
CHILDREN = [
    {"name": "glow", "position": [0, 1], "scale": 2, "children": [{"rotation": 5, "tags": ["a"]}]},
    {"data": {"power": 4}, "process": "always", "color": "red", "scripts": ["shot.lua"]},
]
NOTCHED = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [0, 0], [-0.5, 0.5]]
PREFABS = {
    "ball": {"body": {"mass": 2}, "collider": {"shape": "circle", "restitution": 0.5}},
    "default box": {"body": {"velocity": [1, 2], "angular_velocity": 3}, "rotation": 20},
    "floating": {"body": {"gravity_scale": 0, "linear_damping": 1}, "scale": 0.5, "color": "red"},
    "lopsided": {"body": {"center_of_mass": [0.25, 0]}, "collider": {"mass": 3}},
    "locked": {"body": {"lock_position": "x", "lock_rotation": True}},
    "swept": {"preset": "projectile", "layer": "debris", "data": {"power": 1, "list": [1]}},
    "kinematic": {"body": {"type": "kinematic"}, "process": "always"},
    "wall": {"collider": {"shape": "capsule"}},
    "concave": {"body": {}, "collider": {"shape": "convex", "points": NOTCHED}},
    "bare": {},
    "family": {"body": {}, "children": CHILDREN},
    "standing family": {"collider": {}, "process": "always", "children": CHILDREN},
    "bare family": {"children": CHILDREN},
}
CALLS = [
    'spawn("shot", vec2(tick % 3 * 1.2, 0.45))',
    'spawn("shot", 10, 0.4, { name = "named", rotation = 30, data = { power = 2, by = node } })',
    'spawn("shot", 20, 1 + tick % 2, 0, { body = { velocity = { 3, -4 }, angular_velocity = 2 } })',
    'spawn("shot", { 30, 0.5 }, { body = { velocity = vec3(1, 2, 3) } })',
    'spawn("shot", node, { color = node.color })',
    'spawn("shot", { position = { -10, 2 }, color = "#ff8800" })',
    'spawn("shot", -20, 2, { position = { 0, 0 } })',
    'log(spawn("shot", -30, 2, { tags = { "shot", "mine", "shot" } }):has_tag("mine"))',
    'spawn("shot", -35, 2, { scripts = { { file = "shot.lua", params = { life = 3 } } } })',
    'spawn("shot", -45, 2, { scripts = { { file = "shot.lua", params = own }, "shot.lua" } })',
    'spawn("shot", -40, 2, { rotation = { 0, 0, 9 }, data = { power = { 1 } } })',
]


def shooting(game, prefab, calls=CALLS, **options):
    own = "local own = { life = 2 + tick % 3 }"
    gun = game.write("gun.lua", f"function fixed_update(node) {own} {' '.join(calls)} end")
    scripts = [game.write("shot.lua", SHOT), {"file": "shot.lua", "params": {"life": 7}}]
    spark = {"body": {"velocity": [1, 1]}, "scripts": ["shot.lua"]}
    prefabs = {"shot": {**prefab, "tags": ["shot"], "scripts": scripts}, "spark": spark}
    return game.start(
        GROUND, scripted("gun", gun, position=[40, 3], color="blue"), prefabs=prefabs, **options
    )


def story(host, ticks=25):
    hashes = [host.step() or host.state_hash() for _ in range(ticks)]
    return hashes, texts(host)


@pytest.fixture
def copies(monkeypatch):
    """One item for each node that a recipe has made."""
    made, make = [], Recipe.make
    monkeypatch.setattr(Recipe, "make", lambda *given: made.append(1) or make(*given))
    return made


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", PREFABS)
def test_the_short_way_gives_the_same_game(game, monkeypatch, copies, name, dimensions):
    world = {"dimensions": dimensions}
    short = story(shooting(game, PREFABS[name], world=world))
    assert len(copies) >= 120
    monkeypatch.setattr(Templates, "make", lambda *_: None)
    assert story(shooting(game, PREFABS[name], world=world)) == short


def test_a_copy_with_its_mass_off_center_lies_exactly_where_any_other_would(game, monkeypatch):
    def hits():
        lopsided = {"body": {"center_of_mass": [7.3, 5.1]}, "collider": {}}
        host, found = game.start(prefabs={"lopsided": lopsided}), []
        for turn in range(20):
            node = host.spawn("lopsided", (0.1 * turn, 0.7), rotation=17 * turn)
            found.append(host.api.raycast((0.1 * turn, 5), (0, -1), 9).point)
            node.destroy()
            host.step()
        return found

    short = hits()
    monkeypatch.setattr(Templates, "make", lambda *_: None)
    assert hits() == short


# What a script does with each copy of a volley, or with one in the middle of it.
AFTER_EACH = {
    "nothing": "",
    "pushes": "apply_impulse(shot, vec2(i, 1)) shot.vy += 1 shot.vx += shot.x",
    "moves": "if i % 9 == 0 then shot.y += 3 shot.roll = 20 end",
    "casts": "if i % 9 == 0 then log(raycast(vec2(i * 3, 9), vec2(0, -1), 20).node == shot) end",
    "counts": 'if i % 9 == 0 then log(count("shot"), shot.body.mass) end',
    "destroys": "if i % 9 == 0 then destroy(shot) end",
    "mixes": 'if i % 9 == 0 then spawn("shot", i, 20, { name = "other" }) end',
    "turns": 'spawn("shot", i * 3, 9, { rotation = i * 7 })',
    "goes unplaced": 'if i == 9 then spawn("shot") end',
    "changes prefab": 'spawn("spark", i, 30).vx = 0 destroy(spawn("spark", i, 40))',
    "fails": 'if i == 17 and tick % 2 == 0 then error("jammed") end',
}


def volley(game, prefab, then="", **options):
    call = 'local shot = spawn("shot", i * 3, 0.45, { body = { velocity = { 0, i % 4 } } })'
    host = shooting(game, prefab, [f"for i = 1, 20 + tick do {call} {then} end"], **options)
    heard = []
    host.on("spawned", lambda event: heard.append(event.sender.id))
    return story(host, 12), heard, [str(error) for error in host.errors]


@pytest.fixture
def foreseen(monkeypatch):
    """One item for each copy that Lua has spawned by itself."""
    made, make = [], Recipe.make_foreseen
    monkeypatch.setattr(Recipe, "make_foreseen", lambda *given: made.append(1) or make(*given))
    return made


@pytest.mark.parametrize(
    ("name", "then", "options"),
    [
        *(("ball", then, {"strict": then != "fails"}) for then in AFTER_EACH),
        *((name, "pushes", {}) for name in ("default box", "lopsided", "swept")),
        ("kinematic", "nothing", {}),
        ("default box", "turns", {"world": {"dimensions": 3}}),
        ("default box", "moves", {"world": {"dimensions": 3}}),
        ("ball", "nothing", {"limits": {"nodes": 70}, "strict": False}),
    ],
)
def test_a_volley_is_the_same_as_single_copies(game, monkeypatch, foreseen, name, then, options):
    then = AFTER_EACH[then]
    together = volley(game, PREFABS[name], then, **options)
    assert (len(foreseen) > 30) == (game.vm == "luajit")
    monkeypatch.setattr(Templates, "make", lambda *_: None)
    assert volley(game, PREFABS[name], then, **options) == together


@pytest.mark.parametrize("name", ["wall", "bare"])
def test_a_volley_needs_no_body(game, monkeypatch, foreseen, name):
    def play():
        calls = ['for i = 1, 20 do spawn("shot", i * 3, 0.45).z = i % 9 == 0 and 1 or 0 end']
        calls += ['for i = 1, 20 do spawn("shot", i * 3, 5) end']
        calls += ['log(pcall(spawn, "shot", 0, 9, { body = { velocity = { 1, 0 } } }))']
        return story(shooting(game, PREFABS[name], calls), 6)

    together = play()
    assert (len(foreseen) > 30) == (game.vm == "luajit")
    monkeypatch.setattr(Templates, "make", lambda *_: None)
    assert play() == together


def test_a_volley_uses_no_prefab_as_it_was_before_a_reload(game):
    def save(mass):
        prefabs = {"plain": {"body": {}}, "edited": {"body": {"mass": mass}, "tags": [str(mass)]}}
        game.save(scripted("gun", "gun.lua"), prefabs=prefabs)

    game.write(
        "gun.lua",
        """
        function fixed_update()
          spawn("plain", 0, 0)
          local copy = spawn("edited", 9, 0)
          apply_impulse(copy, 8, 0)
          log(copy.vx, copy.tags[1])
        end
        """,
    )
    save(2)
    host = game.load()
    host.step(2)
    save(4)
    assert host.reload().ok
    host.step(2)
    assert texts(host) == ["4 2", "4 2", "2 4", "2 4"]


def test_a_volley_replays_and_rewinds(game):
    calls = ['for i = 1, 20 do spawn("shot", i * 3, 0.45) end']
    host = shooting(game, PREFABS["ball"], calls, record=game.root / "run.jsonl")
    hashes, _ = story(host, 12)
    host.rewind(4 / 60)
    assert host.state_hash() == hashes[7]
    host.close()
    assert jostle.replay(game.root / "run.jsonl", vm=game.vm).diverged_at is None


def spawning_from_python(game, prefab):
    host, heard = shooting(game, prefab, []), []
    for event in ("spawned", "destroyed"):
        host.on(event, lambda event: heard.append((event.name, event.sender.id)))
    host.spawn({"position": [50, 0], "spawner": {"prefab": "shot", "rate": 90}})
    for tick in range(14):
        host.spawn("shot", (tick, 0.4), tags=["mine"], color="red", data={"power": tick})
        host.spawn("shot", position=(-9, 1), rotation=tick, body={"velocity": (1, tick)})
        own = [{"file": "shot.lua", "params": {"life": tick}}]
        doomed = host.spawn("shot", (-20, 1), scripts=own if tick % 3 else [])
        if tick % 2:
            doomed.destroy()
        host.step()
    return story(host, 3), heard


@pytest.mark.parametrize("name", ["ball", "default box", "bare", "family", "standing family"])
def test_python_and_spawners_take_the_short_way_to_the_same_game(game, monkeypatch, copies, name):
    short = spawning_from_python(game, PREFABS[name])
    assert len(copies) >= 40
    monkeypatch.setattr(Templates, "make", lambda *_: None)
    assert spawning_from_python(game, PREFABS[name]) == short


@pytest.mark.parametrize(
    "edit",
    [
        lambda host, root, part, other: part.destroy(),
        lambda host, root, part, other: host.spawn({"collider": {}}, parent=part),
        lambda host, root, part, other: host.spawn({"body": {}}, parent=part),
        lambda host, root, part, other: setattr(part, "parent", None),
        lambda host, root, part, other: setattr(part, "parent", other),
        lambda host, root, part, other: setattr(other, "parent", part),
        lambda host, root, part, other: setattr(part, "enabled", False),
        lambda host, root, part, other: other.set_joint(kind="hinge", target=part),
        lambda host, root, part, other: root.body.update({"mass": 5}),
    ],
)
def test_a_copys_children_can_be_edited_before_anything_has_looked(game, monkeypatch, edit):
    def play():
        host = shooting(game, PREFABS["family"], CALLS[:1])
        host.step(4)
        other, root = host.tagged("shot")[-2:]
        edit(host, root, root.children()[0], other)
        host.step(12)
        return story(host, 1)

    short = play()
    monkeypatch.setattr(Templates, "make", lambda *_: None)
    assert play() == short


def test_scripts_know_at_once_of_what_is_destroyed(game):
    source = """
        function start() spawn("shot") first, second = spawn("shot"), spawn("shot") end
        function fixed_update()
          if tick > 0 then return end
          local part = first:children()[1]
          destroy(first)
          log(part.alive)
        end
        function update() log(second.alive) end
    """
    host = game.run(source, prefabs={"shot": {"body": {}, "children": [{}]}})
    host.step()
    host.nodes[-2].destroy()
    host.advance(0.001)
    assert texts(host)[0] == texts(host)[-1] == "false"


@pytest.mark.parametrize("name", ["ball", "floating", "lopsided", "concave"])
def test_a_reused_body_behaves_as_a_new_one(game, name):
    reusing, exposed = shooting(game, PREFABS[name]), shooting(game, PREFABS[name])
    exposed.step(2)
    reusing.step(2)
    assert exposed.space is not None
    assert story(reusing, 40) == story(exposed, 40)


def test_a_body_that_the_game_has_seen_is_not_reused(game):
    host = shooting(game, PREFABS["ball"])
    host.step(3)
    seen = host.tagged("shot")[-1].native
    host.step(30)
    assert seen.space is None


def test_an_edit_to_one_copy_stays_with_it(game):
    host = shooting(game, PREFABS["ball"], CALLS[:1], world=WEIGHTLESS)
    host.step(4)
    edited = host.tagged("shot")[-1]
    edited.body.mass, edited.collider.radius = 50, 0.1
    edited.add_tag("odd")
    for _ in range(20):
        host.step()
        others = [each for each in host.tagged("shot") if each is not edited]
        assert {(each.body.mass, each.collider.radius, *each.tags) for each in others} == {
            (2, 0.5, "shot")
        }


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('spawn("shot", 0 / 0, 1)', "finite"),
        ('spawn("shot", vec2(0, 0), { name = "" })', "must not be empty"),
        ('spawn("shot", vec2(0, 0), { body = { velocity = { 1 } } })', "2 or 3 numbers"),
        ('spawn("shot", vec2(0, 0), { body = { speed = 1 } })', "is not a field"),
        ('spawn("shot", vec2(0, 0), { data = { a = 1 / 0 } })', "finite"),
        ('spawn("shot", vec2(0, 0), {}, 1)', "too many"),
        ('spawn("shot", vec2(0, 0), { color = "#12" })', "color"),
        ('spawn("shot", vec2(0, 0), { tags = { "a", "" } })', "must not be empty"),
        ('spawn("shot", vec2(0, 0), { tags = { 1 } })', "tags"),
        ('spawn("shot", vec2(0, 0), { scripts = { "shot.txt" } })', "shot.txt"),
        ('spawn("shoot")', "did you mean 'shot'"),
    ],
)
def test_a_wrong_call_is_refused_after_right_ones(game, call, words):
    host = shooting(game, PREFABS["ball"], [CALLS[0]] * 3 + [call], strict=False)
    host.step()
    assert words in host.errors[0].message
    assert len(host.tagged("shot")) == 3


def test_copies_keep_to_the_limit_of_nodes(game):
    host = shooting(game, PREFABS["ball"], strict=False, limits={"nodes": 6})
    host.step()
    assert "more than 6 nodes" in host.errors[0].message
    assert len(host.nodes) == 6


def test_copies_follow_a_reload_and_a_change_of_layers(game):
    gun = game.write("gun.lua", 'function fixed_update() spawn("shot", tick * 3, 0.4) end')
    shot = {"body": {}, "tags": ["shot"], "scripts": [game.write("shot.lua", "age = 1")]}
    game.save(GROUND, scripted("gun", gun), prefabs={"shot": shot})
    host = game.load()
    host.step(3)
    game.write("shot.lua", "function on_collision_enter(node) log(node.body.mass) end")
    assert host.reload().ok
    host.step(2)
    game.edit("scene.json", '"body": {}', '"body": {"mass": 7}')
    assert host.reload().ok
    host.step(2)
    host.api.physics.ignore_pair("default", "static")
    host.step(2)
    assert texts(host) == ["1", "1", "7", "7"]


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_copys_own_params_outlast_a_reload(game, is_recorded):
    source = "defaults = { power = 1, aim = vec2(0, 0) }"
    gun = """
        on tick
          spawn("shot", {scripts: [{file: "shot.lua", params: {power: tick, aim: (tick, 1)}}]})
        end
    """
    prefabs = {"shot": {"tags": ["shot"], "scripts": [game.write("shot.lua", source)]}}
    record = game.root / "run.jsonl" if is_recorded else None
    host = game.start(
        scripted("gun", game.write("gun.behavior", gun)), prefabs=prefabs, record=record
    )
    host.step(6)
    game.write("shot.lua", source.replace("1", "50"))
    assert host.reload().ok
    host.step(2)
    scripts = [each.scripts[0] for each in host.tagged("shot")]
    assert [each._attachment.params["power"] for each in scripts] == list(range(8))
    assert [(each.params["power"], each.params["aim"].x) for each in scripts] == [
        (tick, tick) for tick in range(8)
    ]


def test_removed_nodes_need_no_collector(game):
    host = shooting(game, PREFABS["ball"])
    host.step(30)
    gc.collect()
    gc.disable()
    try:
        node = weakref.ref(host.tagged("shot")[0])
        host.step(30)
        assert node() is None
        assert not gc.isenabled()
        assert gc.collect() < 100
    finally:
        gc.enable()
    host.step()
    assert gc.isenabled()


def test_a_node_that_has_left_is_still_one_node(game):
    source = """
        function start() a, b = spawn("shot"), spawn("shot") end
        function fixed_update()
          if tick == 1 then destroy(a) destroy(b) end
          if tick == 3 then emit("gone", { a, b, b }) end
        end
        function on_event(_, _, data) log(data[2] == b, b:has_tag("shot")) end
    """
    host = game.run(source, prefabs={"shot": {"tags": ["shot"]}})
    kept, heard = host.tagged("shot")[0], []
    host.on("gone", heard.append)
    host.step(4)
    [(a, b, again)] = [event.data for event in heard]
    assert a is kept and b is again
    assert (b.name, list(b.tags), b.alive) == ("shot", ["shot"], False)
    assert texts(host) == ["true true"]


def test_a_run_with_copies_replays(game):
    record = game.root / "run.jsonl"
    host = shooting(game, PREFABS["ball"], record=record)
    host.step(70)
    expected = host.state_hash()
    host.close()
    replayed = jostle.replay(record)
    assert (replayed.diverged_at, replayed.host.state_hash()) == (None, expected)


def test_a_copy_shows_its_scripts_and_components_when_asked(game):
    host = shooting(game, PREFABS["default box"], CALLS[:1])
    host.step(12)
    newest = host.tagged("shot")[-1]
    assert [each.params["life"] for each in newest.scripts] == [9, 7]
    assert host.stats["counts"]["scripts"] == 1 + 2 * len(host.tagged("shot"))
    assert (newest.collider.shape, newest.body.total_mass) == ("box", 1)
    script, body = newest.scripts[0], newest.body
    host.step(9)
    for read in (lambda: script.state, lambda: body.mass):
        with pytest.raises(jostle.JostleError, match=r"no longer|destroyed"):
            read()


@pytest.mark.parametrize("name", ["ball", "swept", "kinematic", "family"])
def test_looking_at_copies_changes_nothing(game, name):
    watched, alone = shooting(game, PREFABS[name]), shooting(game, PREFABS[name])
    hashes, lines = story(watched)
    alone.step(25)
    assert (alone.state_hash(), texts(alone)) == (hashes[-1], lines)


def test_pymunks_public_methods_give_the_same_game(game, monkeypatch):
    assert handling.best_handling() is handling.DirectHandling
    direct = story(shooting(game, PREFABS["ball"]))
    monkeypatch.setattr(handling.DirectHandling, "remove", lambda *_: {}["a changed layout"])
    monkeypatch.setattr(moulds, "best_handling", handling.best_handling.__wrapped__)
    assert moulds.best_handling() is handling.Handling
    assert story(shooting(game, PREFABS["ball"])) == direct


@pytest.mark.parametrize("layer", ["ghost", "enemy"])
def test_alike_nodes_arrive_with_a_reload_that_changes_the_layers(game, layer):
    game.save(GROUND)
    host = game.load()
    ghosts = [crate("ghost", (3 * place, 1), layer=layer) for place in range(3)]
    world = {"layers": ["ghost"], "ignore_pairs": [[layer, "static"]]}
    game.save(GROUND, *ghosts, world=world)
    assert host.reload().ok
    host.step(90)
    assert [each.y < -5 for each in host.nodes[1:]] == [True] * 3
