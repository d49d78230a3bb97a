"""No public name goes, or comes, by accident."""

import pytest

import jostle
from compatibility.surface import listed, surface
from jostle_physics.component import Component
from jostle_physics.components import COMPONENTS
from kit import crate


def test_the_public_names_are_those_listed():
    then, now = set(listed()), set(surface())
    assert sorted(then - now) == [], "games may use these, so they must stay"
    assert sorted(now - then) == [], "make these private, or list them by running surface.py"


def test_completion_offers_only_public_names():
    assert set(dir(jostle)) == {*jostle.__all__, "pygame"}
    with jostle.Host({"nodes": [crate("a")]}) as host:
        offered = {f"script body.{name}" for name in dir(host.find("a").body)}
    assert offered - {line.removesuffix(" (writable)") for line in listed()} == {
        "script body.update"
    }


@pytest.mark.parametrize("kind", COMPONENTS.values())
def test_a_kind_of_component_adds_nothing_public_but_fields(kind):
    added = {name for name in dir(kind) if name[0] != "_"} - set(dir(Component))
    assert added - {"section"} == set(kind.fields)
