"""Reports type mistakes: as errors when they are certain, and as warnings when not."""

from jostle_dsl.analysis import Type
from jostle_dsl.diagnostics import Report
from jostle_dsl.tree import Span
from jostle_dsl.typerules import describe, fits


class TypeReport(Report):
    def refuse(self, span: Span, message: str, *causes: Type, code: str = "wrong-type") -> None:
        """Report a mistake that follows from `causes`, which may be only presumed."""
        self.add(span, "suspect-type" if any(each.presumed for each in causes) else code, message)

    def require(self, found: Type, span: Span, spec: str, what: str, *, host: bool = False) -> None:
        if not fits(found, spec, host=host):
            self.refuse(span, f"{what} must be {describe(spec)}, not {describe(found.name)}", found)
