"""The root of Jostle's exceptions, kept in the lowest package so that every other can use it."""


class JostleError(Exception):
    """The base of every exception that Jostle raises."""


class BadValueError(JostleError, ValueError):
    """A value of the right type that cannot be used. Nothing was changed."""


class BadTypeError(JostleError, TypeError):
    """A value of the wrong type. Nothing was changed."""


class FieldError(JostleError):
    """A fault in one field of a component or of the world's settings."""

    def __init__(self, section: str, field: str, problem: str) -> None:
        super().__init__(section, field, problem)
        self.section, self.field, self.problem = section, field, problem
        # The entity at fault, when the fault is found among several.
        self.entity: object = None

    def __str__(self) -> str:
        return f"{self.section}.{self.field} {self.problem}"


class FieldValueError(FieldError, BadValueError):
    """A field was given a value that it cannot take."""


class FieldTypeError(FieldError, BadTypeError):
    """A field was given a value of the wrong type."""


class FieldNameError(FieldValueError, AttributeError):
    """There is no such field, or it cannot be written."""


class RemovedError(BadValueError):
    """A node or a component was used after its removal."""
