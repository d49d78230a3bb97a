"""Makes the chunk by editing tokens where they stand, so that no line can drift."""

from collections.abc import Callable

from jostle_api.rewriter import names
from jostle_api.rewriter.guards import guards
from jostle_api.rewriter.lexer import Tokens
from jostle_api.rewriter.names import BOUND, EXCEEDED, GLOBALS, KEY, LOCALS, PASS, RECEIVER, STEPS
from jostle_api.rewriter.outline import (
    Chain,
    CompoundAssignment,
    FunctionStatement,
    MethodCall,
    Outline,
    Reference,
)
from jostle_api.rewriter.slots import Slots

_HEAD = names.HEAD + "function(...) "
_TAIL = f" end,function(globals,locals) {GLOBALS},{LOCALS}=globals,locals end end"
_COUNT_STEP = f" {STEPS}[0]={STEPS}[0]-1 if {STEPS}[0]<0 then {EXCEEDED}() end "
_PER_INSTANCE_MATH = ("random", "randomseed")


def edit_tokens(
    tokens: Tokens, outline: Outline, slots: Slots, is_bound: Callable[[str], bool]
) -> list[str]:
    """What each token becomes."""
    emitter = _Emitter(tokens, outline, slots)
    # From the inside out: a later edit may wrap the text of an earlier one.
    emitter.respell_names()
    emitter.place_variables({name for name in slots.read if is_bound(name)})
    emitter.edit_calls()
    emitter.edit_statements()
    emitter.count_steps()
    return emitter.out


def emit(tokens: Tokens, edited: list[str]) -> str:
    return _HEAD + "".join(map(str.__add__, tokens.gaps, edited)) + _TAIL


