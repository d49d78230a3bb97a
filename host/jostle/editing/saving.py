"""Saves over a user's file: whole or not at all, and in the form that it had."""

import errno
import os
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from jostle.files import FileError
from jostle.files.text import encoding_of


def line_end_of(written: str) -> str:
    """The most common one."""
    ends = Counter({end: written.replace("\r\n", "").count(end) for end in "\n\r"})
    ends["\r\n"] = written.count("\r\n")
    return ends.most_common(1)[0][0]


def encoded_like(old: bytes, text: str) -> bytes:
    """`text` with the encoding, the BOM and the most common line end of `old`."""
    encoding = encoding_of(old)
    written = old.decode(encoding)
    mark = "\ufeff" if written.startswith("\ufeff") else ""
    return (mark + text.replace("\n", line_end_of(written))).encode(encoding)


def save_over(file: Path, old: bytes, new: bytes) -> None:
    """Put `new` in a file that still holds `old`."""
    try:
        if file.read_bytes() != old:
            raise FileError(str(file), "the file was saved by something else meanwhile; try again")
        _replace(file.resolve(), new)
    except OSError as error:
        raise FileError(str(file), f"the file cannot be written ({error.strerror})") from error


def _replace(file: Path, data: bytes) -> None:
    """By rename, so that a watching game or a full disk never meets half a file."""
    if not os.access(file, os.W_OK):  # a rename would go through all the same
        raise PermissionError(errno.EACCES, "it is read-only")
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=".jostle-", suffix=".tmp")
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(handle)
        if hasattr(os, "chown"):
            status = file.stat()
            with suppress(OSError):
                os.chown(draft, status.st_uid, status.st_gid)
        shutil.copymode(file, draft)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)
