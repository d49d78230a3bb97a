"""What scripts have drawn, for any renderer."""

from typing import Final, Literal, NamedTuple

from jostle_api.colors import Color
from jostle_physics.errors import BadValueError
from jostle_physics.vectors import ZERO, Vec3

# In one tick, and again in one frame. Each point counts, and each ten letters of text.
MAX_POINTS: Final = 100_000
WHITE: Final = Color(1.0, 1.0, 1.0)

Shape = Literal[
    "line", "polyline", "conic", "tri", "ring", "disc", "sphere", "box", "cone", "text", "point"
]


class Drawing(NamedTuple):
    """One call of `draw` or `gizmo`."""

    kind: Shape
    points: tuple[Vec3, ...]
    """The corners of a line, polyline, conic or tri; a cone's base and tip; else the centre."""
    color: Color = WHITE
    radius: float = 0.0
    """Of a ring, disc, sphere or cone."""
    inner_radius: float = 0.0
    """Of a disc's hole."""
    normal: Vec3 = ZERO
    """Of a ring or disc."""
    half: Vec3 = ZERO
    """Half of a box's size."""
    yaw: float = 0.0
    """Of a box, in radians."""
    text: str = ""
    screen: bool = False
    """Whether its measures are fractions of the window, from the top left."""
    size: float | None = None
    """In pixels: a line's width, a point's, or the height of text. None is the renderer's own."""
    closed: bool = False
    """Whether the last point joins the first."""
    gizmo: bool = False
    """Whether it shows only in the debug view."""


class _Sheet:
    def __init__(self) -> None:
        self.entries: list[tuple[Drawing, bool]] = []
        self.points = 0


class Canvas:
    """A tick wipes what the last tick drew, and a frame what the last frame drew."""

    def __init__(self) -> None:
        self._sheets = {"tick": _Sheet(), "frame": _Sheet()}
        self._sheet = self._sheets["frame"]
        self._paused = False

    @property
    def drawings(self) -> list[Drawing]:
        return [drawing for sheet in self._sheets.values() for drawing, _ in sheet.entries]

    def begin(self, phase: Literal["tick", "frame"], paused: bool) -> None:
        """In a pause, the nodes that it has stopped keep what they drew before it."""
        sheet = self._sheet = self._sheets[phase]
        self._paused = paused
        if sheet.entries:
            sheet.entries = [entry for entry in sheet.entries if entry[1]] if paused else []
            sheet.points = sum(_weight(drawing) for drawing, _ in sheet.entries)

    def add(self, drawing: Drawing, is_pausable: bool) -> None:
        points = self._sheet.points + _weight(drawing)
        if points > MAX_POINTS:
            raise BadValueError(f"more than {MAX_POINTS:,} points are drawn in one tick or frame")
        self._sheet.entries.append((drawing, is_pausable and not self._paused))
        self._sheet.points = points


def _weight(drawing: Drawing) -> int:
    return (len(drawing.points) or 1) + len(drawing.text) // 10
