"""Statements."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from jostle_dsl import tree
from jostle_dsl.emit.assignments import Assignments
from jostle_dsl.emit.code import NOWHERE, Code, call, quote
from jostle_dsl.emit.context import Context
from jostle_dsl.emit.expectations import Expectations
from jostle_dsl.emit.expressions import Expressions
from jostle_dsl.emit.labels import label
from jostle_dsl.emit.loops import Loops
from jostle_dsl.emit.names import special
from jostle_dsl.emit.operands import Operand
from jostle_dsl.emit.operators import negation


class Statements:
    def __init__(self, context: Context) -> None:
        self._context, self._body = context, context.body
        self._expressions = Expressions(context)
        self._operands = self._expressions.operands
        self._assignments = Assignments(context, self._expressions)
        self._loops = Loops(context, self._expressions, self.block)
        self._expectations = Expectations(context, self._expressions)
        self._timers: Counter[str] = Counter()

    def block(self, statements: Sequence[tree.Statement]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: tree.Statement) -> None:
        origin, body = node.span, self._body
        match node:
            case tree.Let():
                self._context.declare(node.name, self._expressions.value(node.value))
            case tree.Assign():
                self._assignments.assign(node)
            case tree.Evaluate():
                called = self._expressions.value(node.value)
                if called.origin is not NOWHERE:  # else it has become a statement already
                    body.add(origin, called)
            case tree.If():
                self._if(node)
            case tree.While():
                condition = partial(self._expressions.condition, node.condition)
                body.loop_while(origin, condition, partial(self.block, node.body))
            case tree.Repeat():
                self._loops.repeat(node)
            case tree.ForRange():
                self._loops.over_range(node)
            case tree.ForEach():
                self._loops.over_collection(node)
            case tree.Break():
                body.break_loop(origin)
            case tree.Continue():
                body.continue_loop(origin)
            case tree.Return():
                body.leave(origin, self._expressions.value(node.value) if node.value else None)
            case tree.Stop():
                body.leave(origin)
            case tree.Wait():
                self._wait(node)
            case tree.WaitUntil():
                self._wait_until(node)
            case tree.After() | tree.Every():
                self._counted(node)
            case tree.GoTo():
                body.add(origin, call(origin, "states.go_to", "instance", quote(node.state.text)))
                if not self._context.is_test:
                    body.leave(origin)
            case tree.Expect():
                self._expectations.expect(node)
            case tree.ExpectNear():
                self._expectations.expect_near(node)
            case _:
                body.add(origin, self._command(node))

    def _if(self, node: tree.If) -> None:
        arms = [
            (partial(self._expressions.condition, arm.condition), partial(self.block, arm.body))
            for arm in node.branches
        ]
        self._body.branch(arms, partial(self.block, node.otherwise) if node.otherwise else None)

    def _seconds(self, duration: tree.Duration) -> Code:
        [amount] = self._operands(duration.amount)
        return call(duration.span, f"waits.{duration.unit}", amount, label(duration.amount))

    def _wait(self, node: tree.Wait) -> None:
        self._suspend(node.span, self._body.waits + 1, self._seconds(node.duration))
        self._body.resume_point(node.span)

    def _wait_until(self, node: tree.WaitUntil) -> None:
        wait = self._body.resume_point(node.span)

        def not_yet() -> Code:
            return negation(self._expressions.condition(node.condition))

        self._body.branch([(not_yet, partial(self._suspend, node.span, wait, "0"))])

    def _suspend(self, origin: tree.Span, wait: int, seconds: Code | str) -> None:
        frame = str(wait), "own", seconds
        if self._context.is_test:
            suspend = call(origin, "testing.suspend", *frame)
        else:
            suspend = call(origin, "waits.suspend", "instance", quote(self._context.owner), *frame)
        self._body.add(origin, suspend)
        self._body.leave(origin)

    def _counted(self, node: tree.After | tree.Every) -> None:
        word = "after" if isinstance(node, tree.After) else "every"
        self._timers[word] += 1
        key = f"{word} {self._timers[word]} in {self._context.owner}"
        if self._context.trigger and not self._context.is_test:
            number = self._context.first_counter + len(self._context.counters)
            counter = "instance.machine", str(number)
            self._context.counters.append(key)
        else:
            counter = f"counters.of_fn(instance.machine, {quote(key)})", "0"

        def is_due() -> Code:
            return call(node.span, f"counters.{word}", *counter, self._seconds(node.duration))

        self._body.branch([(is_due, partial(self.block, node.body))])

    def _command(self, node: tree.Statement) -> Code:
        """A statement that is one call."""
        origin = node.span
        nothing = Code(origin, "nil")
        match node:
            case tree.Log():
                shown = call(origin, "values.show", *self._operands(node.value))
                return call(origin, "personal.log", self._context.caller, shown)
            case tree.Emit():
                given = self._operands(node.event, node.data or nothing, node.receiver or nothing)
                return call(origin, "personal.emit", self._context.caller, *given)
            case tree.Destroy():
                return call(origin, "shared.destroy", *self._operands(node.subject))
            case tree.MoveBy():
                return self._transform(node, "move_by", node.offset)
            case tree.MoveToward():
                dt = special(self._context, "dt", origin)
                return self._transform(node, "move_toward", node.goal, node.speed, dt)
            case tree.Rotate():
                return self._transform(node, "rotate", node.angle)
            case tree.Look():
                return self._transform(node, "look_at", node.goal)
            case tree.KeyInput():
                return call(origin, f"testing.{node.action}", *self._operands(node.key))
        raise AssertionError(f"no Lua for {type(node).__name__}")

    def _transform(
        self,
        node: tree.MoveBy | tree.MoveToward | tree.Rotate | tree.Look,
        function: str,
        operand: tree.Expression,
        *rest: Operand,
    ) -> Code:
        given = self._operands(node.subject, operand, *rest)
        return call(node.span, f"transform.{function}", *given, label(node.subject), label(operand))
