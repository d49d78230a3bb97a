"""`host.rewind`."""

import pytest

import jostle
from kit import crate, scripted

COUNTER = "n = 0 function fixed_update() n = n + 1 if input.pressed('x') then at = tick end end"


@pytest.fixture
def host(game):
    game.save(scripted("a", game.write("s.lua", COUNTER), body={}), crate("b", (5, 0)))
    return game.load(record=game.root / "run.jsonl")


def test_what_the_game_holds_stays_valid(game, host):
    a, b, spawn = host.find("a"), host.find("b"), host.api.spawn
    script, body, data = a.script("s"), b.body, a.data
    host.step(30)
    b.destroy()
    late = spawn({"body": {}})
    late_body, late_script = late.body, late.attach("s.lua")
    host.step(30)
    host.rewind(0.75)
    assert (host.nodes, a.script("s"), b.body) == ([a, b], script, body)
    body.mass = data["luck"] = 3
    assert (script.state["n"], b.body.mass, a.data["luck"], late.alive) == (15, 3, 3, False)
    for use in (lambda: late.x, lambda: late_body.mass, lambda: late_script.state):
        with pytest.raises(jostle.JostleError):
            use()
    assert spawn({}) is host.nodes[2] is not late


def test_callbacks_go_on_but_do_not_repeat(host):
    ticks, heard = [], []
    host.on_tick(lambda: ticks.append(host.tick))
    host.on("spawned", heard.append)
    host.spawn({})
    host.step(3)
    host.rewind(100)
    host.spawn({})
    host.step()
    assert (ticks, len(heard)) == ([0, 1, 2, 0], 2)


def test_inputs_are_fed_through_two_rewinds_and_recorded_again(game, host):
    host.step(100)
    host.press("x")
    host.step(20)
    host.rewind(1)
    host.step(10)
    game.edit("s.lua", "n + 1", "n + 2")
    assert host.rewind(0.5).files == ["s.lua"]
    host.step(80)
    assert host.find("a").script("s").state == {"n": 200, "at": 100}
    result = jostle.replay(game.root / "run.jsonl")
    with result.host as again:
        assert (result.difference, again.state_hash()) == (None, host.state_hash())


def test_a_live_input_ends_the_feed_and_no_key_sticks(host):
    host.press("w")
    host.step(50)
    host.release("w")
    host.press("x")
    host.step(10)
    host.rewind(0.5)
    assert host.api.input.down("w")
    host.press("s")
    host.step(60)
    assert ("at" in host.find("a").script("s").state, host.api.input.down("w")) == (False, False)


def test_a_failed_rewind_loses_nothing(game, host):
    a = host.find("a")
    script, body = a.script("s"), a.body
    host.step()
    a.native.velocity = (3, 0)  # which no recording sees
    host.step(119)
    before = host.state_hash(), (game.root / "run.jsonl").read_bytes()
    with pytest.raises(jostle.RecordingError, match="at tick 60, position of node 'a'"):
        host.rewind(0.5)
    assert (host.state_hash(), (game.root / "run.jsonl").read_bytes()) == before
    body.mass = 2
    host.step()
    assert (script.state["n"], a.body.mass, a.vx > 1) == (121, 2, True)


def test_it_is_refused_without_a_recording_or_inside_a_tick(game, host):
    with pytest.raises(jostle.JostleError, match="record="):
        game.load().rewind(1)
    host.on_tick(lambda: host.rewind(1))
    with pytest.raises(jostle.JostleError, match="cannot rewind from inside"):
        host.step()
