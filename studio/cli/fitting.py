"""The command that matches the physics to a real game."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple, cast

from rich.console import RenderableType
from rich.text import Text
from typer import Argument, Option

from engines.game import Game
from engines.registry import GAMES
from evolution.fitting import fit as fitting
from evolution.fitting.engine_numbers import Numbers, Units, has_movement, settings_from, units_of, with_followers
from evolution.fitting.recording import read_recording
from levels.errors import InputError, suggest
from levels.file_names import check_output
from levels.files import reporting_failure, write_atomically
from levels.level import Settings
from levels.level_file import LevelFile, list_levels
from levels.link_saving import save_own
from levels.project import Project, is_project_file, project_file_in
from levels.saving import editable, save_level, save_project_settings
from levels.yaml_file import checked
from studio.cli.options import AsJson, Dialect, Force, GameOption, report
from studio.cli.session import session
from studio.cli.tables import table
from studio.report import fits

USUAL_GAME = "custom"
WORST_JUMPS = 5
UNITS, NUMBERS = "Your game's units", "Your game's own numbers"


def _number(help: str) -> Any:
    return Option(help=help, rich_help_panel=NUMBERS, show_default=False)


class _Target(NamedTuple):
    """Whose physics are matched: a project's, one level's, or with neither a game's defaults."""

    game: Game
    settings: dict[str, Any]
    file: LevelFile | None = None  # the level, or the project's first
    project: Project | None = None

    def save(self, changes: dict[str, Any]) -> Path:
        if self.project:
            with reporting_failure(self.project.source.path):
                save_project_settings(self.project, changes)
            return self.project.source.path
        assert self.file and self.file.path
        draft = replace(self.file.draft, settings={**self.file.draft.settings, **changes})
        with reporting_failure(self.file.path):
            save_own(self.file, draft) if self.file.link else save_level(self.file, draft, self.file.path)
        return self.file.path


def _game_named(name: str) -> Game:
    if name.lower() not in GAMES:
        raise InputError(f"there is no game '{name}'", suggest(name, GAMES))
    return GAMES[name.lower()]


def _target(path: Path | None, game: str | None, dialect: str | None) -> _Target:
    if path is None and not project_file_in(Path()):
        file = LevelFile.from_text(".", _game_named(game or USUAL_GAME), *[dialect] if dialect else [])
        return _Target(cast(Game, file.rulebook), file.base_settings)
    path = path or Path()
    if path.is_dir() or is_project_file(path):
        project = Project.load(path if path.is_dir() else path.parent)
        with suppress(InputError):  # its physics can be set before any level opens
            file = list_levels(path, GAMES, game, dialect)[0].open()
            return _Target(cast(Game, file.rulebook), file.inherited_settings, file, project)
        rules = _game_named(game or project.options.game or USUAL_GAME)
        return _Target(rules, project.options.settings_of(rules), None, project)
    first, *others = list_levels(path, GAMES, game, dialect)
    if others:
        raise InputError(f"this holds {len(others) + 1} levels", f"Name its project, or one like {first.path}.", path)
    file = first.open()
    return _Target(cast(Game, file.rulebook), {**file.inherited_settings, **file.draft.settings}, file)


def _check_saving(target: _Target) -> None:
    project = target.project or (target.file and target.file.project)
    if not (target.project or target.file):
        raise InputError("there is nowhere to save", "Name a project or a level with --for.")
    if project and not editable(project) and (target.project or project.is_ours):
        raise InputError("this project comes with Playprobe, and is never changed", "Save a copy of it first.")


def _check_picture(path: Path, target: _Target, recordings: list[Path], force: bool) -> None:
    if path.suffix.lower() != ".png" or not recordings:
        raise InputError("the picture is a PNG of a recording", "Name a recording, and a file that ends in .png.", path)
    if path.resolve() in {it.resolve() for it in (*recordings, *(target.file.belongings if target.file else ()))}:
        raise InputError("this file is part of a level, and is never replaced", "Choose another name.", path)
    check_output(path, force)


def _readable(found: fitting.Fit, is_fitted: bool) -> list[RenderableType]:
    errors = fits.error_rows(*[found.before] * is_fitted, found.after)
    parts: list[RenderableType] = [Text(fits.verdict(found.after, is_fitted), "bold"), ""]
    parts += [
        table(fits.ERROR_HEADINGS if is_fitted else [fits.ERROR_HEADINGS[0], "Now"], [[*it] for it in errors]),
        "",
    ]
    if worst := found.after.worst_first[:WORST_JUMPS]:
        parts += [table(["Worst jumps", *fits.JUMP_HEADINGS[1:]], [[*fits.jump_row(it)] for it in worst]), ""]
    if found.changes:
        parts += [table(fits.SETTING_HEADINGS, [[*it] for it in fits.setting_rows(found)]), ""]
    return [*parts, *map(Text, fits.remarks(found))]


