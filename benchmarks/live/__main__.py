"""Times a reload beside a 60 Hz frame, and follows memory through reloads and spawns."""

import gc
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.table import Table

import jostle

FRAME_MS = 1000 / 60
TICKS_BETWEEN_SAVES = 120
GUARD = Path(__file__).with_name("guard.lua").read_text(encoding="utf-8")
BULLET = "function start(node) after(0.05, function() destroy(node) end) end"


class Guards:
    """A world of guards whose script can be edited."""

    def __init__(self, folder: Path, count: int) -> None:
        self._file, self._version = folder / "guard.lua", 0
        self._file.write_text(GUARD, encoding="utf-8")
        nodes = [{"position": [x, 0], "scripts": ["guard.lua"]} for x in range(count)]
        self.host = jostle.Host({"nodes": nodes}, folder, strict=True)
        self.host.step(60)

    def reload(self) -> float:
        """Edit the script, and return the milliseconds that taking it in took."""
        self._version += 1
        edited = GUARD.replace("VERSION = 0", f"VERSION = {self._version}")
        self._file.write_text(edited, encoding="utf-8")
        took = _milliseconds(self.host.reload)
        if self.host.nodes[-1].scripts[0].call("version") != self._version:
            raise SystemExit("the edit did not reach the last node")
        return took


def _milliseconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def _time_reloads(folder: Path, console: Console) -> None:
    guards, reloads, first_ticks, ticks = Guards(folder, 1000), [], [], []
    for _ in range(30):
        reloads.append(guards.reload())
        first_ticks.append(_milliseconds(guards.host.step))
        ticks += [_milliseconds(guards.host.step) for _ in range(TICKS_BETWEEN_SAVES)]
    table = Table("100 lines on 1,000 nodes", "median ms", "of a 60 Hz frame", box=None)
    for name, times in (("reload", reloads), ("the tick after", first_ticks), ("a tick", ticks)):
        median = statistics.median(times)
        table.add_row(name, f"{median:.1f}", f"{median / FRAME_MS:.2f}")
    console.print(table)


def _memory(host: jostle.Host) -> tuple[float, float]:
    gc.collect()
    return sys.getallocatedblocks(), host._game.runtime.inspect("memory") / 1024


def _follow_memory(host: jostle.Host, turn: Callable[[], object], turns: int) -> list[str]:
    """Python's blocks and Lua's kilobytes, after a tenth of the turns and after all of them."""
    for _ in range(turns // 10):
        turn()
    early = _memory(host)
    for _ in range(turns - turns // 10):
        turn()
    late = _memory(host)
    return [f"{a:,.0f} → {b:,.0f} ({b / a:.2f})" for a, b in zip(early, late, strict=True)]


def _measure_memory(folder: Path, console: Console) -> None:
    table = Table("After a tenth → after all", "Python, blocks", "Lua, kB", box=None)
    guards = Guards(folder, 100)
    reload_and_step = lambda: (guards.reload(), guards.host.step())  # noqa: E731
    table.add_row("1,000 reloads", *_follow_memory(guards.host, reload_and_step, 1000))
    (folder / "bullet.lua").write_text(BULLET, encoding="utf-8")
    bullet = {"body": {}, "scripts": ["bullet.lua"]}
    host = jostle.Host({"prefabs": {"bullet": bullet}}, folder, strict=True)

    def volley() -> None:
        for place in range(100):
            host.spawn("bullet", (2 * place, 2 * (host.tick % 10)))
        host.step()

    table.add_row("100,000 spawns and destroys", *_follow_memory(host, volley, 1000))
    if len(host.nodes) > 500:
        raise SystemExit("the bullets were not destroyed")
    console.print(table)


def main() -> None:
    console = Console(markup=False, highlight=False)
    with tempfile.TemporaryDirectory() as folder:
        _time_reloads(Path(folder), console)
        console.print()
        _measure_memory(Path(folder), console)


if __name__ == "__main__":
    main()
