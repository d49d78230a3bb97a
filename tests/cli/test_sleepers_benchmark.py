"""The benchmark's sleeping bodies really sleep."""

import json

from cli.test_benchmarks import python

SMALL = ("hover_sleepers", "--count", "10", "--processes", "1", "--ticks", "5", "--json")


def test_every_side_flies_beside_crates_that_sleep():
    done = python("-m", "benchmarks", *SMALL)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)["hover_sleepers"]) == 4


def test_crates_that_are_still_awake_get_no_figures():
    done = python("-m", "benchmarks", *SMALL, "--warmup", "0")
    assert (done.returncode, done.stdout) == (1, "")
    assert "0 crates are asleep, not 2" in done.stderr
