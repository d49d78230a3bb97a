"""What `--help` says."""

import re

import pytest
from typer.testing import CliRunner

from jostle.cli import COMMANDS, make_app


@pytest.mark.parametrize("command", COMMANDS)
def test_usage_marks_an_optional_or_repeated_argument_once(command):
    done = CliRunner().invoke(make_app([command]), [command, "--help"], env={"COLUMNS": "200"})
    [usage] = [line for line in done.output.splitlines() if "Usage:" in line]
    assert command in usage
    assert not re.search(r"\[\[|\.\.\.[\]}]\.\.\.", usage)
