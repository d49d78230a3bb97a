"""Makes the README's GIF: a copy of the lander is flown, and its script edited in mid-flight."""

import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import jostle
from jostle.viewer.render.studio import Studio

import pygame  # isort: skip (after the renderer, which silences its greeting)

DOCS = Path(__file__).parent
SIZE = (720, 400)
SCRIPT = "autopilot.lua"
SETTING = "local DESCENT_SPEED = "
# When typing starts, in seconds, and the value that is typed.
EDITS = ((4.5, "-2"), (7.8, "6"))
SECONDS_A_KEY = 0.13
LONGEST_SECONDS = 20
PANEL, DIM, CODE, NUMBER, GOOD = "#0b0e18", "#7f8ba3", "#dbe2ee", "#f4a261", "#7ed396"


class Editor:
    """Types into the script, saves it, and shows what the host made of that."""

    def __init__(self, host: jostle.Host, file: Path, studio: Studio) -> None:
        self._host, self._file, self._font = host, file, studio.renderer.font
        self._lines = file.read_text().split("\n")
        self._row = next(n for n, line in enumerate(self._lines) if line.startswith(SETTING))
        self._value = self._lines[self._row].removeprefix(SETTING).split()[0]
        self._edits = list(EDITS)
        self._keys: list[tuple[float, str | None]] = []  # the value after each; None saves
        self._notice, self._notice_ends = "", 0.0

    def act(self) -> None:
        now = self._host.time
        if self._edits and now >= self._edits[0][0]:
            old, new = self._value, self._edits.pop(0)[1]
            erased = [old[:n] for n in range(len(old), -1, -1)]
            values = [*erased, *(new[: n + 1] for n in range(len(new))), new, None]
            self._keys = [(now + n * SECONDS_A_KEY, value) for n, value in enumerate(values)]
        if self._keys and now >= self._keys[0][0]:
            value = self._keys.pop(0)[1]
            if value is None:
                self._save()
            else:
                self._value = value
                self._lines[self._row] = SETTING + value

    def _save(self) -> None:
        self._file.write_text("\n".join(self._lines))
        report = self._host.reload()
        if not (report.ok and report.files):
            raise SystemExit(f"the edit was not reloaded: {report}")
        self._notice = f"Reloaded {', '.join(map(str, report.files))}"
        self._notice_ends = self._host.time + 1.6

    def paint(self, surface: pygame.Surface) -> None:
        def write(text: str, color: str, x: int, y: int, size: int = 16) -> int:
            # Small letters are spaced more evenly when they are shrunk from large ones.
            large = self._font(3 * size).render(text, True, color)
            return surface.blit(pygame.transform.smoothscale_by(large, 1 / 3), (x, y)).right

        panel = pygame.Rect(SIZE[0] - 300, 14, 288, 118)
        is_fresh = self._host.time < self._notice_ends
        pygame.draw.rect(surface, PANEL, panel, border_radius=8)
        pygame.draw.rect(surface, GOOD if is_fresh else "#39445e", panel, 1, border_radius=8)
        write(SCRIPT + (" *" if self._keys else ""), DIM, panel.x + 12, panel.y + 10, 14)
        for place, row in enumerate(range(self._row - 1, self._row + 2)):
            y = panel.y + 38 + 25 * place
            name, _, value = self._lines[row].partition("--")[0].partition("= ")
            if row == self._row:
                surface.fill("#222b42", (panel.x + 1, y - 5, panel.width - 2, 24))
            write(str(row + 1), DIM, panel.x + 12, y)
            x = write(name + "= ", CODE if row == self._row else DIM, panel.x + 30, y)
            x = write(value.strip(), NUMBER, x, y)
            if row == self._row and self._keys:
                surface.fill(CODE, (x + 1, y - 2, 2, 18))
        if is_fresh:
            write(self._notice, GOOD, panel.x + 12, panel.bottom + 10, 18)


def make(gif: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        game = Path(shutil.copytree(DOCS.parent / "examples" / "lander", Path(folder, "lander")))
        with (
            jostle.load(game, strict=True) as host,
            closing(Studio(host, SIZE, filming=True)) as studio,
        ):
            host.camera.position, host.camera.height = (2, 7.5), 19
            editor, landings = Editor(host, game / SCRIPT, studio), []
            studio.overlay = editor.paint
            host.on("landed", lambda _: landings.append(host.time))
            while host.time < (landings[0] + 1 if landings else LONGEST_SECONDS):
                editor.act()
                host.step()
                studio.tick()
            if not landings:
                raise SystemExit("the lander did not land")
            studio.save_gif(gif)


if __name__ == "__main__":
    make(Path(sys.argv[1]) if len(sys.argv) > 1 else DOCS / "lander.gif")
