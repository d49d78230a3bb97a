"""The options for pictures, and the files that a command writes."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from jostle.cli.terminal import Terminal

if TYPE_CHECKING:
    from jostle import Host
    from jostle.viewer.render.studio import Studio

_STILL_SIZE: Final = (1280, 720)
_FILM_SIZE: Final = (640, 360)
_LEAST_SIDE: Final = 16
_LARGEST_SIDE: Final = 4096

Gif = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the whole run as a GIF.")]
Size = Annotated[
    str | None,
    typer.Option(metavar="WxH", help="Of pictures, in pixels: 1280x720, or 640x360 with --gif."),
]
Debug = Annotated[
    bool, typer.Option("--debug", help="Draw bodies by state, with contacts, rays and gizmos.")
]


def refusal(message: str, file: Path | None = None) -> Exception:
    from jostle.cli.mistakes import Mistake
    from jostle.cli.problems import Problem

    return Mistake(Problem("output", message, str(file)) if file else Problem("call", message))


def picture_size(text: str | None, *, filming: bool) -> tuple[int, int]:
    if text is None:
        return _FILM_SIZE if filming else _STILL_SIZE
    match = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text)
    if not match or not all(_LEAST_SIDE <= int(side) <= _LARGEST_SIDE for side in match.groups()):
        limits = f"each from {_LEAST_SIDE} to {_LARGEST_SIDE}"
        raise refusal(
            f"--size must be a width and a height such as 640x360, {limits}, not {text!r}"
        )
    return int(match[1]), int(match[2])


def check_outputs(outputs: Iterable[Path | None], others: Iterable[Path | None]) -> None:
    """Refuse, before a long run, what could not be written or would replace one of `others`."""
    taken = {os.path.realpath(path) for path in others if path}
    for path in filter(None, outputs):
        with writing(path):
            if path.is_dir():
                raise refusal("this is a folder, not a file", path)
            if not path.parent.is_dir():
                raise refusal("its folder does not exist", path)
            if not os.access(path if path.exists() else path.parent, os.W_OK):
                raise refusal("it cannot be written (Permission denied)", path)
        if os.path.realpath(path) in taken:
            raise refusal("the command uses this file for something else too", path)
        taken.add(os.path.realpath(path))


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    try:
        yield path
    except OSError as error:
        raise refusal(f"it cannot be written ({error.strerror})", path) from None


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with (
        writing(path),
        path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        file.writelines(lines)


def open_studio(
    host: "Host", size: tuple[int, int], terminal: Terminal, *, filming: bool, debug: bool
) -> "Studio":
    from jostle.viewer.render.studio import Studio

    def warn(message: str) -> None:
        terminal.problems.write(f"warning: {message}\n")

    return Studio(host, size, filming=filming, debug=debug, on_problem=warn)
