"""Hands the engine's own ray functions to rays.lua.

Their addresses and a shape's layout are private to pymunk. They are checked once, on a trial space,
and if they are not as expected, rays go through Python.
"""

import platform
import sys
from collections.abc import Mapping
from functools import cache
from importlib import resources
from typing import Any, Final

import pymunk

from jostle_physics.backends.chipmunk.casts import SKIN, Casts
from jostle_physics.backends.chipmunk.ray_notes import SLOTS
from jostle_physics.backends.chipmunk.records import FIRST_GROUP, Fixture
from jostle_physics.backends.chipmunk.structs import address, engine
from jostle_physics.native_rays import NativeRays
from jostle_physics.world import ALL_LAYERS, ONE_WAY_FACING

# Where a shape's body, the categories of its filter and its serial number are, in 4-byte words.
_BODY_AT, _CATEGORIES_AT, _SERIAL_AT = 4, 40, 46

# Each function's type as pymunk declares it, and as it is called. LuaJIT compiles no call that
# passes a struct, so each is spread into its fields, which go in the same registers.
_FUNCTIONS: Final = {
    "cpSpaceSegmentQueryFirst": (
        "cpShape *(*)(cpSpace *, cpVect, cpVect, double, cpShapeFilter, cpSegmentQueryInfo *)",
        "void (*)(void *, double, double, double, double, double, uint64_t, uint64_t, void *)",
    ),
    "cpShapePointQuery": (
        "double (*)(cpShape *, cpVect, cpPointQueryInfo *)",
        "void (*)(void *, double, double, void *)",
    ),
    "cpBodyGetAngle": ("double (*)(cpBody *)", "double (*)(void *)"),
}
_LAYOUTS: Final = {
    "cpVect": {"x": 0, "y": 8},
    "cpShapeFilter": {"group": 0, "categories": 8, "mask": 12},
    "cpSegmentQueryInfo": {"shape": 0, "point": 8, "normal": 24, "alpha": 40},
    "cpPointQueryInfo": {"shape": 0, "point": 8, "distance": 24, "gradient": 32},
}


class ChipmunkRays(NativeRays):
    def __init__(
        self, space: pymunk.Space, fixtures: Mapping[pymunk.Shape, Fixture], casts: Casts
    ) -> None:
        ffi, lib = engine().ffi, engine().lib
        self._space, self._fixtures, self._notes = space, fixtures, casts.notes
        self._found, self._nearest = ffi.new("cpSegmentQueryInfo *"), ffi.new("cpPointQueryInfo *")
        pointers = {
            **{name: ffi.addressof(lib, name) for name in _FUNCTIONS},
            "space": space._space,
            "found": self._found,
            "nearest": self._nearest,
        }
        self.source = resources.files(__package__).joinpath("rays.lua").read_bytes()
        self.numbers = {
            **{name: address(each) for name, each in pointers.items()},
            "halts": self._notes.halts.buffer_info()[0],
            "notes": self._notes.shapes.ctypes.data,
            "slots": SLOTS,
            "body_at": _BODY_AT,
            "categories_at": _CATEGORIES_AT,
            "serial_at": _SERIAL_AT,
            "first_group": FIRST_GROUP,
            "unfiltered": casts.unfiltered,
            "skin": SKIN,
            "one_way_facing": ONE_WAY_FACING,
        }

    def learn(self) -> None:
        shape = pymunk.Shape._from_cp_shape(self._found.shape)
        assert shape is not None
        self._notes.write(shape._hashid, self._fixtures.get(shape))

    def suspend(self, suspended: bool) -> None:
        self._notes.set_suspended(suspended)


def _is_declared_as_expected(ffi: Any, lib: Any) -> bool:
    return all(
        ffi.typeof(ffi.addressof(lib, name)) is ffi.typeof(declared)
        for name, (declared, _) in _FUNCTIONS.items()
    ) and all(
        {name: field.offset for name, field in ffi.typeof(struct).fields} == layout
        for struct, layout in _LAYOUTS.items()
    )


def _passes_a_trial(ffi: Any, lib: Any) -> bool:
    """Whether doing as rays.lua does gives pymunk's own answers. Reads come first."""
    first, nearest, angle_of = (
        ffi.cast(called, ffi.addressof(lib, name)) for name, (_, called) in _FUNCTIONS.items()
    )
    space, body = pymunk.Space(), pymunk.Body(1.0, 1.0)
    body.angle = 0.125
    shapes = [pymunk.Circle(body, 0.75, (x, 0.0)) for x in (1.0, 3.0, 5.0, 7.0)]
    for shape, group, categories in zip(shapes, (9, 0, 0, 0), (4, 2, 12, 4), strict=True):
        shape.filter = pymunk.ShapeFilter(group, categories)
    space.add(body, *shapes)
    start, end, target = (0.0, 0.25), (9.0, 0.5), shapes[2]
    words, owner = ffi.cast("uint32_t *", target._shape), ffi.cast("void *", body._body)
    serials = [ffi.cast("uint32_t *", shape._shape)[_SERIAL_AT] for shape in shapes]
    if (
        words[_CATEGORIES_AT] != 12
        or ffi.cast("void **", words + _BODY_AT)[0] != owner
        or serials != [shape._hashid for shape in shapes]
        or len(set(serials)) != len(shapes)
        or angle_of(owner) != body.angle
    ):
        return False
    found, near = ffi.new("cpSegmentQueryInfo *"), ffi.new("cpPointQueryInfo *")

    def cast() -> object:
        first(space._space, *start, *end, 0.0, 9, 4 << 32 | ALL_LAYERS, found)
        point, normal = (found.point.x, found.point.y), (found.normal.x, found.normal.y)
        return pymunk.Shape._from_cp_shape(found.shape), point, normal, found.alpha

    nearest(target._shape, *start, near)
    if (near.distance, (near.gradient.x, near.gradient.y)) != target.point_query(start)[2:]:
        return False
    if cast() != target.segment_query(start, end):
        return False
    words[_CATEGORIES_AT] = 0
    if cast() != shapes[3].segment_query(start, end):
        return False
    # A shape that comes back must not be taken for what it was.
    space.remove(target)
    space.add(target)
    return target._hashid not in serials


def passes_structs_in_registers() -> bool:
    """Elsewhere, as on Windows, a small struct and its fields are passed in different ways."""
    is_known = platform.machine() in ("x86_64", "amd64", "arm64", "aarch64")
    return is_known and sys.platform in ("linux", "darwin") and sys.maxsize > 2**32


@cache
def can_cast_natively() -> bool:
    if not passes_structs_in_registers():
        return False
    try:
        ffi, lib = engine().ffi, engine().lib
        return _is_declared_as_expected(ffi, lib) and _passes_a_trial(ffi, lib)
    except Exception:  # cffi has errors of its own, and any at all means the same
        return False
