"""Pictures of a host that runs without a window."""

from collections.abc import Callable
from pathlib import Path
from typing import Final

import pygame

from jostle.host import Host
from jostle.viewer.render.renderer import Renderer

_MOST_SAMPLES: Final = 2**22  # of a 3D picture: enough to smooth its edges


class Studio:
    """Call `tick` after each tick. With `filming`, that takes the frames of a GIF."""

    def __init__(
        self,
        host: Host,
        size: tuple[int, int],
        *,
        filming: bool,
        debug: bool = False,
        on_problem: Callable[[str], object] | None = None,
    ) -> None:
        self._host, self._debug = host, debug
        self.renderer, self._surface = Renderer(host, size, on_problem), pygame.Surface(size)
        self.overlay: Callable[[pygame.Surface], object] | None = None
        """Paints over each frame."""
        self._gif, self._frames_owed, self._is_filmed = None, 0.0, False
        if filming:
            from jostle.viewer.render.gif import FRAMES_PER_SECOND, Gif

            self._gif, self._rate = Gif(size), FRAMES_PER_SECOND
        self.renderer.space.most_samples = max(size[0] * size[1], _MOST_SAMPLES)
        if debug:
            self._draw()  # from which on rays are noted

    def _draw(self, *, navigation: bool = False) -> pygame.Surface:
        self.renderer.draw(self._surface, debug=self._debug, navigation=navigation)
        if self.overlay:
            self.overlay(self._surface)
        return self._surface

    def _film(self) -> None:
        assert self._gif is not None
        self._gif.add(pygame.image.tobytes(self._draw(), "RGB"))
        self._is_filmed = True

    def tick(self) -> None:
        seconds, self._is_filmed = 1 / self._host.tick_rate, False
        self.renderer.advance(seconds)
        if self._gif is not None:
            self._frames_owed += seconds * self._rate
            while self._frames_owed > 1e-9:
                self._frames_owed -= 1
                self._film()

    def save_png(self, path: Path) -> None:
        with path.open("wb") as file:
            pygame.image.save(self._draw(navigation=True), file, "png")

    def save_gif(self, path: Path) -> None:
        """It ends on the world as it is now."""
        assert self._gif is not None
        if not self._is_filmed:
            self._film()
        self._gif.save(path)

    def close(self) -> None:
        if self._gif is not None:
            self._gif.close()
