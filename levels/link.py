"""A map's level as its project has it mapped."""

import json
from collections import Counter
from collections.abc import Mapping
from os.path import relpath
from pathlib import Path
from posixpath import normpath
from typing import Any, NamedTuple

from levels.dialect import NATIVE
from levels.draft import Draft
from levels.errors import InputError, Note
from levels.file_names import folded
from levels.inheritance import SettingsLayer, layered_settings, project_layers
from levels.legend import Role, Tiles
from levels.level import MovingPlatform, Rulebook, Saw
from levels.maps.addresses import file_of
from levels.maps.composing import Composed, Unmapped, compose, keep_the_width, with_own
from levels.maps.evidence.readings import belies_its_layer
from levels.maps.model import MapLevel, Thing
from levels.maps.rules import IGNORE, NOTHING, SIDES, Own, Rule, Rules
from levels.maps.targets import GAME_PROPERTY, PLAIN_GROUND, rule_for, rules_for
from levels.naming import UnknownGameError, game_of
from levels.own_tiles import ENEMIES, OwnTiles, own_tiles
from levels.project import Project
from levels.sidecar import Given
from levels.yaml_file import checked

MOST_NAMED = 8  # things in one note


class Link(NamedTuple):
    composed: Composed
    sources: tuple[Path, ...]
    things: frozenset[Thing]
    settings: dict[str, Any]  # that the map itself holds, as one that we exported does
    level: MapLevel
    guesses: list[str]  # a sentence on each that the designer has yet to confirm
    misplaced: list[str]  # and on a spawn or goal of ours that the map has no room for


class Linked(NamedTuple):
    own_tiles: OwnTiles
    link: Link
    draft: Draft
    given: Given
    notes: list[Note]


def key_in(folder: Path, path: Path) -> str:
    return Path(relpath(path.resolve(), folder.resolve())).as_posix()


def folded_key(key: str) -> str:
    return folded(normpath(key.replace("\\", "/")))


def linked_key(project: Project, path: Path) -> str:
    """A level's key under `linked`, as it is typed there if it is there. Empty if another room still has its name."""
    key, renamed = key_in(project.folder, path), project.renamed
    if key in project.options.linked and key not in renamed:
        return key
    wanted = folded_key(key)
    found = (typed for typed in project.options.linked if folded_key(renamed.get(typed, typed)) == wanted)
    return next(found, "" if key in renamed else key)


def own_of(project: Project | None, path: Path) -> Own:
    return project.options.linked.get(linked_key(project, path), Own()) if project else Own()


def rules_of(project: Project | None) -> Rules:
    return project.options.mapping if project else Rules()


def game_for(
    level: MapLevel, project: Project | None, option: str | None, rulebooks: Mapping[str, Rulebook]
) -> str | None:
    own = option or own_of(project, level.path).game or level.properties.get(GAME_PROPERTY)
    return game_of(own and str(own), [project.source] if project else [], NATIVE, rulebooks)


def _exported(level: MapLevel) -> Mapping[str, Any]:
    return level.properties if GAME_PROPERTY in level.properties else {}


def tiles_for(level: MapLevel, project: Project | None, game: str, rulebooks: Mapping[str, Rulebook]) -> OwnTiles:
    """With the project's own enemies, and any that were exported with the map."""
    try:
        enemies = json.loads(_exported(level).get(ENEMIES, "{}"))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the property '{ENEMIES}' is not JSON", "Correct or remove it.", level.path) from error
    return own_tiles(rulebooks[game], rulebooks, project, enemies=enemies)


def _proposed_settings(rules: Rules, rulebook: Rulebook, tiles: Tiles) -> dict[str, Any]:
    """Its way to win is only for a level that has no goal."""
    unwanted = {ENEMIES, *["win"] * bool(rulebook.legend.where(tiles, Role.GOAL).any())}
    return {name: it for name, it in rules.physics.items() if name in rulebook.settings.model_fields.keys() - unwanted}


def _camera_of(level: MapLevel, rulebook: Rulebook) -> dict[str, Any]:
    stated = zip(("camera_width", "camera_height"), level.screen_tiles or (), strict=False)
    return {name: tiles for name, tiles in stated if name in rulebook.settings.model_fields}


def in_words(rule: Rule) -> str:
    target = str(rule.target).replace("_", " ")
    plays = "is left out" if rule.target in (IGNORE, NOTHING) else f"plays as {target}"
    return {
        "layers": f"the layer '{rule.key}' {plays}",
        "edges": f"the {target} is at the {rule.key}" + " edge" * (rule.key in SIDES),
        "units": f"'{rule.key}' is in {target}",
        "physics": f"{rule.key} is {str(rule.target).lower()}",
    }.get(rule.section, f"'{rule.key}' {plays}")


