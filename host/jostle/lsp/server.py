"""Joins the protocol's messages to the features."""

import asyncio
from collections.abc import Callable
from importlib.metadata import version

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from jostle.lsp import lookup
from jostle.lsp.completion import complete
from jostle.lsp.diagnostics import diagnostics
from jostle.lsp.documents import Document, Language
from jostle.lsp.source import Place
from jostle.lsp.symbols import symbols
from jostle_dsl.formatting import CannotFormat, format_source

_TYPING_PAUSE = 0.05  # seconds; a burst of edits is checked once


class BehaviorServer(LanguageServer):
    def __init__(self, language: Language) -> None:
        # Whole texts, as pygls applies partial edits to lines that are not the protocol's.
        super().__init__("jostle", version("jostle"), types.TextDocumentSyncKind.Full)
        self._language = language
        self._pending: asyncio.TimerHandle | None = None
        self._answer(types.TEXT_DOCUMENT_HOVER, lookup.hover)
        self._answer(types.TEXT_DOCUMENT_DEFINITION, lookup.definition)
        self._answer(
            types.TEXT_DOCUMENT_COMPLETION,
            complete,
            types.CompletionOptions(trigger_characters=[".", '"']),
        )
        self._answer(
            types.TEXT_DOCUMENT_SIGNATURE_HELP,
            lookup.signature_help,
            types.SignatureHelpOptions(trigger_characters=["(", ","]),
        )
        self.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(lambda params: self._outline(params))
        self.feature(types.TEXT_DOCUMENT_FORMATTING)(lambda params: self._format(params))
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._closed(params))
        for change in (
            types.TEXT_DOCUMENT_DID_OPEN,
            types.TEXT_DOCUMENT_DID_CHANGE,
            types.TEXT_DOCUMENT_DID_SAVE,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
        ):
            self.feature(change)(lambda _params: self._check_soon())

    def _document(self, uri: str) -> Document:
        return Document(uri, self.workspace, self._language)

    def _answer(
        self, method: str, feature: Callable[[Document, Place], object], options: object = None
    ) -> None:
        def handle(params: types.TextDocumentPositionParams) -> object:
            document = self._document(params.text_document.uri)
            return feature(document, document.source.place(params.position))

        self.feature(method, options)(handle)

    def _outline(self, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        document = self._document(params.text_document.uri)
        return list(symbols(document.source, document.analysis.tree.members))

    def _format(self, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
        source = self._document(params.text_document.uri).source
        try:
            formatted = format_source(source.text)
        except CannotFormat:
            return []  # the diagnostics say why
        if formatted == source.text.replace("\r\n", "\n"):  # line ends are the editor's business
            return []
        return [types.TextEdit(source.whole(), formatted)]

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        cleared = types.PublishDiagnosticsParams(params.text_document.uri, [])
        self.text_document_publish_diagnostics(cleared)
        self._check_soon()

    def _check_soon(self) -> None:
        """Every open file is checked again, as any of them may use the one that changed."""
        if self._pending:
            self._pending.cancel()
        self._check_next(list(self.workspace.text_documents), _TYPING_PAUSE)

    def _check_next(self, waiting: list[str], delay: float) -> None:
        if waiting:
            self._pending = asyncio.get_running_loop().call_later(delay, self._check, waiting)

    def _check(self, waiting: list[str]) -> None:
        """One file at a time, so that requests are answered in between."""
        opened = self.workspace.text_documents[waiting.pop()]
        self._check_next(waiting, 0)
        if not opened.path.endswith(".lua"):
            found = diagnostics(self._document(opened.uri))
            report = types.PublishDiagnosticsParams(opened.uri, found, opened.version)
            self.text_document_publish_diagnostics(report)
