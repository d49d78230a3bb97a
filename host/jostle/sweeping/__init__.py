"""`jostle.sweep`: many headless runs of one scene, over seeds and params."""

import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor, Future, as_completed
from contextlib import closing
from functools import partial
from typing import Any

from jostle.sweeping.planning import plan_runs
from jostle.sweeping.runs import Builtins, Outcomes, Report, Run, failed, report_of
from jostle_physics import values
from jostle_physics.errors import BadTypeError


def sweep(
    scene: str | os.PathLike[str],
    *,
    ticks: int = 600,
    seeds: Iterable[int] | None = None,
    params: Mapping[str, Iterable[Any]] | None = None,
    inputs: str | os.PathLike[str] | None = None,
    builtins: Builtins = (),
    vm: str | None = None,
    executor: Executor | None = None,
) -> list[Report]:
    """Run a scene for each seed and each combination of `params`, as `{"NODE.NAME": [1, 2]}`.

    Each run gives the report of `jostle run --json`, with its `seed`, its `params`, and `failure`:
    why it did not finish, or None. They are in order, with seeds changing fastest.
    `inputs` is a file of key presses, and `builtins` are functions or the names of their modules.
    Without an `executor`, each run has a local process of its own.
    """
    if executor is not None and not isinstance(executor, Executor):
        found = values.describe(executor)
        raise BadTypeError(f"executor must be a concurrent.futures.Executor, not {found}")
    runs = plan_runs(scene, ticks, seeds, params, inputs, builtins, vm)
    with closing(finish(runs, executor)) as outcomes:
        reports = dict(outcomes)
    return [reports[place] for place in range(len(runs))]


def finish(runs: Sequence[Run], executor: Executor | None = None) -> Outcomes:
    """Each run's place and report, as it ends. Closing this abandons the rest."""
    if executor is None:
        from jostle.sweeping.processes import in_local_processes

        yield from in_local_processes(runs)
        return
    places: dict[Future[Report], int] = {}
    try:
        for place, run in enumerate(runs):
            try:
                # As one callable, so that Dask does not look for its own tasks in the params.
                places[executor.submit(partial(report_of, run))] = place
            except Exception as error:
                yield place, failed(run, error)
        for future in as_completed(places):
            place = places[future]
            try:
                yield place, future.result()
            except Exception as error:
                yield place, failed(runs[place], error)
    finally:
        for future in places:
            future.cancel()
