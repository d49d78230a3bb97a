"""`jostle edit`: changes a scene file in place."""

from enum import StrEnum
from typing import Annotated

import typer

from jostle.cli import options
from jostle.cli.game_builtins import import_builtins
from jostle.cli.mistakes import command_terminal
from jostle.cli.problems import Problem, show_problems
from jostle.cli.terminal import Status, Terminal, printable
from jostle.editing import actions
from jostle.editing.fitting import Shape, fit
from jostle.editing.paths import EditError
from jostle.editing.scene_file import SceneFile
from jostle.editing.settling import settle
from jostle.host import load

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


class Action(StrEnum):
    ADD = "add"
    SET = "set"
    REMOVE = "remove"
    SETTLE = "settle"
    FIT = "fit"


def edit(
    scene: options.Scene,
    action: Annotated[
        Action, typer.Argument(metavar="ACTION", help="add, set, remove, settle or fit.")
    ],
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="NODE", help="A name, a place like nodes[2], world, input or prefabs.NAME."
        ),
    ] = None,
    fields: Annotated[
        list[str] | None,
        typer.Argument(metavar="FIELD=VALUE", help="For remove, the fields alone."),
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Write the change to the file.")] = False,
    parent: Annotated[
        str | None, typer.Option(metavar="NODE", help="For add: make it a child of this node.")
    ] = None,
    ticks: Annotated[
        int, typer.Option(min=1, metavar="N", help="For settle: the longest to wait.")
    ] = 3600,
    model: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="For fit: the model, if the collider names none."),
    ] = None,
    shape: Annotated[Shape | None, typer.Option(help="For fit; a box by default.")] = None,
    builtins: options.Builtins = None,
    vm: options.Vm = None,
    as_json: options.AsJson = False,
) -> None:
    """Add, change or remove a node, fit a collider, or keep the resting poses. The rest stays."""
    with command_terminal(scene, as_json=as_json) as terminal:
        file, notes = SceneFile(scene), []
        if parent is not None and action is not Action.ADD:
            raise EditError("--parent is only for add")
        if (model or shape) and action is not Action.FIT:
            raise EditError("--model and --shape are only for fit")
        if action is Action.SETTLE:
            if target is not None:
                raise EditError("settle takes no node: it keeps the poses of all")
            with load(file.path, builtins=import_builtins(builtins or ()), vm=vm) as host:
                notes = settle(file, host, ticks)
                _refuse_script_errors(terminal, [Problem.of(error) for error in host.errors])
        elif target is None:
            raise EditError(f"say which node to {action}")
        elif action is Action.ADD:
            actions.add_node(file, target, fields or (), parent)
        elif action is Action.FIT:
            if fields:
                raise EditError("fit takes no fields, but --model FILE and --shape SHAPE")
            fit(file, target, model, shape or Shape.BOX)
        elif action is Action.SET:
            actions.set_fields(file, target, fields or ())
        else:
            actions.remove(file, target, fields or ())
        _finish(terminal, file, notes, save=save)


def _refuse_script_errors(terminal: Terminal, errors: list[Problem]) -> None:
    """Poses that a broken script led to are not the ones that the game would reach."""
    if errors:
        show_problems(terminal.problems, errors)
        terminal.problems.show("Nothing is changed.")
        if terminal.as_json:
            terminal.write_json({"errors": [error.as_json() for error in errors]})
        raise typer.Exit(Status.SCRIPTS_FAILED)


def _finish(terminal: Terminal, file: SceneFile, notes: list[str], *, save: bool) -> None:
    from rich.text import Text

    file.check()
    diff = file.diff()
    if not diff:
        outcome = "Nothing to change."
    elif save:
        file.save()
        outcome = f"Saved {file.path}."
    else:
        outcome = "Not saved; add --save to keep this."
    for line in diff:
        terminal.out.show(Text(printable(line), _DIFF_STYLES.get(line[0], "")))
    terminal.out.show(printable("\n".join([*notes, outcome])))
    if terminal.as_json:
        report = {"file": str(file.path), "diff": "\n".join(diff), "notes": notes}
        terminal.write_json({**report, "changed": bool(diff), "saved": save and bool(diff)})
