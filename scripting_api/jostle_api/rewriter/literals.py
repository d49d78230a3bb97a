"""Checks numbers and strings, and spells them so that LuaJIT and Lua 5.2 read the same value."""

import math
import re

_DECIMAL = re.compile(r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?([0-9]+))?")
_HEX = re.compile(r"0x(?:[0-9a-f]+(?:\.[0-9a-f]*)?|\.[0-9a-f]+)(?:p[+-]?([0-9]+))?")
_BINARY = re.compile(r"0b0*[01]{1,64}")
_FFI_SUFFIX = re.compile(r"(?:ull|llu|ll|i)\Z")
_ESCAPE = re.compile(
    r"\\(?:(?P<decimal>[0-9]{1,3})|x(?P<hex>[0-9a-fA-F]{2})|u\{(?P<unicode>[0-9a-fA-F]+)\}"
    r"|(?P<skip>z[ \t\n\f\v]*)|(?P<letter>.))",
    re.DOTALL,
)
_LETTERS = dict(zip("abfnrtv\\\"'\n", b"\a\b\f\n\r\t\v\\\"'\n", strict=True))
# LuaJIT refuses numerals that Lua 5.2 rounds to 0 or infinity; those within these sizes are safe.
_SAFE_DIGITS = 100
_SAFE_EXPONENT_DIGITS = 4


class LiteralError(Exception):
    """A fault at `offset` characters into a literal."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


def excerpt(text: str) -> str:
    """The start of a token, short enough to quote in a message."""
    line = text.partition("\n")[0]
    return text if line == text and len(text) <= 40 else line[:37] + "..."


def portable_number(text: str) -> str:
    lower = text.lower()
    if _BINARY.fullmatch(lower):
        return repr(float(int(lower, 2)))
    match = _DECIMAL.fullmatch(lower) or _HEX.fullmatch(lower)
    if not match:
        raise LiteralError(_number_fault(text))
    if len(text) <= _SAFE_DIGITS and len(match[1] or "") <= _SAFE_EXPONENT_DIGITS:
        return text
    try:
        value = float.fromhex(lower) if match.re is _HEX else float(lower)
    except OverflowError:
        value = math.inf
    return "1e999" if math.isinf(value) else repr(value)


def _number_fault(text: str) -> str:
    stem = _FFI_SUFFIX.sub("", text.lower())
    if any(form.fullmatch(stem) for form in (_DECIMAL, _HEX, _BINARY)):
        return (
            f"'{excerpt(text)}' is a 64-bit or imaginary number, which scripts do not have; "
            f"write {excerpt(text[: len(stem)])}"
        )
    advice = "; put a space between a number and '..'" if ".." in text else ""
    return f"'{excerpt(text)}' is not a number{advice}"


def portable_string(text: str) -> str:
    """The quoted string with each `\\u{…}`, which Lua 5.2 lacks, written as its bytes."""

    def respell(escape: re.Match[str]) -> str:
        value = _escaped_bytes(escape)
        return "".join(f"\\{byte:03}" for byte in value) if escape["unicode"] else escape[0]

    return _ESCAPE.sub(respell, text)


def string_value(text: str) -> str:
    """What a valid string literal of either kind stands for."""
    if text[0] == "[":
        bracket = text.index("[", 1) + 1
        return text[bracket:-bracket].removeprefix("\n")
    value, done = bytearray(), 1
    for escape in _ESCAPE.finditer(text):
        value += text[done : escape.start()].encode() + _escaped_bytes(escape)
        done = escape.end()
    return (value + text[done:-1].encode()).decode(errors="replace")


def _escaped_bytes(escape: re.Match[str]) -> bytes:
    try:
        if escape["decimal"]:
            return bytes([int(escape["decimal"])])
        if escape["hex"]:
            return bytes.fromhex(escape["hex"])
        if escape["unicode"]:
            return chr(int(escape["unicode"], 16)).encode()
        return b"" if escape["skip"] else bytes([_LETTERS[escape["letter"]]])
    except (ValueError, OverflowError):
        fault = "is not the code of a character"
    except KeyError:
        fault = {
            "x": "needs two hex digits, as in '\\x41'",
            "u": "needs hex digits in braces, as in '\\u{e9}'",
        }.get(escape["letter"], "is not an escape; write '\\\\' for a backslash")
    raise LiteralError(f"'{excerpt(escape[0])}' {fault}", escape.start())
