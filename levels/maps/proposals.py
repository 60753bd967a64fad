"""Guesses a mapping from the names in a map. What has no telling name is left for the designer."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from levels.legend import Role
from levels.level import MovingPlatform, Rulebook
from levels.maps.composing import GAME_PROPERTY, rules_for, target_of, targets_of
from levels.maps.model import Layer, MapLevel, Thing
from levels.maps.rules import IGNORE, UNMAPPED, Rules

# The first that fits wins. Each is a tile's name, or else stands for the game's first tile of a role.
MEANINGS: dict[str | Role, str] = {
    IGNORE: "background bg backdrop deco decor decoration detail parallax shadow foreground fg sky cloud camera light",
    Role.SPAWN: "player hero start playerstart startpoint",
    Role.GOAL: "goal exit finish flagpole levelend",
    "ladder": "ladder vine rope climb climbable",
    "spikes": "spike hazard lava acid kill death deadly damage danger trap thorn",
    "spring": "spring bounce bouncer trampoline",
    Role.ENEMY: "enemy enemie mob monster slime baddie",
    Role.PICKUP: "coin gem pickup item chest collectible collectable ring treasure",
    "one_way": "oneway semisolid jumpthrough passthrough",
    "stone": "stone rock",
    Role.SOLID: "ground wall solid collision collide collider dirt terrain floor block grass brick platform",
}
AMBIGUOUS = {"spawn": Role.SPAWN, "spawnpoint": Role.SPAWN}  # unless it is an enemy's
DOUBTFUL = {"moving", "checkpoint", "respawn"}  # what only looks like a platform, a goal or a spawn
FAR_AWAY = {"background", "bg", "backdrop", "parallax"}  # a layer in which even spikes are only a picture


class Item(NamedTuple):
    """One thing that a rule can be about."""

    section: str
    key: str
    thing: Thing
    amount: int
    layers: list[str]


def _words(texts: Iterable[str]) -> set[str]:
    """Singular, and also joined to their neighbours, so that `OneWay` and `one_way` are alike."""
    words = [it.lower() for text in texts for it in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)]
    joined = [*words, *map(str.__add__, words, words[1:])]
    return {*joined, *(word.removesuffix("s") for word in joined)}


def _meant(rulebook: Rulebook, name: str, hints: Iterable[str] = ()) -> str | None:
    if (plain := name.lower().replace(" ", "_")) in targets_of(rulebook):
        return plain
    for words in (_words([name]), _words(hints)):
        meanings = [meaning for meaning, known in MEANINGS.items() if not words.isdisjoint(known.split())]
        if words & DOUBTFUL or (IGNORE in meanings and meanings[1:]):
            return None
        for meaning in [*meanings, *(role for word, role in AMBIGUOUS.items() if word in words)][:1]:
            meaning = Role.SOLID if meaning == "stone" and meaning not in rulebook.legend.codes else meaning
            fitting = (it.name for it in rulebook.legend.tiles if meaning in (it.name, it.role))
            return IGNORE if meaning == IGNORE else next(fitting, None)
    return None


def items_of(levels: Sequence[MapLevel]) -> list[Item]:
    """Layers first. A tile with a class is listed under it, since one rule then serves all of its kind."""
    found: dict[tuple[str, str], Item] = {}
    for layer in (layer for level in levels for layer in reversed(level.layers)):
        counts = layer.counts
        own = [
            ("classes", it.class_name, it, n) if it.class_name else (it.section, it.key, it, n)
            for it, n in counts.items()
        ]
        for section, key, thing, amount in [("layers", layer.name, Thing(), sum(counts.values())), *own]:
            if section and amount:
                old = found.get((section, key), Item(section, key, thing, 0, []))
                found[section, key] = old._replace(
                    amount=old.amount + amount, layers=[*dict.fromkeys([*old.layers, layer.name])]
                )
    return sorted(found.values(), key=lambda it: ["layers", "values", "classes", "tiles"].index(it.section))


def _of_a_thing(rulebook: Rulebook, thing: Thing) -> str | None:
    return _meant(rulebook, thing.label or thing.class_name, thing.hints)


def _of_a_layer(rulebook: Rulebook, layer: Layer, is_the_only_one: bool) -> str | None:
    """An IntGrid's name says nothing of its values: one of them may be water."""
    meant, solid = IGNORE if layer.kind == "art" else _meant(rulebook, layer.name), _meant(rulebook, "solid")
    if meant == IGNORE:
        is_in_play = any(_of_a_thing(rulebook, it) not in (None, IGNORE, solid) for it in layer.counts)
        return None if is_in_play and not _words([layer.name]) & FAR_AWAY else IGNORE
    if layer.kind == "values" or (layer.kind == "objects" and all(it.class_name for it in layer.counts)):
        return None
    return meant or (solid if layer.kind == "tiles" and is_the_only_one else None)


