"""Triggers, waits, `after` and `every`, and states."""

import pytest

from kit import WEIGHTLESS, crate, scripted, texts


def run(game, source, *nodes, ticks=1, **options):
    return game.run(source, *nodes, file="s.behavior", ticks=ticks, **options)


def test_waits_keep_locals_through_loops_and_branches(game):
    source = """
        on start
          let total = 0
          for name, count in {a: 1, b: 2, c: 9}
            if name == "c" then break end
            let total = count * 10
            repeat count times
              if total == 10
                wait 2 ticks
                continue
              else
                wait 0
              end
              log "{name} {total} {tick}"
            end
          end
          wait until tick == 7
          wait until true
          log "{total} {tick}"
        end"""
    assert texts(run(game, source, ticks=10)) == ["b 20 3", "b 20 4", "0 7"]


def test_a_waiting_tick_handler_does_not_start_again(game):
    host = run(game, "on tick\n  log tick\n  wait 3 ticks\nend", ticks=7)
    assert texts(host) == ["0", "3", "6"]


def test_each_event_starts_a_run_with_its_own_data(game):
    source = """
        on start
          emit "go" with {ticks: 5}
          emit "go" with {ticks: 2}
          emit "other"
        end
        on event "go" with order
          wait order.ticks ticks
          log "{data.ticks} from {other.name} at {tick}"
        end"""
    assert texts(run(game, source, ticks=9)) == ["2 from a at 3", "5 from a at 6"]


def test_after_and_every_count_the_ticks_in_which_they_are_reached(game):
    source = """
        var beats = 0
        on tick
          repeat 3 times
            every 0.025 seconds
              beats += 1
            end
          end
          if tick % 2 == 0
            after 3 ticks
              log tick
            end
          end
        end"""
    host = run(game, source, ticks=300)
    assert (texts(host), host.find("a").script("s").state["beats"]) == (["4"], 200)


def test_handlers_run_in_order_and_a_state_starts_afresh(game):
    source = """
        state A
          on enter
            log "enter {state} {state_time}"
          end
          on tick
            after 2 ticks
              log "again {round(state_time / dt)}"
              go to A
            end
          end
          on tick
            log "last {tick}"
          end
          on exit
            log "exit"
          end
        end
        on start
          log "start {state}"
        end
        on tick
          log "own"
        end"""
    assert texts(run(game, source, ticks=4)) == [
        *("start none", "enter A 0", "own", "last 0", "own", "again 1", "exit", "enter A 0"),
        *("own", "last 2", "own", "again 2", "exit", "enter A 0"),
    ]


def test_a_change_of_state_cancels_only_that_states_waits(game):
    source = """
        on start
          wait 5 ticks
          log "own"
        end
        state A
          on enter
            wait 2 ticks
            go to B
          end
          on tick
            wait 2 ticks
            log "cancelled"
          end
        end
        state B
        end"""
    assert texts(run(game, source, ticks=9)) == ["own"]


def test_go_to_in_a_fn_ends_the_handler(game):
    source = """
        fn leave(now)
          if now then go to B end
          return 1
        end
        fn decide()
          log 1 + leave(tick == 1)
        end
        state A
          on tick
            decide()
            log "stayed"
          end
        end
        state B
          on enter
            log "B"
          end
        end"""
    assert texts(run(game, source, ticks=3)) == ["2", "stayed", "B"]


def test_go_to_in_start_and_in_exit_redirects(game):
    source = """
        on start
          go to B
        end
        state A
          on enter
            log "A"
          end
        end
        state B
          on enter
            go to A
          end
          on exit
            log "exit"
            go to C
          end
        end
        state C
          on enter
            log "C"
          end
        end"""
    assert texts(run(game, source, ticks=2)) == ["exit", "C"]


def test_input_and_life_cycle_triggers(game):
    words = ['key "Space"', 'key "x"', 'action "jump"', "click", "reload", "destroy"]
    source = "".join(f'on {word}\n  log "{word.split()[0]}"\nend\n' for word in words)
    host = run(game, source, input={"actions": {"jump": ["space"]}})
    host.press("space")
    host.step()
    host.emit("click", to=host.find("a"))
    host.step(2)
    game.write("s.behavior", source + "-- edited")
    host.reload()
    host.find("a").destroy()
    host.step()
    assert texts(host) == ["key", "action", "click", "reload", "destroy"]


def test_dt_is_the_frames_in_a_frame_handler_and_its_fns(game):
    source = (
        "fn ms()\nreturn round(dt * 1000)\nend\non frame\nlog ms()\nend\non tick\nlog ms()\nend"
    )
    host = game.start(scripted("a", game.write("s.behavior", source)))
    host.advance(0.02)
    host.advance(0.015)
    assert texts(host) == ["17", "20", "17", "15"]


def test_dt_is_the_ticks_again_after_a_frame_handler_has_failed(game):
    source = 'on frame\nlog 1 / (dt - dt)\nend\non event "late"\nlog round(dt * 1000)\nend'
    host = game.start(scripted("a", game.write("s.behavior", source)), strict=False)
    host.advance(0.02)
    host.emit("late")
    host.advance(0.02)
    assert (texts(host), host.errors[0].line) == (["17"], 2)


@pytest.mark.parametrize(("trigger", "turns"), [("tick", 1), ("frame", 2)])
@pytest.mark.parametrize("count", [1, 2, 4])
def test_handlers_of_one_trigger_each_act_for_their_own_instance(game, trigger, turns, count):
    adding = f"on {trigger}\nn += self.x\nend\n"
    waiting = f"on {trigger}\nwait 1 ticks\nlate = n\nend"
    file = game.write("s.behavior", f"var n = 0\nvar late = 0\n{adding * (count - 1)}{waiting}")
    host = game.start(*(scripted(f"n{x}", file, position=[x, 0]) for x in (1, 2)))
    host.find("n2").n = 100
    host.step(turns + 1)
    added = turns * (count - 1)
    assert [node.late for node in host.nodes] == [added, 100 + 2 * added]


def test_contact_handlers_match_a_name_or_a_tag(game):
    source = """
        on collide "wall"
          log "name"
        end
        on collide "stone"
          wait 2 ticks
          log "{other.name} {round(impact)} {contact_normal.x} {round(contact_point.x)}"
        end
        on collide "wood"
          log "wrong"
        end"""
    mover = crate("a", body={"velocity": [3, 0]}, scripts=[game.write("s.behavior", source)])
    wall = {"name": "wall", "position": [2.5, 0], "collider": {}, "tags": ["stone"]}
    host = game.start(mover, wall, world=WEIGHTLESS)
    host.step(60)
    assert texts(host) == ["name", "wall 3 -1 2"]


@pytest.mark.parametrize(("name", "shown"), [("Loud", "7 2"), ("Quiet", "1 2")])
def test_a_behavior_may_shadow_what_stands_beside_it(game, name, shown):
    source = """
        const GAIN = 1
        fn doubled()
          return GAIN * 2
        end
        behavior Loud
          const GAIN = 7
          on start
            log "{GAIN} {doubled()}"
          end
        end
        behavior Quiet
          on start
            log "{GAIN} {doubled()}"
          end
        end"""
    host = game.start(scripted("a", {"file": game.write("s.behavior", source), "behavior": name}))
    host.step()
    assert texts(host) == [shown]
