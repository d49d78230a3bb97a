"""The guards example, left to itself."""

from pathlib import Path

import jostle

GUARDS = Path(__file__).parents[2] / "examples" / "guards"


def test_the_thief_is_chased_and_gets_away(vm):
    with jostle.load(GUARDS, vm=vm, strict=True) as host:
        host.step(600)
        lines = [(line.node, line.text) for line in host.log]
    story = [
        ("ada", "Stop, thief!"),
        ("thief", "Home with the gem."),
        ("ada", "Gone. Back to my beat."),
    ]
    assert [line for line in dict.fromkeys(lines) if line in story] == story
