"""Watches the JIT of a host, from outside its sandbox."""

from collections.abc import Callable
from pathlib import Path

import jostle
from benchmarks.workload import Traces


def watch_traces(host: jostle.Host) -> Callable[[], Traces] | None:
    """A function that tells what the JIT has done since now, or None on the portable VM."""
    runtime = host._game.runtime
    if runtime.vm != "luajit":
        return None
    report = runtime._bridge._lua.execute(Path(__file__).with_suffix(".lua").read_bytes())

    def traces() -> Traces:
        compiled, aborted, blacklisted = report()
        return Traces(compiled, aborted, sorted(blacklisted.decode().splitlines()))

    return traces
