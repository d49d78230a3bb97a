"""An edit changes nothing but its target, however the text is laid out."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from jostle.editing.json_text import JsonText
from jostle.editing.paths import drop, put, span_at
from jostle.files import decode, parse_json

GAPS = ["", "", " ", "\n", "\r\n\t", "\r", "\n  ", ' /* <note> ", ] */ ', " // <note> {,\r\n"]
KEYS = st.sampled_from(["a", "b", "é", "//", '"', "k,]"])
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, -2.5, "", "/* x */", "\\"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


def lay_out(value, random):
    def gap():
        return random.choice(GAPS)

    if isinstance(value, dict):
        entries = [f"{json.dumps(k)}{gap()}:{gap()}{lay_out(v, random)}" for k, v in value.items()]
    elif isinstance(value, list):
        entries = [lay_out(item, random) for item in value]
    else:
        return json.dumps(value)
    inside = ",".join(gap() + entry + gap() for entry in entries)
    inside += "," * (bool(entries) and random.random() < 0.5) + gap()
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


def containers(value, steps=()):
    if isinstance(value, dict | list):
        yield steps, value
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from containers(value[key], (*steps, key))


@given(st.dictionaries(KEYS, VALUES, max_size=4), VALUES, st.randoms(use_true_random=True))
def test_an_edit_changes_nothing_but_its_target(document, value, random):
    text = JsonText(lay_out(document, random))
    steps, container = random.choice(list(containers(document)))
    keys = list(container if isinstance(container, dict) else range(len(container)))
    action = random.choice(["add", "set", "remove"] if keys else ["add"])
    if action == "add":
        key = "new" if isinstance(container, dict) else None
        splices = text.append(span_at(text, steps), value, key)
        container.update(new=value) if key else container.append(value)
        start = end = 0
    else:
        key = random.choice(keys)
        target = span_at(text, (*steps, key))
        start, end = target.lead, target.end
        if action == "set":
            splices, container[key] = put(text, (*steps, key), value), value
        else:
            splices = drop(text, (*steps, key))
            del container[key]
    edited = text.spliced(splices).text
    assert parse_json(decode(edited.encode(), "s"), "s") == document
    for splice in splices:
        beyond = (text.text[at] for at in range(*splice[:2]) if not start <= at < end)
        assert re.fullmatch(r"\s*,?\s*", "".join(beyond))
    assert edited.count("<note>") >= (text.text[:start] + text.text[end:]).count("<note>")
