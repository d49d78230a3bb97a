"""`jostle query`: asks a scene one question, such as what a ray hits."""

import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jostle.cli import options
from jostle.cli.terminal import Status, printable

if TYPE_CHECKING:
    from jostle_api.catalogue import Catalogue
    from jostle_api.declaration import Builtin


def query(
    scene: options.Scene,
    name: Annotated[
        str, typer.Argument(metavar="BUILTIN", help="One that only reads, such as raycast.")
    ],
    args: Annotated[
        str,
        typer.Option(
            metavar="JSON", help="A list of arguments, or an object of them and options by name."
        ),
    ] = "[]",
    ticks: Annotated[int, typer.Option(min=0, metavar="N", help="Run this many ticks first.")] = 0,
    seed: options.Seed = None,
    as_json: options.AsJson = False,
    vm: options.Vm = None,
    builtins: options.Builtins = None,
) -> None:
    """Call a builtin that only reads, and show its answer."""
    import jostle
    from jostle.api import Api
    from jostle.cli.driver import Driver
    from jostle.cli.game_builtins import import_builtins
    from jostle.cli.mistakes import command_terminal
    from jostle.cli.problems import Problem, show_problems
    from jostle_api.catalogue import Catalogue

    with command_terminal(scene, as_json=as_json) as terminal:
        functions = import_builtins(builtins or [])
        builtin = _reading_builtin(name, Catalogue(functions))
        arguments, keywords = _arguments(args)
        with jostle.load(scene, builtins=functions, seed=seed, vm=vm and vm.value) as host:
            if not Driver(host, {}, terminal).run_at_full_speed(ticks):
                raise typer.Exit(Status.INTERRUPTED)
            problems = [Problem.of(error) for error in host.errors]
            show_problems(terminal.problems, problems)
            result = _plain(Api(host)._call_builtin(builtin.name, *arguments, **keywords))
        if as_json:
            errors = [each.as_json() for each in problems]
            answer = {"builtin": builtin.name, "ticks": host.tick, "result": result}
            terminal.write_json({**answer, "errors": errors})
        else:
            terminal.out.show(printable(_described(result)))
    raise typer.Exit(Status.SCRIPTS_FAILED if problems else Status.FINE)


def _reading_builtin(name: str, catalogue: "Catalogue") -> "Builtin":
    from jostle_physics.errors import BadValueError
    from jostle_physics.spelling import did_you_mean

    builtin = catalogue.find(name)
    if builtin is None:
        names = [each.name for each in catalogue if each.only_reads]
        advice = did_you_mean(name, names) or f"; a query can call {', '.join(sorted(names))}"
        raise BadValueError(f"there is no builtin '{name}'{advice}")
    if not builtin.only_reads:
        reason = "exists only in Lua" if builtin.lua_only else "may change the game"
        raise BadValueError(f"{builtin.name} {reason}; a query takes a builtin that only reads")
    return builtin


def _arguments(text: str) -> tuple[list[Any], dict[str, Any]]:
    from jostle_physics.errors import BadValueError

    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        example = """'["door"]' or '{"name": "door"}'"""
        raise BadValueError(f"--args must be JSON, such as {example} ({error})") from None
    if isinstance(given, dict):
        return [], given
    return given if isinstance(given, list) else [given], {}


def _plain(value: object) -> Any:
    """As JSON can hold it."""
    from jostle import Node, Vec3

    if isinstance(value, Node):
        return {"id": value.id, "name": value.name}
    if hasattr(value, "_asdict") and not isinstance(value, Vec3):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _described(result: Any) -> str:
    """A line for each field of a record, or each node of a list."""
    if isinstance(result, list) and result and isinstance(result[0], dict):
        return ("\n" if _is_node(result[0]) else "\n\n").join(map(_described, result))
    if isinstance(result, dict) and not _is_node(result):
        fields = {key: each for key, each in result.items() if each is not None}
        return "\n".join(f"{key}: {_word(each)}" for key, each in fields.items())
    return _word(result)


def _is_node(value: object) -> bool:
    return isinstance(value, dict) and list(value) == ["id", "name"]


def _word(value: Any) -> str:
    if _is_node(value):
        return f"{value['name']} (id {value['id']})"
    if value is None or value == []:
        return "none"
    if isinstance(value, list):
        return f"[{', '.join(map(_word, value))}]"
    if isinstance(value, float):
        return f"{round(value, 6):z.12g}"
    return value if isinstance(value, str) else json.dumps(value)
