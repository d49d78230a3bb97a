"""What a side's hooks counted, beside what the shapes' places say that they should have."""

import pymunk

from benchmarks.heap import SLOP


def tally(space: pymunk.Space, enters: int, exits: int) -> list[float]:
    """The counts; then how many contacts there must be, and how many there may be.

    Each is counted once for each of its dynamic bodies. One may last across a gap of the slop.
    """
    overlapping = near = 0
    for shape in list(space.shapes):
        if shape.body is not None and shape.body.body_type == pymunk.Body.DYNAMIC:
            overlapping += _touched(space, shape, -1e-9)
            near += _touched(space, shape, SLOP + 1e-9)
    return [enters, exits, overlapping, near]


def _touched(space: pymunk.Space, shape: pymunk.Shape, margin: float) -> int:
    """How many others a shape would overlap if it were larger by a margin."""
    larger: pymunk.Shape
    assert shape.body is not None
    body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    body.position, body.angle = shape.body.position, shape.body.angle
    if isinstance(shape, pymunk.Poly):
        larger = pymunk.Poly(body, shape.get_vertices(), radius=margin)
    else:
        larger = pymunk.Circle(body, 0.5 + margin)
    return sum(found.shape is not shape for found in space.shape_query(larger))
