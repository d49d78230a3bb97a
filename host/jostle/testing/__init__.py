"""Finds and runs the `test` blocks of behaviors, for `jostle test` and for pytest."""

from jostle.testing.discovery import Case, Suite, read_suite
from jostle.testing.outcome import Outcome
from jostle.testing.runner import run_case

__all__ = ["Case", "Outcome", "Suite", "read_suite", "run_case"]
