"""What the custom properties of a tile, object or layer state, whichever editor they were typed in."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from levels.maps.model import Thing

Properties = Mapping[str, Any]

# Names are compared in lower case, without separators or a leading "is" or "has".
COLLIDES = {"collides", "collide", "collision", "collisions", "collidable", "collider", "solid", "blocked", "blocking"}
PASSABLE = {"passable", "nonsolid", "nocollide", "nocollision", "sensor"}
ONE_WAY = {"oneway", "onewayplatform", "onewaycollision", "jumpthrough", "jumpthru", "semisolid"}
KINDS = {"kind", "type", "class", "category", "tag", "tags", "role", "behavior", "behaviour", "collision"}
PROSE = {"text", "message", "dialog", "dialogue", "label", "title", "description", "comment", "note"}
SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NAME = re.compile(r"[^\W\d][\w-]{0,39}( [\w-]{1,20})?")  # a value that names something, unlike a sentence or a file


@lru_cache(maxsize=4096)
def words_in(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


def _plain(name: str) -> str:
    words = words_in(name)
    return "".join(words[words[:1] in (("is",), ("has",)) :])


def _switch(value: Any) -> bool | None:
    """Older files hold every value as text."""
    return SWITCHES.get(str(value).strip().lower()) if isinstance(value, str | int) else None


def _flattened(properties: Properties) -> Iterator[tuple[str, Any]]:
    """With the members of a class and the items of a list, one level deep."""
    for name, value in properties.items():
        if isinstance(value, dict):
            yield from value.items()
        else:
            yield from ((name, it) for it in (value if isinstance(value, list) else [value]))


def collides_in(properties: Properties) -> bool | None:
    for name, value in _flattened(properties):
        if (is_on := _switch(value)) is not None and _plain(name) in COLLIDES:
            return is_on
    is_passable = any(_switch(value) and _plain(name) in PASSABLE for name, value in _flattened(properties))
    return False if is_passable else None


def first_stated(*answers: bool | None) -> bool | None:
    return next((it for it in answers if it is not None), None)


def _flags(properties: Properties) -> list[str]:
    """A count or a speed of 1 is taken for true only under a name that we know for a switch."""
    return [
        name
        for name, value in _flattened(properties)
        if _switch(value) and (value not in (1, "1") or value is True or _plain(name) in COLLIDES | ONE_WAY)
    ]


def _named_values(properties: Properties) -> Iterator[tuple[str, str]]:
    for name, value in _flattened(properties):
        if isinstance(value, str) and _switch(value) is None and PROSE.isdisjoint(words_in(name)):
            parts = [it.strip() for it in value.split(",")]
            yield from ((name, it) for it in parts if all(map(_NAME.fullmatch, parts)))


def hints_in(properties: Properties) -> tuple[str, ...]:
    """The names of those that are true, and the values that are names."""
    return tuple(dict.fromkeys([*_flags(properties), *(value for _, value in _named_values(properties))]))


def is_one_way(*names: str) -> bool:
    return any(_plain(name) in ONE_WAY for name in names)


def described(thing: Thing, properties: Properties, *aliases: str) -> Thing:
    """With what the properties say of it.

    A value is an alias only if its property tells what the thing is: a door with `needs=key` is no key.
    """
    if not properties and not any(aliases):
        return thing
    kinds = (value for name, value in _named_values(properties) if not KINDS.isdisjoint(words_in(name)[-1:]))
    flags = (name for name in _flags(properties) if _plain(name) not in COLLIDES)
    names = dict.fromkeys([*aliases, *thing.aliases, *kinds, *flags])
    return thing._replace(
        aliases=tuple(name for name in names if name not in ("", thing.class_name)),
        hints=tuple(dict.fromkeys(thing.hints + hints_in(properties))),
        collides=first_stated(collides_in(properties), thing.collides),
    )
