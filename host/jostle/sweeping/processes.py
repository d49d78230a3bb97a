"""Gives each run a process of its own.

In a pool, one crash would break every run, and a game's Python state would pass between them.
"""

import os
import signal
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import redirect_stdout
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection, wait
from typing import Any

from jostle.sweeping.runs import Outcomes, Report, Run, failed, report_of


def in_local_processes(runs: Sequence[Run]) -> Outcomes:
    waiting = deque(enumerate(runs))
    running: dict[Any, tuple[int, Process]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < _cores():
                place, run = waiting.popleft()
                receiver, sender = Pipe(duplex=False)
                with sender:
                    process = Process(target=_work, args=(run, sender), daemon=True)
                    process.start()
                running[receiver] = (place, process)
            for ready in wait(list(running)):
                place, process = running[ready]
                report = _collect(runs[place], ready, process)
                del running[ready]
                yield place, report
    finally:
        for receiver, (_, process) in running.items():
            process.kill()
            process.join()
            receiver.close()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _work(run: Run, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    with redirect_stdout(sys.stderr):
        sender.send(report_of(run))


def _collect(run: Run, receiver: Any, process: Process) -> Report:
    with receiver:
        try:
            report: Report | None = receiver.recv()
        except (EOFError, OSError):
            report = None
    process.join()
    code = process.exitcode or 0
    ending = f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"
    return report or failed(run, f"its process {ending}")
