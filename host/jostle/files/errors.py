"""The error for a file that cannot be found, read or parsed."""

from jostle_physics.errors import JostleError


class FileError(JostleError):
    """What is wrong with a file. `line` and `column` count from 1, where they are known."""

    code = "file"

    def __init__(
        self, file: str, message: str, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(file, message, line, column)
        self.file, self.message, self.line, self.column = file, message, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.message}" if place else self.message


class TooLargeError(FileError):
    code = "too-large"
