"""Reading a game's files, however they were saved."""

from jostle.files.errors import FileError
from jostle.files.folder import EditedFolder, Folder
from jostle.files.lenient_json import parse_json, read_json
from jostle.files.text import decode

__all__ = ["EditedFolder", "FileError", "Folder", "decode", "parse_json", "read_json"]
