"""Which declaration a name means, and which label a goto means."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal

from jostle_api.rewriter.lexer import Tokens
from jostle_api.rewriter.outline import Local, Outline, Reference

BlockKind = Literal["file", "function", "loop", "do", "branch"]


@dataclass(slots=True)
class Block:
    kind: BlockKind
    level: Literal["file", "do", "inner"]
    in_loop: bool
    has_varargs: bool
    locals: list[Local] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    gotos: list[int] = field(default_factory=list)
    """Those in it, or in its closed blocks, that have no label yet."""
    last_code: int = -1
    """Where the last thing but a label starts. A label after it is outside every local's scope."""


class Scopes:
    def __init__(self, tokens: Tokens, outline: Outline) -> None:
        self._tokens = tokens
        self._outline = outline
        self._visible: dict[str, list[Local]] = {}
        self._outer: list[Block] = []
        self.block = Block("file", "file", in_loop=False, has_varargs=True)

    def open(self, kind: BlockKind) -> None:
        outer = self.block
        self._outer.append(outer)
        inherits = kind != "function"
        self.block = Block(
            kind,
            "do" if kind == "do" and outer.level != "inner" else "inner",
            in_loop=kind == "loop" or (inherits and outer.in_loop),
            has_varargs=inherits and outer.has_varargs,
        )

    def close(self) -> None:
        block = self.block
        for local in block.locals:
            self._visible[local.name].pop()
        if self._outer:
            self.block = self._outer.pop()
        for goto in block.gotos:
            self._resolve_goto(goto, block)

    def declare(self, token: int, name: str | None = None) -> Local:
        """Bring a local into scope. `name` is for `self`, which has no token of its own."""
        local = Local(name or self._tokens.texts[token], token, self.block.level)
        self.block.locals.append(local)
        self._visible.setdefault(local.name, []).append(local)
        if name is None:
            self._outline.locals.append(local)
        return local

    def refer(self, token: int) -> Reference:
        name = self._tokens.texts[token]
        declarations = self._visible.get(name)
        reference = Reference(name, token, declarations[-1] if declarations else None)
        self._outline.references.append(reference)
        return reference

    def label(self, token: int) -> None:
        name = self._tokens.texts[token]
        first = self.block.labels.setdefault(name, token)
        if first != token:
            line = self._tokens.line(first)
            raise self._tokens.error(token, f"the label '{name}' is already on line {line}")

    def _resolve_goto(self, goto: int, block: Block) -> None:
        name = self._tokens.texts[goto + 1]
        label = block.labels.get(name)
        if label is None:
            if block.kind in ("file", "function"):
                message = f"there is no label '::{name}::' in this block or one around it"
                raise self._tokens.error(goto, message)
            self.block.gotos.append(goto)
        elif label < goto:
            self._outline.backward_gotos.append((label, goto))
        elif label < block.last_code:
            skipped = bisect_right(block.locals, goto, key=lambda local: local.token)
            if skipped < len(block.locals) and block.locals[skipped].token < label:
                raise self._tokens.error(
                    goto,
                    f"'goto {name}' jumps into the scope of local '{block.locals[skipped].name}'; "
                    "declare it before the goto, or inside 'do ... end'",
                )
