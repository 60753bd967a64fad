"""The commands for Tiled maps and LDtk projects."""

import re
from pathlib import Path
from typing import Annotated, Any

from rich.console import RenderableType
from rich.text import Text
from typer import Argument, Option

from engines.registry import GAMES
from levels.errors import InputError, suggest
from levels.file_names import as_spelt, check_output
from levels.files import reporting_failure
from levels.link import game_for, own_of, rules_of, tiles_for
from levels.link_saving import save_mapping
from levels.map_drift import maps_of
from levels.maps.addresses import file_of, is_map
from levels.maps.composing import compose, rules_for, target_of, targets_of, with_own
from levels.maps.model import MapLevel
from levels.maps.proposals import Item, items_of, likely_game, proposed
from levels.maps.reading import levels_of, read_map
from levels.maps.rules import Own, Rules
from levels.project import Project
from levels.saving import save_level
from levels.text_grid import rows_of
from levels.yaml_file import checked
from studio.cli import tables
from studio.cli.options import AsJson, Dialect, Force, GameOption, report
from studio.cli.session import load_one
from studio.cli.terminal import show
from studio.report.tiled import write_tmx

Map = Annotated[Path, Argument(help="A Tiled map, an LDtk project, or one of its levels: world.ldtk/NAME.")]


def _read(path: Path, game: str | None) -> tuple[list[MapLevel], Project | None, str]:
    if not is_map(path := as_spelt(Path(), path)):
        raise InputError("this is not a map", "Name a .tmx, .tmj or .ldtk file.", path)
    levels, project = [read_map(it) for it in levels_of(path)], Project.containing(path)
    return levels, project, game_for(levels[0], project, game, GAMES) or likely_game(levels, GAMES)


def _target(rules: Rules, item: Item) -> str | None:
    if item.section == "layers":
        return rules.of_layer(item.key)
    targets = {target_of(rules, layer, item.thing) for layer in item.layers}
    return None if None in targets else " or ".join(sorted(map(str, targets)))


def _level(level: MapLevel, rules: Rules, project: Project | None, game: str) -> dict[str, Any]:
    own, (rulebook, dialect, _) = own_of(project, level.path), tiles_for(level, project, game, GAMES)
    composed = compose(level, rules, rulebook, own)
    rows, columns = composed.tiles.shape
    return {
        "name": level.path.stem,
        "path": str(level.path),
        "columns": columns,
        "rows": rows,
        "origin": composed.origin,
        "layers": [{"name": layer.name, "kind": layer.kind} for layer in level.layers],
        "grid": rows_of(dialect.spell(with_own(composed, rulebook.legend, own)[0])),
    }


def inspect(path: Map, game: GameOption = None, as_json: AsJson = False) -> None:
    """List a map's levels and all that can be mapped, with what it is mapped to, or what we would propose."""
    levels, project, game = _read(path, game)
    rulebook = tiles_for(levels[0], project, game, GAMES).rulebook
    rules = rules_for(levels[0], rules_of(project), rulebook)
    guessed = proposed(levels, rules, rulebook, maps_of(project))
    items = [
        {
            "section": item.section,
            "key": item.key,
            "name": item.thing.label,
            "count": item.amount,
            "layers": item.layers,
            "mapped": (mapped := _target(rules, item)),
            "proposed": None if mapped else _target(guessed, item),
        }
        for item in items_of(levels)
    ]
    described = [_level(level, guessed, project, game) for level in levels]
    rows: list[Any] = [
        [str(it[key] or "") for key in ("section", "key", "name", "count", "mapped", "proposed")] for it in items
    ]
    sizes: list[Any] = [[it["path"], f"{it['columns']} × {it['rows']}"] for it in described]
    parts: list[RenderableType] = [
        tables.table(["Level", "Tiles"], sizes),
        "",
        tables.table(["Section", "Key", "Name", "Count", "Mapped to", "Proposed"], rows),
        Text(f"\nThe tiles of {game}: {', '.join(targets_of(rulebook))}."),
    ]
    report(as_json, {"game": game, "levels": described, "items": items, "targets": targets_of(rulebook)}, *parts)


