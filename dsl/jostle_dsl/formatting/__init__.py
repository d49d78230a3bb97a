"""Gives a behavior its one layout. Only white space changes, and no line is joined or split."""

from jostle_dsl.diagnostics import Diagnostic
from jostle_dsl.environment import Limits
from jostle_dsl.formatting.layout import lay_out
from jostle_dsl.formatting.shape import shape
from jostle_dsl.parser import parse

__all__ = ["CannotFormat", "format_source"]

_LIMITS = Limits()


class CannotFormat(Exception):
    """The source has syntax errors, or would not mean the same once it was formatted."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics


def format_source(source: str, file: str = "", limits: Limits = _LIMITS) -> str:
    """The formatted text, with LF line ends and no BOM. Names and types are not checked."""
    before = parse(source, file, limits)
    if before.diagnostics:
        raise CannotFormat(before.diagnostics)
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    formatted = lay_out(source, before.tree, limits)
    if formatted != source:
        after = parse(formatted, file, limits)
        if after.diagnostics or shape(after.tree) != shape(before.tree):
            reason = after.diagnostics[0].message if after.diagnostics else "its meaning changes"
            message = f"the file is left as it is, because once it is formatted, {reason}"
            raise CannotFormat([Diagnostic(file, 1, 1, 2, "error", "format", message)])
    return formatted
