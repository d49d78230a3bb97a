"""The compiler's remarks, as the protocol has them."""

from lsprotocol import types

from jostle.lsp.documents import Document
from jostle_dsl.analysis import Module
from jostle_dsl.diagnostics import Diagnostic
from jostle_dsl.tree import Span

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_FADED = ("unused-variable", "unreachable-state")


def diagnostics(document: Document) -> list[types.Diagnostic]:
    return [_convert(document, each) for each in document.analysis.diagnostics]


def _convert(document: Document, remark: Diagnostic) -> types.Diagnostic:
    span = Span(remark.line, remark.column, remark.line, remark.end_column)
    message, related = remark.message, None
    if remark.file != document.file:
        related = [
            types.DiagnosticRelatedInformation(document.location(remark.file, span), message)
        ]
        span, message = _use_of(document, remark.file), f"{remark.file}:{remark.line}: {message}"
    return types.Diagnostic(
        document.source.range(span),
        message,
        severity=_SEVERITIES[remark.severity],
        code=remark.code,
        source="jostle",
        tags=[types.DiagnosticTag.Unnecessary] if remark.code in _FADED else None,
        related_information=related,
    )


def _use_of(document: Document, file: str) -> Span:
    """The `use` that leads to a file with an error."""
    analysis = document.analysis
    modules = [each for each in analysis.bindings.values() if isinstance(each, Module)]
    direct = [each for each in modules if each.path == file]
    # `uses` lists each module just before those that it is the first to need.
    earlier = reversed(analysis.uses[: analysis.uses.index(file)])
    indirect = (each for path in earlier for each in modules if each.path == path)
    return [*direct, *indirect][0].declaration.path.span
