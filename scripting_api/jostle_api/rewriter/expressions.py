"""The half of the parser that reads expressions. It builds no tree, and only notes the outline."""

from abc import ABC, abstractmethod

from jostle_api.rewriter import names
from jostle_api.rewriter.cursor import Cursor
from jostle_api.rewriter.lexer import FAULT, NAME, NUMBER, STRING, Tokens
from jostle_api.rewriter.literals import string_value
from jostle_api.rewriter.outline import Chain, MethodCall, Outline, Reference, Step
from jostle_api.rewriter.scopes import Scopes

ARGUMENT_STARTS = frozenset({"(", "{", STRING})
_CONSTANTS = frozenset({NUMBER, STRING, "nil", "true", "false"})
_LIST_CHANGERS = [["table", ".", name] for name in ("insert", "remove", "sort")]
_UNARY = frozenset({"not", "-", "#"})
_UNARY_BINDING = 8
# How tightly each operator holds its left and its right operand.
_BINDINGS = {
    "or": (1, 1),
    "and": (2, 2),
    **dict.fromkeys(("<", ">", "<=", ">=", "~=", "=="), (3, 3)),
    "..": (5, 4),
    **dict.fromkeys("+-", (6, 6)),
    **dict.fromkeys("*/%", (7, 7)),
    "^": (10, 9),
}


class ExpressionParser(Cursor, ABC):
    def __init__(self, tokens: Tokens, max_nesting: int) -> None:
        super().__init__(tokens, max_nesting)
        self.outline = Outline()
        self.scopes = Scopes(tokens, self.outline)

    @abstractmethod
    def function_body(self, keyword: int, *, is_method: bool = False) -> None:
        """Read from the parameters to the `end`."""

    def expressions(self) -> list[Chain | None]:
        values = [self.expression()]
        while self.accept(","):
            values.append(self.expression())
        return values

    def expression(self, binding: int = 0) -> Chain | None:
        """Read operators that hold tighter than `binding`. Returns the chain, if that is all."""
        self.descend()
        kinds, chain = self.kinds, None
        kind = kinds[self.at]
        if kind == NAME or kind == "(":
            chain = self.chain()
        elif kind in _CONSTANTS:
            self.at += 1
        elif kind == "{":
            self._table()
        elif kind in _UNARY:
            self.at += 1
            self.expression(_UNARY_BINDING)
        elif kind == "function":
            self.function_body(self.expect("function"))
        elif kind != "...":
            raise self.unexpected("a value")
        elif self.scopes.block.has_varargs:
            self.at += 1
        else:
            raise self.tokens.error(self.at, "'...' is not among this function's parameters")
        while (operator := _BINDINGS.get(kinds[self.at])) and operator[0] > binding:
            self.at += 1
            self.expression(operator[1])
            chain = None
        self.depth -= 1
        return chain

    def chain(self) -> Chain:
        kinds, texts, first, depth = self.kinds, self.tokens.texts, self.at, self.depth
        root: Reference | None = None
        step: Step
        if kinds[first] == NAME:
            root, step = self.scopes.refer(first), "name"
            self.at += 1
        else:
            self.expect("(")
            self.expression()
            self.close_bracket(first, ")")
            step = "brackets"
        step_start, is_path = first, root is not None
        dots: tuple[int, ...] = ()
        while True:
            start = self.at
            kind = kinds[start]
            if kind == ".":
                self.at += 1
                self.outline.fields.append(self.expect(NAME))
                step, dots = "field", (*dots, start)
            elif kind in ARGUMENT_STARTS:
                argument = self._arguments()
                if argument and start == first + 3 and texts[first:start] in _LIST_CHANGERS:
                    self.outline.changed_arguments.append(argument)
                if root and step == "name" and root.name == "require":
                    self._note_require(root)
                step, dots = "call", ()
            elif kind == "[":
                self._index()
                step = "index"
            elif kind == ":":
                name = self._method_name()
                self._arguments()
                if not names.is_portable(texts[name]):
                    self.outline.unportable_calls.append(MethodCall(first, name, self.at - 1))
                    self.descend()  # The emitter puts the receiver in brackets.
                step, dots = "method", ()
            else:
                self.depth = depth
                return Chain(first, start - 1, root, step, step_start, is_path, dots)
            step_start, is_path = start, is_path and step == "field"

    def _method_name(self) -> int:
        colon = self.expect(":")
        is_name = self.accept(NAME)
        if self.kinds[self.at] == FAULT:
            raise self.unexpected("a method call")
        if not is_name or self.kinds[self.at] not in ARGUMENT_STARTS:
            raise self.tokens.error(
                colon,
                "':' calls a method, as in node:destroy(); read a field with '.', "
                "give one with '=', and start a block with 'then' or 'do'",
            )
        return colon + 1

    def _index(self) -> None:
        opener = self.expect("[")
        self.expression()
        self.close_bracket(opener, "]")

    def _arguments(self) -> Chain | None:
        """Returns the first, if it is a chain."""
        opener, first = self.at, None
        if self.kinds[opener] == "{":
            self._table()
        elif not self.accept(STRING):
            self.at += 1
            if "\n" in self.tokens.gaps[opener]:
                self.outline.late_brackets.append(opener)
            if self.kinds[self.at] != ")":
                first = self.expressions()[0]
            self.close_bracket(opener, ")")
        return first

    def _table(self) -> None:
        kinds, opener = self.kinds, self.expect("{")
        while kinds[self.at] != "}":
            if kinds[self.at] == NAME and kinds[self.at + 1] == "=":
                self.outline.table_keys.append(self.at)
                self.at += 2
            elif kinds[self.at] == "[":
                self._index()
                self.expect("=")
            self.expression()
            if not (self.accept(",") or self.accept(";")):
                break
        self.close_bracket(opener, "}", "',' or '}'")

    def _note_require(self, callee: Reference) -> None:
        arguments = self.kinds[callee.token + 1 : min(self.at, callee.token + 5)]
        if arguments in ([STRING], ["(", STRING, ")"]):
            literal = self.tokens.texts[callee.token + 1 + arguments.index(STRING)]
            self.outline.requires.append((callee, string_value(literal)))
