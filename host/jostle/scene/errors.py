"""What is wrong with a scene, and where."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from jostle.files import FileError
from jostle_physics.errors import BadTypeError, BadValueError, FieldError, JostleError

T = TypeVar("T")


class SceneError(JostleError, ValueError):
    """A scene, or a node to spawn, that cannot be used.

    `message` is all but the file's name. `file` is empty for a dict. `line` and `column` are known
    for faults in the JSON itself.
    """

    def __init__(
        self,
        message: str,
        file: str = "",
        node: str | None = None,
        field: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message, file, node, field, line, column)
        self.message, self.file, self.node, self.field = message, file, node, field
        self.line, self.column = line, column
        self._path = ""  # to the fault within the file, such as nodes[2].body.mass
        self._wanted: str | None = None  # a file that it names, and that cannot be found

    def __str__(self) -> str:
        return str(FileError(self.file, self.message, self.line, self.column))

    @classmethod
    def _of_file(cls, error: FileError) -> "SceneError":
        return cls(error.message, error.file, line=error.line, column=error.column)


class Place(NamedTuple):
    """Where something is written: a file, and perhaps a node in it."""

    file: str = ""
    path: str = ""  # such as nodes[2].children[0]
    name: str | None = None
    noun: str = "node"

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file, self._node_words())))

    def items(self, key: str, listed: Iterable[T]) -> Iterator[tuple["Place", T]]:
        """The items of the list under `key`, each with its own place."""
        path = f"{self.path}.{key}" if self.path else key
        return ((Place(self.file, f"{path}[{index}]"), item) for index, item in enumerate(listed))

    def error(self, field: str | None, problem: str) -> SceneError:
        """`problem` reads on from the field's name: "must be a number"."""
        sentence = f"{field} {problem}" if field else problem
        message = ": ".join(filter(None, (self._node_words(), sentence)))
        error = SceneError(message, self.file, self.name or self.path or None, field)
        error._path = ".".join(filter(None, (self.path, field)))
        return error

    def parse(self, field: str, parser: Callable[..., T], *args: object) -> T:
        """Call a parser, and give any complaint of its own this place."""
        try:
            return parser(*args)
        except FieldError as error:
            raise self.field_error(error) from None
        except (BadValueError, BadTypeError) as error:
            raise self.error(field, str(error)) from None
        except FileError as error:
            fault = self.error(field, f"names '{error.file}', but {error.message}")
            fault._wanted = error.file
            raise fault from None

    def field_error(self, error: FieldError) -> SceneError:
        return self.error(f"{error.section}.{error.field}", error.problem)

    def _node_words(self) -> str:
        path = self.path if len(self.path) <= 100 else f"{self.path[:50]}…{self.path[-50:]}"
        if self.name is None:
            return path
        words = f"{self.noun} '{self.name}'"
        return f"{words} ({path})" if path and self.noun == "node" else words
