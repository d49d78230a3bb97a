"""`jostle run`: a scene without a window, and a report of what happened."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from jostle.cli import options, outputs
from jostle.cli.terminal import Status

DEFAULT_TICKS = 600


def run(
    scene: options.Scene,
    ticks: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help=f"How many ticks: {DEFAULT_TICKS}, or endless with --watch."
        ),
    ] = None,
    seed: options.Seed = None,
    inputs: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help='A JSON list of {"tick": 10, "key": "w", "pressed": true}.'
        ),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Run in real time, and reload files as they are saved.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a recording for `jostle replay`.")
    ] = None,
    png: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a picture of the last tick.")
    ] = None,
    gif: outputs.Gif = None,
    size: outputs.Size = None,
    debug: outputs.Debug = False,
    trace: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE.FIELD", help="Write its value each tick, as CSV. Repeatable."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the traces here, not to stdout.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plot the traces, as PNG, SVG or PDF.")
    ] = None,
    as_json: options.AsJson = False,
    vm: options.Vm = None,
    builtins: options.Builtins = None,
) -> None:
    """Run a scene without a window, and report what happened."""
    import jostle
    from jostle.cli.driver import Driver
    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.inputs import read_inputs
    from jostle.cli.mistakes import command_terminal
    from jostle.cli.narrator import Narrator
    from jostle.cli.observers import Observers
    from jostle.cli.report import json_report
    from jostle.cli.summary import show_summary

    with command_terminal(scene, as_json=as_json) as terminal, ExitStack() as stack:
        observers = Observers(terminal, png, gif, size, debug, trace or [], csv, plot)
        observers.check([scene / "scene.json", scene, inputs, record])
        if observers.takes_stdout:
            terminal.out = terminal.problems
            stack.enter_context(redirect_stdout(sys.stderr))
        key_changes = read_inputs(inputs) if inputs else {}
        functions = import_builtins(builtins or [])
        vm_name = vm.value if vm else None
        with jostle.load(
            scene, builtins=functions, seed=seed, vm=vm_name, watch=watch, record=record
        ) as host:
            narrator = Narrator(host, terminal)
            driver = Driver(host, key_changes, terminal)
            with observers.watching(host, driver):
                if watch:
                    narrator.follow(scene)
                    finished = driver.run_in_real_time(ticks)
                else:
                    finished = driver.run_at_full_speed(DEFAULT_TICKS if ticks is None else ticks)
                    narrator.recount()
            if as_json:
                terminal.write_json(json_report(host) | observers.for_report)
            else:
                show_summary(terminal.out, host, driver.busy_seconds)
            status = Status.SCRIPTS_FAILED if host.errors else Status.FINE
    # Ctrl-C is the ordinary way to end a watch.
    raise typer.Exit(status if finished or watch else Status.INTERRUPTED)
