"""What is drawn over the game: the help line, notices, the log and errors."""

from collections.abc import Sequence
from typing import Final

import pygame

from jostle.cli.problems import Problem
from jostle.cli.terminal import counted
from jostle.viewer.ink import (
    ACCENT,
    BAD,
    DIM,
    GOOD,
    LINE,
    MARGIN,
    PADDING,
    PANEL,
    TEXT,
    WARNING,
    Ink,
)
from jostle.viewer.session import Session

HELP_HEIGHT: Final = 26
NOTICE_SECONDS: Final = 2.5
SECONDS_PER_NOTE: Final = 1.5
REMARK_SECONDS: Final = 8
_MOST_NOTES: Final = 5
_WIDEST: Final = 760
_GUTTER: Final = 44
_CODE_GROUND: Final = (38, 26, 34)


def status(session: Session) -> list[str]:
    """How the clock differs from plain play."""
    words = {
        "Paused": session.paused,
        f"{session.speed:g}× speed": session.speed != 1,
        "Replaying your inputs": session.is_replaying,
    }
    return [word for word, holds in words.items() if holds]


def draw_help(ink: Ink, session: Session, hints: Sequence[tuple[str, str]]) -> None:
    """The strip along the bottom. Hints that do not fit are left out."""
    width, height = ink.surface.get_size()
    ink.surface.fill(PANEL, (0, height - HELP_HEIGHT, width, HELP_HEIGHT))
    x, y = MARGIN, height - (HELP_HEIGHT + LINE) // 2
    clock = f"{session.host.time:.2f} s" + f"  tick {session.host.tick}" * session.paused
    end = width - MARGIN - ink.width(clock, "code")
    ink.write(clock, end, y, width, DIM, "code")
    for key, meaning in hints:
        if x + ink.width(f"{key}  {meaning}") > end - MARGIN:
            break
        x = ink.write(key, x, y, width, ACCENT)
        x = ink.write(meaning, x + 5, y, width, DIM) + 14


def draw_status(ink: Ink, session: Session, room: pygame.Rect) -> int:
    """Returns the top of what is still free."""
    text = "  ·  ".join(status(session))
    if not text:
        return room.top
    area = pygame.Rect(0, 0, min(ink.width(text, "title") + 2 * PADDING, room.width), LINE + 8)
    area.midtop = room.midtop
    ink.panel(area, WARNING)
    ink.write(text, area.x + PADDING, area.y + 4, area.width - 2 * PADDING, WARNING, "title")
    return area.bottom + MARGIN // 2


def draw_notice(ink: Ink, session: Session, room: pygame.Rect) -> None:
    notice = session.notice
    if notice is None:
        return
    notes = notice.notes[:_MOST_NOTES]
    if session.now - notice.at > NOTICE_SECONDS + SECONDS_PER_NOTE * len(notes):
        return
    if more := len(notice.notes) - len(notes):
        notes.append(f"and {counted(more, 'more note')}")
    most = min(room.width, _WIDEST) - 2 * PADDING
    lines = [line for note in notes for line in ink.wrap(note, most, 3)]
    width = min(max([ink.width(notice.title, "title"), *map(ink.width, lines)]), most)
    area = pygame.Rect(0, 0, width + 2 * PADDING, LINE * (1 + len(lines)) + PADDING)
    area.midtop = room.midtop
    color = GOOD if notice.is_good else BAD
    ink.panel(area, color)
    x, y = area.x + PADDING, area.y + PADDING // 2
    ink.write(notice.title, x, y, width, color, "title")
    for place, line in enumerate(lines, 1):
        ink.write(line, x, y + place * LINE, width)


def draw_log(ink: Ink, session: Session, room: pygame.Rect) -> None:
    """The latest lines. They stay for as long as a pause lasts."""
    since = -1.0 if session.paused else session.now - REMARK_SECONDS
    remarks = [remark for remark in session.remarks if remark.at > since]
    if not remarks:
        return
    indent = min(max(ink.width(remark.speaker) for remark in remarks), room.width // 3) + 8
    longest = max(ink.width(remark.text) for remark in remarks)
    width = min(indent + longest + 2 * PADDING, room.width, _WIDEST)
    area = pygame.Rect(0, 0, width, LINE * len(remarks) + PADDING)
    area.bottomleft = room.bottomleft
    ink.panel(area, opacity=190)
    for place, remark in enumerate(remarks):
        x, y = area.x + PADDING, area.y + PADDING // 2 + place * LINE
        ink.write(remark.speaker, x, y, indent - 8, WARNING if remark.is_warning else ACCENT)
        ink.write(remark.text, x + indent, y, width - 2 * PADDING - indent)


def draw_error(ink: Ink, session: Session, room: pygame.Rect) -> int:
    """The first open error. Returns the bottom of what is still free."""
    errors = session.faults.open
    if not errors:
        return room.bottom
    problem = Problem.of(errors[0])
    width = min(room.width, _WIDEST) - 2 * PADDING
    message = ink.wrap(problem.message, width, 4)
    code_height = LINE + 16 if problem.source_line else 0
    area = pygame.Rect(0, 0, width + 2 * PADDING, LINE * (len(message) + 2) + code_height + 16)
    area.bottomleft = room.bottomleft
    ink.panel(area, BAD, 244)
    x, y = area.x + PADDING, area.y + 8
    end = ink.write(problem.place, x, y, width, BAD, "title") + PADDING
    ink.write(f"error[{problem.code}]", end, y, x + width - end, DIM, to_right=True)
    for line in message:
        y += LINE
        ink.write(line, x, y, width)
    if problem.source_line:
        _draw_source(ink, problem, pygame.Rect(x, y + LINE + 4, width, LINE + 8))
    footer = _circumstances(problem, len(errors) - 1, is_refused=bool(session.faults.refused))
    ink.write(footer, x, y + LINE + code_height, width, DIM)
    return area.top - MARGIN // 2


def _draw_source(ink: Ink, problem: Problem, area: pygame.Rect) -> None:
    line, at = problem.source_line or "", problem.caret_column - 1
    room, y = area.width - _GUTTER - PADDING, area.y + 3
    before, most = line[:at].lstrip(), max(2 * room // 3 // ink.width("m", "code"), 1)
    if len(before) > most:
        before = "…" + before[-most:]
    pygame.draw.rect(ink.surface, _CODE_GROUND, area, border_radius=4)
    ink.write(str(problem.line), area.x, y, _GUTTER - 10, DIM, "code", to_right=True)
    ink.write(before + line[at:], area.x + _GUTTER, y, room, TEXT, "code")
    marked = line[at:].partition(" ")[0] if problem.column else line[at:].rstrip()
    left = area.x + _GUTTER + ink.width(before, "code")
    width = min(ink.width(marked or " ", "code"), area.right - PADDING - left)
    ink.surface.fill(BAD, (left, y + LINE - 1, width, 2))


def _circumstances(problem: Problem, others: int, *, is_refused: bool) -> str:
    parts = [
        "Not reloaded: the old code goes on"
        if is_refused
        else problem.hook and f"in {problem.hook}",
        problem.node and f"on node '{problem.node}'",
        problem.count > 1 and not is_refused and f"{problem.count:,} times",
        others and counted(others, "more error"),
    ]
    return "  ·  ".join(part for part in parts if part and isinstance(part, str))
