"""A file in its game's folder, analysed with the editor's texts in place of the saved ones."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from jostle.files import FileError, Folder
from jostle.files.folder import SHIPPED
from jostle.lsp.source import Source
from jostle.reference import gather
from jostle.scripts.behavior_units import describe_host
from jostle.scripts.library import Library
from jostle_api.catalogue import Catalogue
from jostle_api.limits import Limits
from jostle_dsl.analysis import Analysis
from jostle_dsl.environment import UseError
from jostle_dsl.front import analyse
from jostle_dsl.tree import Span
from jostle_dsl.vocabulary import Vocabulary


class Language:
    """What every document may name."""

    def __init__(self, builtins: Iterable[Callable[..., object]] = ()) -> None:
        self.catalogue = Catalogue(builtins)
        self.limits = Limits()
        self.environment = describe_host(self.catalogue, self.limits)
        self.vocabulary = Vocabulary(self.environment)
        entries = (entry for section in gather(self.catalogue) for entry in section.entries)
        self.reference = {entry.name: entry for entry in entries if entry.signature}


class Document:
    """Lives for one request, so nothing in it can go stale. Files go by their canonical names."""

    def __init__(self, uri: str, workspace: Workspace, language: Language) -> None:
        self.language = language
        self._codec = workspace.position_codec
        opened = workspace.get_text_document(uri)
        self._open = {_path(each.uri): each for each in workspace.text_documents.values()}
        path = _path(uri)
        self._folder = Folder(_game_root(path, workspace))
        self.file = path.relative_to(self._folder.root).as_posix()
        self.source = Source(opened.source, self._codec)
        self._sources = {self.file: self.source}

    @cached_property
    def analysis(self) -> Analysis:
        return self.analyse(self.source.text)

    def analyse(self, text: str) -> Analysis:
        """As if the file held this text."""
        environment = replace(self.language.environment, resolve_use=self._resolve_use)
        return analyse(text, self.file, environment)

    def source_of(self, file: str) -> Source:
        if file not in self._sources:
            opened = self._open.get(self._path_of(file))
            text = opened.source if opened else self._folder.read(file, self.language.limits.source)
            self._sources[file] = Source(text, self._codec)
        return self._sources[file]

    def location(self, file: str, span: Span) -> types.Location:
        path = self._path_of(file)
        uri = self._open[path].uri if path in self._open else path.as_uri()
        return types.Location(uri, self.source_of(file).range(span))

    def _path_of(self, file: str) -> Path:
        if file.startswith(SHIPPED):
            return Path(str(files("jostle")), "setups", file.removeprefix(SHIPPED))
        return Path(os.path.realpath(self._folder.root / file))

    def _resolve_use(self, written: str, user: str) -> tuple[str, str]:
        try:
            found = self._library.locate_module(written, user)
            return found, self.source_of(found).text
        except FileError as error:
            raise UseError(f'cannot use "{written}": {error.message}') from None

    @cached_property
    def _library(self) -> Library:
        return Library(self._folder, self.language.catalogue, self.language.limits, 0)


def _path(uri: str) -> Path:
    """A text that was never saved counts as a file in the working directory."""
    return Path(os.path.realpath(to_fs_path(uri) or uri.replace("/", "_")))


def _game_root(file: Path, workspace: Workspace) -> Path:
    """The nearest folder with a scene.json, or else the editor's folder, or else the file's."""
    uris = [*(folder.uri for folder in workspace.folders.values()), workspace.root_uri]
    opened = {_path(uri) for uri in uris if uri}
    games = [at for at in file.parents if os.path.isfile(at / "scene.json")]  # noqa: PTH113
    return [*games, *(at for at in file.parents if at in opened), file.parent][0]
