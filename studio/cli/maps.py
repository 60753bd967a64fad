"""The commands for maps that other editors made."""

import re
from pathlib import Path
from typing import Annotated, Any

from rich.console import RenderableType
from rich.text import Text
from typer import Argument, Option

from engines.registry import GAMES
from evolution.probing import pipeline
from evolution.results.store import Store
from evolution.routes.missing_moves import moves_that_win
from evolution.settings.presets import find_preset
from levels.discovery import maps_in
from levels.errors import InputError, suggest
from levels.file_names import as_spelt, check_output, listing_once
from levels.files import reporting_failure
from levels.level import Rulebook
from levels.link import game_for, own_of, rules_of, tiles_for
from levels.link_saving import save_mapping
from levels.map_drift import maps_of
from levels.maps.addresses import file_of, map_at
from levels.maps.composing import compose, with_own
from levels.maps.items import Item, items_of
from levels.maps.model import MapLevel
from levels.maps.proposals import corrected, likely_game, proposed
from levels.maps.reading import check_is_map, read_map
from levels.maps.rules import Own, Rules, plain_name, within
from levels.maps.targets import choices_for, rules_for, targets_of
from levels.own_tiles import ENEMIES
from levels.project import Project, levels_in
from levels.saving import save_level
from levels.text_grid import rows_of
from levels.yaml_file import checked
from studio.cli import tables
from studio.cli.options import AsJson, Dialect, Force, GameOption, report
from studio.cli.session import load, load_one, session
from studio.cli.terminal import show
from studio.report.tiled import write_tmx
from studio.wording import VERDICTS

Maps = Annotated[
    list[Path], Argument(help="Maps, or a folder of them. One level of a file that holds several is world.ldtk/NAME.")
]


def _read(paths: list[Path], game: str | None) -> tuple[list[MapLevel], Project | None, str]:
    paths = [map_at(as_spelt(Path(), it)) for it in paths]
    files = [file for it in paths for file in (maps_in(it) or [it] if it.is_dir() else [it])]
    for file in files:
        check_is_map(file)
    with listing_once():
        levels = [read_map(it) for it in dict.fromkeys(level for file in files for level in levels_in(file))]
    project = Project.containing(files[0])
    return levels, project, game_for(levels[0], project, game, GAMES) or likely_game(levels, GAMES)


def _in_words(targets: set[str | None]) -> str | None:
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
        "remarks": composed.remarks,
    }


def _item(item: Item, rules: Rules, proposal: Rules) -> dict[str, Any]:
    return {
        "section": item.section,
        "key": item.key,
        "name": item.thing.label,
        "count": item.amount,
        "layers": item.layers,
        "mapped": (mapped := _in_words(item.targets(rules))),
        "proposed": None if mapped else _in_words(item.targets(proposal)),
        "is_a_guess": item.is_guessed(proposal),
    }


def _describe(levels: list[MapLevel], project: Project | None, game: str, as_json: bool = False) -> None:
    rulebook = tiles_for(levels[0], project, game, GAMES).rulebook
    shared = proposed(levels, rules_of(project), rulebook, maps_of(project))
    own = own_of(project, levels[0].path) if len(levels) == 1 else None
    rules, proposal = (rules_for(levels[0], it, rulebook, own) for it in (rules_of(project), shared))
    items = [_item(it, rules, proposal) for it in items_of(levels, proposal)]
    items = [it for it in items if it["section"] != "edges" or it["mapped"] or it["proposed"]]
    described = [_level(level, shared, project, game) for level in levels]
    rows: list[Any] = [
        [
            *(str(it[key] or "") for key in ("section", "key", "name", "count", "mapped", "proposed")),
            "guess" * it["is_a_guess"],
        ]
        for it in items
    ]
    sizes: list[Any] = [[it["path"], f"{it['columns']} × {it['rows']}"] for it in described]
    parts: list[RenderableType] = [
        tables.table(["Level", "Tiles"], sizes),
        "",
        tables.table(["Section", "Key", "Name", "Count", "Mapped to", "Proposed", ""], rows),
        Text(f"\nThe tiles of {game}: {', '.join(targets_of(rulebook))}."),
    ]
    report(as_json, {"game": game, "levels": described, "items": items, "targets": targets_of(rulebook)}, *parts)


def inspect(paths: Maps, game: GameOption = None, as_json: AsJson = False) -> None:
    """List a map's levels and all that can be mapped, with what it is mapped to, or what we would propose."""
    _describe(*_read(paths, game), as_json)


def _sections_of(name: str, items: list[Item], rulebook: Rulebook) -> set[str]:
    """In which a rule of this name would apply to something. The map's own names come before ours."""
    found = {it.section for it in items if it.key == name}
    for item in (it for it in items if it.is_about_things and not found & {"layers", "classes"}):
        keys = [(item.thing.section, item.thing.key), *(("classes", it) for it in item.thing.names)]
        found |= {
            section for section, key in keys if section and name in (key, *(within(key, it) for it in item.layers))
        }
    found |= {"physics"} if name in rulebook.settings.model_fields.keys() - {ENEMIES} else set()
    return found - {"edges", "units", "physics"} or found


