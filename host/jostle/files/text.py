"""From a file's bytes to its text."""

import codecs
import stat
from pathlib import Path

from jostle.files.errors import FileError, TooLargeError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-8": codecs.BOM_UTF8,
}
# Code is mostly ASCII in any language, and text decoded the wrong way has next to none.
_LEAST_ASCII_SHARE = 0.1


def read_text(path: Path, name: str, max_bytes: int | None = None) -> str:
    """The text of the file at `path`, which errors call `name`."""
    return decode(read_bytes(path, name, max_bytes), name)


def read_bytes(path: Path, name: str, max_bytes: int | None = None) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(name, "this is not a file")
        if max_bytes is not None and status.st_size > max_bytes:
            raise TooLargeError(
                name, f"the file has {status.st_size:,} bytes, over the limit of {max_bytes:,}"
            )
        return path.read_bytes()
    except FileNotFoundError:
        raise FileError(name, "there is no such file") from None
    except OSError as error:
        raise FileError(name, f"the file cannot be read ({error.strerror})") from error


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a mark, as text whose lines end in LF.

    Legacy code pages cannot be told apart, so they are refused rather than guessed at.
    """
    encoding = encoding_of(data)
    try:
        text = _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        if encoding == "utf-8":
            problem = (
                f"the byte 0x{data[error.start]:02X} is not UTF-8, so the file is probably in a "
                "legacy encoding such as Windows-1252 or Shift JIS"
            )
        else:
            problem = f"the file is {encoding[:6].upper()}, but is cut short or damaged here"
        before = _tidy(data[: error.start].decode(encoding))
        raise error_at(before, len(before), name, f"{problem}; save it as UTF-8") from None
    if "\0" in text:
        raise error_at(text, text.index("\0"), name, "this is not a text file: it holds a NUL byte")
    return text


def error_at(text: str, offset: int, name: str, message: str) -> FileError:
    """An error that points at one character of `text`."""
    line = text.count("\n", 0, offset) + 1
    return FileError(name, message, line, offset - text.rfind("\n", 0, offset))


def _tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    for encoding, mark in _MARKS.items():
        if data.startswith(mark):
            return encoding
    if b"\0" not in data:
        return "utf-8"
    shares = {encoding: _ascii_share(data, encoding) for encoding in _MARKS if encoding != "utf-8"}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= _LEAST_ASCII_SHARE else "utf-8"


def _ascii_share(data: bytes, encoding: str) -> float:
    text = data.decode(encoding, "replace")
    count = len(text.encode("ascii", "ignore"))
    # One stray NUL in a short UTF-8 file would pass for one wide character.
    if "\0" in text or count < min(2, len(text)):
        return 0
    return count / len(text)
