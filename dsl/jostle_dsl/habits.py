"""Habits from other languages, and how behaviors spell the same thing."""

# These are read as what was meant, so that the rest of the file is still checked.
SYMBOLS = {
    "~=": "!=",
    "<>": "!=",
    "!==": "!=",
    "≠": "!=",
    "===": "==",
    "=<": "<=",
    "≤": "<=",
    "≥": ">=",
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    ":=": "=",
    "−": "-",
    "–": "-",
    "×": "*",
}
KEYWORDS = {
    "elseif": "elif",
    "elsif": "elif",
    "function": "fn",
    "func": "fn",
    "def": "fn",
    "local": "let",
    "goto": "go to",
    "foreach": "for",
    "behaviour": "behavior",
    "endif": "end",
    "import": "use",
    "towards": "toward",
}

NAMES = {
    "nil": "none",
    "null": "none",
    "None": "none",
    "undefined": "none",
    "True": "true",
    "False": "false",
    "this": "self",
    "node": "self",
    "len": "length",
    "tostring": "str",
    "tonumber": "num",
    "vec2": "vec",
    "vec3": "vec",
    "Vector2": "vec",
    "Vector3": "vec",
    "delta": "dt",
    "int": "floor",
    "float": "num",
}
LIBRARIES = {
    "math": "there is no `math`; its functions stand alone, as in `floor(x)`",
    "table": "there is no `table`; lists and maps have methods, as in `items.push(x)`",
    "params": "there is no `params`; a param is read by its own name",
    **dict.fromkeys(("pairs", "ipairs", "enumerate"), "write `for key, value in items`"),
    "range": "there is no `range`; write `for i in 0..n`",
}
LUA_ONLY = {
    "vec2": "write `(x, y)`",
    "vec3": "write `(x, y, z)`",
    "noderef": "write `param name: node? = none`",
}
METHODS = {
    "append": "push",
    "add": "push",
    "len": "length",
    "size": "length",
    "count": "length",
    "magnitude": "length",
    "includes": "contains",
    "index": "index_of",
    "strip": "trim",
}
TRIGGERS = {
    "update": "frame",
    "fixed_update": "tick",
    "ready": "start",
    "collision": "collide",
    "collision_enter": "collide",
    "collision_stay": "collide_stay",
    "collision_exit": "collide_exit",
}
TYPES = {"int": "number", "float": "number", "str": "string", "text": "string", "dict": "map"}

# These have no one-word cure.
ADVICE = {
    "**": "there is no `**`; write `pow(x, power)`",
    "^": "there is no `^`; write `pow(x, power)`",
    "++": "there is no `++`; write `+= 1`",
    "%=": "there is no `%=`; write `x = x % n`",
    "=>": "there is no `=>`; compare with `>=`, or declare a function with `fn`",
    ";": "there is no `;`; a statement ends at the end of its line",
    "/*": "a comment starts with `--`, not `/*`, and ends with its line",
    "//": "a comment starts with `--`, not `//`; to divide and round down, write `floor(a / b)`",
    "#": "a comment starts with `--`, not `#`; for a length, write `.length`",
}


def respell(habit: str, ours: str) -> str:
    return f"`{habit}` is written `{ours}` here"
