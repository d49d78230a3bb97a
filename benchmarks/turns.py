"""Runs one process for each side, a few ticks at a time and never two at once.

A shared machine's speed changes from one second to the next. Short turns let each spell fall on all
sides alike. Godot does not ask for turns, and runs to its end in the first.
"""

import os
import subprocess
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from benchmarks.workload import TAKING_TURNS, TURN_MARK, Side, Size

_ROOT = Path(__file__).parent.parent


class Finished(NamedTuple):
    status: int
    stdout: str
    stderr: str


def _turns(side: Side, size: Size) -> Generator[Finished | None, None, None]:
    """Yields None after each turn but the last."""
    with (
        TemporaryFile("w+", errors="replace") as errors,
        subprocess.Popen(
            [*side.command, *map(str, size)],
            cwd=_ROOT,
            env={**os.environ, TAKING_TURNS: "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as process,
    ):
        assert process.stdin and process.stdout
        printed = []
        try:
            for line in process.stdout:
                if line.rstrip() == TURN_MARK:
                    yield None
                    print(file=process.stdin, flush=True)
                else:
                    printed.append(line)
            status = process.wait()
        finally:
            process.kill()
        errors.seek(0)
        yield Finished(status, "".join(printed), errors.read())


def run_in_turns(sides: list[Side], size: Size) -> dict[Side, Finished]:
    finished = {}
    with ExitStack() as stack:
        waiting = deque((side, stack.enter_context(closing(_turns(side, size)))) for side in sides)
        while waiting:
            side, turns = waiting.popleft()
            if done := next(turns):
                finished[side] = done
            else:
                waiting.append((side, turns))
    return {side: finished[side] for side in sides}
