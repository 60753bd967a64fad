"""The commands for people's plays: recording, importing and listing them, and fitting a persona to them."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Exit, Option

from engines.environment import Environment
from evolution.people.importing import import_plays
from evolution.people.log_positions import LogUnits
from evolution.people.own_persona import NAME, TooFewPlays, fit_own_persona
from evolution.people.plays import PlayedLevel
from evolution.people.store import PlayStore
from evolution.people.summary import PEOPLE, YOU, people_of
from evolution.people.tester_files import SUFFIX, TesterFile
from evolution.training.planning import folder_name
from levels.errors import InputError
from levels.maps.addresses import file_of
from levels.saving import is_shipped
from studio.cli import tables
from studio.cli.options import AsJson, Dialect, Force, GameOption, Seed, Workers, report
from studio.cli.session import load, read, session
from studio.cli.terminal import tell
from studio.report import calibrations
from studio.report import people as words
from studio.startup import open_tester_window

ProjectArgument = Annotated[Path, Argument(help="A project, a folder of levels, or one level.", show_default=False)]


class Way(StrEnum):
    down = "down"
    up = "up"


def played_levels(path: Path, game: str | None, dialect: str | None) -> list[PlayedLevel]:
    return [PlayedLevel.of(file) for _, file in read([path], game, dialect)]


def play(
    project: ProjectArgument,
    output: Annotated[
        Path | None, Option("-o", "--output", help="The file to add the plays to.", show_default=f"PROJECT{SUFFIX}")
    ] = None,
    game: GameOption = None,
    dialect: Dialect = None,
) -> None:
    """For a tester: the game alone, level after level. The plays go to a file to send back."""
    files = [file for _, file in load([project], game, dialect)]
    title = files[0].project.name if files[0].project and len(files) > 1 else file_of(project).resolve().stem
    if is_shipped(path := output or Path(folder_name(title) + SUFFIX)):
        raise InputError("this folder is part of Playprobe", "Name a file elsewhere with -o.", path)
    status = open_tester_window(title, files, plays := TesterFile(path))
    tell(f"{words.counted(plays.count)} added to {path}." + " Please send that file back." * bool(plays.count))
    raise Exit(status)


def import_files(
    project: ProjectArgument,
    files: Annotated[list[Path], Argument(help="Testers' files, or your game's CSV files.", show_default=False)],
    tile_size: Annotated[
        float | None, Option(min=0.001, max=4096, help="Pixels to a tile, if a CSV file's positions are pixels.")
    ] = None,
    y: Annotated[Way | None, Option("--y", help="The way in which a CSV file's y grows.", show_default="down")] = None,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Add testers' plays, or those logged by your real game, to a project."""
    levels, units = played_levels(project, game, dialect), LogUnits(tile_size, y.value if y else None)
    with session((), 1, 1) as work:
        imported = import_plays(files, levels, units, work.context)
    lines = (Text(line) for it in imported for line in words.import_lines(it))
    report(as_json, {"files": [words.import_document(it) for it in imported]}, *lines)


def _forget(levels: Sequence[PlayedLevel], store: PlayStore, what: str) -> None:
    if what == "mine":
        for played in levels:
            PlayStore.own().forget(played)
    elif what.isdecimal():
        store.forget_import(int(what))
    else:
        raise InputError(f"there is no import '{what}'", "Give an import's number, or 'mine' for your own attempts.")


def plays(
    project: ProjectArgument,
    forget: Annotated[
        str | None, Option(metavar="IMPORT", help="Delete the plays of the import with this number, or 'mine'.")
    ] = None,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """How people have done on each level, and which files were imported."""
    levels = played_levels(project, game, dialect)
    store = PlayStore.imported(levels[0].project)
    if forget is not None:
        _forget(levels, store, forget)
    envs, imports = (Environment(it.level) for it in levels), store.imports()
    found = [(it, people_of(it, env, PEOPLE) + people_of(it, env, YOU)) for it, env in zip(levels, envs, strict=True)]
    document = {"levels": [words.level_document(*it) for it in found], "imports": [it._asdict() for it in imports]}
    sheets = [words.levels_sheet(found), *[words.imports_sheet(imports)] * bool(imports)]
    report(as_json, document, *map(tables.sheet, sheets))


def calibrate(
    project: ProjectArgument,
    name: Annotated[str, Option(help="The persona to save.")] = NAME,
    own: Annotated[bool, Option("--own", help="Count your own attempts in the studio too.")] = False,
    force: Force = False,
    seed: Seed = None,
    workers: Workers = None,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Fit a persona to the project's plays, test it on plays left out, and list where people and bots disagree."""
    levels = played_levels(project, game, dialect)
    with session((), 1, workers) as work:
        found = fit_own_persona(levels, work.context, own, name, force, seed or 0)
    if isinstance(found, TooFewPlays):
        report(as_json, calibrations.document(found), Text(calibrations.too_few(found, "add --own")))
        return
    words_first = Text(calibrations.conclusion(found), "bold"), *map(Text, calibrations.remarks(found)), Text()
    sheets = calibrations.rates_sheet(found), calibrations.places_sheet(found)
    report(as_json, calibrations.document(found), *words_first, *map(tables.sheet, sheets))
