"""`require` loads files under the scene's folder, once a world."""

import pytest

from kit import scripted, texts


def test_every_spelling_and_script_shares_one_module(game):
    game.write("ai/count.lua", "return { n = 0 }")
    source = "local m = require('%s') function start() m.n += 1 log(m.n) end"
    other = scripted("b", game.write("b.lua", source % "ai/count.lua"))
    assert texts(game.run(source % "ai.count", other)) == ["1", "2"]


@pytest.mark.parametrize("name", ["../outside", "ai/../../outside", "ffi", "budget", "{}/outside"])
def test_nothing_outside_the_folder_loads(game, name):
    (game.root.parent / "outside.lua").write_text("return {}")
    name = name.format(game.root.parent.as_posix())
    (error,) = game.run(f"\n-- tools\nrequire('{name}')", strict=False).errors
    assert (error.file, error.line) == ("s.lua", 2)
    assert "cannot require" in error.message


def test_a_cycle_is_reported_where_it_closes(game):
    game.write("one.lua", "return require('two')")
    game.write("two.lua", "local x = 1\nlocal one = require('one')")
    (error,) = game.run("require('one')", strict=False).errors
    assert (error.file, error.line) == ("two.lua", 2)
    assert "require each other" in error.message


@pytest.mark.parametrize("fault", ["error('no')", "x = = 1", "while true do end"])
def test_a_modules_error_is_at_its_own_line(game, fault):
    game.write("tools.lua", f"local x = 1\n{fault}")
    error = game.run("require('tools')", strict=False).errors[0]
    assert (error.file, error.line) == ("tools.lua", 2)


def test_a_module_finds_its_neighbours_by_its_own_name(game):
    game.write("lib/ui/init.lua", "return require((...) .. '.button')")
    game.write("lib/ui/button.lua", "return require((...):match('(.-)[^%.]+$') .. 'theme')")
    game.write("lib/ui/theme.lua", "return ...")
    assert texts(game.run("function start() log(require('lib.ui')) end")) == ["lib.ui.theme"]
