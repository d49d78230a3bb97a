"""What behaviors keep together for speed still acts as if it were apart."""

from kit import scripted, texts


def test_maps_of_one_literal_gain_and_lose_keys_alone(game):
    source = """
        fn made()
          return {a: 1, b: 2}
        end

        on start
          let grown = made()
          let shrunk = made()
          let untouched = made()
          grown.c = 3
          shrunk.remove("a")
          log [grown.keys().length, shrunk.keys().length, untouched.keys().length]
          log ["c" in untouched, "a" in untouched, "c" in made(), "a" in made()]
        end
    """
    host = game.run(source, file="s.behavior")
    assert texts(host) == ["[3, 1, 2]", "[false, true, false, true]"]


def test_a_counter_goes_on_when_a_reload_puts_others_before_it(game):
    source = """
        on tick
          -- here
          every 10 ticks
            log "every {tick}"
          end
        end
    """
    game.save(scripted("a", game.write("s.behavior", source)))
    unedited, host = game.load(), game.load()
    unedited.step(25)
    host.step(14)
    game.edit("s.behavior", "-- here", 'after 100 ticks\n    log "after"\n  end')
    assert host.reload().ok
    host.step(11)
    assert texts(host) == texts(unedited)
    assert len(texts(host)) == 2