def _ruled(rules: Rules, text: str, items: list[Item], targets: list[str]) -> Rules:
    name, _, target = (part.strip() for part in text.rpartition("="))
    target = target.lower().replace(" ", "_")
    tiles = {it.thing.key: "tiles" for it in items if it.thing.section == "tiles"}
    sections = [it.section for it in items if it.key == name] or [tiles[key] for key in tiles if key == name]
    if not sections:
        raise InputError(
            f"the map has nothing called '{name or text}'", "Write --map KEY=TILE; `playprobe inspect` lists the keys."
        )
    if target not in targets:
        raise InputError(f"the game has no tile '{target}'", suggest(target, targets))
    for section in sections:
        rules = rules.with_rule(section, name, target)
    return rules


def _place(text: str) -> Any:
    if not (found := re.fullmatch(r"\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*", text)):
        raise InputError(f"'{text}' is not a place", "Write X,Y in whole tiles, such as 12,3.")
    return found.groups()


def link(
    path: Map,
    rule: Annotated[
        list[str] | None, Option("--map", metavar="KEY=TILE", help="Overrule a proposal. Repeat for more.")
    ] = None,
    spawn: Annotated[str | None, Option(metavar="X,Y", help="In the map's own tiles.")] = None,
    goal: Annotated[list[str] | None, Option(metavar="X,Y", help="Repeat for more.")] = None,
    game: GameOption = None,
) -> None:
    """Save a map's mapping in its project, beginning one if need be. What has no rule yet gets our proposal."""
    levels, project, game = _read(path, game)
    rulebook = tiles_for(levels[0], project, game, GAMES).rulebook
    if (spawn or goal) and len(levels) > 1:
        raise InputError("a spawn or goal is for one level", f"Name one, as in {path.name}/{levels[0].path.name}.")
    rules, items = proposed(levels, rules_of(project), rulebook, maps_of(project)), items_of(levels)
    for text in rule or ():
        rules = _ruled(rules, text, items, targets_of(rulebook))
    places = ({"spawn": _place(spawn)} if spawn else {}) | ({"goal": list(map(_place, goal))} if goal else {})
    owns = {level.path: checked(Own, dict(own_of(project, level.path)) | places) for level in levels}
    for level in levels if places else ():
        own = owns[level.path]
        for remark in with_own(compose(level, rules, rulebook, own), rulebook.legend, own)[1]:
            raise InputError(remark.rstrip("."), "Choose an open tile.", level.path)
    saved = save_mapping(project, game, rules, owns, GAMES)
    inspect(path, game)
    disabled = ", ".join(it.title for it in saved.entries if not it.enabled)
    show(
        Text(
            f"Saved in {saved.source.path}."
            + f" Disabled until they can be played, which takes a spawn and a goal: {disabled}." * bool(disabled)
        ),
    )


def convert(
    level: Annotated[Path, Argument(help="A level, or a mapped map's level.")],
    out: Annotated[Path, Argument(help="A new .txt level, or a new .tmx map.")],
    force: Force = False,
    game: GameOption = None,
    dialect: Dialect = None,
) -> None:
    """Copy a linked map to an ASCII level, or export a level for Tiled."""
    if out.suffix.lower() not in (".txt", ".tmx"):
        raise InputError("a level is converted to .txt or .tmx", "End the name in one of them.", out)
    if out.resolve() == file_of(as_spelt(Path(), level)).resolve():
        raise InputError("this file exists, and is the one to convert", "Choose another name.", out)
    check_output(out, force)
    file = load_one(level, game, dialect).file
    if out.suffix.lower() == ".tmx":
        write_tmx(file.level(), out)
    else:
        with reporting_failure(out):
            save_level(file, file.draft, out)
    show(Text(f"Wrote {out}"))
