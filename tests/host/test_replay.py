"""Recording a run, and running it again."""

import json
import math
import struct

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import jostle
from kit import GROUND, crate, scripted, texts

PLAYER = """
defaults = { gain = 1 }
n = 0
function add(amount) n = n + amount end
function fixed_update()
  n = n + params.gain * 1
  if input.pressed("x") then impulse(node, vec3(math.random(), roll(), 0)) end
end
function update(_, dt) frames = (frames or 0) + dt end
function on_click() emit("poked") end
function on_event(name) last = name end
"""


def record(game, source, *nodes, **options):
    game.save(scripted("a", game.write("s.lua", source), body={}), *nodes)
    return game.load(record=game.root / "run.jsonl", **options)


def replayed(game, **options):
    result = jostle.replay(game.root / "run.jsonl", **options)
    game._hosts.append(result.host)
    return result


def assert_repeats(game, host):
    final = host.state_hash()
    host.close()
    result = replayed(game)
    assert (result.difference, result.diverged_at, result.host.state_hash()) == (None, None, final)
    assert texts(result.host) == texts(host)
    return result.host


def reload_with(game, host, amount):
    game.write("s.lua", PLAYER.replace("* 1", f"* {amount}" if amount > 0.2 else "* *"))
    host.reload()


ACTIONS = [
    lambda game, host, x: host.advance(x / 4),
    lambda game, host, x: host.step(int(x * 40)),
    lambda game, host, x: host.press("x"),
    lambda game, host, x: host.release("x"),
    lambda game, host, x: host.click("a"),
    lambda game, host, x: host.emit("tick_tock", {1: x}),
    lambda game, host, x: host.spawn({"body": {}}, (x, 3)).attach("s.lua", {"gain": x}),
    lambda game, host, x: len(host.nodes) > 3 and host.nodes[-1].destroy(),
    lambda game, host, x: setattr(host.find("a"), "vx", x),
    lambda game, host, x: setattr(host.find("a"), "n", x),
    lambda game, host, x: setattr(host.find("a").body, "mass", 1 + x),
    lambda game, host, x: host.find("a").add_tag(str(x)),
    lambda game, host, x: host.find("a").data.setdefault("bag", {"coins": []}),
    lambda game, host, x: host.find("a").data.get("bag", {"coins": []})["coins"].append(x),
    lambda game, host, x: host.find("a").script("s").call("add", x),
    lambda game, host, x: host.find("a").script("s").params.update(gain=x),
    lambda game, host, x: host.find("b").set_joint(kind="hinge"),
    lambda game, host, x: host.find("b").joint and host.find("b").joint.update({"motor_speed": x}),
    lambda game, host, x: host.api.resume_game() if host.paused else host.api.pause_game(),
    lambda game, host, x: host.rewind(x),
    reload_with,
]


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=True))
def test_random_play_replays_exactly(game, random):
    def roll() -> float:
        host.find("b").vy = random.random()
        return random.random()

    host = record(game, PLAYER, GROUND, crate("b", (3, 1)), builtins=[roll], strict=False)
    host.on_tick(lambda: host.api.apply_force("a", (random.random(), 0)))
    host.on("poked", lambda event: setattr(event.sender, "x", random.random()))
    for action in random.choices(ACTIONS[:2] * 4 + ACTIONS, k=60):
        action(game, host, random.random())
    assert {error.hook for error in host.errors} <= {"reload"}
    assert_repeats(game, host)


def test_a_callback_between_two_ticks_of_a_frame_keeps_its_moment(game):
    host = record(game, "function fixed_update() emit('beat') log(node.x) end")
    host.on("beat", lambda event: setattr(event.sender, "x", host.tick))
    host.advance(3 / 60)
    assert texts(assert_repeats(game, host)) == ["0", "1", "2"]


def test_a_tick_that_a_callback_cut_short_repeats(game):
    host = record(game, "n = 0 function fixed_update() n = n + 1 end")
    faults = [KeyError()]

    def fail_once():
        if faults:
            raise faults.pop()

    host.on_tick(fail_once)
    with pytest.raises(KeyError):
        host.step()
    host.step(2)
    assert_repeats(game, host)


def test_values_keep_their_types(game):
    host = record(game, "function keep(value) kept = value end", GROUND)
    ring = []
    ring.append(ring)
    host.find("a").script("s").call(
        "keep",
        {
            "values": [jostle.Vec3(0.1, -0.0, 3), jostle.Color(1, 0, 0, 1), "\udcff", -math.inf],
            "hit": host.api.raycast((9, 5), (0, -1), 20),
            host.find("ground"): {2.5: True},
            "nan": math.nan,
            "ring": ring,
        },
    )
    vector = host.find("a").kept["values"][0]
    again = assert_repeats(game, host)
    kept, ground = again.find("a").kept, again.find("ground")
    assert [type(each) for each in kept["values"][:2]] == [jostle.Vec3, jostle.Color]
    assert struct.pack("3d", *kept["values"][0]) == struct.pack("3d", *vector)
    assert (kept["hit"].node, kept[ground], math.isnan(kept["nan"])) == (ground, {2.5: True}, True)
    assert kept["ring"][0] is kept["ring"]


def test_refused_calls_are_no_divergence(game):
    host = record(game, "")
    for value in ("north", {1, 2}, object()):
        with pytest.raises((TypeError, ValueError)):
            host.find("a").data["way"] = host.find("a").position = value
    assert_repeats(game, host)


