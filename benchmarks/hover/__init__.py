"""Bodies that hover: each tick, each script reads its height and velocity and applies a force."""

import math
from pathlib import Path

from benchmarks.workload import Side, Size, Workload, jostle_sides, python_command

# The scripts and love/main.lua repeat these, and the check below fails if one differs.
GRAVITY = 9.81
RISE = 3.0
STIFFNESS = 1.0
DAMPING = 0.4
TICK_RATE = 60
# The engines' integrators each stray from the exact curve by up to half of this, in metres.
_TOLERANCE = 0.12


def starts(count: int) -> list[tuple[float, float, float]]:
    """Each body's x, y and upward speed. A column moves as one, so that nothing collides."""
    return [(2.0 * (n % 100), 2.0 * (n // 100), n % 5 - 2.0) for n in range(count)]


def flight_fault(size: Size, heights: list[float]) -> str | None:
    if len(heights) != size.count:
        return f"it has {len(heights)} bodies, not {size.count}"
    seconds = (size.warmup + size.ticks) / TICK_RATE
    for number, ((_, y, speed), height) in enumerate(zip(starts(size.count), heights, strict=True)):
        expected = y + RISE + _damped_spring(-RISE, speed, seconds)
        if not abs(height - expected) <= _TOLERANCE:
            return f"body {number} ends at {height:.2f} m, not {expected:.2f}"
    return None


def _damped_spring(offset: float, speed: float, seconds: float) -> float:
    decay = DAMPING / 2
    frequency = math.sqrt(STIFFNESS - decay**2)
    angle = frequency * seconds
    swing = offset * math.cos(angle) + (speed + decay * offset) / frequency * math.sin(angle)
    return math.exp(-decay * seconds) * swing


WORKLOAD = Workload(
    title="hovering bodies",
    count=5000,
    sides=(
        *jostle_sides(f"{__name__}.on_jostle", "hover.lua", "hover.behavior"),
        Side("Python loop", python_command(f"{__name__}.on_pymunk"), is_peer=True),
        Side("LÖVE", ("love", str(Path(__file__).parent / "love")), is_peer=True),
    ),
    fault=flight_fault,
)
