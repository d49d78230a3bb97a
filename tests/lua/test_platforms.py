"""What the process around a VM may do to it."""

import locale
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from jostle_api import vm as vms
from kit import GROUND, crate, texts

GERMAN = "de_DE.ISO-8859-1"


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    if shutil.which("localedef"):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / GERMAN])
    return folder


@pytest.fixture
def german(locales, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("Windows has no uselocale")
    monkeypatch.setenv("LOCPATH", str(locales))
    before = locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, GERMAN)
    except locale.Error:
        pytest.skip("no German locale")
    yield
    monkeypatch.undo()
    locale.setlocale(locale.LC_ALL, before)


def test_the_games_locale_holds_for_its_python_alone(game, german):
    def price() -> str:
        return locale.str(0.5)

    source = """
        function start()
          log(price(), 1.5, tonumber("2.5"), "a" < "B", ("€"):upper(), ("é"):find("%a"))
        end
    """
    assert texts(game.run(source, builtins=[price])) == ["0,5 1.5 2.5 false € nil"]
    assert locale.str(0.5) == "0,5"


@pytest.fixture
def high_addresses(monkeypatch):
    monkeypatch.setattr(vms, "_high_address", lambda: 0xFFFF_8000_0000)
    vms.can_cap_memory.cache_clear()
    yield
    vms.can_cap_memory.cache_clear()


def test_luajit_is_the_default_only_where_its_memory_can_be_capped(high_addresses):
    assert vms.choose_vm(None)[0] == "lua"


def test_a_leak_is_still_stopped_where_addresses_are_high(game, high_addresses):
    source = "kept = {} function start() for i = 1, 1e6 do kept[i] = {i} end end"
    host = game.run(source, strict=False, limits={"memory": 2**21})
    assert "limits: memory" in host.errors[0].message
    assert host.state_hash() == host.state_hash()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_hosts_in_separate_threads_run_as_one_does_alone(game, dimensions):
    script = game.write("s.lua", "function on_collision_enter(node) node.vy = math.random() end")
    heap = [
        crate("c", (n % 10 * 1.1, 0.6 + n // 10), collider={}, scripts=[script]) for n in range(70)
    ]

    def run(_=None):
        host = game.start(GROUND, *heap, world={"dimensions": dimensions})
        host.step(20)
        return host.state_hash()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run, range(2))) == [run()] * 2
