"""The names in generated code. A user's local that looks like one is renamed, so none collide."""

import re

PREFIX = "_j_"
STEPS, EXCEEDED, PASS = PREFIX + "steps", PREFIX + "exceeded", PREFIX + "pass"
GLOBALS, LOCALS, BOUND = PREFIX + "globals", PREFIX + "locals", PREFIX + "bound"
WRITABLE = PREFIX + "writable"
OBJECT, KEY, RECEIVER = PREFIX + "object", PREFIX + "key", PREFIX + "receiver"
# How every chunk begins.
HEAD = (
    f"local {STEPS},{EXCEEDED},{PASS},{WRITABLE}=... "
    f"return function({GLOBALS},{LOCALS},{BOUND}) local {RECEIVER} return "
)

_ENCODED = re.compile(rf"{PREFIX}(name|global|local|field)_(\w+)")


def is_portable(name: str) -> bool:
    """Whether both VMs read this as a name."""
    return name.isascii() and name.isidentifier() and name != "goto"


def member(key: str) -> str:
    """The text that indexes a table by a name or a slot's key."""
    return f".{key}" if is_portable(key) else f'["{key}"]'


def variable(name: str) -> str:
    """The spelling of a label, or of a local that stays one."""
    if is_portable(name) and name != "_ENV" and not name.startswith(PREFIX):
        return name
    return encode("name", name)


def encode(kind: str, name: str) -> str:
    """A generated name that still tells an error message which of the user's it stands for."""
    return f"{PREFIX}{kind}_" + re.sub("[^A-Za-z0-9]", lambda char: f"_{ord(char[0]):x}_", name)


def decode(generated: str) -> tuple[str, str] | None:
    """The kind and the name that were given to `encode`."""
    match = _ENCODED.fullmatch(generated)
    if not match:
        return None
    return match[1], re.sub("_(10[0-9a-f]{4}|[0-9a-f]{1,5})_", _character, match[2])


def _character(code: re.Match[str]) -> str:
    return chr(int(code[1], 16))
