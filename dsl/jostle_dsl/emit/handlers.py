"""A behavior's handlers: their Lua, and the plan that tells the library when to run each."""

from collections import Counter
from dataclasses import dataclass

from jostle_dsl import analysis as found
from jostle_dsl import standard
from jostle_dsl.emit.code import Code, Data, Line
from jostle_dsl.emit.context import Context, Source, write_function
from jostle_dsl.emit.flat import FlatBody
from jostle_dsl.emit.statements import Statements

_CONTACT_HOOKS = {
    "collide": "on_collision_enter",
    "collide_stay": "on_collision_stay",
    "collide_exit": "on_collision_exit",
    "trigger_enter": "on_trigger_enter",
    "trigger_stay": "on_trigger_stay",
    "trigger_exit": "on_trigger_exit",
}
_EVENT_TRIGGERS = ("pause", "resume", "click")
_HOOKS = {
    "start": "start",
    "tick": "fixed_update",
    "frame": "update",
    "destroy": "on_destroy",
    "reload": "on_reload",
    "key": "on_key",
    "action": "on_action",
    **dict.fromkeys(("event", *_EVENT_TRIGGERS), "on_event"),
    **_CONTACT_HOOKS,
}


@dataclass(frozen=True)
class Handler:
    id: str
    """Its state, its trigger and its place among its like: what a reload knows it by."""
    state: str | None
    trigger: str
    argument: str | None
    lines: list[Line]
    waits: int
    variables: list[Data]
    counters: list[str]

    def plan(self) -> Data:
        return {
            "id": self.id,
            "state": self.state,
            "trigger": self.trigger,
            "argument": self.argument,
            "waits": self.waits,
            "variables": self.variables or None,
            "counters": self.counters or None,
        }


def write_handlers(source: Source, behavior: found.Members) -> list[Handler]:
    """The behavior's own handlers, then each state's."""
    groups = [(None, behavior.handlers), *((s.name, s.handlers) for s in behavior.states)]
    seen: Counter[tuple[str | None, ...]] = Counter()
    handlers, counters = [], 0
    for state, members in groups:
        for handler in members:
            kind = (state, handler.trigger, handler.argument)
            seen[kind] += 1
            name = f"{state or ''}/{handler.trigger}/{seen[kind]}/{handler.argument or ''}"
            handlers.append(_write_handler(source, handler, name, state, counters))
            counters += len(handlers[-1].counters)
    return handlers


def _write_handler(
    source: Source, handler: found.Handler, name: str, state: str | None, first_counter: int
) -> Handler:
    declaration, origin = handler.declaration, handler.declaration.span

    def fill(context: Context) -> None:
        context.first_counter = first_counter
        if standard.TRIGGERS[handler.trigger].names:
            for given in ("other", "detail"):
                context.variables[given] = context.body.keep(given)
        if declaration.payload:
            context.declare(declaration.payload, Code(origin, "detail"))
        Statements(context).block(declaration.body)

    each_turn = handler.trigger in ("tick", "frame")
    parameters = ("self", "instance", "globals") if each_turn else ("self", "other", "detail")
    written = write_function(
        source, origin, fill, owner=name, trigger=handler.trigger, parameters=parameters
    )
    body = written.context.body
    return Handler(
        id=name,
        state=state,
        trigger=handler.trigger,
        argument=handler.argument,
        lines=written.for_each_turn() if each_turn else written.for_any_instance(),
        waits=body.waits,
        variables=body.kept_variables() if isinstance(body, FlatBody) else [],
        counters=written.context.counters,
    )


def hook_names(behavior: found.Members, handlers: list[Handler]) -> tuple[str, ...]:
    names = ["adopt"]
    if not all(var.pure for var in behavior.vars):
        names.append("prepare")
    if behavior.states:
        names.append("start")
    if any(handler.waits for handler in handlers):
        names.append("wake")
    names += [_HOOKS[handler.trigger] for handler in handlers if handler.trigger in _HOOKS]
    return tuple(dict.fromkeys(names))


def event_names(handlers: list[Handler]) -> tuple[str, ...]:
    names = [
        handler.trigger if handler.argument is None else handler.argument
        for handler in handlers
        if _HOOKS.get(handler.trigger) == "on_event"
    ]
    return tuple(dict.fromkeys(names))
