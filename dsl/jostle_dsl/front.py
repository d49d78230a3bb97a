"""The front end's entry point: from source text to a checked tree."""

from jostle_dsl import tree
from jostle_dsl.analysis import Analysis, Members
from jostle_dsl.checker import check_types
from jostle_dsl.declarations import Declarations, stem
from jostle_dsl.diagnostics import Diagnostic, Report
from jostle_dsl.environment import Environment, UseError
from jostle_dsl.flow import Flow
from jostle_dsl.initialisers import Initialisers
from jostle_dsl.nesting import room_to_recurse, too_deep
from jostle_dsl.parser import parse
from jostle_dsl.resolver import Resolver
from jostle_dsl.usage import check_usage
from jostle_dsl.vocabulary import Vocabulary

# When the parser has had to guess at a file's shape, only these are still certain.
_SURE_AFTER_PATCHING = frozenset(
    {"unknown-name", "unknown-field", "unknown-trigger", "unknown-type", "unknown-key"}
    | {"unknown-module", "use-cycle", "foreign-syntax", "argument-count", "wrong-type"}
)


def analyse(source: str, file: str, environment: Environment) -> Analysis:
    """Parse, resolve and check a file and those that it uses. Mistakes become diagnostics."""
    project = _Project(environment)
    with room_to_recurse(environment.limits.nesting):
        analysis = project.analyse(source, file)
    for used in project.modules.values():
        analysis.diagnostics += [each for each in used.diagnostics if each.severity == "error"]
    return analysis


class _Project:
    def __init__(self, environment: Environment) -> None:
        self.modules: dict[str, Analysis] = {}
        self._environment = environment
        self._vocabulary = Vocabulary(environment)
        self._users: list[str] = []  # the files being analysed, each using the next

    def analyse(self, source: str, file: str) -> Analysis:
        parsed = parse(source, file, self._environment.limits)
        analysis = Analysis(file, parsed.tree, Members(stem(file)))
        report, vocabulary = Report(file), self._vocabulary

        def load(text: tree.Text, written: str) -> tuple[str, Analysis | None]:
            return self._use(analysis, written, text.span, report)

        self._users.append(file)
        Declarations(analysis, vocabulary, report, load).collect()
        self._users.pop()
        analysis.uses = list(dict.fromkeys(analysis.uses))
        Resolver(analysis, vocabulary, report, parsed.lost_words).resolve()
        self._check(analysis, report)

        found = report.diagnostics
        if parsed.patched:
            found = [each for each in found if each.code in _SURE_AFTER_PATCHING]
        analysis.diagnostics = sorted(dict.fromkeys(parsed.diagnostics + found), key=_place)
        return analysis

    def _check(self, analysis: Analysis, report: Report) -> None:
        initialisers = Initialisers(analysis, report, self._environment.limits.nesting)
        for members in dict.fromkeys([analysis.top, *analysis.behaviors]):
            initialisers.check(members)
            Flow(members, self._vocabulary, report).check()
        check_types(analysis, self._vocabulary, report)
        check_usage(analysis, self._vocabulary, report)
        if all(each.severity != "error" for each in report.diagnostics):
            for value in initialisers.unknown_defaults:  # else a reported mistake may be why
                message = "a param needs a constant that is simple enough to work out in advance"
                report.add(value.span, "not-constant", message)

    def _use(
        self, user: Analysis, written: str, span: tree.Span, report: Report
    ) -> tuple[str, Analysis | None]:
        """The module's canonical path, and its analysis if it is a behavior without errors."""
        try:
            path, source = self._environment.resolve_use(written, user.file)
        except UseError as error:
            report.add(span, "unknown-module", str(error))
            return "", None
        user.uses.append(path)
        if path.endswith(".lua"):
            return path, None
        if path in self._users:
            circle = " uses ".join([*self._users[self._users.index(path) :], path])
            report.add(span, "use-cycle", f"this `use` makes a cycle: {circle}")
            return path, None
        if len(self._users) > self._environment.limits.nesting:
            report.add(span, "too-deep", too_deep(self._environment.limits.nesting))
            return path, None
        if path not in self.modules:
            self.modules[path] = self.analyse(source, path)
        used = self.modules[path]
        user.uses += used.uses
        return path, used if used.ok else None


def _place(diagnostic: Diagnostic) -> tuple[int, int]:
    return diagnostic.line, diagnostic.column
