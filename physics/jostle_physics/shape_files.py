"""The models and heightmaps that colliders name, each read once."""

from collections.abc import Collection, Iterator
from hashlib import blake2b
from typing import Literal, NamedTuple, TypeAlias

from jostle_physics.errors import BadValueError
from jostle_physics.heights import MAX_FILE_BYTES, Grid, decode_heightmap
from jostle_physics.models import Model, ReadFile, read_model

# A collider's field, and the path in it.
Source: TypeAlias = tuple[Literal["mesh", "heightmap"], str]


class Loaded(NamedTuple):
    content: Model | Grid
    digests: dict[tuple[str, int], bytes]  # of the files that it came from, by path and size limit


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


class ShapeFiles:
    def __init__(self, dimensions: int) -> None:
        self._dimensions = dimensions
        self.loaded: dict[Source, Loaded] = {}

    def read(self, source: Source, read_file: ReadFile) -> Loaded:
        """As it is on disk now. Raises `BadValueError`, with the cause."""
        (field, path), digests = source, {}

        def noting(file: str, max_bytes: int) -> bytes:
            data = read_file(file, max_bytes)
            digests[file, max_bytes] = _digest(data)
            return data

        if field == "mesh":
            return Loaded(read_model(path, noting), digests)
        samples = decode_heightmap(path, noting(path, MAX_FILE_BYTES))
        if self._dimensions == 2:
            samples = samples[[len(samples) // 2]]
        return Loaded(tuple(map(tuple, samples.tolist())), digests)

    def model(self, path: str) -> Model:
        content = self.loaded["mesh", path].content
        assert isinstance(content, Model)
        return content

    def heightmap(self, path: str) -> Grid:
        content = self.loaded["heightmap", path].content
        assert not isinstance(content, Model)
        return content

    def drop_heightmaps(self, keep: Collection[Source]) -> None:
        """One may take hundreds of megabytes. Models stay, for the next spawn."""
        for source in list(self.loaded):
            if source[0] == "heightmap" and source not in keep:
                del self.loaded[source]

    def differences(self, read_file: ReadFile) -> Iterator[tuple[Source, str]]:
        """Each file that has changed or cannot be read, after what was made from it."""
        for source, loaded in self.loaded.items():
            for (file, max_bytes), digest in loaded.digests.items():
                try:
                    is_same = _digest(read_file(file, max_bytes)) == digest
                except BadValueError:
                    is_same = False
                if not is_same:
                    yield source, file