def _as_yaml(changes: dict[str, Any], settings: Settings) -> Text:
    lines = [f"  {name}: {str(changes[name]).lower()}" for name in type(settings).model_fields if name in changes]
    return Text("\n".join(["physics:", *lines]))


def fit(
    recordings: Annotated[
        list[Path] | None, Argument(help="CSV files of time, position and buttons, from the real game.")
    ] = None,
    target_path: Annotated[
        Path | None, Option("--for", help="The project or level; by default, the project in this folder.")
    ] = None,
    save: Annotated[bool, Option("--save", help="Write the settings there.")] = False,
    measure: Annotated[bool, Option("--measure", help="Only give the error of the physics as they are.")] = False,
    out: Annotated[Path | None, Option("--out", "-o", help="A PNG in which to draw both paths.")] = None,
    tile_size: Annotated[
        float | None, Option(help="Pixels to a tile, or 1; by default, the map's.", rich_help_panel=UNITS)
    ] = None,
    fps: Annotated[float | None, Option(help="Steps of its physics in a second.", rich_help_panel=UNITS)] = None,
    per_frame: Annotated[
        bool, Option("--per-frame", help="The numbers are per frame, not per second.", rich_help_panel=UNITS)
    ] = False,
    first_step: Annotated[
        str | None,
        Option(help="A jump's first frame: after-gravity, full-speed (as in Godot) or exact.", rich_help_panel=UNITS),
    ] = None,
    jump_speed: Annotated[float | None, _number("At take-off.")] = None,
    gravity: Annotated[float | None, _number("While rising.")] = None,
    falling_gravity: Annotated[float | None, _number("If it is not the gravity.")] = None,
    fall_cap: Annotated[float | None, _number("The fastest fall.")] = None,
    air_jump_speed: Annotated[float | None, _number("If it is not the jump speed.")] = None,
    walk_speed: Annotated[float | None, _number("The top speed.")] = None,
    run_speed: Annotated[float | None, _number("With sprint held, if there is a sprint.")] = None,
    acceleration: Annotated[float | None, _number("inf, if speed changes at once.")] = None,
    friction: Annotated[float | None, _number("With nothing held, if it is not the acceleration.")] = None,
    skid: Annotated[float | None, _number("When turning round, if it is not the acceleration.")] = None,
    air_acceleration: Annotated[float | None, _number("If it is not the acceleration.")] = None,
    air_friction: Annotated[float | None, _number("If it is not the friction.")] = None,
    body_width: Annotated[float | None, _number("Of the player's collision box.")] = None,
    body_height: Annotated[float | None, _number("Of the player's collision box.")] = None,
    game: GameOption = None,
    dialect: Dialect = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Match the physics to your own game: from a recording of it, from its own numbers, or both."""
    typed = {name: it for name, it in locals().items() if name in Numbers.model_fields and it is not None}
    if not (recordings or typed):
        raise InputError("there is nothing to fit to", "Name a recording, or give numbers such as --gravity 900.")
    target = _target(target_path, game, dialect)
    if not has_movement(target.game):
        raise InputError(f"the player of {target.game.name} does not run and jump", "Choose a side-view game.")
    if save:
        _check_saving(target)
    if out:
        _check_picture(out, target, recordings or [], force)
    told = {"tile_size": tile_size, "frame_rate": fps, "first_step": first_step and first_step.replace("-", " ")}
    known = units_of(target.file) | {name: it for name, it in told.items() if it is not None}
    units = checked(Units, known | {"per": "frame" if per_frame else "second"})
    if typed and "tile_size" not in known:
        raise InputError("the size of a tile is not known", "Give the pixels to a tile, as with --tile-size 16.")
    model = target.game.settings
    changes = settings_from(with_followers(typed), units, checked(model, target.settings)) if typed else {}
    try:
        settings, document, parts = checked(model, target.settings | changes), {}, []
    except InputError as error:
        remedy = "Check --tile-size, and give --per-frame only if the numbers are per frame."
        raise InputError(f"with these numbers, {error.problem}", remedy) from error
    if recordings:
        read = [read_recording(path, units.tile_size if "tile_size" in known else None, fps) for path in recordings]
        with session([target.game], 1, 1) as work:
            if measure:
                found = fitting.measure(read, target.game, settings)
            else:
                found = fitting.fit(read, target.game, settings, work.context)
        changes, document, parts = changes | found.changes, fits.document(found), _readable(found, not measure)
        if out:
            from studio.report.fit_picture import fit_picture  # matplotlib takes half a second to load

            with reporting_failure(out):
                write_atomically(out, fit_picture(found.after, not measure))
    saved = target.save(changes) if save and changes else None
    if typed:
        parts.append(_as_yaml(changes, settings))
    if changes:
        parts.append(
            Text(
                f"Saved {'in' if target.project else 'for'} {saved}"
                if saved
                else "Nothing was saved. Add --save to keep these.",
                "dim",
            )
        )
    report(as_json, {"game": target.game.name, "physics": changes, "saved": saved and str(saved)} | document, *parts)
