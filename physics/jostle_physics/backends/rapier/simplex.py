"""The point of a segment, a triangle or a tetrahedron that is nearest to the origin."""

from typing import TypeAlias

Point: TypeAlias = tuple[float, float, float]
# Corners, each with its weight in the nearest point before it and a passenger after it.
Simplex: TypeAlias = list[tuple[float, Point, Point]]


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def plus(a: Point, b: Point, times: float = 1.0) -> Point:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


def nearest(simplex: Simplex) -> tuple[Point, Simplex]:
    """That point, and the corners that it lies between. The last corner is one of them."""
    if len(simplex) == 2:
        return _on_segment(simplex)
    point, weights = _on_plane(simplex) if len(simplex) == 3 else _in_space(simplex)
    if min(weights) > 0:
        return point, [(w, at, rider) for w, (_, at, rider) in zip(weights, simplex, strict=True)]
    beyond = [place for place, weight in enumerate(weights[:-1]) if weight <= 0] or [0]
    sides = [nearest(simplex[:place] + simplex[place + 1 :]) for place in beyond]
    return sides[0] if len(sides) == 1 else min(sides, key=lambda side: dot(side[0], side[0]))


def _on_segment(simplex: Simplex) -> tuple[Point, Simplex]:
    (_, a, with_a), (_, b, with_b) = simplex
    edge = minus(b, a)
    along, whole = -dot(a, edge), dot(edge, edge)
    if along >= whole:
        return b, [(1.0, b, with_b)]
    if along <= 0:
        return a, [(1.0, a, with_a)]
    share = along / whole
    return plus(a, edge, share), [(1 - share, a, with_a), (share, b, with_b)]


def _on_plane(simplex: Simplex) -> tuple[Point, list[float]]:
    """The origin's shadow on a triangle's plane, and its weights. A flat one's are 0."""
    (_, a, _), (_, b, _), (_, c, _) = simplex
    ab, ac = minus(b, a), minus(c, a)
    normal = cross(ab, ac)
    whole = dot(normal, normal)
    if whole <= 1e-20 * dot(ab, ab) * dot(ac, ac):
        return a, [0.0] * 3
    second, third = dot(cross(ac, a), normal) / whole, dot(cross(a, ab), normal) / whole
    shadow = plus((0.0, 0.0, 0.0), normal, dot(a, normal) / whole)
    return shadow, [1 - second - third, second, third]


def _in_space(simplex: Simplex) -> tuple[Point, list[float]]:
    """The origin, and its weights. A flat tetrahedron's are 0."""
    (_, a, _), (_, b, _), (_, c, _), (_, d, _) = simplex
    ab, ac, ad = minus(b, a), minus(c, a), minus(d, a)
    whole = dot(ab, cross(ac, ad))
    if whole**2 <= 1e-24 * dot(ab, ab) * dot(ac, ac) * dot(ad, ad):
        return a, [0.0] * 4
    weights = [-dot(a, cross(*pair)) / whole for pair in ((ac, ad), (ad, ab), (ab, ac))]
    return (0.0, 0.0, 0.0), [1 - sum(weights), *weights]
