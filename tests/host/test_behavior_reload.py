"""A behavior keeps its state and its place when its code is edited."""

import pytest

from kit import texts

FILE = "s.behavior"
PATROL = """
    state Walk
      on enter
        let legs = 2
        log "enter"
        for leg in 0..legs
          wait 10 ticks
          log "leg {leg} at {tick}"
        end
      end
    end"""


def edit(game, host, *changes):
    for old, new in changes:
        game.edit(FILE, old, new)
    report = host.reload()
    assert report.ok
    return " ".join(map(str, report.notes))


def test_a_wait_in_a_loop_goes_on_in_the_new_code(game):
    host = game.run(PATROL, file=FILE, ticks=15)
    notes = edit(game, host, ('"leg {', '"step {legs} {'), ("let legs", "let unused = 1\nlet legs"))
    host.step(30)
    assert (notes, texts(host)) == ("", ["enter", "leg 0 at 10", "step 2 1 at 20"])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([('log "enter"', 'log "enter"\nwait until true')], "1 wait and now has 2"),
        ([("let legs", "let pace = 1\nlet legs"), ("wait 10", "wait 10 * pace")], "'pace'"),
        ([("for leg in 0..legs", "for leg in [0, 1]")], "loop"),
    ],
)
def test_an_enter_handler_that_cannot_go_on_runs_afresh(game, changes, reason):
    host = game.run(PATROL, file=FILE, ticks=5)
    notes = edit(game, host, *changes)
    host.step(12)
    assert reason in notes
    assert texts(host) == ["enter", "enter", "leg 0 at 15"]


def test_a_run_whose_local_changed_type_is_cancelled(game):
    host = game.run('on start\nlet x = "a"\nwait 5 ticks\nlog x + 1\nend', file=FILE)
    assert "'x'" in edit(game, host, ('"a"', "2"))
    host.step(9)
    assert texts(host) == []


def test_a_state_that_is_gone_gives_way_to_the_first(game):
    host = game.run(PATROL, file=FILE, ticks=5)
    assert "Walk is gone" in edit(game, host, ("Walk", "Run"), ('"enter"', "state"))
    host.step(7)
    assert texts(host) == ["enter", "Run"]


def test_a_reload_of_comments_changes_nothing(game):
    source = "var home = self.position\nvar luck = random()\non tick\nevery 1\nlog 1\nend\nend"
    host = game.run(source + PATROL, file=FILE, ticks=5)
    before = host.state_hash()
    assert edit(game, host, ("var home", "-- new\n\nvar home"), ("random()", "random( )")) == ""
    assert host.state_hash() == before


def test_counters_are_not_restarted(game):
    source = 'on tick\nevery 10 ticks\nlog "old {tick}"\nend\nafter 0\nlog "once"\nend\nend'
    host = game.run(source, file=FILE, ticks=15)
    edit(game, host, ("old", "new"))
    host.step(10)
    assert texts(host) == ["once", "old 9", "new 19"]


def test_initialisers_that_need_the_world_run_again_only_where_edited_and_unchanged(game):
    source = """
        var same = self.x
        var edited = [self.x + 10]
        var played = self.x + 10
        var simplified = self.x + 20
        var complicated = 30
        on start
          self.x = 5
          played = -1
        end"""
    host = game.run(source, file=FILE)
    changes = [("+ 10", "+ 100"), ("self.x + 20", "7"), ("= 30", "= self.x\nvar added = self.x")]
    edit(game, host, *changes)
    expected = {"same": 0, "edited": [105], "played": -1, "simplified": 7}
    assert host.find("a").script("s").state == {**expected, "complicated": 5, "added": 5}


def test_counters_go_on_when_others_come_and_go(game):
    early = 'on frame\nevery 1\nlog "never"\nend\nend\n'
    host = game.run("on tick\nevery 10 ticks\nlog tick\nend\nend", file=FILE, ticks=5)
    plain = host.state_hash()
    edit(game, host, ("on tick", early + "on tick"))
    assert host.state_hash() != plain
    edit(game, host, (early, ""))
    assert host.state_hash() == plain
    host.step(10)
    assert texts(host) == ["9"]


def test_a_map_merges_key_by_key(game):
    source = """
        var named = {hp: 1, gone: 2, unset: none}
        var numbered = {1: "a", 2: "b", 3: "c"}
        on start
          named.hp = 5
          named.found = none
          numbered[4] = "played"
        end
        on reload
          log named
          log numbered
        end"""
    host = game.run(source, file=FILE)
    notes = edit(game, host, ("hp: 1, gone: 2", "hp: 9, fresh: 3"), ('"b", 3: "c"', '"edited"'))
    assert texts(host) == [
        "{hp: 5, unset: none, found: none, fresh: 3}",
        '{1: "a", 2: "edited", 4: "played"}',
    ]
    assert "named.hp keeps 5" in notes
    assert 'numbered[2] is now "edited"' in notes


def test_what_stands_beside_a_behavior_is_reloaded_with_it(game):
    host = game.run("behavior A\non tick\nlog 1\nend\nend", file=FILE)
    beside = "fn more()\nreturn [2]\nend\nbehavior A"
    edit(game, host, ("behavior A", beside), ("log 1", "log more()"))
    host.step()
    edit(game, host, ("[2]", "[3]"))
    host.step()
    assert texts(host) == ["1", "[2]", "[3]"]


def test_an_edited_module_shows_in_a_waiting_run(game):
    game.write("lib.behavior", "const GAIN = 1\nfn gain()\nreturn GAIN\nend")
    source = 'use "lib"\non start\nwait 3 ticks\nlog lib.gain() + lib.GAIN\nend'
    host = game.run(source, file=FILE)
    game.edit("lib.behavior", "= 1", "= 20")
    assert host.reload().ok
    host.step(5)
    assert texts(host) == ["40"]
