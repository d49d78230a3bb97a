"""`jostle play`: a scene in a window, reloaded as its files are saved."""

from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from jostle.cli import options
from jostle.cli.terminal import Status, printable

SAVE_FILE = ".jostle-save.json"


def play(
    scene: options.Scene,
    seed: options.Seed = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the recording, for `jostle replay`.")
    ] = None,
    save_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"Keep saves here, not in {SAVE_FILE} by the scene."),
    ] = None,
    vm: options.Vm = None,
    builtins: options.Builtins = None,
) -> None:
    """Play a scene in a window, and reload files as they are saved."""
    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.mistakes import Mistake, command_terminal
    from jostle.cli.narrator import Narrator
    from jostle.cli.problems import Problem
    from jostle_physics.extras import require

    with command_terminal(scene, as_json=False) as terminal:
        require("pygame", "viewer")
        from jostle.viewer.screen import has_screen
        from jostle.viewer.session import Session
        from jostle.viewer.window import Window

        if not has_screen():
            advice = f"`jostle run {scene} --gif out.gif` needs none"
            raise Mistake(Problem("screen", f"there is no screen for a window; {advice}"))
        session = Session(
            scene,
            builtins=import_builtins(builtins or []),
            seed=seed,
            vm=vm.value if vm else None,
            record=record,
            save_file=save_file or (scene if scene.is_dir() else scene.parent) / SAVE_FILE,
        )
        with closing(session), suppress(KeyboardInterrupt):
            window = Window(
                session,
                on_start=lambda host: Narrator(host, terminal).follow(scene),
                warn=lambda line: terminal.problems.show(f"jostle: {printable(line)}"),
            )
            with closing(window):
                window.run()
    raise typer.Exit(Status.SCRIPTS_FAILED if session.faults.open else Status.FINE)
