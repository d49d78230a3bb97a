"""Bullets: a script spawns a volley from a prefab each tick, and each one's script destroys it."""

from benchmarks.workload import Side, Size, Workload, jostle_sides, python_command

# The scripts repeat these, and the check below fails if one differs.
LIFE = 30  # ticks
SPEED = 30.0
LANE_WIDTH = 2.0
RADIUS = 0.1
GRAVITY = 9.81
TICK_RATE = 60
_TOLERANCE = 1e-6


def climb(lane: int) -> float:
    """A lane's upward speed. The lanes stay apart, so that nothing collides."""
    return float(lane % 3)


def _flight(lane: int, ticks: int) -> tuple[float, float]:
    """The engine moves a body and then accelerates it."""
    seconds = ticks / TICK_RATE
    fall = GRAVITY * seconds * (seconds - 1 / TICK_RATE) / 2
    return SPEED * seconds, lane * LANE_WIDTH + climb(lane) * seconds - fall


def volley_fault(size: Size, places: list[float]) -> str | None:
    """`places` has the x and y of each bullet that is left, oldest first."""
    ages = range(min(LIFE, size.warmup + size.ticks), 0, -1)
    expected = [each for age in ages for lane in range(size.count) for each in _flight(lane, age)]
    if len(places) != len(expected):
        return f"it has {len(places) // 2} bullets, not {len(expected) // 2}"
    for at, (found, wanted) in enumerate(zip(places, expected, strict=True)):
        if not abs(found - wanted) <= _TOLERANCE:
            return f"bullet {at // 2} has {'xy'[at % 2]} = {found:.3f} m, not {wanted:.3f}"
    return None


WORKLOAD = Workload(
    title="bullets spawned and destroyed a tick",
    count=100,
    sides=(
        *jostle_sides(f"{__name__}.on_jostle", "lua", "behavior"),
        Side("Python loop", python_command(f"{__name__}.on_pymunk"), is_peer=True),
    ),
    fault=volley_fault,
)
