"""What `--help` says, and what a wrong call gets."""

import json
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


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_vm(command):
    done = CliRunner().invoke(make_app([command]), [command, "--vm", "lua", "--help"])
    assert done.exit_code == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("run --json", "SCENE"),
        ("run . --ticks many --json", "--ticks"),
        ("check --json --quick", "--quick"),
        ("rnu --json", "rnu"),
        ("--json", "--json"),
    ],
)
def test_a_wrong_call_is_told_in_json(project, call, words):
    done = project.jostle(*call.split())
    [error] = json.loads(done.stdout)["errors"]
    assert (done.returncode, error["code"]) == (2, "call")
    assert words in error["message"] and words in done.stderr
