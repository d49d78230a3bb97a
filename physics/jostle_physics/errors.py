"""The root of Jostle's exceptions, kept in the lowest package so that every other can use it."""


class JostleError(Exception):
    """The base of every exception that Jostle raises."""


class BadValueError(JostleError, ValueError):
    """A value of the right type that cannot be used. Nothing was changed."""


class BadTypeError(JostleError, TypeError):
    """A value of the wrong type. Nothing was changed."""