def on_guesses(guesses: list[Rule]) -> list[str]:
    """Layers and settings, which decide the most, are always named."""
    broad = [it for it in guesses if it.section in ("layers", "edges", "units", "physics")]
    others = [it for it in guesses if it not in broad]
    said = "; ".join(map(in_words, [*broad, *others[:MOST_NAMED]]))
    said += f"; and {len(others) - MOST_NAMED} more" * bool(others[MOST_NAMED:])
    return [f"Guessed: {said}. Confirm or correct that in the mapping."] if guesses else []


def on_unmapped(unmapped: list[Unmapped]) -> list[str]:
    layers, amounts = dict[str, list[str]](), Counter[tuple[str, str]]()
    for layer, thing, amount in unmapped:
        amounts[layer, str(thing)] += amount
    for (layer, name), amount in amounts.items():
        layers.setdefault(layer, []).append(f"{name} ×{amount:,}")
    return [
        f"Not mapped: {', '.join(things[:MOST_NAMED])}"
        + f" and {len(things) - MOST_NAMED} more" * bool(things[MOST_NAMED:])
        + f", in '{layer}'. The level is played without."
        for layer, things in layers.items()
    ]


def _on_plain_ground(composed: Composed, rules: Rules, rulebook: Rulebook) -> list[str]:
    """Such as the first spikes that are painted into a layer of ground."""
    by_layer = (it for it, target in composed.targets.items() if target in PLAIN_GROUND and it[1].names)
    odd = (
        it for it in by_layer if rule_for(rules, *it) == rules.layer_rule(it[0]) and belies_its_layer(rulebook, it[1])
    )
    return list({f"It has no rule of its own, so it plays as its layer's ground: {thing}.": None for _, thing in odd})


def linked(
    level: MapLevel,
    project: Project | None,
    game: str | None,
    rulebooks: Mapping[str, Rulebook],
    rules: Rules,
    own: Own,
) -> Linked:
    if (name := game_for(level, project, game, rulebooks)) is None:
        remedy = f"Open it in the studio, or run: playprobe link {file_of(level.path).name}"
        raise UnknownGameError("this map has no game or mapping yet", remedy, level.path)
    own_tiles = tiles_for(level, project, name, rulebooks)
    rulebook = own_tiles.rulebook
    composed = compose(level, rules, rulebook, own)
    settings = {
        key: it for key, it in _exported(level).items() if key in rulebook.settings.model_fields.keys() - {ENEMIES}
    }
    settings = checked(rulebook.settings, settings, level.path).model_dump(include=set(settings))
    tiles, misplaced = with_own(composed, rulebook.legend, own)
    keep_the_width(tiles, rulebook.legend)
    rules = rules_for(level, rules, rulebook, own)
    proposed = _proposed_settings(rules, rulebook, tiles)
    given = Given(
        settings=_camera_of(level, rulebook) | proposed,
        shapes=composed.shapes,
        platforms=tuple(it for it in composed.parts if isinstance(it, MovingPlatform)),
        saws=tuple(it for it in composed.parts if isinstance(it, Saw)),
    )
    physics = settings | own.physics
    layers, key_notes = project_layers(project, rulebook, rulebooks)
    if project:
        layers.append(SettingsLayer(project.source, ["linked", linked_key(project, level.path), "physics"], physics))
        physics = layered_settings(rulebook, {}, layers).model_dump(include=set(physics))
    draft = Draft(own_tiles.dialect.spell(tiles), physics, own.platforms, own.saws, waypoints=own.waypoints)
    overruled = {*physics, *(project.options.settings if project else ())}
    in_force = (Rule("physics", *it) for it in proposed.items() if it[0] not in overruled)
    guesses = on_guesses([*composed.guesses, *filter(rules.is_a_guess, in_force)])
    remarks = *composed.remarks, *_on_plain_ground(composed, rules, rulebook)
    notes = [Note(it, level.path) for it in (*misplaced, *on_unmapped(composed.unmapped), *guesses, *remarks)]
    things = {thing for layer in level.layers for thing in layer.counts}
    link = Link(composed, tuple(dict.fromkeys(level.sources)), frozenset(things), settings, level, guesses, misplaced)
    return Linked(own_tiles, link, draft.with_intent_of(own), given, notes + key_notes)
