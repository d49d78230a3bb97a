"""A game's folder that remembers its answers, and can give them without the disk."""

import os
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable
from typing import Any

from jostle.files import FileError, Folder
from jostle.files.errors import TooLargeError


class TapedFolder(Folder):
    def __init__(self, root: str | os.PathLike[str]) -> None:
        super().__init__(root)
        self.uses_disk = True
        self._answers: dict[tuple[Any, ...], Any] = {}
        self._news: list[list[Any]] = []

    def locate(self, path: str | os.PathLike[str], beside: str | None = None) -> str:
        return self._ask("locate", super().locate, os.fspath(path), beside)

    def read(self, canonical: str, max_bytes: int | None = None) -> str:
        return self._ask("read", super().read, canonical, max_bytes)

    def read_bytes(self, canonical: str, max_bytes: int | None = None) -> bytes:
        def as_text(file: str, limit: int | None) -> str:
            return b64encode(Folder.read_bytes(self, file, limit)).decode()

        return b64decode(self._ask("read_bytes", as_text, canonical, max_bytes))

    def take_news(self) -> list[list[Any]]:
        """The answers that are new, or have changed, since the last time."""
        news, self._news = self._news, []
        return news

    def learn(self, news: Iterable[list[Any]]) -> None:
        for *question, answer in news:
            self._answers[tuple(question)] = answer

    def _ask(self, verb: str, on_disk: Callable[[str, Any], str], file: str, detail: object) -> str:
        question = (verb, file, detail)
        answer = self._answers.get(question)
        if self.uses_disk:
            known = answer
            try:
                answer = on_disk(file, detail)
            except FileError as error:
                answer = [error.code, error.file, error.message, error.line, error.column]
            if answer != known:
                self._answers[question] = answer
                self._news.append([*question, answer])
        if isinstance(answer, str):
            return answer
        if answer is None:
            raise FileError(file, "the recording does not hold this file")
        code, *fault = answer
        raise (TooLargeError if code == TooLargeError.code else FileError)(*fault)
