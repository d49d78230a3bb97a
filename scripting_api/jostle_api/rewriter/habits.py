"""What people write by habit from other languages or word processors, and Lua's spelling of it."""

import unicodedata

_POWER = "write '^'"
_DIFFERS = "write '~='"
_QUOTES = "write a straight quote, \" or '"

SYMBOLS = {
    "!=": _DIFFERS,
    "!==": _DIFFERS,
    "<>": _DIFFERS,
    "===": "write '=='",
    "&&": "write 'and'",
    "||": "write 'or'",
    "!": "write 'not'",
    "//": "a comment starts with '--', and math.floor(a / b) divides to a whole number",
    "/*": "write a long comment as --[[ ... ]]",
    "**": _POWER,
    "++": "write '+= 1'",
    "%=": "write 'x = x % y'",
    "^=": "write 'x = x ^ y'",
    ":=": "write '='",
    "=>": "write '>=' to compare, or 'function(x) ... end' for a function",
    "&": "write 'and', or bit.band(a, b) for bits",
    "|": "write 'or', or bit.bor(a, b) for bits",
    "~": "write 'not' or '~=', or bit.bxor(a, b) and bit.bnot(a) for bits",
    "<<": "write bit.lshift(a, n)",
    ">>": "write bit.rshift(a, n)",
    "?": "write 'condition and a or b'",
    "`": _QUOTES,
    "≠": _DIFFERS,
    "≤": "write '<='",
    "≥": "write '>='",
    "×": "write '*'",
    "÷": "write '/'",
    "…": "write '...'",
    **dict.fromkeys("−–—", "write '-', or '--' for a comment"),
    **dict.fromkeys("“”„‘’‚«»", _QUOTES),
    **{wide: f"write '{unicodedata.normalize('NFKC', wide)}'" for wide in "（），；：＝"},
}

# Words that Lua takes for names, found where a statement should start.
WORDS = {
    "continue": "write 'goto continue', and put '::continue::' at the end of the loop",
    **dict.fromkeys(("elif", "elsif"), "write 'elseif'"),
    **dict.fromkeys(("var", "let", "const"), "write 'local'"),
    **dict.fromkeys(("def", "fn", "func"), "write 'function'"),
    **dict.fromkeys(("endif", "endfor", "endwhile"), "write 'end'"),
    "import": 'write local name = require("name")',
}

# Lua's own tokens where another language would have them: (expected, found).
MIX_UPS = {
    ("'then'", "="): "write '==' to compare",
    ("'do'", "="): "write '==' to compare",
    ("')'", "="): "write '==' to compare; arguments have no names",
    ("'then'", "do"): "an 'if' takes 'then'",
    ("'do'", "then"): "a loop takes 'do'",
    ("'='", "=="): "write '=' to assign",
    ("a value", "["): "a list is written {1, 2, 3}",
    ("a statement", "#"): "a comment starts with '--'",
    ("a statement", "{"): "a block has no braces, and closes with 'end'",
    ("a statement", "}"): "a block has no braces, and closes with 'end'",
    ("a statement", "<"): "locals take no attributes such as <const>",
    ("a statement", ":"): "a block starts without a colon, and locals have no types",
    ("',' or '}'", ":"): "a field is written name = value",
}


def stray(text: str) -> str:
    """The message for a symbol that Lua does not have."""
    if text in SYMBOLS:
        return f"'{text}' is not Lua; {SYMBOLS[text]}"
    if text.isprintable():
        return f"'{text}' is not Lua"
    name = unicodedata.name(text, "control character").lower()
    return f"there is an invisible character here (U+{ord(text):04X}, {name}); delete it"