class _Emitter:
    def __init__(self, tokens: Tokens, outline: Outline, slots: Slots) -> None:
        self._tokens, self._kinds, self._texts = tokens, tokens.kinds, tokens.texts
        self._outline, self._slots = outline, slots
        self.out = list(tokens.texts)

    def _wrap(self, before: str, first: int, last: int, after: str) -> None:
        self.out[first] = before + self.out[first]
        self.out[last] += after

    def respell_names(self) -> None:
        out, texts = self.out, self._texts
        for token in self._outline.fields:
            if not names.is_portable(texts[token]):
                out[token - 1], out[token] = "", names.member(texts[token])
        for token in self._outline.table_keys:
            if not names.is_portable(texts[token]):
                out[token] = names.member(texts[token])
        for token in self._outline.labels:
            out[token] = names.variable(texts[token])

    def place_variables(self, bound: set[str]) -> None:
        out, keys = self.out, self._slots.keys
        spellings = {
            local: LOCALS + names.member(keys[local])
            if local in keys
            else names.variable(local.name)
            for local in self._outline.locals
        }
        for local, spelling in spellings.items():
            out[local.token] = spelling
        for reference in self._outline.references:
            name, token = reference.name, reference.token
            if reference.local:
                out[token] = spellings.get(reference.local, name)
            elif name == "math" and self._reads_random(reference):
                key = f"math.{self._texts[token + 2]}"
                out[token : token + 3] = BOUND, "", names.member(key)
            else:
                out[token] = (BOUND if name in bound else GLOBALS) + names.member(name)

    def _reads_random(self, math: Reference) -> bool:
        field = math.token + 2
        return (
            self._slots.is_builtin(math)
            and self._kinds[field - 1] == "."
            and self._texts[field] in _PER_INSTANCE_MATH
            and field not in self._outline.written_fields
        )

    def edit_calls(self) -> None:
        for method_call in self._outline.unportable_calls:
            self._call_by_key(method_call)
        # LuaJIT refuses a call whose bracket starts a line.
        for bracket in self._outline.late_brackets:
            self.out[bracket - 1] += "("
            self.out[bracket] = self.out[bracket][1:]
        # A tail call drops the caller's frame, and with it the line of a builtin's error.
        for call in self._outline.tail_calls:
            if self._may_call_builtin(call):
                self._wrap(f" {PASS}(", call.first, call.last, ")")

    def _call_by_key(self, call: MethodCall) -> None:
        """`a:é(b)` becomes `look_up(a)(receiver, b)`, where the look-up sets `receiver` last."""
        out, opener = self.out, call.name + 1
        method = names.OBJECT + names.member(self._texts[call.name])
        look_up = (
            f"function({names.OBJECT}) local f={method} {RECEIVER}={names.OBJECT} return f end"
        )
        out[call.name - 1] = out[call.name] = ""
        self._wrap(f" {PASS}({look_up})(", call.receiver, call.name, ")")
        if self._kinds[opener] == "(":
            out[opener] += RECEIVER if call.last == opener + 1 else f"{RECEIVER},"
        else:
            out[call.name] += f"({RECEIVER},"
            out[call.last] += ")"

    def _may_call_builtin(self, call: Chain) -> bool:
        is_on_self = self._texts[call.first] == "self" and call.step_start == call.first + 1
        if call.step == "method" and not is_on_self:
            return True
        return call.root is not None and self._slots.starts_as_builtin(call.root)

    def edit_statements(self) -> None:
        out, outline = self.out, self._outline
        for statement in outline.local_statements:
            if statement.locals[0] in self._slots.keys:
                out[statement.keyword] = ""
                if not statement.has_values:
                    out[statement.locals[-1].token] += "=nil"
        for function in outline.function_statements:
            self._define_function(function)
        for root, first, step, copied_field in guards(self._tokens, outline):
            holder, more = self._object_name(root, step), copied_field and f',"{copied_field}"'
            self._wrap(f" {names.WRITABLE}(", first, step - 1, f',"{holder}"{more or ""})')
        for assignment in outline.compound_assignments:
            self._expand(assignment)
        # LuaJIT wants `break` last in its block, and has no empty statement.
        for token in outline.early_breaks:
            out[token] = "do break end"
        for token in outline.semicolons:
            out[token] = " "
        for token in outline.bracket_statements:
            out[token] = ";" + out[token]

    def _define_function(self, function: FunctionStatement) -> None:
        """Mend a `function` statement whose name now has an index in it, which Lua refuses."""
        out, (keyword, root, last, end) = self.out, function
        if names.is_portable(self._texts[last]) and "[" not in out[last]:
            if any("[" in text for text in out[root.token : last]):
                table = self._object_name(root, last - 1)
                out[keyword] = f"do local {table}="
                out[last - 1] = f" function {table}{out[last - 1]}"
                out[end] += " end"
        elif "[" in out[last] or last != root.token:
            out[keyword] = ""
            if self._kinds[last - 1] == ":":
                out[last - 1], out[last] = "", names.member(self._texts[last])
                out[last + 1] += "self" if self._kinds[last + 2] == ")" else "self,"
            out[last] += "=function"

    def _expand(self, assignment: CompoundAssignment) -> None:
        out, (target, last) = self.out, assignment
        operator, split = target.last + 1, target.step_start
        operation = self._kinds[operator].removesuffix("=")
        if target.step == "name":
            out[operator] = f"={out[target.first]}{operation}("
            out[last] += ")"
            return
        table = self._object_name(target.root, split)
        if target.step == "field":
            held, place = table, table + names.member(self._texts[target.last])
            out[split] = ""
        else:
            held, place = f"{table},{KEY}", f"{table}[{KEY}]"
            out[split] = ","
        out[target.last] = ""
        out[operator] = f" {place}={place}{operation}("
        self._wrap(f" do local {held}=", target.first, last, ") end ")

    def _object_name(self, root: Reference | None, end: int) -> str:
        """A name to hold the value that ends before this token, which a message can describe."""
        if root and end == root.token + 1:
            return names.encode("local" if root.local else "global", root.name)
        if self._kinds[end - 2] == ".":
            return names.encode("field", self._texts[end - 1])
        return names.OBJECT

    def count_steps(self) -> None:
        for token in self._outline.bodies:
            self.out[token] += _COUNT_STEP
        for _, goto in self._outline.backward_gotos:
            self.out[goto] = _COUNT_STEP + self.out[goto]
