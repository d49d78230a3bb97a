"""One run of a sweep. It is plain data, which any process can carry out."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from jostle.host import Host
from jostle.lifetime import scene_place
from jostle.scripts.attachments import Overrides

Report: TypeAlias = dict[str, Any]
Outcomes: TypeAlias = Generator[tuple[int, Report], None, None]
Builtins: TypeAlias = Iterable[Callable[..., Any] | str]


@dataclass(frozen=True)
class Run:
    scene: Path
    ticks: int
    builtins: Sequence[Callable[..., Any] | str]
    vm: str | None
    inputs: Mapping[int, Sequence[tuple[str, bool]]]
    seed: int | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    overrides: Overrides = field(default_factory=dict)


class RunHost(Host):
    """Its scripts have a run's params from their first line, and again if the scene restarts."""

    def __init__(self, run: Run) -> None:
        from jostle.cli.game_builtins import import_builtins

        functions = [each for each in run.builtins if not isinstance(each, str)]
        functions += import_builtins(each for each in run.builtins if isinstance(each, str))
        self._overrides = run.overrides
        super().__init__(*scene_place(run.scene), builtins=functions, seed=run.seed, vm=run.vm)


def report_of(run: Run) -> Report:
    from jostle.cli.report import json_report

    try:
        with RunHost(run) as host:
            for tick in range(run.ticks):
                for key, pressed in run.inputs.get(tick, ()):
                    (host.press if pressed else host.release)(key)
                host.step()
            return {"seed": run.seed, "params": run.params, "failure": None, **json_report(host)}
    except (Exception, SystemExit) as error:
        return failed(run, error)


def failed(run: Run, cause: BaseException | str) -> Report:
    """It has the keys of any report, so that code which reads them all need not look first."""
    failure = cause if isinstance(cause, str) else f"{type(cause).__name__}: {cause}"
    return {
        "seed": run.seed,
        "params": run.params,
        "failure": failure,
        **dict.fromkeys(("ticks", "time", "state_hash", "stats")),
        **{key: [] for key in ("nodes", "log", "errors", "warnings")},
    }
