"""`hover3d` beside as many sleeping bodies, which hang in the air and would fall if they woke."""

import math

from benchmarks.hover import flight_fault, starts
from benchmarks.hover3d import sides
from benchmarks.workload import Size, Workload


def _fault(size: Size, heights: list[float]) -> str | None:
    flying, sleeping = heights[: size.count], heights[size.count :]
    if len(sleeping) != size.count:
        return f"it has {len(sleeping)} sleeping bodies, not {size.count}"
    for number, ((_, y, _), height) in enumerate(zip(starts(size.count), sleeping, strict=True)):
        if not math.isclose(height, y, abs_tol=1e-4):
            return f"sleeping body {number} has moved from {y:.2f} m to {height:.2f}"
    return flight_fault(size, flying)


WORKLOAD = Workload("hovering bodies in 3D, and as many asleep", 1000, sides("sleepers"), _fault)
