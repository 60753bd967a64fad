"""Writes lists of parts into YAML. Entries change where they stand, and so keep their comments and other keys."""

from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from ruamel.yaml.comments import CommentedMap, CommentedSeq

from levels.draft import Draft
from levels.errors import InputError
from levels.intent import ANNOTATION_KINDS, INTENT_KEYS, TARGETS, is_intent
from levels.level import CellPart, MovingPart, MovingPlatform, Saw, TileShape
from levels.yaml_edit import plain

Fields = Callable[[Any], dict[str, Any]]  # a part's keys; one whose value is None is to be absent
Pair = tuple[MovingPart | None, MovingPart | None]


def _shape(part: MovingPart) -> Hashable:
    """All that stays when rows or columns come and go before it."""
    return part.with_points(lambda point: (round(point[0] - part.start[0], 6), round(point[1] - part.start[1], 6)))


def _paired(
    old: Sequence[MovingPart], new: Sequence[MovingPart], likenesses: Sequence[Callable[[MovingPart], Hashable]]
) -> list[Pair]:
    """Which part became which, in order: by the first likeness, and the rest by the next."""
    if not likenesses:
        return list(zip_longest(old, new))
    matcher = SequenceMatcher(None, list(map(likenesses[0], old)), list(map(likenesses[0], new)))
    return [
        pair
        for tag, first, last, new_first, new_last in matcher.get_opcodes()
        for pair in _paired(old[first:last], new[new_first:new_last], () if tag == "equal" else likenesses[1:])
    ]


def _update(entry: CommentedMap, before: dict[str, Any], after: dict[str, Any]) -> None:
    for name, value in (dict.fromkeys(before) | after).items():
        if value is None:
            entry.pop(name, None)
        elif value != before.get(name):
            is_block = isinstance(entry.get(name), CommentedSeq) and not entry[name].fa.flow_style()
            if isinstance(value, list) and len(entry.get(name) or ()) == len(before.get(name) or ()) == len(value):
                # A coordinate that was read as at the level's edge stays as it was written, unless it has moved.
                value = [
                    was if new == old else new for was, old, new in zip(entry[name], before[name], value, strict=True)
                ]
            entry[name] = plain(value)
            if is_block:
                entry[name].fa.set_block_style()


def _unshare(listed: CommentedSeq) -> None:
    """An entry that is an alias of another, or merges one, gets its own values, so that an edit moves only one."""
    seen = set()
    for index, entry in enumerate(listed):
        if id(entry) in seen or getattr(entry, "merge", None):
            list.__setitem__(listed, index, plain(dict(entry)))
        seen.add(id(entry))


def rewrite(
    listed: CommentedSeq, slots: Sequence[int], old: Sequence[MovingPart], new: Sequence[MovingPart], fields: Fields
) -> None:
    """`slots` says where each old part stands in the list, which may hold other things too."""
    _unshare(listed)
    remaining, at = list(slots), len(listed)
    for before, after in reversed(_paired(old, new, (lambda part: part, _shape))):
        if before is None:
            listed.insert(at, plain({name: it for name, it in fields(after).items() if it is not None}))
            continue
        at = remaining.pop()
        if after is None:
            del listed[at]
        elif after != before:
            _update(listed[at], fields(before), fields(after))


def _own_fields(part: MovingPart) -> dict[str, Any]:
    if isinstance(part, CellPart):
        return part.model_dump() | {"start": None, "end": None}
    if isinstance(part, TileShape):
        return dict(part) | dict.fromkeys(name for name, it in part if it == TileShape.model_fields[name].default)
    if isinstance(part, MovingPlatform):
        usual = {name for name in part.path_fields if getattr(part, name) == MovingPlatform.model_fields[name].default}
        return dict(part) | dict.fromkeys(usual)
    return dict(part) | ({"end": None} if isinstance(part, Saw) and part.end == part.start else {})


def set_parts(root: CommentedMap, kind: type[MovingPart], before: Draft, draft: Draft) -> None:
    """In a sidecar of our own."""
    if before.parts(kind) != draft.parts(kind):
        listed = root[kind.key] = root.get(kind.key) or CommentedSeq()
        rewrite(listed, range(len(listed)), before.parts(kind), draft.parts(kind), _own_fields)
        if not listed:
            del root[kind.key]


def set_intent(root: CommentedMap, before: Draft, draft: Draft) -> None:
    for key in INTENT_KEYS:
        if getattr(before, key) != getattr(draft, key) and root.get(key) and not is_intent(key, root[key]):
            raise InputError(f"'{key}' is needed, and is a key of your own in the sidecar", "Give yours another name.")
    for kind in ANNOTATION_KINDS:
        set_parts(root, kind, before, draft)
    if before.targets != draft.targets:
        targets = root[TARGETS] = root.get(TARGETS) or CommentedMap()
        _update(targets, dict(before.targets), dict(draft.targets))
        if not targets:
            del root[TARGETS]
