"""The window of `jostle play`: it shares out the events, and puts a frame together."""

from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

import pygame

from jostle.host import Host
from jostle.node import Node
from jostle.viewer import overlays
from jostle.viewer.game_input import GameInput
from jostle.viewer.ink import ACCENT, MARGIN, Ink
from jostle.viewer.inspector import Inspector
from jostle.viewer.orbiting import Orbiting
from jostle.viewer.render import Renderer
from jostle.viewer.session import REWIND_SECONDS, Session
from jostle.viewer.sounds import Sounds
from jostle.viewer.timings import Timings
from jostle_physics.vectors import Vec3

SIZE: Final = (1280, 720)
_LEAST_SIZE: Final = (640, 400)
_FRAME_RATE: Final = 60
# After a stall, such as a rewind or a dragged window, the game does not leap ahead.
_LONGEST_FRAME: Final = 0.1
_MOST_SAMPLES: Final = 360_000  # of a 3D frame
_STEP_DELAY: Final = 0.35  # until a held step key repeats


class Command(NamedTuple):
    meaning: str
    run: Callable[[], object]


class Window:
    """`on_start` gets each host, and `warn` each line about a sound or a picture."""

    def __init__(
        self, session: Session, on_start: Callable[[Host], object], warn: Callable[[str], object]
    ) -> None:
        self.session, self._on_start, self._warn = session, on_start, warn
        self.is_open = self.shows_overlays = True
        pygame.font.init()
        pygame.joystick.init()
        desktop = pygame.display.get_desktop_sizes()[0]
        scale = min(1, *(0.9 * most / side for most, side in zip(desktop, SIZE, strict=True)))
        size = round(SIZE[0] * scale), round(SIZE[1] * scale)
        self._window = pygame.Window(f"{session.title} - Jostle", size, resizable=True)
        self._window.minimum_size = _LEAST_SIZE
        self.surface = self._window.get_surface()
        pygame.key.stop_text_input()  # or a held letter opens a menu of accents
        self._sounds = Sounds(session.folder, warn)
        self._pads: dict[int, pygame.joystick.JoystickType] = {}
        self._repeat_step_at: float | None = None
        self.timings: Timings | None = None
        self.inspector: Inspector | None = None
        self._take_host()
        self._ink = Ink(self.surface, self.renderer.font)
        self._commands = {
            pygame.K_F1: Command("hide", self._toggle_overlays),
            pygame.K_F2: Command("nodes", self._toggle_inspector),
            pygame.K_F3: Command("debug", self._toggle_debug),
            pygame.K_F5: Command("pause", session.toggle_pause),
            pygame.K_F6: Command("step", self._begin_stepping),
            pygame.K_F7: Command("slow", session.change_speed),
            pygame.K_F8: Command("rewind", self._rewind),
            pygame.K_F9: Command("restart", self._restart),
        }

    def _take_host(self) -> None:
        host = self.session.host
        self.renderer = Renderer(host, self._view().size, self._warn)
        self.renderer.space.most_samples = _MOST_SAMPLES
        self._orbiting = Orbiting(self.renderer.space.orbit)
        self._input = GameInput(self.session, self._to_world)
        self._sounds.listen(host)
        self.inspector = None
        self.timings = self.timings and Timings(host)
        self._on_start(host)

    def run(self) -> None:
        clock = pygame.Clock()
        while self.is_open:
            self.run_frame(clock.tick(_FRAME_RATE) / 1000)

    def close(self) -> None:
        self._window.destroy()

    def run_frame(self, passed: float) -> None:
        seconds = min(passed, _LONGEST_FRAME)
        for event in pygame.event.get():
            self._take(event)
        session = self.session
        if self._repeat_step_at is not None and session.now > self._repeat_step_at:
            self._step()
        self._input.follow_camera()
        session.advance(seconds)
        if not session.paused:
            self.renderer.advance(seconds * session.speed)
            if self.timings:
                self.timings.count_frame(passed)
        if self.inspector:
            self.inspector.advance(seconds)
        is_locked = session.host.mouse_locked and not session.paused and not self.inspector
        if is_locked != self._window.grab_mouse:
            self._window.grab_mouse = is_locked
            pygame.mouse.set_visible(not is_locked)  # grabbed and hidden, its motion is unbounded
        self._draw()

    # Events.

    def _take(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.is_open = False
        elif event.type == pygame.JOYDEVICEADDED:  # a pad sends nothing unless it is held open
            self._pads[event.device_index] = pygame.Joystick(event.device_index)
        elif event.type == pygame.KEYDOWN and event.key in self._commands:
            self._commands[event.key].run()
        elif event.type == pygame.KEYUP and event.key in self._commands:
            self._repeat_step_at = None
        elif self.inspector and self.inspector.take(event):
            self.inspector = self.inspector if self.inspector.is_open else None
        elif self.renderer.is_3d and self._orbiting.take(event):
            pass
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click(event)
        else:
            self._input.feed(event)

    def _click(self, event: pygame.Event) -> None:
        node = self.renderer.node_at(self._aim(event.pos))
        if self._input.is_ctrl_down:
            self.inspector = self._inspect(node) if node else None
            return
        self._input.feed(event)
        if node:
            self.session.host.click(node)

    def _to_world(self, pixel: tuple[int, int]) -> Vec3:
        return self.renderer.to_world(self._aim(pixel))

    def _aim(self, pixel: tuple[int, int]) -> tuple[int, int]:
        """In 3D, a locked mouse points where the camera does."""
        return self._view().center if self._window.grab_mouse and self.renderer.is_3d else pixel

    def _inspect(self, node: Node | None) -> Inspector:
        self.shows_overlays = True
        refuse = partial(self.session.tell, "Cannot set the param", is_good=False)
        return Inspector(self.session.host, node, lambda why: refuse([why]))

    def _toggle_overlays(self) -> None:
        self.shows_overlays, self.inspector = not self.shows_overlays, None

    def _toggle_inspector(self) -> None:
        self.inspector = None if self.inspector else self._inspect(None)

    def _toggle_debug(self) -> None:
        self.timings = None if self.timings else Timings(self.session.host)

    def _begin_stepping(self) -> None:
        self._repeat_step_at = self.session.now + _STEP_DELAY
        self._step()

    def _step(self) -> None:
        self.session.step()
        self.renderer.advance(1 / self.session.host.tick_rate)

    def _rewind(self) -> None:
        self.session.tell("Rewinding…", [])  # a long run takes a while
        self._draw()
        self.session.rewind()
        self.renderer.advance(REWIND_SECONDS)  # its particles are of what is now the future

    def _restart(self) -> None:
        host = self.session.host
        self.session.restart()
        if self.session.host is not host:
            self._take_host()

    # Drawing.

    def _view(self) -> pygame.Rect:
        """The game's part of the window. The help line would hide the foot of a HUD."""
        width, height = self.surface.get_size()
        return pygame.Rect(0, 0, width, max(height - overlays.HELP_HEIGHT * self.shows_overlays, 1))

    def _draw(self) -> None:
        self.surface = self._ink.surface = self._window.get_surface()
        view = self._view()
        if view.size != self.renderer.size:
            self.renderer.resize(view.size)
        self.renderer.draw(self.surface.subsurface(view), debug=self.timings is not None)
        if self.shows_overlays:
            self._draw_overlays()
        self._window.flip()

    def _draw_overlays(self) -> None:
        ink, session = self._ink, self.session
        room = self._view().inflate(-2 * MARGIN, -2 * MARGIN)
        if self.inspector:
            if (node := self.inspector.node) and node.alive:
                at = self.renderer.to_screen(node.world_position)
                if at and self.surface.get_rect().collidepoint(at):
                    pygame.draw.aacircle(self.surface, ACCENT, at, 9, 2)
            self.inspector.draw(ink, room)
            room.width -= self.inspector.area.width + MARGIN
        above = room.copy()
        if self.timings:
            above = self.timings.draw(ink, above, on_left=self.inspector is not None)
        hints = [
            (pygame.key.name(key).upper(), each.meaning) for key, each in self._commands.items()
        ]
        hints += [("Ctrl-click", "inspect"), *[("Alt-drag", "orbit")] * self.renderer.is_3d]
        overlays.draw_help(ink, session, hints)
        room.height = overlays.draw_error(ink, session, room) - room.top
        overlays.draw_log(ink, session, room)
        above.top = overlays.draw_status(ink, session, above)
        overlays.draw_notice(ink, session, above)
