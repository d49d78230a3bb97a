"""Finds a name in the reference, in any spelling."""

from collections.abc import Sequence
from dataclasses import replace

from jostle.reference import Entry, Section
from jostle_physics.errors import BadValueError
from jostle_physics.spelling import did_you_mean, fold


def bare_name(entry: Entry) -> str:
    return entry.name.partition("(")[0]


def look_up(sections: Sequence[Section], name: str) -> list[Section]:
    """The sections that `name` is the topic of, and the others cut down to what it names."""
    wanted = fold(name.replace(":", ".").replace(" ", ""))
    found, known = [], []
    for section in sections:
        entries = []
        for entry in section.entries:
            names = _names(section, entry)
            known += names
            if wanted in map(fold, names):
                entries.append(entry)
        if entries:
            found.append(replace(section, entries=entries))
    if not found:
        advice = did_you_mean(name, known) or "; `jostle api` lists every name"
        raise BadValueError(f"nothing is called '{name}'{advice}")
    return found


def _names(section: Section, entry: Entry) -> list[str]:
    """`body.mass` answers to that, to `mass` and to `body`."""
    title = section.title.rpartition(": ")[2].lower().replace(" ", "_")
    topic = title.removesuffix("_fields").removesuffix("_methods")
    name = bare_name(entry)
    names = [name, *entry.aliases, title, topic]
    if "." in name:
        return [*names, *name.split(".")]
    return names if entry.signature else [*names, f"{topic}.{name}"]