def _rule_about(thing: Thing) -> tuple[str, str]:
    return ("classes", thing.class_name) if thing.class_name else (thing.section, thing.key)


def _playable(rules: Rules, levels: Sequence[MapLevel], rulebook: Rulebook) -> Rules:
    """Without those about these levels that name another game's tiles."""
    for item in items_of(levels):
        if getattr(rules, item.section).get(item.key) not in (None, "air", UNMAPPED, *targets_of(rulebook)):
            rules = rules.with_rule(item.section, item.key, None)
    return rules


def _guesses(level: MapLevel, rules: Rules, rulebook: Rulebook) -> Iterator[tuple[str, str, str]]:
    """Each a section, a key and a target."""
    grids = [
        it for it in level.layers if it.kind in ("tiles", "values") and it.cells and _meant(rulebook, it.name) != IGNORE
    ]
    for layer in level.layers:
        unmapped = [thing for thing in layer.counts if target_of(rules, layer.name, thing) is None]
        usual = rules.of_layer(layer.name)
        is_guessed = usual is None and (usual := _of_a_layer(rulebook, layer, len(grids) == 1)) is not None
        if usual and is_guessed and layer.counts and (unmapped or usual == IGNORE):
            yield "layers", layer.name, usual
        for thing in unmapped if usual != IGNORE else ():
            (section, key), meant = _rule_about(thing), _of_a_thing(rulebook, thing)
            # Spikes have collision shapes too, so that hint gives way to the layer.
            is_only_a_shape = usual and not thing.class_name and meant == _meant(rulebook, "solid")
            if (
                section
                and not is_only_a_shape
                and (target := meant or (UNMAPPED if usual and thing.class_name else None))
            ):
                yield section, key, target


def proposed(levels: Sequence[MapLevel], rules: Rules, rulebook: Rulebook, others: Iterable[MapLevel] = ()) -> Rules:
    """`rules`, with more for what they leave unmapped. None changes what the project's `others` already play as."""
    own = {level.path.resolve() for level in levels}
    settled: dict[tuple[str, str], set[str]] = {}
    for layer in (layer for other in others if other.path.resolve() not in own for layer in other.layers):
        for thing in layer.counts:
            if (target := target_of(rules, layer.name, thing)) and rules.of_layer(layer.name) != IGNORE:
                for about in (_rule_about(thing), ("layers", layer.name)):
                    settled.setdefault(about, set()).add(target)
    made = rules = _playable(rules, levels, rulebook)
    for level in levels:
        for section, key, target in _guesses(level, rules_for(level, rules, rulebook), rulebook):
            is_harmless = settled.get((section, key), set()) <= {target} or (section == "layers" and target != IGNORE)
            if is_harmless and getattr(made, section).get(key) in (None, UNMAPPED):
                made = made.with_rule(section, key, target)
    return made


def likely_game(levels: Sequence[MapLevel], rulebooks: Mapping[str, Rulebook]) -> str:
    """The one that the map names, or else the first platform game that has a tile for the most of it."""
    if (named := str(levels[0].properties.get(GAME_PROPERTY))) in rulebooks:
        return named

    def fit(name: str) -> tuple[bool, int]:
        rules = proposed(levels, Rules(), rulebooks[name])
        return MovingPlatform in rulebooks[name].moving_parts, sum(
            it != UNMAPPED for _, section in rules for it in section.values()
        )

    return max(rulebooks, key=fit)
