"""The pointer, as each tick and each frame sees it. Its buttons are keys."""

from jostle.keys import MOUSE_BUTTONS
from jostle_physics.vectors import ZERO, Vec3


class Mouse:
    buttons: tuple[str, ...] = MOUSE_BUTTONS

    def __init__(self) -> None:
        self.point = self.screen = self.delta = ZERO
        self.is_locked = False
        self._for_tick = self._for_frame = ZERO
        self._was_on_screen = False

    def move(self, point: Vec3, screen: Vec3 | None, delta: Vec3 | None) -> None:
        self.point = point
        if screen is not None:
            if delta is None and self._was_on_screen:
                delta = screen - self.screen
            self.screen, self._was_on_screen = screen, True
        if delta is not None:
            self._for_tick += delta
            self._for_frame += delta

    def begin_tick(self) -> None:
        self.delta, self._for_tick = self._for_tick, ZERO

    def begin_frame(self) -> None:
        self.delta, self._for_frame = self._for_frame, ZERO
