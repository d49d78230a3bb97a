"""When the watcher says that files are ready, on a clock that the test turns."""

import time

import pytest

from jostle.scripts.watcher import Watcher


@pytest.fixture
def watch(tmp_path):
    """Returns how many times the watcher had news within some seconds."""
    now = [0.0]
    (tmp_path / "a.lua").write_text("x = 1")
    (tmp_path / "b.lua").write_text("x = 1")
    watcher = Watcher(tmp_path, lambda: ["a.lua", "b.lua"], lambda: now[0])

    def news_within(seconds):
        found = 0
        for _ in range(round(seconds * 100)):
            now[0] += 0.01
            found += watcher.has_news()
        return found

    news_within(1)
    return news_within


def test_nothing_changed_is_no_news(watch):
    assert watch(5) == 0


def test_saving_by_rename_is_one_reload(watch, tmp_path):
    (tmp_path / "a.tmp").write_text("x = 22")
    (tmp_path / "a.tmp").replace(tmp_path / "a.lua")
    assert watch(5) == 1


def test_an_emptied_file_is_given_time_to_be_written(watch, tmp_path):
    (tmp_path / "a.lua").write_text("")
    assert watch(1) == 0
    (tmp_path / "a.lua").write_text("x = 22")
    assert watch(5) == 1


def test_a_missing_file_is_news_only_when_it_returns(watch, tmp_path):
    (tmp_path / "a.lua").unlink()
    assert watch(5) == 0
    (tmp_path / "a.lua").write_text("x = 22")
    assert watch(5) == 1


def test_files_saved_together_are_one_reload(watch, tmp_path):
    (tmp_path / "a.lua").write_text("x = 22")
    assert watch(0.05) == 0
    (tmp_path / "b.lua").write_text("x = 22")
    assert watch(5) == 1


def test_a_watching_host_reloads_by_itself(game):
    host = game.run("v = 1 n = 0 function fixed_update() n += 1 end", watch=True)
    reports = []
    host.on_reload(reports.append)
    game.edit("s.lua", "v = 1", "v = 22")
    for _ in range(2000):
        if not reports:
            host.step()
            time.sleep(0.005)
    assert [report.files for report in reports] == [["s.lua"]]
    assert host.find("a").script("s").state == {"v": 22, "n": host.tick}
