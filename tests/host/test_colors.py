"""The ways to write a colour."""

import numpy as np
import pytest

from jostle_api.colors import parse_color
from jostle_physics.errors import JostleError


@pytest.mark.parametrize(
    "written",
    ["#F00", "#f00f", "#ff0000", "#ff0000ff", "RED", [1, 0, 0], (255, 0, 0, 255), np.eye(3)[0]],
)
def test_colours(written):
    assert parse_color(written) == (1, 0, 0, 1)


def test_colours_with_opacity():
    assert parse_color("#00ff0033") == parse_color({"r": 0, "g": 1, "b": 0, "a": 0.2})
    assert parse_color([0, 255, 0, 0.2]) == (0, 1, 0, 0.2)
    assert parse_color(None) is None


@pytest.mark.parametrize(
    "written", ["#12345", "ff0000", "", 7, [1, 0], [1.5, 0, 0], [256, 0, 0], [-1, 0, 0], {"r": 1}]
)
def test_wrong_colours(written):
    with pytest.raises(JostleError, match=r"^must "):
        parse_color(written)
