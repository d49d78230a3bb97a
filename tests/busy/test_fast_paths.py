"""The fast paths, all at once: the game goes the same with them, without them, and when watched."""

import gc
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import jostle
from busy import busy_game
from jostle import collector
from jostle_physics.backends.chipmunk.direct_touches import DirectTouches
from jostle_physics.backends.chipmunk.handling import DirectHandling
from jostle_physics.backends.chipmunk.ledger import LedgerTouches
from jostle_physics.backends.chipmunk.native_rays import ChipmunkRays, can_cast_natively
from jostle_physics.contacts import Contacts

SEED, PERIOD, TICKS = 2, 30, 60


def start(root, **options):
    busy_game.write_game(root, SEED, period=PERIOD)
    host, diary = jostle.load(root, strict=True, **options), []
    host.on_log(lambda line: diary.extend(line.text.split("\n")))
    return host, diary


def play(root, before_tick=lambda host: None, **options):
    """The scripts' diary, and then the hash."""
    host, diary = start(root, **options)
    with host:
        for tick in range(TICKS):
            if tick == 18:
                toy = root / "toy.lua"
                toy.write_text(toy.read_text().replace("EDITION = 1", "EDITION = 2"))
                busy_game.write_scene(root, SEED, floor=-0.98, period=PERIOD)
                assert host.reload().ok
            if tick == 48:
                host.emit("leave")
            host.spawn("bullet", (-4, 3), body={"velocity": [20, -5]})
            before_tick(host)
            host.step()
        return [*diary, host.state_hash()]


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return play(tmp_path_factory.mktemp("usual"))


def test_the_game_is_busy_and_every_exit_has_its_enter(usual):
    words = [line.split() for line in usual]
    assert busy_game.faults(usual) == []
    assert {each[0] for each in words} >= {"enter", "stay", "exit", "ray", "gone"}
    assert len({each[1] for each in words if each[0] == "did"}) > 25


def test_it_takes_the_fast_paths(tmp_path, monkeypatch):
    ways = [(LedgerTouches, "_admit"), (DirectTouches, "_describe"), (DirectHandling, "remove")]
    ways += [(ChipmunkRays, "learn")] * can_cast_natively()
    taken = set()

    def noting(method):
        return lambda *given: taken.add(method.__name__) or method(*given)

    for owner, name in ways:
        monkeypatch.setattr(owner, name, noting(getattr(owner, name)))
    with start(tmp_path)[0] as host:
        host.step(PERIOD)
    assert taken == {name for _, name in ways}


def test_it_goes_the_same_without_them(tmp_path, monkeypatch, vm, usual):
    for fallback in busy_game.FALLBACKS.values():
        monkeypatch.setattr(*fallback)
    assert play(tmp_path, vm=vm) == usual


def test_it_goes_the_same_when_heard_inspected_and_recorded(tmp_path, usual):
    def watch(host):
        if host.tick == 12:
            busy_game.listen(host)
        if host.tick % 10 == 5:
            busy_game.inspect(host)
        if host.tick == 25:
            assert all(body.space is host.space for body in host.space.bodies)

    assert play(tmp_path, watch, record=tmp_path / "run.jostle") == usual
    again = jostle.replay(tmp_path / "run.jostle")
    with again.host as host:
        assert (again.diverged_at, host.state_hash()) == (None, usual[-1])


def test_it_goes_the_same_on_both_vms_in_threads(tmp_path, usual):
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(play, tmp_path / vm, vm=vm) for vm in ("luajit", "lua")]
    assert [run.result() == usual for run in runs] == [True, True]
    assert gc.isenabled()


def test_a_tick_that_begins_as_another_threads_ends_leaves_the_collector_on(monkeypatch):
    other, is_enabled = collector.Held(), gc.isenabled

    def just_before_it_ends():
        answer = is_enabled()
        other.__exit__()
        return answer

    other.__enter__()
    monkeypatch.setattr(gc, "isenabled", just_before_it_ends)
    with collector.Held():
        pass
    assert is_enabled()


@pytest.fixture
def ctrl_c():
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        pytest.skip("SIGINT cannot be raised here")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize(
    ("owner", "name"),
    [(DirectTouches, "_describe"), (Contacts, "_records"), (DirectHandling, "add")],
)
def test_ctrl_c_inside_the_physics_harms_nothing(tmp_path, monkeypatch, ctrl_c, owner, name):
    method = getattr(owner, name)

    def interrupted(*given):
        monkeypatch.undo()
        ctrl_c()
        return method(*given)

    with start(tmp_path / "calm")[0] as calm, start(tmp_path / "struck")[0] as host:
        calm.step(14)
        host.step(8)
        monkeypatch.setattr(owner, name, interrupted)
        with pytest.raises(KeyboardInterrupt):
            host.step(5)
        host.step(calm.tick - host.tick)
        assert host.state_hash() == calm.state_hash()


@pytest.mark.parametrize("place", ["builtin", "on_tick"])
def test_ctrl_c_does_not_wait_for_the_games_own_code(game, ctrl_c, place):
    def linger() -> None:
        """Stands for code that never ends."""
        ctrl_c()
        went_on.append(place)

    went_on = []
    source = "function start() linger() end" if place == "builtin" else ""
    host = game.run(source, builtins=[linger], ticks=0)
    host.on_tick(linger)
    with pytest.raises(KeyboardInterrupt):
        host.step()
    assert (went_on, host.tick) == ([], 0)