def _ruled(rules: Rules, text: str, items: list[Item], rulebook: Rulebook) -> Rules:
    name, _, typed = (part.strip() for part in text.rpartition("="))
    found = _sections_of(name, items, rulebook)
    if not found:
        raise InputError(
            f"the map has nothing called '{name or text}'", "Write --map KEY=TILE; `playprobe inspect` lists the keys."
        )
    for section in sorted(found):
        target, known = plain_name(typed), choices_for(section, rulebook)
        if section == "physics":
            target = getattr(checked(rulebook.settings, {name: typed}), name)
        elif target not in known:
            problem = (
                f"'{name}' cannot be '{target}'"
                if section in ("edges", "units")
                else f"the game has no tile '{target}'"
            )
            raise InputError(problem, suggest(target, known))
        rules = rules.with_rule(section, name, target)
    return rules


def _spelt_out(text: str, items: list[Item]) -> list[str]:
    """`terrain:40-43=one_way` stands for each tile in that range that the maps use."""
    if not (found := re.fullmatch(r"\s*(.+:)(\d{1,9})-(\d{1,9})\s*(=[^=]*)", text)):
        return [text]
    sheet, first, last, target = found.groups()
    numbers = {it.thing.key.removeprefix(sheet) for it in items if it.thing.key.startswith(sheet)}
    return [
        f"{sheet}{it}{target}" for it in sorted(numbers) if it.isdecimal() and int(first) <= int(it) <= int(last)
    ] or [text]


def _place(text: str) -> Any:
    if not (found := re.fullmatch(r"\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*", text)):
        raise InputError(f"'{text}' is not a place", "Write X,Y in whole tiles, such as 12,3.")
    return found.groups()


def link(
    paths: Maps,
    rule: Annotated[
        list[str] | None, Option("--map", metavar="KEY=TILE", help="Overrule a proposal. Repeat for more.")
    ] = None,
    only_here: Annotated[bool, Option("--only-here", help="Keep each --map for these levels alone.")] = False,
    confirm: Annotated[bool, Option("--confirm", help="You have checked the guesses, and they are right.")] = False,
    solve: Annotated[
        bool, Option("--solve", help="Then solve each level, and name the moves that would win any other.")
    ] = False,
    spawn: Annotated[str | None, Option(metavar="X,Y", help="In the map's own tiles.")] = None,
    goal: Annotated[list[str] | None, Option(metavar="X,Y", help="Repeat for more.")] = None,
    game: GameOption = None,
) -> None:
    """Save a map's mapping in its project, beginning one if need be. What has no rule yet gets our proposal."""
    levels, project, game = _read(paths, game)
    rulebook = tiles_for(levels[0], project, game, GAMES).rulebook
    if (spawn or goal) and len(levels) > 1:
        raise InputError("a spawn or goal is for one level", f"Name one, as in {levels[0].path.as_posix()}.")
    rules = proposed(levels, rules_of(project), rulebook, maps_of(project))
    places = ({"spawn": _place(spawn)} if spawn else {}) | ({"goal": list(map(_place, goal))} if goal else {})
    owns = {level.path: checked(Own, dict(own_of(project, level.path)) | places) for level in levels}
    chosen = Rules()
    for typed in rule or ():
        items = items_of(levels, rules.under(chosen))
        for text in _spelt_out(typed, items):
            chosen = _ruled(chosen, text, items, rulebook)
    if only_here:
        owns = {path: own.with_rules(chosen) for path, own in owns.items()}
    elif rule:
        rules = corrected(levels, rules_of(project), chosen, rulebook, list(maps_of(project)))
    if confirm:
        rules = rules.confirmed(it for item in items_of(levels, rules) for it in item.rules(rules))
    for level in levels if places else ():
        own = owns[level.path]
        for remark in with_own(compose(level, rules, rulebook, own), rulebook.legend, own)[1]:
            raise InputError(remark.rstrip("."), "Choose an open tile.", level.path)
    saved = save_mapping(project, game, rules, owns, GAMES)
    _describe(levels, saved, game)
    disabled = ", ".join(it.title for it in saved.entries if not it.enabled)
    show(
        Text(
            f"Saved in {saved.source.path}."
            + f" Disabled until they can be played, which takes a spawn and a goal: {disabled}." * bool(disabled)
            + " Correct any wrong guess with --map, and then accept the rest with --confirm."
            * bool(saved.options.mapping.guesses)
        ),
    )
    if solve:
        enabled = {it.resolve() for it in saved.enabled_levels()}
        _solve([it.path for it in levels if it.path.resolve() in enabled])


def _solve(paths: list[Path]) -> None:
    levels, rows = load(paths, None, None), list[Any]()
    with session({it.game for it in levels}, len(levels), 1) as work:
        for level in levels:
            work.begin(level.path.name)
            solution, _ = pipeline.solve(
                env := level.env(), find_preset("quick").solver_steps, work.context, Store(fresh=True)
            )
            moves = () if solution.win else moves_that_win(env.level, work.context)
            settings = (f"{name}={str(value).lower()}" for it in moves for name, value in it.turned_on.items())
            rows.append([str(level.path), VERDICTS[solution.verdict], ", ".join(settings)])
    show("", tables.table(["Level", "Verdict", "Would be won with any one of"], rows))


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
