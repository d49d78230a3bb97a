"""Decides where each variable lives, once the whole file is known."""

from collections import Counter
from collections.abc import Iterator

from jostle_api.rewriter.outline import Local, Outline, Reference


class Slots:
    def __init__(self, outline: Outline) -> None:
        self.keys = _keys(list(_declared_once(outline)))
        """The key in `locals` of each local that is an instance's state."""
        self.assigned: dict[str, int] = {}
        for token, name in sorted(outline.global_writes):
            self.assigned.setdefault(name, token)
        self.read: dict[str, int] = {}
        for reference in outline.references:
            if self.is_builtin(reference):
                self.read.setdefault(reference.name, reference.token)

    def is_builtin(self, reference: Reference) -> bool:
        """Whether it is a global that the file never assigns."""
        return reference.local is None and reference.name not in self.assigned

    def starts_as_builtin(self, reference: Reference) -> bool:
        """Whether it is such a global, or a top-level local that was given one."""
        local = reference.local
        origin = local.alias_of if local and local in self.keys else reference
        return origin is not None and self.is_builtin(origin)


def _declared_once(outline: Outline) -> Iterator[Local]:
    """The top-level locals that no goto jumps back over: each run of those is a new variable."""
    loops = sorted(outline.backward_gotos, reverse=True)
    repeats_until = -1
    for local in outline.locals:
        if local.level != "inner":
            while loops and loops[-1][0] < local.token:
                repeats_until = max(repeats_until, loops.pop()[1])
            if local.token > repeats_until:
                yield local


def _keys(top_level: list[Local]) -> dict[Local, str]:
    """Keys that count declarations of one name only, so that other edits leave them alone."""
    last = {local.name: local for local in top_level if local.level == "file"}
    seen: Counter[str] = Counter()
    keys = {}
    for local in top_level:
        stem = local.name + ("#" if local.level == "file" else "@")
        seen[stem] += 1
        keys[local] = local.name if last.get(local.name) is local else f"{stem}{seen[stem]}"
    return keys
