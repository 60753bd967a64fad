"""Tells a misspelt or misplaced key, which is refused, from one of the user's own, which is kept."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from levels.errors import Note
from levels.intent import INTENT_KEYS, is_intent
from levels.yaml_file import Key, YamlFile

# A key like `date: 3 May` is one letter from `gate`, but what it holds shows that it is no slip.
_HOLD_KEYS = {"physics", "platforms", "saws", "bands", "mapping", "linked", "gate", "classic", "dynamics"}
_HOLD_KEYS |= {"legend", "enemies", "waypoints"}
_WAY_TO_WIN = re.compile("goal|collect_|defeat_")  # `wind: 3` and `min: easy` are no slips
_HOLD_ONE_VALUE = {"version", "game", "dialect", "name", "tag"}
_OFTEN_THE_USERS = {"name"}  # one letter from `game`
_IF_OWN = "If it is a key of your own, give it another name."


def _bare(key: str) -> str:
    return re.sub(r"[\s_-]", "", re.split("[:=]", key)[0]).lower()


def _is_one_edit_apart(first: str, second: str) -> bool:
    """Or equal. An edit adds, drops or changes a letter, or swaps two neighbours (Damerau-Levenshtein)."""
    while first[:1] == second[:1] != "":
        first, second = first[1:], second[1:]
    return first[1:] in (second, second[1:]) or first == second[1:] or first == second[1::-1] + second[2:]


def _holds_keys(value: Any) -> bool:
    return any(isinstance(it, dict) for it in (value if isinstance(value, list) else [value]))


def could_be(name: str, value: Any) -> bool:
    if name == "win":
        return isinstance(value, str) and bool(_WAY_TO_WIN.match(value))
    if name in INTENT_KEYS:
        return is_intent(name, value)
    if name in _HOLD_KEYS:
        return _holds_keys(value) or value is None or (isinstance(value, str) and bool(re.search("[a-z][:=]", value)))
    return name not in _HOLD_ONE_VALUE or not isinstance(value, list | dict)


def refuse_a_slip(source: YamlFile, keys: Sequence[Key], value: Any, known: Iterable[str]) -> None:
    """For the key at this path, which is not known. Case, spaces, `-` and `_` count for nothing."""
    key = str(keys[-1])
    near = [it for it in known if it != key and _is_one_edit_apart(_bare(key), _bare(it)) and could_be(it, value)]
    if near and key not in _OFTEN_THE_USERS:
        name = min(near, key=lambda it: _bare(it) != _bare(key))
        remedy = "Put a space after each colon." if key.startswith(f"{name}:") else f"Did you mean '{name}'?"
        raise source.error(keys, f"'{key}' is not a setting", f"{remedy} {_IF_OWN}")


def notes_on_own_keys(
    source: YamlFile, known: Collection[str], homes: Mapping[str, str], quiet: Collection[str] = ()
) -> list[Note]:
    """Checks a file's top-level keys. `homes` says where each key belongs that we read in some other place."""
    misplaced = {_bare(name): name for name in homes if name not in known}
    known = [it for it in known if it not in INTENT_KEYS or it not in source.data or is_intent(it, source.data[it])]
    others = {key: value for key, value in source.data.items() if key not in known and key not in quiet}
    for key, value in others.items():
        if (name := misplaced.get(_bare(key))) and could_be(name, value):
            raise source.error([key], f"'{key}' does nothing here", f"Put '{name}' {homes[name]}. {_IF_OWN}")
        refuse_a_slip(source, [key], value, known)
    return [note_on_own_key(source, key) for key in others]


def note_on_own_key(source: YamlFile, key: str) -> Note:
    return source.note([key], f"'{key}' is ignored, as a key of your own.")
