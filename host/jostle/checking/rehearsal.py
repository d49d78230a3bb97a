"""A world that never ticks, in which scripts' top levels are tried as a reload tries them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from jostle.game import Game
from jostle.node import Node
from jostle.scene import NodeSpec
from jostle.scripts.attachments import Attachment
from jostle.scripts.errors import ScriptError
from jostle.scripts.failures import script_error
from jostle.scripts.units import Unit

_NAMED_PARAM = re.compile(r"param '(.*?)'")


def stage(game: Game, roots: Sequence[NodeSpec]) -> list[Node]:
    """Make the nodes, each before its children, but attach none of their scripts."""
    return game.population.create([_unscripted(spec) for spec in roots])


def _unscripted(spec: NodeSpec) -> NodeSpec:
    return replace(spec, scripts=(), children=tuple(map(_unscripted, spec.children)))


def param_of(error: ScriptError) -> str | None:
    named = _NAMED_PARAM.search(error.message) if error.code == "param" else None
    return named[1] if named else None


def rehearse(game: Game, unit: Unit, attachment: Attachment) -> Iterator[ScriptError]:
    """What attaching would fail with. No hook runs, nor any `var` that needs the world."""
    if unit.lua is None:
        return
    if missing := attachment.missing_behavior(unit):
        yield missing
        return
    params: dict[str, Any] = dict(attachment.params)
    failures = _failures(game, unit, attachment)
    yield from failures
    # A top level stops at its first wrong param, so leave that one out to learn of the next.
    while wrong := [name for name in map(param_of, failures) if name in params]:
        params = {name: value for name, value in params.items() if name not in wrong}
        failures = _failures(game, unit, replace(attachment, params=params))
        yield from (each for each in failures if param_of(each) in params)


def _failures(game: Game, unit: Unit, attachment: Attachment) -> list[ScriptError]:
    programs = attachment.programs(unit)
    specs = [game.attachments.new_instance(attachment, each, programs)[1] for each in programs]
    failures = game.runtime.try_reload([game.library.for_runtime(unit, programs)], [], specs, [])
    return [
        script_error(failure, file, game.library.units, game.catalogue)
        for failure, file, _ in failures
    ]
