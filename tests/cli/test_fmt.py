"""`jostle fmt`, and how a command finds its files."""

import errno
import json
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from jostle.cli import make_app
from jostle.cli.paths import find_files, game_root

MESSY = "on   start -- é\nlog unknown+2\n      end\n"
TIDY = "on start -- é\n  log unknown + 2\nend\n"


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text=MESSY, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def fmt(*arguments):
    return CliRunner().invoke(make_app(), ["fmt", *arguments], catch_exceptions=False)


def test_check_names_the_files_that_differ_and_changes_none(project):
    messy = write("messy.behavior")
    write("tidy.behavior", TIDY)
    result = project.jostle("fmt", "--check", ".")
    assert result.returncode == 1
    assert result.stdout == "Would format messy.behavior\n2 files: 1 to format, 1 unchanged.\n"
    assert messy.read_text("utf-8") == MESSY


def test_a_formatted_file_is_not_touched():
    file = write("a.behavior", TIDY)
    os.utime(file, (1, 1))
    assert (fmt(".").exit_code, fmt("--check", ".").exit_code) == (0, 0)
    assert file.stat().st_mtime == 1


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_encoding_mark_and_line_ends_are_kept(encoding, mark, end):
    file = write("a.behavior", mark + MESSY.replace("\n", end), encoding)
    assert fmt("a.behavior").exit_code == 0
    assert file.read_bytes() == (mark + TIDY.replace("\n", end)).encode(encoding)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and links")
def test_permissions_and_links_are_kept():
    file, link = write("real/a.behavior"), Path("link.behavior")
    file.chmod(0o754)
    link.symlink_to(file)
    assert fmt("link.behavior").exit_code == 0
    assert link.is_symlink()
    assert (file.read_text("utf-8"), file.stat().st_mode & 0o777) == (TIDY, 0o754)


def test_a_broken_file_is_reported_and_the_rest_are_formatted():
    broken = write("a.behavior", "on start\nlog 1 +\nend\n")
    legacy, fine = write("b.behavior", encoding="cp1252"), write("c.behavior")
    before = broken.read_bytes(), legacy.read_bytes()
    result = fmt(".", "--json")
    assert result.exit_code == 1
    assert "a.behavior:2:8: error[syntax]" in result.stderr
    assert "2 | log 1 +" in result.stderr
    report = json.loads(result.stdout)
    assert [error["file"] for error in report["errors"]] == ["a.behavior", "b.behavior"]
    assert report["changed"] == ["c.behavior"]
    assert (broken.read_bytes(), legacy.read_bytes()) == before
    assert fine.read_text("utf-8") == TIDY


def test_a_failed_write_leaves_the_file_whole_and_nothing_beside_it(monkeypatch):
    def full(_handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = write("a.behavior")
    monkeypatch.setattr(os, "fsync", full)
    result = fmt(".")
    assert result.exit_code == 1
    assert "cannot be written (No space left on device)" in result.stderr
    assert (list(Path().iterdir()), file.read_text("utf-8")) == ([file], MESSY)


@pytest.mark.parametrize("wrong", ["missing.behavior", "a.lua"])
def test_a_wrong_path_changes_nothing(wrong):
    file = write("a.behavior")
    write("a.lua")
    result = fmt("a.behavior", wrong)
    assert result.exit_code == 2
    assert f"{wrong}: error[call]" in result.stderr
    assert file.read_text("utf-8") == MESSY


def test_folders_are_searched_in_order_without_what_is_not_the_games():
    wanted = [write(name) for name in ("a.lua", "b.LUA", "lib/c.lua")]
    for name in (".git/a.lua", "node_modules/a.lua", "env/a.lua", "env/pyvenv.cfg", "a.txt"):
        write(name)
    assert find_files([Path(), Path("a.lua")], [".lua"]) == wanted


def test_a_game_is_rooted_at_the_nearest_scene_within_reach(tmp_path, monkeypatch):
    for name in ("scene.json", "work/game/scene.json", "work/loose/lib/a.lua"):
        write(name)
    work = tmp_path / "work"
    monkeypatch.chdir(work)
    assert game_root(Path("game/lib/a.lua")) == work / "game"
    assert game_root(Path("game/lib/a.lua"), [Path("game/lib")]) == work / "game"
    assert game_root(Path("loose/lib/a.lua"), [Path("loose")]) == work / "loose"
    assert game_root(Path("loose/lib/a.lua")) == work
    assert game_root(Path("../other/a.lua")) == tmp_path / "other"
