"""Which types go together. The rules refuse only what can never work."""

from functools import lru_cache

from jostle_dsl.analysis import ANY, Type

ANNOTATIONS = ("number", "bool", "string", "vec", "color", "node", "list", "map", "any")
NUMBER, BOOL, STRING, VEC, COLOR, LIST, MAP, NONE = (
    Type(name, guaranteed=True)
    for name in ("number", "bool", "string", "vec", "color", "list", "map", "none")
)

CORE = frozenset({*ANNOTATIONS, "hit", "function", "none"}) - {"any"}

# What the language's own functions and annotations take, beyond the type itself.
_OWN = {"node": ("node", "hit")}

# The host converts more: tables to vectors, names and ids to nodes, and so on.
_VECTORS = ("vec", "list", "map")
_HOST = {
    "vec": _VECTORS,
    "node": ("node", "hit", "number", "string"),
    "point": (*_VECTORS, "node", "hit", "number", "string"),
    "angle": (*_VECTORS, "number"),
    "color": (*_VECTORS, "color", "string"),
    "options": ("map", "string"),
}

_WORDS = {
    "bool": "true or false",
    "string": "text (a string)",
    "vec": "a vector",
    "color": "a colour",
    "none": "none",
    "point": "a vector or a node",
    "angle": "a vector or a number",
    "options": "a map of options",
}

# Operator → (left, right) → result
_ADDING = {("number", "number"): "number", ("vec", "vec"): "vec"}
_DIVIDING = _ADDING | {("vec", "number"): "vec"}
_ORDERING = {("number", "number"): "bool", ("string", "string"): "bool"}
_OPERATIONS = {
    "+": _ADDING | {("list", "list"): "list"},
    "-": _ADDING,
    "*": _DIVIDING | {("number", "vec"): "vec"},
    "/": _DIVIDING,
    "%": {("number", "number"): "number"},
    **dict.fromkeys(("<", "<=", ">", ">="), _ORDERING),
}


def describe(spec: str) -> str:
    names = spec.removesuffix("?").split("|")
    return " or ".join(_WORDS.get(name) or _with_article(name) for name in names)


def _with_article(name: str) -> str:
    return f"an {name}" if name.startswith(tuple("aeiou")) else f"a {name}"


@lru_cache(maxsize=1024)
def fits(found: Type, spec: str, *, host: bool = False) -> bool:
    """Whether a value of the type can ever do for `spec`."""
    if found.name == "any" or (spec.endswith("?") and (found.optional or found.name == "none")):
        return True
    if found.is_map and "map" in spec.removesuffix("?").split("|"):
        return True
    takes = _HOST if host else _OWN
    return any(
        found.name in takes[name] if name in takes else name == found.name or name not in CORE
        for name in spec.removesuffix("?").split("|")
    )


def join(a: Type, b: Type) -> Type:
    """The type of a value that is one or the other."""
    names = {a.name, b.name} - {"none"} or {"none"}
    if len(names) > 1 or "any" in names:
        return ANY
    optional = a.optional or b.optional or a.name != b.name
    guaranteed, presumed = a.guaranteed and b.guaranteed, a.presumed or b.presumed
    return Type(names.pop(), optional, guaranteed, presumed, a.is_map or b.is_map)


@lru_cache(maxsize=1024)
def operate(left: Type, operator: str, right: Type) -> Type | None:
    """The result of arithmetic or ordering, or None if it cannot work."""
    expected = _results(left.name, operator, right.name)
    if not expected:
        return None
    sure = _results(_sure_name(left), operator, _sure_name(right))
    if len(sure) == 1:
        return Type(sure.pop(), guaranteed=True)
    if len(expected) == 1:
        return Type(expected.pop(), presumed=left.presumed or right.presumed)
    return ANY


def _sure_name(found: Type) -> str:
    """An optional text is not sure to be text, and `+` would join none to the other side."""
    is_sure = found.guaranteed and not (found.optional and found.name == "string")
    return found.name if is_sure else "any"


def _results(left: str, operator: str, right: str) -> set[str]:
    if operator == "+" and "string" in (left, right):
        return {"string"}
    results = {
        result
        for (first, second), result in _OPERATIONS[operator].items()
        if left in (first, "any") and right in (second, "any")
    }
    return results | {"string"} if operator == "+" and "any" in (left, right) else results