def test_it_replays_without_the_files_or_the_builtins(game):
    calls = []

    def fetch(item: str, *, count: int = 1) -> int:
        calls.append(item)
        return {"sword": 7}[item] * count

    game.write("s.behavior", 'on start\n  log fetch("sword", {count: 2})\n  fetch("pie")\nend')
    host = record(game, "", scripted("b", "s.behavior"), builtins=[fetch], strict=False)
    host.step(3)
    for name in ("s.lua", "s.behavior", "scene.json"):
        (game.root / name).unlink()
    again = assert_repeats(game, host)
    assert (texts(again), calls) == (["14"], ["sword", "pie"])
    assert [error.message for error in again.errors] == ["fetch raised KeyError: 'pie'"]


@pytest.mark.parametrize(("when", "tick"), [("tick == 3", 3), ("tick == 9", 5)])
def test_a_missed_builtin_is_a_divergence(game, when, tick):
    def ping() -> None: ...

    source = "function fixed_update() if tick == 5 then ping() end end"
    with record(game, source, builtins=[ping]) as host:
        host.step(20)
    game.edit("s.lua", "tick == 5", when)
    result = replayed(game, edited=True)
    assert (result.diverged_at, "ping" in result.difference) == (tick, True)


@pytest.mark.parametrize("others", [0, 150])
def test_an_edit_is_named_by_the_closing_check(game, others):
    source = "n = 0 function fixed_update() n = n + 1 end"
    with record(game, source, *[{"name": "rock"}] * others) as host:
        host.step(10)
    game.edit("s.lua", "+ 1", "+ 2")
    result = replayed(game, edited=True)
    words = "variable s.n of node 'a' (id 1) was 10, and is now 20"
    assert (result.diverged_at, result.difference) == (10, words)


def test_a_large_world_names_the_node_that_moved_otherwise(game):
    rocks = [crate(f"rock{n}", (3 * n, 0)) for n in range(1, 60)]
    with record(game, "", *rocks) as host:
        host.step()
        host.find("rock40").native.velocity = (1e-9, 0)  # which no recording sees
        host.step(5)
    assert replayed(game).difference == "the pose or motion of node 'rock40' (id 41) differs"


def test_a_divergence_tells_of_another_version(game):
    with record(game, "n = 1") as host:
        host.step()
    game.edit("s.lua", "1", "2")
    assert "recorded with" not in replayed(game, edited=True).difference
    game.edit("run.jsonl", '"made_with":"Jostle ', '"made_with":"Jostle 99.')
    assert replayed(game).difference is None
    assert "it was recorded with Jostle 99." in replayed(game, edited=True).difference


@pytest.mark.parametrize(
    "change",
    [
        "hidden = 2",
        "shown = nil",
        "_G['made' .. 'up'] = 1",
        "params.gain = 2",
        "nested.list[1] = 2",
        "after(1, start)",
        "math.random()",
        "node.data.mark = 1",
        "node.body.ccd = true",
        "node.name = 'b\\255'",
    ],
)
def test_the_hash_covers_each_instance_of_a_script(game, change):
    source = "defaults = { gain = 1 } local hidden = 1 shown = 1 nested = { list = { 1 } }"
    game.write("s.lua", f"{source} function start() end function change() {change} end")
    host = game.start(*(crate(name, scripts=["s.lua"]) for name in "ab"))
    before = host.state_hash()
    host.find("b").script("s").call("change")
    assert host.state_hash() != before


def test_an_edited_replay_skips_reloads(game):
    with record(game, "function start() log('old') end function on_reload() log('!') end") as host:
        host.step()
        game.edit("s.lua", "old", "new")
        host.reload()
        host.step()
    assert texts(replayed(game).host) == ["old", "!"]
    assert texts(replayed(game, edited=True).host) == ["new"]


def test_until_and_a_cut_off_recording(game):
    host = record(game, "")
    host.step(70)
    midway, log = host.state_hash(), game.root / "run.jsonl"
    size = log.stat().st_size
    host.find("a").x = 5
    host.step(70)
    host.close()
    assert replayed(game, until=70).host.state_hash() == midway
    log.write_bytes(log.read_bytes()[: size + 9])
    result = replayed(game)
    assert (result.diverged_at, result.host.state_hash()) == (None, midway)


@pytest.mark.parametrize(
    ("line", "text", "words"),
    [
        (0, '{"nodes": []}', "not a Jostle recording"),
        (0, json.dumps({"format": "jostle-recording", "version": 2}), "newer format, version 2"),
        (1, '{"tick": 0}', ":2: this recording is corrupt"),
        (2, "{oops", ":3: this recording is corrupt"),
        (2, "[]", ":3: this recording is corrupt"),
        (2, '{"tick": 0, "do": "close"}', "no action 'close'"),
        (2, '{"tick": 0, "do": "press", "with": [[{"what": 1}]]}', ":3: this recording is corrupt"),
    ],
)
def test_a_bad_recording_is_refused_by_name(game, line, text, words):
    with record(game, "") as host:
        host.step(2)
    lines = (game.root / "run.jsonl").read_text().split("\n")
    lines[line] = text
    game.write("run.jsonl", "\n".join(lines))
    with pytest.raises(jostle.RecordingError, match=rf"run\.jsonl.*{words}"):
        replayed(game)


def test_only_a_recording_is_overwritten(game):
    record(game, "").close()
    record(game, "x = 1").close()
    with pytest.raises(jostle.RecordingError, match="not overwritten"):
        game.load(record=game.root / "s.lua")
    assert (game.root / "s.lua").read_text() == "x = 1"
