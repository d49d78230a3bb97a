"""Works out the collider that encloses a model, and writes it into a scene file."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Final

import numpy as np

from jostle.editing.paths import EditError, Steps, drop, put, show_path, span_at
from jostle.editing.scene_file import SceneFile
from jostle.editing.targets import find_node, is_written_in
from jostle.files import FileError, Folder
from jostle.scene.specs import walk
from jostle_physics.errors import BadValueError
from jostle_physics.models import read_model
from jostle_physics.world import Floats


class Shape(StrEnum):
    BOX = "box"
    SPHERE = "sphere"
    CAPSULE = "capsule"
    CONVEX = "convex"


_DIGITS: Final = 4
# A flat model's box is this share of its longest side thick.
_LEAST_THICKNESS: Final = 0.01
# What turns a capsule from Y to lie along each axis.
_TURNS: Final = ([0, 0, 90], [0, 0, 0], [90, 0, 0])
_PLACE: Final = ("offset", "rotation")
_MEASURES: Final = ("size", "radius", "height", "points", "heights", "heightmap")


def fit(file: SceneFile, node: str, model: str | None, shape: Shape) -> None:
    """Without `model`, it is the one that the node's collider names."""
    steps = find_node(file, node)
    before = _collider(file, steps)
    model = model or before.get("mesh")
    if model is None:
        raise EditError(f"'{node}' has no collider that names a mesh; give one with --model FILE")
    if shape is Shape.CONVEX and file.original.world.dimensions == 2:
        raise EditError("a model's convex hull needs a 3D world; fit a box, sphere or capsule")
    fields = {"shape": shape.value, "mesh": model}
    fields |= _enclosing(shape, _vertices(Folder(file.path.parent), model, shape))
    for name in _PLACE:
        # A zero is written only over another value, which may be a prefab's.
        place = fields.pop(name, [0, 0, 0])
        if any(place) or any(before.get(name, ())):
            fields[name] = place
    for name in _MEASURES:
        if name not in fields and span_at(file.text, (*steps, "collider", name)) is not None:
            file.apply(drop(file.text, (*steps, "collider", name)))
    for name, value in fields.items():
        file.apply(put(file.text, (*steps, "collider", name), value))


def _collider(file: SceneFile, node: Steps) -> Mapping[str, Any]:
    """Its fields as they were, with those of the node's prefab."""
    return next(
        spec.components.get("collider", {})
        for spec in walk(file.original.nodes)
        if is_written_in(file, spec) and spec.origin.path == show_path(node)
    )


def _vertices(folder: Folder, path: str, shape: Shape) -> Floats:
    def read(name: str, max_bytes: int) -> bytes:
        try:
            return folder.read_bytes(folder.locate(name), max_bytes)
        except FileError as error:
            raise BadValueError(error.message) from None

    try:
        model = read_model(path, read)
    except BadValueError as error:
        raise EditError(f"'{path}' cannot be used: {error}") from None
    if model.span < (3 if shape is Shape.CONVEX else 1):
        raise EditError(f"'{path}' has no volume for a {shape} shape to enclose")
    return model.vertices


def _enclosing(shape: Shape, vertices: Floats) -> dict[str, Any]:
    """The collider's fields, in the node's own space."""
    if shape is Shape.CONVEX:
        return {}
    size = np.ptp(vertices, axis=0)
    centre, least = vertices.min(axis=0) + size / 2, size.max() * _LEAST_THICKNESS
    spokes = vertices - centre
    fields: dict[str, Any] = {"offset": centre}
    if shape is Shape.BOX:
        fields["size"] = np.maximum(size, least)
    elif shape is Shape.SPHERE:
        fields["radius"] = np.linalg.norm(spokes, axis=1).max()
    else:
        axis = max((1, 0, 2), key=size.__getitem__)
        across = np.linalg.norm(np.delete(spokes, axis, axis=1), axis=1)
        radius = max(across.max(), least)
        # The straight part is just long enough for the round ends to cover every vertex.
        half = max(0, (abs(spokes[:, axis]) - np.sqrt(radius**2 - across**2)).max())
        fields |= {"radius": radius, "height": 2 * (half + radius), "rotation": _TURNS[axis]}
    return {name: _rounded(value) for name, value in fields.items()}


def _rounded(value: Any) -> Any:
    if np.ndim(value):
        return [_rounded(each) for each in value]
    number = round(float(value), _DIGITS)
    return int(number) if number.is_integer() else number
