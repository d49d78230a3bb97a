"""Turns a sweep's arguments into runs, and refuses wrong ones before anything runs."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from typing import Any, Final

from jostle.arguments import checked
from jostle.host import Host
from jostle.scripts.script import Script
from jostle.sweeping.runs import Builtins, Run, RunHost
from jostle_api.calling import prefixed
from jostle_physics import values
from jostle_physics.errors import BadTypeError, BadValueError
from jostle_physics.spelling import did_you_mean

MAX_RUNS: Final = 100_000


def plan_runs(
    scene: str | os.PathLike[str],
    ticks: int,
    seeds: Iterable[int] | None,
    params: Mapping[str, Iterable[Any]] | None,
    inputs: str | os.PathLike[str] | None,
    builtins: Builtins,
    vm: str | None,
) -> list[Run]:
    from jostle.cli.inputs import read_inputs

    if not isinstance(params, Mapping | None):
        raise BadTypeError(f"params must be a dict, not {values.describe(params)}")
    choices = {key: _listed(f"param {key}", each) for key, each in (params or {}).items()}
    given = [] if seeds is None else _listed("seeds", seeds)
    given = [checked("a seed", values.integer, each) for each in given]
    if math.prod(map(len, choices.values())) * (len(given) or 1) > MAX_RUNS:
        raise BadValueError(f"a sweep can have at most {MAX_RUNS:,} runs")
    ticks = checked("ticks", values.integer, ticks, 0)
    presses = {} if inputs is None else read_inputs(Path(inputs))
    base = Run(Path(scene), ticks, list(builtins), vm, presses)
    with RunHost(base) as host:
        owners = {key: _owners(host, key, each) for key, each in choices.items()}
        given = given or [host._game.physics.seed]
    # A worker may have another current folder.
    base = replace(base, scene=base.scene.absolute())
    runs = []
    for combination in product(*choices.values()):
        chosen = dict(zip(choices, combination, strict=True))
        overrides: dict[tuple[str, str], dict[str, Any]] = {}
        for key, value in chosen.items():
            for owner in owners[key]:
                overrides.setdefault(owner, {})[key.rpartition(".")[2]] = value
        runs += [replace(base, seed=s, params=dict(chosen), overrides=overrides) for s in given]
    return runs


def _listed(what: str, given: object) -> list[Any]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise BadTypeError(f"{what} must be a list of values, not {values.describe(given)}")
    items = list(islice(given, MAX_RUNS + 1))
    if not items:
        raise BadValueError(f"{what} must have at least one value")
    return [each.tolist() if hasattr(each, "tolist") else each for each in items]


def _owners(host: Host, key: str, choices: list[Any]) -> list[tuple[str, str]]:
    """The node's and script's names for each script that has the param, and takes every value."""
    node_name, _, name = str(key).rpartition(".")
    try:
        scripts = _declaring(host, node_name, name)
        for script, value in product(scripts, choices):
            script.params[name] = value
    except (BadTypeError, BadValueError) as error:
        raise prefixed(f"cannot sweep '{key}':", error) from None
    return [(node_name, script.name) for script in scripts]


def _declaring(host: Host, node_name: str, name: str) -> list[Script]:
    if not node_name:
        raise BadValueError("a param is named as NODE.NAME")
    nodes = [node for node in host.nodes if node.name == node_name]
    if not nodes:
        advice = did_you_mean(node_name, [node.name for node in host.nodes if node.scripts])
        raise BadValueError(f"there is no node '{node_name}'{advice}")
    scripts = [script for node in nodes for script in node.scripts]
    if found := [script for script in scripts if not script.suspended and name in script.params]:
        return found
    if host.errors and any(script.suspended for script in scripts):
        raise BadValueError(f"a script did not load: {host.errors[0]}")
    known = list(dict.fromkeys(each for script in scripts for each in script.params))
    advice = did_you_mean(name, known) or f"; it has {', '.join(known) or 'none'}"
    raise BadValueError(f"node '{node_name}' has no param '{name}'{advice}")
