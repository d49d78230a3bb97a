"""Edits to the nodes' lists of scripts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jostle.scene import ScriptSpec
from jostle.scene_reload.node_edits import edited_keys
from jostle.scene_reload.placed import Placed
from jostle.scripts.attachments import Attachment

if TYPE_CHECKING:
    from jostle.node import Node


@dataclass
class ScriptEdits:
    """What the reload of scripts is to try, along with the changed files."""

    added: list[Attachment] = field(default_factory=list)
    removed: dict[Attachment, None] = field(default_factory=dict)
    given: dict[Attachment, ScriptSpec] = field(default_factory=dict)  # those with edited params
    orders: dict[Node, list[Attachment]] = field(default_factory=dict)  # the lists that changed

    def compare(self, node: Node, old: Placed | None, new: Placed) -> list[str]:
        """Enter one node's edits, give `new` its attachments, and return words for the note."""
        left = list(zip(old.spec.scripts, old.attachments, strict=True)) if old else []
        wanted = dict(enumerate(new.spec.scripts))
        found: dict[int, Attachment] = {}
        for is_exact in (True, False):
            for index, now in wanted.items():
                for was, attachment in () if index in found else left:
                    if was == now if is_exact else _source(was) == _source(now):
                        found[index] = attachment
                        left.remove((was, attachment))
                        break
        words = [f"script {was.file} removed" for was, _ in left]
        self.removed |= dict.fromkeys(attachment for _, attachment in left)
        for index, now in wanted.items():
            if index not in found:
                found[index] = Attachment(node, now.file, now.behavior, now.params)
                self.added.append(found[index])
                words.append(f"script {now.file} added")
            elif names := edited_keys(found[index].params, now.params):
                self.given[found[index]] = now
                words += [f"param '{name}' of {now.file} changed" for name in names]
        new.attachments = [found[index] for index in wanted]
        if old and old.attachments != new.attachments:
            self.orders[node] = new.attachments
            kept = [each for each in old.attachments if each in new.attachments]
            if kept != [each for each in new.attachments if each in kept]:
                words.append("scripts reordered")
        return words


def _source(script: ScriptSpec) -> tuple[str, str | None]:
    return script.file, script.behavior
