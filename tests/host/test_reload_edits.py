"""Edits to scripts whose state the game has changed, where only a value can say what is right."""

from kit import scripted, texts


def reloaded(game, host, file, old, new):
    """What the tick after the edit logs."""
    game.edit(file, old, new)
    assert host.reload().errors == []
    before = len(host.log)
    host.step()
    return texts(host)[before:]


def test_a_kept_list_keeps_its_own_callbacks_when_the_file_gains_an_item(game):
    host = game.run("""
        local function say(word) return function() return word end end
        local tasks = {
          --more
          { done = 0, run = function() return "a" end, name = say("a") },
        }
        function fixed_update() tasks[1].done += 1 log(tasks[1].run(), tasks[1].name()) end""")
    first = '{ done = 0, run = function() return "z" end, name = say("z") },'
    assert reloaded(game, host, "s.lua", "--more", first) == ["a a"]


def test_the_items_of_a_table_with_named_fields_are_one_value(game):
    host = game.run("""
        local queue = { "a", "b", loop = true }
        function start() table.remove(queue, 1) end
        function fixed_update() log(queue[1], queue[2], queue[3], queue.loop) end""")
    edit = ('"b", loop = true', '"b", "c", loop = false')
    assert reloaded(game, host, "s.lua", *edit) == ["b nil nil false"]


def test_each_instance_draws_for_itself_under_any_name(game):
    source = "local m = math local r = 0 function fixed_update() log(r) end"
    host = game.run(source, scripted("b", "s.lua"), scripted("c", "s.lua"))
    assert len(set(reloaded(game, host, "s.lua", "r = 0", "r = m.random()"))) == 3


def test_a_top_level_may_need_what_an_unedited_script_registers(game):
    game.write("items.lua", "return {}")
    game.write("t.lua", 'local n = require("items").axe.damage function update() log(n) end')
    host = game.run('require("items").axe = { damage = 5 }', scripted("t", "t.lua"))
    assert reloaded(game, host, "t.lua", ".damage", ".damage * 2") == ["10"]


def test_a_registered_entry_keeps_what_the_game_changed(game):
    game.write("items.lua", "return {}")
    host = game.run("""
        local items = require("items")
        items.axe = { damage = 5, uses = 0 }
        function fixed_update() items.axe.uses += 1 log(items.axe.damage, items.axe.uses) end""")
    assert reloaded(game, host, "s.lua", "5, uses = 0", "9, uses = 7") == ["9 2"]


def test_a_destroyed_instances_listener_is_not_taken_for_anothers(game):
    game.write("bus.lua", "return {}")
    source = """
        local bus, name = require("bus"), node.id
        table.insert(bus, function() return "old" .. name end)
        function fixed_update() log(#bus, bus[1](), bus[2]()) end"""
    host = game.run(source, scripted("b", "s.lua"))
    host.find("a").destroy()
    host.step()
    assert reloaded(game, host, "s.lua", "old", "new") == ["2 old1 new2"]


def test_old_code_that_runs_again_for_comparison_logs_nothing(game):
    game.write("world.lua", "return { wave = 1 }")
    host = game.run('local world = require("world") world.wave += 1 log("old")')
    reloaded(game, host, "s.lua", "old", "new")
    assert texts(host) == ["old", "new"]


def test_a_map_that_needs_the_world_merges_key_by_key(game):
    source = "var m = {home: self.x, hp: 1, max: 5, gone: 1}\non tick\nm.hp += 1\nlog m\nend"
    host = game.run(source, file="s.behavior")
    edit = ("hp: 1, max: 5, gone: 1", "hp: 9, max: 6, fresh: 2")
    assert reloaded(game, host, "s.behavior", *edit) == ["{home: 0, hp: 3, max: 6, fresh: 2}"]


def test_a_var_that_needs_the_world_ignores_edits_to_what_it_does_not_name(game):
    source = """
        const FAR = [1]
        const NEAR = [2]
        var home = self.x + NEAR[0]
        on tick
          self.x += 1
          log home
        end"""
    host = game.run(source, file="s.behavior")
    assert reloaded(game, host, "s.behavior", "const FAR = [1]\n", "") == ["2"]


def test_a_var_that_spawns_is_not_worked_out_again_for_an_edit_elsewhere(game):
    source = """
        const AT = 1
        fn make()
          return spawn({tags: ["pet"]}, (AT, 0))
        end
        var pet = make()
        on tick
          log [count("pet"), pet.x]
        end"""
    host = game.run(source, file="s.behavior")
    assert reloaded(game, host, "s.behavior", "AT = 1", "AT = 2") == ["[1, 1]"]
