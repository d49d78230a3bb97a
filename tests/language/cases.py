"""Reads a case: a script whose comments say how it is run, and all that must come of it.

    -- expect: a | b           the log lines `a` and `b`, in tick 0
    -- expect at 3, 5: a       the log line `a` in tick 3, and again in tick 5
    -- error[code]: words      an error on this line; a run-time error's code is `runtime`
    -- warning[code]: words    likewise; the message must contain the words, if there are any

Within a tick, log lines are expected in the order of their comments. Directives start a line:

    -- ticks: 10               how long to run; by default, two ticks past the last one named
    -- self: {…}               fields of the node that has the script, which is named `me`
    -- node: {…}               another node
    -- scene: {…}              `world`, `input` or `prefabs`; by default there is no gravity
    -- limits: {…}             the host's limits
    -- before 3: press space   also `release KEY`, `emit NAME`, `click NODE` and `reload`

A case is `FEATURE/CASE.behavior` or `.lua`. The files that cases use are in `FEATURE/lib/`.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent
FILES = sorted([*ROOT.glob("*/*.behavior"), *ROOT.glob("*/*.lua")])

_OUTPUT = re.compile(r"-- expect(?: at ([\d, ]+))?: (.*)")
_PROBLEM = re.compile(r"-- (error|warning)\[([a-z-]+)\](?:: (.*))?$")
_SETTING = re.compile(r"-- (ticks|self|node|scene|limits): (.*)")
_INPUT = re.compile(r"-- before (\d+): (.*)")
_MEANT_FOR_THE_RUNNER = re.compile(r"--\s*(expect|error|warning|ticks?:|before \d)")


class Problem(NamedTuple):
    line: int
    severity: str
    code: str
    words: str


@dataclass
class Case:
    output: list[tuple[int, str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    inputs: dict[int, list[list[str]]] = field(default_factory=dict)
    nodes: list[dict] = field(default_factory=list)
    settings: dict = field(default_factory=dict)

    @property
    def ticks(self):
        named = [0, *self.inputs, *(tick for tick, _ in self.output)]
        return self.settings.get("ticks", max(named) + 3)


def read_case(source):
    case = Case()
    for number, line in enumerate(source.splitlines(), 1):
        if found := _OUTPUT.search(line):
            ticks = map(int, (found[1] or "0").split(","))
            case.output += [(tick, text) for tick in ticks for text in found[2].split(" | ")]
        elif found := _PROBLEM.search(line):
            case.problems.append(Problem(number, found[1], found[2], found[3] or ""))
        elif found := _INPUT.match(line):
            case.inputs.setdefault(int(found[1]), []).append(found[2].split())
        elif found := _SETTING.match(line):
            if found[1] == "node":
                case.nodes.append(json.loads(found[2]))
            else:
                case.settings[found[1]] = json.loads(found[2])
        elif _MEANT_FOR_THE_RUNNER.search(line):
            raise ValueError(f"line {number}: cannot read this comment")
    if not case.output and not case.problems:
        raise ValueError("the case expects nothing")
    case.output.sort(key=lambda expected: expected[0])
    return case
