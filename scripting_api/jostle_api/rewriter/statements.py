"""The half of the parser that reads blocks and statements."""

from collections.abc import Callable

from jostle_api.rewriter import habits
from jostle_api.rewriter.cursor import BLOCK_ENDS
from jostle_api.rewriter.expressions import ExpressionParser
from jostle_api.rewriter.lexer import (
    COMPOUND_OPERATORS,
    END_OF_FILE,
    FAULT,
    KEYWORDS,
    NAME,
    STRING,
    Tokens,
)
from jostle_api.rewriter.literals import string_value
from jostle_api.rewriter.outline import (
    Chain,
    CompoundAssignment,
    FunctionBody,
    FunctionStatement,
    LocalStatement,
    Outline,
    Reference,
)
from jostle_api.rewriter.scopes import BlockKind

_CALLS = ("call", "method")
_OVER_AXES = [["=", "1", ",", last, "do"] for last in "23"]


def parse(tokens: Tokens, max_nesting: int) -> Outline:
    parser = _Parser(tokens, max_nesting)
    try:
        parser.file()
    except RecursionError:
        # The nesting limit fits Python's stack, unless the caller has used most of it.
        raise tokens.error(parser.at, "the code's nesting is too deep to read") from None
    return parser.outline


class _Parser(ExpressionParser):
    def file(self) -> None:
        self._statements()
        if (kind := self.kinds[self.at]) != END_OF_FILE:
            raise self.tokens.error(self.at, f"this '{kind}' has no open block to belong to")
        self.scopes.close()

    def function_body(self, keyword: int, *, is_method: bool = False) -> None:
        opener = self.expect("(")
        self.scopes.open("function")
        if is_method:
            self.scopes.declare(opener, "self")
        has_more = self.kinds[self.at] != ")"
        while has_more:
            if self.accept("..."):
                self.scopes.block.has_varargs = True
                break
            if self.kinds[self.at] != NAME:
                raise self.unexpected("a parameter's name or ')'")
            self.scopes.declare(self.expect(NAME))
            has_more = self.accept(",")
        self.close_bracket(opener, ")")
        self._body(keyword)
        self.outline.function_bodies.append(FunctionBody(opener, self.at - 1, is_method))

    def _body(self, opener: int) -> None:
        """The statements and the `end` of a loop or a function whose scope is open."""
        self.outline.bodies.append(self.at - 1)
        self._statements()
        self.close_block(opener)
        self.scopes.close()

    def _block(self, kind: BlockKind) -> None:
        self.scopes.open(kind)
        self._statements()
        self.scopes.close()

    def _statements(self) -> None:
        self.descend()
        block, is_first = self.scopes.block, True
        while (kind := self._skip_semicolons()) not in BLOCK_ENDS:
            if kind == "(" and not is_first:
                self.outline.bracket_statements.append(self.at)
            if kind != "::":
                block.last_code = self.at
            read = _STATEMENTS.get(kind)
            if read is None:
                raise self.unexpected("a statement")
            read(self)
            is_first = False
        self.depth -= 1

    def _skip_semicolons(self) -> str:
        while (kind := self.kinds[self.at]) == ";":
            self.outline.semicolons.append(self.at)
            self.at += 1
        return kind

    def _if(self) -> None:
        opener = self.expect("if")
        while True:
            self.expression()
            self.expect("then")
            self._block("branch")
            if not self.accept("elseif"):
                break
        if self.accept("else"):
            self._block("branch")
        self.close_block(opener)

    def _do(self) -> None:
        opener = self.expect("do")
        self._block("do")
        self.close_block(opener)

    def _while(self) -> None:
        opener = self.expect("while")
        self.expression()
        self.expect("do")
        self.scopes.open("loop")
        self._body(opener)

    def _repeat(self) -> None:
        opener = self.expect("repeat")
        self.outline.bodies.append(opener)
        self.scopes.open("loop")
        self._statements()
        self.scopes.block.last_code = self.at  # The condition still sees the body's locals.
        self.close_block(opener, "until")
        self.expression()
        self.scopes.close()

    def _for(self) -> None:
        opener = self.expect("for")
        variables = self._names()
        counts_axes = self.tokens.texts[self.at : self.at + 5] in _OVER_AXES
        if len(variables) == 1 and self.accept("="):
            self.expression()
            self.expect(",")
            self.expression()
            if self.accept(","):
                self.expression()
        elif self.accept("in"):
            self.expressions()
        else:
            raise self.unexpected("'=' or 'in'" if len(variables) == 1 else "'in'")
        self.expect("do")
        self.scopes.open("loop")
        for variable in variables:
            local = self.scopes.declare(variable)
            if counts_axes:
                self.outline.axis_counters.add(local)
        self._body(opener)

    def _names(self) -> list[int]:
        tokens = [self.expect(NAME)]
        while self.accept(","):
            tokens.append(self.expect(NAME))
        return tokens

    def _function(self) -> None:
        keyword = self.expect("function")
        root = self.scopes.refer(self.expect(NAME))
        while self.accept("."):
            self.outline.fields.append(self.expect(NAME))
        if is_method := self.accept(":"):
            self.expect(NAME)
        last = self.at - 1
        if last == root.token:
            self._note_write(Chain(last, last, root, "name", last, is_path=True))
        else:
            self._note_write(Chain(root.token, last, root, "field", last - 1, is_path=True))
        self.function_body(keyword, is_method=is_method)
        self.outline.function_statements.append(FunctionStatement(keyword, root, last, self.at - 1))

    def _local(self) -> None:
        keyword = self.expect("local")
        if self.accept("function"):
            name = self.expect(NAME)
            local = self.scopes.declare(name)
            self.function_body(keyword + 1)
            root = Reference(local.name, name, local, written=True)
            function = FunctionStatement(keyword + 1, root, name, self.at - 1)
            self.outline.function_statements.append(function)
            declared, has_values = [local], True
        else:
            variables = self._names()
            values = self.expressions() if (has_values := self.accept("=")) else []
            declared = [self.scopes.declare(variable) for variable in variables]
            for local, value in zip(declared, values, strict=False):
                if value:
                    self.outline.givens.append((Reference(local.name, local.token, local), value))
                if value and value.is_path and (origin := value.root):
                    local.alias_of = origin.local.alias_of if origin.local else origin
        self.outline.local_statements.append(LocalStatement(keyword, declared, has_values))

    def _return(self) -> None:
        keyword = self.expect("return")
        if self.kinds[self.at] not in BLOCK_ENDS and self.kinds[self.at] != ";":
            value, *others = self.expressions()
            if value and value.step in _CALLS and not others:
                self.outline.tail_calls.append(value)
        if self._skip_semicolons() not in BLOCK_ENDS:
            line = self.tokens.line(keyword)
            raise self.unexpected("'end'", f" after the 'return' on line {line}")

    def _break(self) -> None:
        keyword = self.expect("break")
        if not self.scopes.block.in_loop:
            raise self.tokens.error(keyword, "'break' is not inside a loop")
        if self._skip_semicolons() not in BLOCK_ENDS:
            self.outline.early_breaks.append(keyword)

    def _label(self) -> None:
        self.expect("::")
        name = self.expect(NAME)
        self.expect("::")
        self.scopes.label(name)
        self.outline.labels.append(name)

    def _goto_call_or_assignment(self) -> None:
        if self.tokens.texts[self.at] == "goto" and self.kinds[self.at + 1] == NAME:
            self.scopes.block.gotos.append(self.at)
            self.outline.labels.append(self.at + 1)
            self.at += 2
            return
        target = self.chain()
        kind = self.kinds[self.at]
        if kind in COMPOUND_OPERATORS:
            self._note_write(target)
            self.at += 1
            self.expression()
            self.outline.compound_assignments.append(CompoundAssignment(target, self.at - 1))
        elif kind == "=" or kind == ",":
            self._assignment(target)
        elif target.step not in _CALLS:
            self._refuse_bare_value(target)

    def _assignment(self, first_target: Chain) -> None:
        targets = [first_target]
        self._note_write(first_target)
        while self.accept(","):
            if self.kinds[self.at] not in (NAME, "("):
                raise self.unexpected("a name")
            targets.append(self.chain())
            self._note_write(targets[-1])
        if self.kinds[self.at] in COMPOUND_OPERATORS:
            raise self.tokens.error(self.at, f"'{self.kinds[self.at]}' takes only one variable")
        self.expect("=")
        for target, value in zip(targets, self.expressions(), strict=False):
            if value and target.root and target.step == "name":
                self.outline.givens.append((target.root, value))

    def _refuse_bare_value(self, value: Chain) -> None:
        kind, word = self.kinds[self.at], self.tokens.texts[value.first]
        if word in habits.WORDS:
            raise self.tokens.error(value.first, f"'{word}' is not Lua; {habits.WORDS[word]}")
        if word.lower() in KEYWORDS:
            raise self.tokens.error(value.first, f"'{word}' is not Lua; write '{word.lower()}'")
        if kind in (FAULT, "=="):
            raise self.unexpected("'='")
        message = "this value is not used: a statement assigns with '=', or calls with '(...)'"
        raise self.tokens.error(value.first, message)

    def _note_write(self, target: Chain) -> None:
        root, key = target.root, target.step_start + 1
        if target.step not in ("name", "field", "index"):
            raise self.tokens.error(target.first, "only a variable or a field can be assigned to")
        if target.step == "field":
            self.outline.written_fields.add(key)
        if target.step != "name":
            self.outline.item_writes.append(target)
        if root is None:
            return
        root.written = target.step == "name"
        if root.local:
            return
        if root.written:
            self.outline.global_writes.append((root.token, root.name))
        elif root.name == "_G" and target.step_start == root.token + 1:
            text = self.tokens.texts[key]
            if target.step == "field":
                self.outline.global_writes.append((key, text))
            elif self.kinds[key] == STRING and target.last == key + 1:
                self.outline.global_writes.append((key, string_value(text)))


_STATEMENTS: dict[str, Callable[[_Parser], None]] = {
    NAME: _Parser._goto_call_or_assignment,
    "(": _Parser._goto_call_or_assignment,
    "::": _Parser._label,
    "break": _Parser._break,
    "do": _Parser._do,
    "for": _Parser._for,
    "function": _Parser._function,
    "if": _Parser._if,
    "local": _Parser._local,
    "repeat": _Parser._repeat,
    "return": _Parser._return,
    "while": _Parser._while,
}
