"""The vertices and triangles of a .glb, .gltf or .obj file."""

import io
import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, Final, TypeAlias
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from jostle_physics.errors import BadValueError
from jostle_physics.extras import require
from jostle_physics.geometry import Hull, TriangleMesh
from jostle_physics.vectors import Vec3
from jostle_physics.world import Floats

# Gives the bytes of a game's file, up to a size, or raises `BadValueError`.
ReadFile: TypeAlias = Callable[[str, int], bytes]
Indices: TypeAlias = NDArray[np.intp]

MAX_MODEL_BYTES: Final = 64 * 2**20
MAX_TRIANGLES: Final = 1_000_000
_MAX_COORDINATE: Final = 1e9
_KINDS: Final = ("glb", "gltf", "obj")
# An .obj counts from 1, but trimesh takes a 0 for the first vertex too.
_ZERO_INDEX: Final = re.compile(rb"^[ \t]*f(?:[ \t][^#\n]*)?[ \t]0(?![^/\s])", re.MULTILINE)
_BAD_INDEX: Final = "a face has the index of a vertex that is not there"


class Model:
    """All of a file's meshes, each in its place. A file of bare points has no triangles."""

    def __init__(self, vertices: Floats, triangles: Indices) -> None:
        self.vertices, self.triangles = vertices, triangles
        self.span = spanned_dimensions(vertices)
        self._scaled: tuple[Vec3, TriangleMesh] | None = None

    def surface(self, scale: Vec3) -> TriangleMesh:
        """The last one is kept, since a collider asks again at each change."""
        if self._scaled is None or self._scaled[0] != scale:
            mirrored = scale.x * scale.y * scale.z < 0
            triangles = self.triangles[:, ::-1] if mirrored else self.triangles
            vertices = tuple(map(Vec3._make, (self.vertices * scale).tolist()))
            self._scaled = scale, TriangleMesh(vertices, tuple(map(tuple, triangles.tolist())))
        return self._scaled[1]

    def hull(self, scale: Vec3) -> Hull:
        return Hull(self.surface(scale).vertices)


def spanned_dimensions(points: Floats) -> int:
    """0 for one point, 1 for points on a line, 2 for points in a plane, and else 3."""
    return int(np.linalg.matrix_rank(points - points[0], tol=1e-6 * np.ptp(points, axis=0).max()))


class _Beside:
    """The buffers that a glTF file names, by the game's own way to its files."""

    def __init__(self, path: str, read: ReadFile) -> None:
        self._folder, self._read = posixpath.dirname(path.replace("\\", "/")), read

    def __getitem__(self, name: str) -> bytes:
        try:
            return self._read(posixpath.join(self._folder, unquote(name)), MAX_MODEL_BYTES)
        except BadValueError as error:
            raise BadValueError(f"it needs '{name}': {error}") from None

    get = __getitem__


def _as_utf8(data: bytes) -> bytes:
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, "replace").encode()


def _parse(path: str, read: ReadFile) -> Any:
    kind = path.rpartition(".")[2].lower()
    if kind not in _KINDS:
        raise BadValueError("a model must be a .glb, .gltf or .obj file")
    trimesh, data = require("trimesh", "3d"), read(path, MAX_MODEL_BYTES)
    data = data if kind == "glb" else _as_utf8(data)
    if kind == "obj" and _ZERO_INDEX.search(data):
        raise BadValueError(_BAD_INDEX)
    try:
        if kind == "gltf":
            json.loads(data)  # If it is not JSON, trimesh reads a model.gltf in its place.
        return trimesh.load_scene(
            io.BytesIO(data), kind, resolver=_Beside(path, read), process=False, skip_materials=True
        )
    except BadValueError:
        raise
    except Exception as error:  # trimesh passes on whatever a broken file leads to
        if kind == "obj" and isinstance(error, IndexError):
            raise BadValueError(_BAD_INDEX) from None
        raise BadValueError(f"it is not a whole .{kind} file ({error})") from None


def _pieces(scene: Any) -> Iterator[tuple[Floats, Indices]]:
    for name in sorted(scene.graph.nodes_geometry, key=str):
        matrix, geometry = scene.graph[name]
        vertices = np.asarray(scene.geometry[geometry].vertices, np.float64)
        triangles = np.asarray(getattr(scene.geometry[geometry], "faces", ()), np.intp)
        if not vertices.size and not triangles.size:
            continue
        if vertices.shape[1:] != (3,) or (triangles.size and triangles.shape[1:] != (3,)):
            raise BadValueError("a vertex lacks a coordinate, or a face a corner")
        if ((triangles < 0) | (triangles >= len(vertices))).any():
            raise BadValueError(_BAD_INDEX)
        with np.errstate(all="ignore"):
            placed = vertices @ matrix[:3, :3].T + matrix[:3, 3]
        if not (abs(placed) <= _MAX_COORDINATE).all():
            raise BadValueError(f"its coordinates must be numbers within ±{_MAX_COORDINATE:g}")
        yield placed, triangles.reshape(-1, 3)[:, :: -1 if np.linalg.det(matrix) < 0 else 1]


def read_model(path: str, read: ReadFile) -> Model:
    """Raises `BadValueError`, with the cause, for a file that is missing or broken."""
    all_vertices, all_triangles, count, faces = [], [], 0, 0
    for vertices, triangles in _pieces(_parse(path, read)):
        all_vertices.append(vertices)
        all_triangles.append(triangles + count)
        count, faces = count + len(vertices), faces + len(triangles)
        if faces > MAX_TRIANGLES or count > 3 * MAX_TRIANGLES:
            raise BadValueError(f"it is larger than the limit of {MAX_TRIANGLES:,} triangles")
    if not count:
        raise BadValueError("it has no vertices")
    # Files repeat a vertex for each of its normals, which would leave seams between triangles.
    vertices, merged = np.unique(np.concatenate(all_vertices), axis=0, return_inverse=True)
    triangles = merged.reshape(-1)[np.concatenate(all_triangles)]
    a, b, c = vertices[triangles.T]
    return Model(vertices, triangles[np.cross(b - a, c - a).any(axis=1)])
