"""Every side of the heap runs, and its check catches a lost contact or body."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_every_side_heaps_the_bodies_and_counts_their_contacts():
    small = ("--count", "100", "--processes", "1", "--ticks", "100", "--json")
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", "heap", *small],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["heap"]) == 6


@pytest.mark.parametrize(
    ("height", "heard", "fault"),
    [
        (2.8, [500, 200, 290, 310], None),
        (2.8, [500, 180, 290, 310], "it counts 320 contacts, not 290 to 310"),
        (2.8, [300, 0, 290, 310], "it heard 300 enters and 0 exits"),
        (-1, [], "a body has left the bin"),
        (9.2, [], "the heap is 4.01 times as high as a solid block"),
    ],
)
def test_a_wrong_result_is_named(monkeypatch, height, heard, fault):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.heap import heap_fault
    from benchmarks.workload import Size

    assert heap_fault(Size(100, 0, 0), [0, height] * 100 + heard) == fault
