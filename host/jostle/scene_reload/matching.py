"""Decides which node of an edited scene is which node of the old one."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from jostle.scene import NodeSpec
from jostle.scene_reload.placed import Placed, roots_of

_BLANK = NodeSpec()
_OWN_FIELDS = ("position", "rotation", "scale", "color", "tags", "layer", "enabled", "process")
# Past this, namesakes that were all edited at once are paired in their order.
_MOST_COMPARISONS = 100_000

Pairs = Iterable[tuple[Placed, Placed]]


def match(old: Sequence[Placed], new: Sequence[Placed]) -> dict[Placed, Placed]:
    """The old node for each new one that has one."""
    # A name that only one node has finds it anywhere in the tree.
    old_names = _unique_names(old)
    found = {
        each: old_names[name] for name, each in _unique_names(new).items() if name in old_names
    }
    taken = set(found.values())

    def match_siblings(before: Sequence[Placed], after: Sequence[Placed]) -> None:
        for pairs in (_unedited, _namesakes, _renamed):
            before = [each for each in before if each not in taken]
            after = [each for each in after if each not in found]
            for was, now in pairs(before, after) if before and after else ():
                if was not in taken and now not in found:
                    found[now] = was
                    taken.add(was)

    match_siblings(list(roots_of(old)), list(roots_of(new)))
    for each in new:
        if each.children and each in found:
            match_siblings(found[each].children, each.children)
    return found


def _unique_names(placed: Sequence[Placed]) -> dict[str, Placed]:
    counts = Counter(each.spec.name for each in placed)
    counts[_BLANK.name] = 0
    return {each.spec.name: each for each in placed if counts[each.spec.name] == 1}


def _groups(
    before: Sequence[Placed], after: Sequence[Placed], key: Callable[[NodeSpec], Hashable]
) -> Iterable[tuple[list[Placed], list[Placed]]]:
    groups: dict[Hashable, tuple[list[Placed], list[Placed]]] = {}
    for side, placed in enumerate((before, after)):
        for each in placed:
            groups.setdefault(key(each.spec), ([], []))[side].append(each)
    return groups.values()


def _equal(
    before: Sequence[Placed], after: Sequence[Placed], key: Callable[[NodeSpec], Hashable]
) -> Pairs:
    for olds, news in _groups(before, after, key):
        yield from zip(olds, news, strict=False)


def _unedited(before: Sequence[Placed], after: Sequence[Placed]) -> Pairs:
    return _equal(before, after, lambda spec: spec)


def _renamed(before: Sequence[Placed], after: Sequence[Placed]) -> Pairs:
    return _equal(before, after, lambda spec: replace(spec, name="", children=()))


def _namesakes(before: Sequence[Placed], after: Sequence[Placed]) -> Pairs:
    """The most alike first. Unnamed nodes must have something in common."""
    for olds, news in _groups(before, after, lambda spec: spec.name):
        if len(olds) * len(news) > _MOST_COMPARISONS:
            yield from zip(olds, news, strict=False)
            continue
        traits = {each: set(_traits(each.spec)) for each in (*olds, *news)}
        ranked = []
        for (i, was), (j, now) in product(enumerate(olds), enumerate(news)):
            if traits[was] & traits[now] or now.spec.name != _BLANK.name:
                distance = (was.spec.position - now.spec.position).length()
                # Equal numbers were most likely edited where they stand.
                shift = abs(i - j) if len(olds) == len(news) else 0
                ranked.append((len(traits[was] ^ traits[now]), shift, distance, i, j))
        yield from ((olds[i], news[j]) for *_, i, j in sorted(ranked))


def _traits(spec: NodeSpec) -> Iterator[Hashable]:
    for name in _OWN_FIELDS:
        if getattr(spec, name) != getattr(_BLANK, name):
            yield name, getattr(spec, name)
    if not spec.components and not spec.scripts:
        yield "plain"
    for kind, given in spec.components.items():
        yield "component", kind
        yield from ((kind, name, repr(value)) for name, value in given.items())
    for script in spec.scripts:
        yield "script", script.file
        yield from ((script.file, name, repr(value)) for name, value in script.params.items())
    yield from (("data", key, repr(value)) for key, value in spec.data.items())
    yield from (("child", child.name) for child in spec.children)
