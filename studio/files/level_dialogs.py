"""Dialogs that make levels and projects, resize a level, or set a project's targets."""

from functools import partial
from typing import Any

from pydantic import Field, create_model
from PySide6.QtWidgets import QWidget

from engines.registry import GAMES
from levels.bands import Bands
from levels.level_file import LevelFile
from levels.own_tiles import own_tiles
from levels.project import Project
from levels.saving import create_project, editable, free_level_path, save_project_keys
from levels.text_grid import MOST_TILES_A_SIDE, check_size
from levels.yaml_file import Strict
from studio.files import file_dialogs
from studio.files.workspace import Workspace
from studio.forms import edit_in_dialog
from studio.model.current import Current
from studio.model.document import Document
from studio.model.messages import Messages
from studio.model.moves import Move, moves_of

FIRST_LEVEL = "level_1"


class NewLevel(Strict):
    name: str = Field("", description="The name of its file in the project")
    game: str
    columns: int = Field(44, ge=8, le=MOST_TILES_A_SIDE, title="Width", description="Tiles")
    rows: int = Field(15, ge=6, le=MOST_TILES_A_SIDE, title="Height", description="Tiles")


def _side(name: str) -> Any:
    help = "In tiles. A negative number removes tiles"
    return Field(0, ge=-MOST_TILES_A_SIDE, le=MOST_TILES_A_SIDE, title=f"Add {name}", description=help)


class Growth(Strict):
    left: int = _side("on the left")
    right: int = _side("on the right")
    top: int = _side("above")
    bottom: int = _side("below")


def make_level(workspace: Workspace, project: Project | None, wanted: NewLevel) -> None:
    """In a project it is saved at once; otherwise it is untitled."""
    check_size(wanted.columns, wanted.rows)
    path, game = project and free_level_path(project.folder, wanted.name), GAMES[wanted.game]
    text = game.blank_level(wanted.columns, wanted.rows)
    document = workspace.open_untitled(LevelFile.blank(text, game, own_tiles(game, GAMES, project)))
    if path:
        workspace.save_to(document, path)


def new_level(parent: QWidget, current: Current, workspace: Workspace) -> None:
    project = editable(current.project)
    proposal = NewLevel(game=current.game.name, name=f"level_{len(project.entries) + 1}" if project else "")
    names = [name for name in NewLevel.model_fields if project or name != "name"]
    edit_in_dialog(parent, "New level", proposal, partial(make_level, workspace, project), names, {"game": list(GAMES)})


def _flag(move: Move) -> str:
    return f"has_{move.name}"


def new_project(parent: QWidget, workspace: Workspace) -> None:
    """Levels already in the folder become the project's; an empty one gets a first level."""
    if (folder := file_dialogs.ask_for_a_folder(parent, file_dialogs.usual_folder(None, workspace.recent))) is None:
        return

    offers = {name: [it for it in moves_of(game) if it.turned_on] for name, game in GAMES.items()}
    games = sorted(GAMES, key=lambda name: not offers[name])
    flags: dict[str, Any] = {
        _flag(it): (bool, Field(False, title=it.title)) for moves in offers.values() for it in moves
    }
    help = f"Choose {games[0]} for a platformer of your own. Each of the others plays like one well-known game"
    model = create_model("NewProject", __base__=Strict, game=(str, Field(games[0], description=help)), **flags)

    def create(wanted: Any) -> None:
        moves = [it for it in offers[wanted.game] if getattr(wanted, _flag(it))]
        physics = {name: value for move in moves for name, value in move.turned_on.items()}
        project = create_project(folder.resolve(), wanted.game, physics)
        workspace.open(project.folder)
        if not project.entries:
            make_level(workspace, project, NewLevel(name=FIRST_LEVEL, game=wanted.game))

    edit_in_dialog(
        parent,
        f"New project in {folder.name}",
        model(),
        create,
        choices={"game": games},
        groups={"": ["game"], "Which moves does it have, besides running and jumping?": flags},
        hidden=lambda values: flags.keys() - set(map(_flag, offers[values["game"]])),
    )


def resize_level(parent: QWidget, document: Document) -> None:
    def resize(by: Growth) -> None:
        document.change("Resize", document.draft().resized(by.left, by.top, by.right, by.bottom, document.air))

    edit_in_dialog(parent, f"Resize from {document.bounds.right} × {document.bounds.bottom}", Growth(), resize)


def edit_bands(parent: QWidget, current: Current, messages: Messages) -> None:
    project = editable(current.level_project)
    if project is None:
        messages.status("Target bands belong to a project of your own. File > New Project makes one.")
        return
    ends = {
        f"{name}_{end}": value
        for name, band in project.options.bands
        for end, value in zip(("least", "most"), band, strict=True)
    }
    fields: dict[str, Any] = {name: (float, Field(value, ge=0, le=3600)) for name, value in ends.items()}

    def save(chosen: Strict) -> None:
        bands = Bands.model_validate(
            {name: (getattr(chosen, f"{name}_least"), getattr(chosen, f"{name}_most")) for name in Bands.model_fields}
        )
        save_project_keys(project, {"bands": bands.model_dump(exclude_defaults=True)})
        current.files_changed.emit()

    edit_in_dialog(parent, "Target bands", create_model("BandEnds", __base__=Strict, **fields)(), save)
