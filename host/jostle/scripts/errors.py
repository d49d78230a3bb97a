"""What went wrong in a script, and where."""

from typing import NamedTuple

from jostle_physics.errors import JostleError


class Frame(NamedTuple):
    file: str
    line: int
    function: str | None = None


class ScriptError(JostleError):
    """An error or a warning of a script. Repeats are counted on one record.

    `file` is relative to the scene's folder, `node` is a name, and `traceback` has the user's own
    frames, innermost first. What is not known is None.
    """

    def __init__(
        self,
        message: str,
        file: str,
        line: int | None = None,
        column: int | None = None,
        code: str = "runtime",
        severity: str = "error",
    ) -> None:
        super().__init__(message, file, line, column, code, severity)
        self.message, self.file, self.line, self.column = message, file, line, column
        self.code, self.severity = code, severity
        self.node: str | None = None
        self.hook: str | None = None
        self.count = 1
        self.source_line: str | None = None
        self.traceback: tuple[Frame, ...] = ()

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        where = [self.hook and f"in {self.hook}", self.node and f"on node '{self.node}'"]
        circumstances = " ".join(filter(None, where))
        text = f"{place}: {self.severity}[{self.code}]: {self.message}"
        return f"{text} ({circumstances})" if circumstances else text

    def __repr__(self) -> str:
        return f"<ScriptError {self}>"
