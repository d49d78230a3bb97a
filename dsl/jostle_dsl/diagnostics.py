"""What the compiler has to say about a file, and the stable code of each kind of remark."""

from dataclasses import dataclass
from typing import Literal

from jostle_dsl.tree import Span

Severity = Literal["error", "warning"]

CODES: dict[str, str] = {
    "syntax": "The line does not follow the grammar.",
    "bad-character": "A character has no meaning outside text and comments.",
    "bad-number": "A number is malformed or too large.",
    "bad-color": "A colour does not have 3, 4, 6 or 8 hexadecimal digits.",
    "bad-escape": "A backslash in text is followed by something that it cannot escape.",
    "unclosed-text": "Text has no closing quote on its line.",
    "unclosed-bracket": "A bracket is never closed.",
    "missing-end": "A block has no `end`.",
    "extra-end": "An `end` has no block to close.",
    "foreign-syntax": "A habit from another language, such as `elseif`, `nil` or `&&`.",
    "reserved-word": "A block word, an operator or a literal is used as a name.",
    "too-large": "The file is larger than the source limit.",
    "too-deep": "Blocks, brackets or modules nest deeper than the nesting limit.",
    "misplaced-declaration": "A declaration stands where it is not allowed.",
    "misplaced-statement": "A statement stands where it is not allowed.",
    "duplicate-name": "Two declarations share a name.",
    "unknown-name": "A name is not declared, and is not a builtin.",
    "unknown-field": "A value has no such field or method.",
    "unknown-state": "`go to` names a state that the behavior does not have.",
    "unknown-trigger": "`on` is followed by a word that is not a trigger.",
    "unknown-type": "An annotation names no type.",
    "unknown-key": "No key has this name.",
    "unknown-module": "`use` names a file that cannot be read.",
    "use-cycle": "Files `use` each other in a circle.",
    "bad-trigger": "A trigger lacks its text, has one too many, or needs a state.",
    "unavailable-name": "A name such as `other` is used outside the handlers that have it.",
    "used-too-early": "An initial value reads a variable that is not set yet.",
    "lua-only": "The builtin exists only in Lua.",
    "wait-in-fn": "A `fn` cannot wait.",
    "timer-runs-once": "`after` or `every` stands directly in a handler that runs once.",
    "not-constant": "A const, a param or a declaration's text needs a value fixed in advance.",
    "out-of-range": "A param's default is outside its range, or the range is empty.",
    "read-only": "The target of an assignment cannot be changed.",
    "not-callable": "Something that is not a function is called.",
    "not-a-value": "A builtin, a method, a module or a namespace is used as a value.",
    "argument-count": "A call has too few or too many arguments.",
    "wrong-type": "A value has a type that cannot work here.",
    "bad-value": "A value that is known in advance cannot work here.",
    "no-effect": "An expression stands alone, and its value is thrown away.",
    "suspect-type": "Warning: this fails unless another script changes the variable's type.",
    "suspect-field": "Warning: a field is spelled almost like a built-in one.",
    "suspect-key": "Warning: a name is spelled almost like a key; it works if it is an action.",
    "unused-variable": "Warning: a variable is never read.",
    "unreachable-state": "Warning: no `go to` leads to a state.",
    "never-runs": "Warning: `on start` stands in a state, or `on destroy` waits.",
    "hidden-variable": "Warning: a node's own field hides this variable from other scripts.",
}
WARNINGS = frozenset(code for code, doc in CODES.items() if doc.startswith("Warning:"))


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """Lines and columns count from 1; `end_column` is one past the last character meant."""

    file: str
    line: int
    column: int
    end_column: int
    severity: Severity
    code: str
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        return f"{place}: {self.severity}[{self.code}]: {self.message}"


class Report:
    """Collects one file's diagnostics."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.diagnostics: list[Diagnostic] = []

    def add(self, span: Span, code: str, message: str) -> None:
        severity: Severity = "warning" if code in WARNINGS else "error"
        end = max(span.end_column if span.end_line == span.line else 0, span.column + 1)
        self.diagnostics.append(
            Diagnostic(self.file, span.line, span.column, end, severity, code, message)
        )
