"""`jostle api`: the reference, in the terminal."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jostle.cli import options
from jostle.cli.game_builtins import import_builtins
from jostle.cli.mistakes import command_terminal
from jostle.cli.terminal import Stream, printable
from jostle_api.catalogue import Catalogue

if TYPE_CHECKING:
    from jostle.reference import Entry, Section


def api(
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="A builtin, hook, topic, component or field."),
    ] = None,
    builtins: options.Builtins = None,
    as_json: options.AsJson = False,
    _vm: options.UnusedVm = None,
) -> None:
    """List all that scripts and scenes can name, or explain one name."""
    from jostle.reference import gather
    from jostle.stubs.lookup import bare_name, look_up

    with command_terminal(Path(), as_json=as_json) as terminal:
        sections = gather(Catalogue(import_builtins(builtins or ())))
        if name is not None:
            sections = look_up(sections, name)
        if as_json:
            terminal.write_json({"sections": [asdict(section) for section in sections]})
            return
        for section in sections:
            _heading(terminal.out, section)
            if name is None:
                _indented(terminal.out, ", ".join(map(bare_name, section.entries)), 2)
            else:
                for entry in section.entries:
                    _explain(terminal.out, entry)
        if name is None:
            terminal.out.show("\n`jostle api NAME` explains any of these.")


def _heading(out: Stream, section: "Section") -> None:
    from rich.text import Text

    out.show(Text(section.title, "bold"))


def _explain(out: Stream, entry: "Entry") -> None:
    typed = f"{entry.name}: {entry.type}" if entry.type else entry.name
    _indented(out, entry.signature or typed, 2, "cyan")
    facts = {
        "Default": entry.default,
        "Choices": ", ".join(entry.choices),
        "Access": entry.access,
        "Options": ", ".join(entry.options),
        "Also called": ", ".join(entry.aliases),
        "In a behavior": entry.trigger,
        "Example (Lua only)" if entry.lua_only else "Example": entry.example,
    }
    paragraphs = [" ".join(paragraph.split()) for paragraph in entry.doc.split("\n\n")]
    for line in (*paragraphs, *(f"{label}: {text}" for label, text in facts.items() if text)):
        _indented(out, line, 4)


def _indented(out: Stream, text: str, indent: int, style: str = "") -> None:
    from textwrap import fill

    from rich.text import Text

    margin = " " * indent
    width = max(out.console.width, 40)
    lines = fill(
        text, width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )
    out.show(Text(printable(lines), style))
