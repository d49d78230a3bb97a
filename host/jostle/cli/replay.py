"""`jostle replay`: a recording, run again and compared with what it noted."""

from contextlib import ExitStack, closing
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Annotated

import typer

from jostle.cli import options, outputs
from jostle.cli.terminal import Status, printable

if TYPE_CHECKING:
    from jostle import Host
    from jostle.viewer.render.studio import Studio


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `--record` wrote.")],
    edited: Annotated[
        bool, typer.Option("--edited", help="Use today's files: the same play under the new code.")
    ] = False,
    gif: outputs.Gif = None,
    size: outputs.Size = None,
    debug: outputs.Debug = False,
    as_json: options.AsJson = False,
    vm: Annotated[
        options.VmName | None,
        typer.Option(case_sensitive=False, help="The Lua VM. By default the recorded one."),
    ] = None,
    builtins: options.Builtins = None,
) -> None:
    """Run a recording again, and name the first thing that differs."""
    from rich.text import Text

    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.mistakes import command_terminal
    from jostle.cli.narrator import Narrator
    from jostle.cli.replay_film import Film
    from jostle.cli.report import json_report
    from jostle.cli.summary import show_summary
    from jostle.recording.replaying import play_back
    from jostle_physics.extras import require

    with command_terminal(file, as_json=as_json) as terminal, ExitStack() as stack:
        pixels = outputs.picture_size(size, filming=True)
        outputs.check_outputs([gif], [file])
        if gif:
            require("pygame", "viewer")
        elif size or debug:
            raise outputs.refusal("--size and --debug are for pictures; add --gif FILE")
        functions, began = import_builtins(builtins or []), perf_counter()

        def open_studio(host: "Host") -> "Studio":
            studio = outputs.open_studio(host, pixels, terminal, filming=True, debug=debug)
            return stack.enter_context(closing(studio))

        film = Film(open_studio) if gif else None
        result = play_back(file, edited, None, functions, vm.value if vm else None, film)
        with result.host as host:
            seconds = perf_counter() - began
            Narrator(host, terminal).recount()
            if film and gif:
                film.save(gif)
            if as_json:
                verdict = {"diverged_at": result.diverged_at, "difference": result.difference}
                terminal.write_json({**verdict, **json_report(host)})
            else:
                show_summary(terminal.out, host, seconds)
                if result.difference:
                    where = f"Diverged at tick {result.diverged_at}: "
                    terminal.out.show(Text.assemble((where, "red"), printable(result.difference)))
                else:
                    terminal.out.show(Text("The replay matches the recording.", "green"))
    raise typer.Exit(Status.SCRIPTS_FAILED if result.difference or host.errors else Status.FINE)
