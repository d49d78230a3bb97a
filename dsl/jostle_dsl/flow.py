"""Checks that each statement may stand where it does, and that states can be reached."""

from dataclasses import dataclass, replace

from jostle_dsl import standard, tree
from jostle_dsl.analysis import Handler, Members
from jostle_dsl.diagnostics import Report
from jostle_dsl.vocabulary import Vocabulary, did_you_mean

_LOOPS = (tree.While, tree.Repeat, tree.ForEach, tree.ForRange)


@dataclass(frozen=True, slots=True)
class _Place:
    title: str  # `fn`, `test` or `on trigger`
    runs_once: bool = False
    state: str | None = None
    in_loop: bool = False


class Flow:
    def __init__(self, members: Members, vocabulary: Vocabulary, report: Report) -> None:
        self._members = members
        self._vocabulary = vocabulary
        self._report = report
        self._states = {state.name: state for state in members.states}
        self._leads_to: dict[str | None, list[str]] = {}  # None is "from anywhere"

    def check(self) -> None:
        members = self._members
        for function in members.functions:
            self._body(function.declaration.body, _Place("fn"))
        for test in members.tests:
            self._body(test.body, _Place("test", runs_once=True))
        for handler in members.handlers:
            self._handler(handler, None)
        for state in members.states:
            for handler in state.handlers:
                self._handler(handler, state.name)
        if members.states:
            self._warn_of_unreachable_states()

    def _handler(self, handler: Handler, state: str | None) -> None:
        trigger = standard.TRIGGERS.get(handler.trigger, standard.Trigger())
        place = _Place(f"on {handler.trigger}", trigger.runs_once, state)
        if state and handler.trigger == "start":
            message = "no state is entered until after `on start`; write `on enter` here"
            self._report.add(handler.declaration.trigger.span, "never-runs", message)
        self._body(handler.declaration.body, place)

    def _body(self, statements: list[tree.Statement], place: _Place) -> None:
        for statement in statements:
            self._statement(statement, place)

    def _statement(self, node: tree.Statement, place: _Place) -> None:
        match node:
            case tree.If():
                for branch in node.branches:
                    self._body(branch.body, place)
                self._body(node.otherwise or [], place)
            case tree.After() | tree.Every():
                self._timer(node, place)
            case tree.Break() | tree.Continue() if not place.in_loop:
                message = f"`{_word(node)}` works only inside a loop; `stop` ends a handler"
                self._report.add(node.span, "misplaced-statement", message)
            case tree.Wait() | tree.WaitUntil() if place.title == "fn":
                message = "a `fn` cannot `wait`; wait in the handler that calls it"
                self._report.add(node.span, "wait-in-fn", message)
            case tree.Wait() if place.title == "on destroy":
                message = "the node is gone before this `wait` ends, so what follows never runs"
                self._report.add(node.span, "never-runs", message)
            case tree.KeyInput() | tree.Expect() | tree.ExpectNear() if place.title != "test":
                message = f"`{_word(node)}` works only inside a `test`"
                self._report.add(node.span, "misplaced-statement", message)
            case tree.GoTo():
                self._go_to(node.state, place)
            case tree.Evaluate() if not isinstance(node.value, tree.Call):
                self._report.add(node.span, "no-effect", _idle_message(node.value))
            case _ if isinstance(node, _LOOPS):
                self._body(node.body, replace(place, in_loop=True))

    def _timer(self, node: tree.After | tree.Every, place: _Place) -> None:
        if place.runs_once and not place.in_loop:
            cure = "`wait`" if isinstance(node, tree.After) else "`wait` in a `while true` loop"
            message = (
                f"`{_word(node)}` counts the ticks in which it is reached, but `{place.title}` "
                f"runs once; use {cure} instead"
            )
            self._report.add(node.span, "timer-runs-once", message)
        self._body(node.body, place)

    def _go_to(self, target: tree.Word, place: _Place) -> None:
        name: str | None = target.text
        if name not in self._states:
            name = self._vocabulary.nearest(target.text, self._states)
            message = f"this behavior has no state `{target.text}`{did_you_mean(name)}"
            self._report.add(target.span, "unknown-state", message)
        if name:
            self._leads_to.setdefault(place.state, []).append(name)

    def _warn_of_unreachable_states(self) -> None:
        unreached = dict(self._states)
        pending = [self._members.states[0].name, *self._leads_to.get(None, ())]
        while pending:
            if unreached.pop(name := pending.pop(), None):
                pending += self._leads_to.get(name, ())
        for name, state in unreached.items():
            message = f"state `{name}` is unreachable: no `go to {name}` can run"
            self._report.add(state.declaration.name.span, "unreachable-state", message)


def _word(node: tree.Statement) -> str:
    if isinstance(node, tree.KeyInput):
        return node.action
    return "expect" if isinstance(node, tree.ExpectNear) else type(node).__name__.lower()


def _idle_message(value: tree.Expression) -> str:
    if isinstance(value, tree.Binary) and value.operator == "==":
        return "`==` compares, and the answer is thrown away; write `=` to assign"
    return "this value is thrown away; assign it, `log` it, or call it with `(…)`"
