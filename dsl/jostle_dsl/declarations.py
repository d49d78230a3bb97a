"""Sorts a file's declarations into its behaviors, and checks each one's own form."""

from collections.abc import Callable
from pathlib import PurePosixPath

from jostle_dsl import habits, standard, tree
from jostle_dsl.analysis import (
    Analysis,
    Const,
    Function,
    Handler,
    Members,
    Module,
    Param,
    State,
    Var,
)
from jostle_dsl.diagnostics import Report
from jostle_dsl.environment import fold
from jostle_dsl.vocabulary import Vocabulary, did_you_mean

Named = Module | Const | Param | Var | Function
ModuleLoader = Callable[[tree.Text, str], tuple[str, Analysis | None]]

_TRIGGERS = {fold(name): name for name in standard.TRIGGERS}
_MAY_STAND_BESIDE = (tree.Behavior, tree.Const, tree.Function, tree.Use)


def stem(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).stem


def named(members: Members) -> list[Named]:
    return [*members.modules, *members.consts, *members.params, *members.vars, *members.functions]


class Declarations:
    def __init__(
        self, analysis: Analysis, vocabulary: Vocabulary, report: Report, load: ModuleLoader
    ) -> None:
        self._analysis = analysis
        self._vocabulary = vocabulary
        self._report = report
        self._load = load

    def collect(self) -> None:
        analysis = self._analysis
        blocks = [member for member in analysis.tree.members if isinstance(member, tree.Behavior)]
        for member in analysis.tree.members if blocks else ():
            if not isinstance(member, _MAY_STAND_BESIDE):
                message = "only `const`, `fn` and `use` may stand beside a `behavior` block"
                self._report.add(member.span, "misplaced-declaration", f"{message}; move this in")
        self._fill(analysis.top, analysis.tree.members)
        self._refuse_twins([(block.name.text, block.name.span) for block in blocks])
        for block in blocks:
            analysis.behaviors.append(Members(block.name.text))
            self._fill(analysis.behaviors[-1], block.members)
        if not blocks:
            analysis.behaviors.append(analysis.top)

    def _fill(self, members: Members, declarations: list[tree.Declaration]) -> None:
        for declaration in declarations:
            self._add(members, declaration)
        self._refuse_twins([(entry.name, _place(entry)) for entry in named(members)])
        states = members.states
        self._refuse_twins([(state.name, state.declaration.name.span) for state in states])
        for entry in named(members):
            node = entry.declaration if isinstance(entry, Module) else entry.declaration.name
            self._analysis.bindings[node] = entry

    def _add(self, members: Members, declaration: tree.Declaration) -> None:
        match declaration:
            case tree.Intent(text=text):
                members.intent = f"{members.intent} {self._plain(text)}".strip()
            case tree.Param(name=name, doc=doc):
                members.params.append(Param(name.text, declaration, doc=self._plain(doc)))
            case tree.Var(name=name):
                members.vars.append(Var(name.text, declaration))
            case tree.Const(name=name):
                members.consts.append(Const(name.text, declaration))
            case tree.Function(name=name):
                members.functions.append(Function(name.text, declaration))
            case tree.Use():
                members.modules.append(self._module(declaration))
            case tree.Handler():
                members.handlers.append(self._handler(declaration, in_state=False))
            case tree.State(name=name, members=inner):
                handlers = [node for node in inner if isinstance(node, tree.Handler)]
                checked = [self._handler(node, in_state=True) for node in handlers]
                members.states.append(State(name.text, declaration, checked))
            case tree.Test(name=title, scene=scene):
                self._plain(title)
                self._plain(scene)
                members.tests.append(declaration)

    def _refuse_twins(self, places: list[tuple[str, tree.Span]]) -> None:
        first_lines: dict[str, int] = {}
        for name, span in sorted(places, key=lambda place: place[1]):
            if name in first_lines:
                message = f"`{name}` is already declared on line {first_lines[name]}"
                self._report.add(span, "duplicate-name", message)
            first_lines.setdefault(name, span.line)

    def _plain(self, text: tree.Text | None) -> str:
        if text and text.plain is None:
            message = "this text must be constant, with no `{…}`; write `\\{` for a brace"
            self._report.add(text.span, "not-constant", message)
        return (text and text.plain) or ""

    def _module(self, use: tree.Use) -> Module:
        written = self._plain(use.path)
        path, analysis = self._load(use.path, written) if use.path.plain is not None else ("", None)
        module = Module(use.alias.text if use.alias else stem(path or written), use, path, analysis)
        if use.alias:
            self._analysis.bindings[use.alias] = module
        elif path and not module.name.isidentifier():
            message = f"`{module.name}` cannot be a name; give the module one with `as`"
            self._report.add(use.path.span, "syntax", message)
        return module

    def _handler(self, node: tree.Handler, *, in_state: bool) -> Handler:
        written = node.trigger.text
        name = _TRIGGERS.get(fold(written), "")
        argument = self._plain(node.argument) if node.argument else None
        if not name:
            bare = written.removeprefix("on_")
            near = habits.TRIGGERS.get(bare) or self._vocabulary.nearest(bare, standard.TRIGGERS)
            cure = did_you_mean(near) or f'; for an event, write `on event "{written}"`'
            message = f"there is no trigger `{written}`{cure}"
            self._report.add(node.trigger.span, "unknown-trigger", message)
        elif complaint := _trigger_complaint(node, name, in_state=in_state):
            self._report.add(node.trigger.span, "bad-trigger", complaint)
        elif name == "key" and node.argument and node.argument.plain is not None:
            if complaint := self._vocabulary.key_complaint(node.argument.plain):
                self._report.add(node.argument.span, "unknown-key", complaint)
            argument = self._vocabulary.environment.key_name(node.argument.plain)
        return Handler(node, name, argument)


def _place(entry: Named) -> tree.Span:
    return entry.declaration.span if isinstance(entry, Module) else entry.declaration.name.span


def _trigger_complaint(node: tree.Handler, name: str, *, in_state: bool) -> str | None:
    trigger = standard.TRIGGERS[name]
    if trigger.needs_state and not in_state:
        return f"`on {name}` belongs inside a `state`"
    if trigger.argument == "required" and not node.argument:
        return f'`on {name}` needs the {name}\'s name, as in `on {name} "name"`'
    if trigger.argument == "none" and node.argument:
        return f"`on {name}` takes no text"
    if node.payload and name != "event":
        return "only `on event` takes `with`"
    return None
