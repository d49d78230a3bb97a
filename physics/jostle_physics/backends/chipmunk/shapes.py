"""Engine shapes from collider definitions, and a body's mass from its shapes."""

import math
from collections.abc import Collection
from itertools import groupby, pairwise

import pymunk

from jostle_physics.backends.chipmunk.records import FIRST_GROUP, Fixture, Solid
from jostle_physics.backends.chipmunk.seams import Seams
from jostle_physics.geometry import (
    Box,
    Capsule,
    Cylinder,
    Heightfield,
    Hull,
    Outline,
    Sphere,
    TriangleMesh,
)
from jostle_physics.outlines import Filled, Point, fill_heightfield, fill_outline
from jostle_physics.values import SMALLEST
from jostle_physics.vectors import Vec3
from jostle_physics.world import ColliderDef, ColliderId

# The collision type of shapes whose contacts need a look before each solve.
ATTENDED = 0x4A4F5354


def _placed(points: Collection[Point | Vec3], definition: ColliderDef) -> list[Point]:
    x, y, _ = definition.position
    cos, sin = math.cos(definition.rotation.z), math.sin(definition.rotation.z)
    return [(x + p[0] * cos - p[1] * sin, y + p[0] * sin + p[1] * cos) for p in points]


def _polyline(body: pymunk.Body, points: list[Point]) -> list[pymunk.Shape]:
    points = [point for point, _ in groupby(points)]
    if len(points) == 1:
        return [pymunk.Circle(body, SMALLEST, points[0])]
    segments = [pymunk.Segment(body, start, end, 0.0) for start, end in pairwise(points)]
    # Knowing its neighbours keeps a segment's ends from catching what slides along the line.
    for place, segment in enumerate(segments):
        segment.set_neighbors(points[max(place - 1, 0)], points[min(place + 2, len(points) - 1)])
    return [*segments]


def _filled(definition: ColliderDef) -> Filled | None:
    """The pieces of a shape that may be concave."""
    geometry = definition.geometry
    if isinstance(geometry, Outline):
        return fill_outline(_placed(geometry.points, definition))
    if not isinstance(geometry, Heightfield):
        return None
    ring, pieces = fill_heightfield(geometry)
    return Filled(_placed(ring, definition), pieces)


def _bare_shapes(body: pymunk.Body, definition: ColliderDef) -> list[pymunk.Shape]:
    geometry = definition.geometry
    if isinstance(geometry, Cylinder):
        geometry = Box(Vec3(2 * geometry.radius, geometry.height, 1.0))
    if isinstance(geometry, Box):
        width, height = max(geometry.size.x, SMALLEST), max(geometry.size.y, SMALLEST)
        if not (definition.position.x or definition.position.y or definition.rotation.z):
            return [pymunk.Poly.create_box(body, (width, height))]
        x, y = width / 2, height / 2
        points = _placed([(-x, -y), (x, -y), (x, y), (-x, y)], definition)
    elif isinstance(geometry, Sphere | Capsule):
        radius = max(geometry.radius, SMALLEST)
        reach = geometry.height / 2 - radius if isinstance(geometry, Capsule) else 0.0
        if reach < SMALLEST:
            return [pymunk.Circle(body, radius, definition.position[:2])]
        start, end = _placed([(0.0, -reach), (0.0, reach)], definition)
        return [pymunk.Segment(body, start, end, radius)]
    elif isinstance(geometry, Hull):
        points = _placed(geometry.vertices, definition)
    else:  # An outline comes here when a scale of nearly 0 has flattened it.
        assert not isinstance(geometry, Heightfield | TriangleMesh)
        return _polyline(body, _placed(geometry.points, definition))
    hull = pymunk.Poly(body, points)
    if hull.area > 0:
        return [hull]
    hull.body = None  # A scale of nearly 0 has flattened it, and a flat polygon has no centre.
    return _polyline(body, [min(points), max(points)])


def shape_filter(row: int, definition: ColliderDef) -> pymunk.ShapeFilter:
    """A group for each body lets a query skip one."""
    return pymunk.ShapeFilter(FIRST_GROUP + row, definition.layer, definition.meets)


def make_fixture(collider: ColliderId, solid: Solid, definition: ColliderDef) -> Fixture:
    filled = _filled(definition)
    seams = Seams(solid.body, filled) if filled and filled.pieces else None
    shapes = list(seams.pieces) if seams else _bare_shapes(solid.body, definition)
    own_filter = shape_filter(solid.row, definition)
    for shape in shapes:
        shape.filter = own_filter
        # The engine multiplies the two sides, so roots give the geometric mean.
        shape.friction = math.sqrt(definition.friction)
        if definition.trigger:
            shape.sensor = True
        elif definition.restitution or seams:
            shape.collision_type = ATTENDED
    fixture = Fixture(collider, solid, definition, shapes)
    fixture.seams = seams
    return fixture


def _spread(shape: pymunk.Shape) -> tuple[float, Point, float]:
    """A shape's area, its centre, and its moment about that for each kilogram."""
    center = shape.center_of_gravity
    if isinstance(shape, pymunk.Circle):
        return shape.area, center, shape.radius**2 / 2
    if isinstance(shape, pymunk.Segment):
        length, width = shape.a.get_distance(shape.b), 2 * shape.radius
        # A line has no area, so it shares mass with other lines by its length.
        return shape.area or length * SMALLEST, center, ((length + width) ** 2 + width**2) / 12
    assert isinstance(shape, pymunk.Poly)
    return shape.area, center, pymunk.moment_for_poly(1.0, shape.get_vertices(), -center)


def _pieces(fixture: Fixture) -> list[tuple[float, Point, float]]:
    geometry = fixture.definition.geometry
    if isinstance(geometry, Box):  # The usual case, without a trip to the engine for each corner.
        width, height = max(geometry.size.x, SMALLEST), max(geometry.size.y, SMALLEST)
        return [(width * height, fixture.definition.position[:2], (width**2 + height**2) / 12)]
    return [_spread(shape) for shape in fixture.shapes]


def mass_properties(
    fixtures: Collection[Fixture], own: float, center: Point | None, default_size: float
) -> tuple[float, Point, float]:
    """A body's mass, its centre of mass, and its moment about that."""
    if len(fixtures) == 1:  # the usual case, which needs no sharing out
        [only] = fixtures
        if len(only.shapes) == 1:
            [(_, place, unit)], mass = _pieces(only), own + only.definition.mass
            return mass, center or place, mass * unit
    solid = [each for each in fixtures if not each.definition.trigger] or list(fixtures)
    sharing = [each for each in solid if not each.definition.mass] or solid
    shares = [(each.definition.mass, _pieces(each)) for each in fixtures if each.definition.mass]
    own_pieces = [piece for each in sharing for piece in _pieces(each)]
    shares.append((own, own_pieces or [(1.0, (0.0, 0.0), default_size**2 / 6)]))
    lumps = []
    for mass, pieces in shares:
        whole = sum([piece[0] for piece in pieces])
        lumps += [(mass * (area / whole), place, moment) for area, place, moment in pieces]
    total = sum([mass for mass, _ in shares])
    x = sum(mass * place[0] for mass, place, _ in lumps) / total
    y = sum(mass * place[1] for mass, place, _ in lumps) / total
    moment = sum(mass * (unit + math.dist(place, (x, y)) ** 2) for mass, place, unit in lumps)
    return total, center or (x, y), moment
