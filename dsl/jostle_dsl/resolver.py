"""Binds every name to what it means."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count

from jostle_dsl import habits, standard, tree
from jostle_dsl.analysis import (
    Analysis,
    Binding,
    Builtin,
    Const,
    Function,
    HostObject,
    Local,
    Members,
    Module,
    ModuleMember,
    Namespace,
    Param,
    Special,
    Standard,
    Var,
)
from jostle_dsl.declarations import named
from jostle_dsl.diagnostics import Report
from jostle_dsl.vocabulary import Vocabulary, did_you_mean

_HANDLER_NAMES = {
    "other": "contact and `on event` handlers",
    "data": "`on event` handlers",
    **dict.fromkeys(("contact_point", "contact_normal", "impact"), "contact handlers"),
}


class Resolver:
    def __init__(
        self, analysis: Analysis, vocabulary: Vocabulary, report: Report, lost_words: set[str]
    ) -> None:
        self._analysis = analysis
        self._bindings = analysis.bindings
        self._vocabulary = vocabulary
        self._report = report
        self._lost_words = lost_words  # a line with a syntax error may have declared these
        self._visible: dict[str, list[Binding]] = {}  # the innermost meaning comes last
        self._declared: list[str] = []
        self._ids = count(1)
        self._handler_names: tuple[str, ...] = ()
        self._states: list[str] = []
        self._exports: dict[Analysis, dict[str, Const | Function]] = {}

    def resolve(self) -> None:
        top = self._analysis.top
        self._members(top)
        for behavior in self._analysis.behaviors:
            if behavior is not top:
                with self._scope():
                    self._members(behavior)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        mark = len(self._declared)
        yield
        while len(self._declared) > mark:
            name = self._declared.pop()
            self._visible[name].pop()
            if not self._visible[name]:
                del self._visible[name]

    def _declare(self, name: str, binding: Binding, span: tree.Span) -> None:
        if name in ("self", "state"):
            message = f"`{name}` is a word of the language, so it cannot be a name; choose another"
            self._report.add(span, "reserved-word", message)
        self._visible.setdefault(name, []).append(binding)
        self._declared.append(name)

    def _body(self, statements: list[tree.Statement], names: list[tree.Name] | None = None) -> None:
        with self._scope():
            seen = set()
            for name in names or ():
                if name.text in seen and name.text != "_":
                    self._report.add(name.span, "duplicate-name", f"`{name.text}` is named twice")
                seen.add(name.text)
                self._declare_local(name)
            for statement in statements:
                self._statement(statement)

    def _declare_local(self, name: tree.Name) -> None:
        self._bindings[name] = local = Local(name.text, next(self._ids), name)
        self._declare(name.text, local, name.span)

    def _members(self, members: Members) -> None:
        for entry in named(members):
            self._declare(entry.name, entry, entry.declaration.span)
        self._handler_names, self._states = (), [state.name for state in members.states]
        values: list[Const | Var] = [*members.consts, *members.vars]
        for value in values:
            self._expression(value.declaration.value)
        for param in members.params:
            self._expression(param.declaration.default)
            if param.declaration.range:
                self._expression(param.declaration.range)
        for function in members.functions:
            node = function.declaration
            self._body(node.body, [parameter.name for parameter in node.parameters])
        for test in members.tests:
            self._body(test.body)
        for handler in chain(members.handlers, *(state.handlers for state in members.states)):
            trigger = standard.TRIGGERS.get(handler.trigger)
            self._handler_names = trigger.names if trigger else tuple(_HANDLER_NAMES)
            payload = handler.declaration.payload
            self._body(handler.declaration.body, [payload] if payload else [])

    def _statement(self, node: tree.Statement) -> None:
        match node:
            case tree.Let():
                self._expression(node.value)
                self._declare_local(node.name)
            case tree.If():
                for branch in node.branches:
                    self._expression(branch.condition)
                    self._body(branch.body)
                self._body(node.otherwise or [])
            case tree.ForEach():
                self._expression(node.source)
                self._body(node.body, node.names)
            case tree.ForRange():
                self._expression(node.range)
                self._body(node.body, [node.name])
            case tree.While() | tree.Repeat() | tree.After() | tree.Every():
                self._expression(tree.children(node)[0])
                self._body(node.body)
            case _:
                self._expression(node)

    def _expression(self, root: tree.Node) -> None:
        """Bind the names in something that declares none."""
        callees: set[tree.Node] = set()
        owners: dict[tree.Node, tree.Field] = {}
        for node in tree.walk(root):
            if isinstance(node, tree.Call):
                callees.add(node.callee)
            elif isinstance(node, tree.Field):
                owners[node.owner] = node
            elif isinstance(node, tree.Name) and (binding := self._name(node, node in callees)):
                self._bindings[node] = binding
                if field := owners.get(node):
                    self._qualified(field, binding)

    def _name(self, node: tree.Name, called: bool) -> Binding | None:
        meanings = self._visible.get(node.text)
        if meanings and not called:
            return meanings[-1]
        built_in = self._vocabulary.find(node.text)
        if meanings:
            return _callable(meanings, built_in)
        if node.text in self._lost_words:
            return None
        if isinstance(built_in, Special):
            self._check_available(node, built_in.name)
        is_function = isinstance(built_in, Builtin | Standard)
        if built_in and (called or not is_function or node.text in self._vocabulary.names):
            return built_in
        self._unknown(node, called)
        return None

    def _check_available(self, node: tree.Name, name: str) -> None:
        if name in _HANDLER_NAMES and name not in self._handler_names:
            message = f"`{name}` exists only in {_HANDLER_NAMES[name]}"
            self._report.add(node.span, "unavailable-name", message)

    def _unknown(self, node: tree.Name, called: bool) -> None:
        name, vocabulary = node.text, self._vocabulary
        if ours := habits.NAMES.get(name):
            self._report.add(node.span, "foreign-syntax", habits.respell(name, ours))
            return
        if name in habits.LIBRARIES:
            self._report.add(node.span, "foreign-syntax", habits.LIBRARIES[name])
            return
        near = vocabulary.hint(name)
        if not called and name in self._states:
            near = f'"{name}"'
        if not called and vocabulary.member("node", name, called=False):
            near = f"self.{name}"
        words = (
            word
            for word, binding in vocabulary.names.items()
            if isinstance(binding, Builtin | Standard) == called
        )
        literals = () if called else ("true", "false", "none")
        near = near or vocabulary.nearest(name, chain(self._visible, words, literals))
        cure = did_you_mean(near) or ("" if called else "; declare it with `let` or `var`")
        message = f"unknown {'function' if called else 'name'} `{name}`{cure}"
        self._report.add(node.span, "unknown-name", message)

    def _qualified(self, node: tree.Field, owner: Binding) -> None:
        """Bind `module.member` and `namespace.builtin`."""
        name = node.name.text
        if isinstance(owner, Module):
            self._module_member(node, owner)
        elif isinstance(owner, Namespace | HostObject):
            prefix = f"{owner.name}."
            if found := self._vocabulary.find(prefix + name):
                self._bindings[node] = found
            elif isinstance(owner, Namespace):
                names = self._vocabulary.names
                inside = (word[len(prefix) :] for word in names if word.startswith(prefix))
                message = f"`{owner.name}` has no `{name}`{self._vocabulary.suggest(name, inside)}"
                self._report.add(node.name.span, "unknown-name", message)

    def _module_member(self, node: tree.Field, module: Module) -> None:
        name, used = node.name.text, module.analysis
        if used and used not in self._exports:
            entries: list[Const | Function] = [*used.top.consts, *used.top.functions]
            self._exports[used] = {entry.name: entry for entry in entries}
        exports = self._exports[used] if used else {}
        self._bindings[node] = ModuleMember(name, module, exports.get(name))
        if used and name not in exports:
            cure = self._vocabulary.suggest(name, exports)
            message = f"`{module.name}` has no fn or const `{name}`{cure}"
            self._report.add(node.name.span, "unknown-name", message)


def _callable(meanings: list[Binding], built_in: Binding | None) -> Binding:
    """A variable may take a function's name, and a call still means the function."""
    if isinstance(meanings[-1], Local | Var | Param | Const):
        for meaning in reversed(meanings[:2]):  # only a file and a behavior declare fns
            if isinstance(meaning, Function):
                return meaning
        if isinstance(built_in, Builtin | Standard):
            return built_in
    return meanings[-1]
