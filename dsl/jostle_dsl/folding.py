"""Works out constant expressions, so that the host knows a param's default without running."""

import math
import operator
from collections.abc import Callable
from typing import Any

from jostle_dsl import tree
from jostle_dsl.analysis import Analysis, Const, ModuleMember, Rgba, Special, Standard, Value, Vec

_LARGEST_VALUE = 1_000_000  # items and characters; consts that double each other would explode


class Unfoldable(Exception):
    """Only running the expression gives its value, or its types are wrong."""


class Undefined(Exception):
    """The arithmetic has no answer."""


def _round(x: float, digits: float = 0) -> float:
    scale = math.pow(10, digits)
    return math.copysign(math.floor(abs(x) * scale + 0.5), x) / scale


def _smoothstep(low: float, high: float, x: float) -> float:
    t = min(max((x - low) / (high - low), 0), 1) if high != low else float(x >= high)
    return t * t * (3 - 2 * t)


_ON_NUMBERS: dict[str, Callable[..., float | Vec]] = {
    **{name: getattr(math, name) for name in ("floor", "ceil", "sqrt", "pow", "exp", "atan2")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan")},
    "abs": abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda x, low, high: min(max(x, low), high),
    "round": _round,
    "sign": lambda x: (x > 0) - (x < 0),
    "ln": math.log,
    "deg": math.degrees,
    "rad": math.radians,
    "lerp": lambda a, b, t: a + (b - a) * t,
    "smoothstep": _smoothstep,
    "vec": lambda x, y, z=0.0: Vec(x, y, z),
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Folder:
    def __init__(self, analysis: Analysis, nesting: int) -> None:
        self._analysis = analysis
        self._nesting = nesting
        self._measures: dict[int, tuple[int, int, Value]] = {}  # holding a value keeps its id

    def fold(self, node: tree.Expression) -> Value:
        try:
            value: Value = self._value(node)
        except ZeroDivisionError:
            raise Undefined("this divides by zero") from None
        except (ValueError, OverflowError):
            raise Undefined("this is not a finite number") from None
        except (TypeError, LookupError):
            raise Unfoldable from None
        size, depth = self._measure(value)
        if size > _LARGEST_VALUE or depth > self._nesting:
            raise Unfoldable
        return value

    def _measure(self, value: Value) -> tuple[int, int]:
        """How large and how deep a copy of the value would be."""
        if not isinstance(value, list | dict):
            return len(value) if isinstance(value, str) else 1, 0
        if id(value) not in self._measures:
            inner = [*map(self._measure, value.values() if isinstance(value, dict) else value)]
            deepest = max((depth for _, depth in inner), default=0)
            self._measures[id(value)] = 1 + sum(size for size, _ in inner), 1 + deepest, value
        return self._measures[id(value)][:2]

    def _value(self, node: tree.Expression) -> Any:
        match node:
            case tree.Number() | tree.Boolean():
                return node.value
            case tree.Nothing():
                return None
            case tree.Color():
                return Rgba(*node.rgba)
            case tree.Group():
                return self._value(node.inner)
            case tree.Text():
                return _join([p if isinstance(p, str) else self._value(p) for p in node.parts])
            case tree.Vector():
                return _apply("vec", [self._value(part) for part in node.components])
            case tree.ListOf():
                return [self._value(item) for item in node.items]
            case tree.MapOf():
                return {self._key(entry.key): self._value(entry.value) for entry in node.entries}
            case tree.Unary():
                value = self._value(node.operand)
                return not value if node.operator == "not" else _arithmetic(value, "*", -1.0)
            case tree.Binary():
                return self._operations(node)
            case tree.Call():
                function = self._analysis.bindings.get(node.callee)
                if isinstance(function, Standard):
                    return _apply(function.signature.name, [*map(self._value, node.arguments)])
            case tree.Field() if node not in self._analysis.bindings:
                return _field(self._value(node.owner), node.name.text)
            case tree.Index():
                return _item(self._value(node.owner), self._value(node.index))
            case _:
                return self._named(node)
        raise Unfoldable

    def _key(self, key: tree.Word | tree.Expression) -> str:
        text = key.text if isinstance(key, tree.Word) else self._value(key)
        if not isinstance(text, str):
            raise Unfoldable
        return text

    def _named(self, node: tree.Expression) -> Value:
        match self._analysis.bindings.get(node):
            case Special(name="pi"):
                return math.pi
            case Const(declaration=declaration):
                return self._analysis.constants[declaration.value]
            case ModuleMember(module=module, target=Const() as const) if module.analysis:
                return module.analysis.constants[const.declaration.value]
        raise Unfoldable

    def _operations(self, node: tree.Binary) -> Any:
        first, operations = tree.chain(node)
        left = self._value(first)
        for operation in operations:
            if operation.operator not in ("and", "or"):
                left = _operate(left, operation.operator, self._value(operation.right))
            elif bool(left) == (operation.operator == "and"):
                left = self._value(operation.right)
        return left


def _operate(left: Any, symbol: str, right: Any) -> Any:
    alike = type(left) is type(right)
    if symbol in ("==", "!=") and not isinstance(left, list | dict):
        return (alike and left == right) == (symbol == "==")
    if symbol in _ORDER and alike and isinstance(left, float | str):
        return _ORDER[symbol](left, right)
    if symbol == "+" and (isinstance(left, str) or isinstance(right, str)):
        return _join([left, right])
    if symbol == "%" and alike and isinstance(left, float):
        return left % right
    return _arithmetic(left, symbol, right)


def _arithmetic(left: Any, symbol: str, right: Any) -> float | Vec:
    combine = _ARITHMETIC[symbol]
    if isinstance(left, float) and isinstance(right, float):
        return _finite(combine(left, right))
    sides = [(side,) * 3 if isinstance(side, float) else side for side in (left, right)]
    if not all(isinstance(side, float | Vec) for side in (left, right)):
        raise Unfoldable
    if symbol == "/" and isinstance(right, Vec) and sides[0][2] == 0:
        sides[1] = right._replace(z=1.0)  # two flat vectors divide
    return Vec(*map(_finite, map(combine, *sides)))


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise OverflowError
    return number + 0.0  # also turns an int into a float, and -0 into 0


def _apply(name: str, arguments: list[Any]) -> Any:
    match name, arguments:
        case "str", [value]:
            return _join([value])
        case "length", [value]:
            return _field(value, "length")
        case "normalize", [Vec() as vector]:
            return _arithmetic(vector, "/", math.hypot(*vector) or 1.0)
    if not all(isinstance(argument, float) for argument in arguments):
        raise Unfoldable
    result = _ON_NUMBERS[name](*arguments)
    return result if isinstance(result, Vec) else _finite(result)


def _show(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < 2**53 else f"{number:.14g}"


def _join(values: list[Any]) -> str:
    texts = [_show(value) if isinstance(value, float) else value for value in values]
    if sum(map(len, texts)) > _LARGEST_VALUE:
        raise Unfoldable
    return "".join(texts)


def _field(owner: Any, name: str) -> Any:
    if isinstance(owner, Vec | Rgba) and name in owner._fields:
        return getattr(owner, name)
    if isinstance(owner, dict) and name in owner:
        return owner[name]
    if name != "length":
        raise Unfoldable
    return math.hypot(*owner) if isinstance(owner, Vec) else float(len(owner))


def _item(owner: Any, index: Any) -> Any:
    if isinstance(owner, list) and isinstance(index, float) and index.is_integer():
        return owner[int(index)]
    if isinstance(owner, dict):
        return owner[index]
    raise Unfoldable
