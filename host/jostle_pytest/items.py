"""A behavior file and its tests, as pytest's nodes."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from jostle import JostleError
from jostle.cli.game_builtins import import_builtins
from jostle.cli.paths import game_root
from jostle.cli.problems import render
from jostle.testing import Case, Suite, read_suite, run_case
from jostle.testing.discovery import Builtins

_BUILTINS = pytest.StashKey[Builtins]()


def _builtins(config: pytest.Config) -> Builtins:
    if _BUILTINS not in config.stash:
        config.stash[_BUILTINS] = import_builtins(config.option.jostle_builtins)
    return config.stash[_BUILTINS]


class BehaviorFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        root = game_root(self.path, [self.config.rootpath])
        try:
            suite = read_suite(self.path, root, _builtins(self.config))
        except JostleError as error:
            raise self.CollectError(str(error)) from None
        if suite.errors:
            # An error in collection would keep every other test from running.
            yield BrokenFile.from_parent(self, name="compiles", suite=suite)
        seen: Counter[str] = Counter()
        for case in suite.cases:
            name = case.name if case.behavior == self.path.stem else f"{case.behavior}: {case.name}"
            seen[name] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            yield BehaviorTest.from_parent(self, name=name, case=case)


class BehaviorTest(pytest.Item):
    def __init__(self, *, case: Case, **options: Any) -> None:
        super().__init__(**options)
        self._case = case

    def runtest(self) -> None:
        config = self.config
        with pytest.MonkeyPatch.context() as patch:
            # The explanation has the error and the log, which pytest would show a second time.
            patch.setattr(logging.getLogger("jostle"), "disabled", True)
            outcome = run_case(self._case, builtins=_builtins(config), vm=config.option.jostle_vm)
        if outcome.failure:
            pytest.fail(outcome.explanation().plain, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._case.line - 1, self.name


class BrokenFile(pytest.Item):
    def __init__(self, *, suite: Suite, **options: Any) -> None:
        super().__init__(**options)
        self._suite = suite

    def runtest(self) -> None:
        pytest.fail("\n".join(render(each).plain for each in self._suite.errors), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name} {self.name}"
