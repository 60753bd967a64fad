"""Questions about files."""

from contextlib import suppress
from pathlib import Path

from pydantic import Field
from PySide6.QtWidgets import QFileDialog, QWidget

from engines.registry import GAMES
from levels.dialect import NATIVE, dialect_names
from levels.errors import InputError
from levels.file_names import yaml_names
from levels.level_file import LevelFile, UnknownGameError, open_level
from levels.maps.addresses import SUFFIXES, file_of
from levels.peak.config import config_names
from levels.project import PROJECT_STEM, Project
from levels.saving import editable, is_shipped
from levels.yaml_file import Strict
from studio import widgets
from studio.forms import edit_in_dialog
from studio.model.document import Document
from studio.model.moves import moves_of

LEVEL_FILTER = "Levels (*.txt)"


class _Reading(Strict):
    game: str = Field(description="The game that the level is made for")
    dialect: str = Field(description="Which set of characters the file uses for its tiles")


def open_asking(
    parent: QWidget, path: Path, game: str | None, dialect: str | None, config: str | None
) -> LevelFile | None:
    """Asks for the game and dialect when nothing names them, proposing a pair that can read the file."""
    try:
        return open_level(path, GAMES, game, dialect, config)
    except UnknownGameError:
        pairs = [(name, reading) for reading in ([dialect] if dialect else dialect_names()) for name in GAMES]
    readable, playable = [], []
    # A game with every tile can read almost any file, so it comes last.
    for pair in sorted(pairs, key=lambda it: bool(moves_of(GAMES[it[0]]))):
        with suppress(InputError):
            file = open_level(path, GAMES, *pair)
            readable.append(pair)
            file.level()
            playable.append(pair)
    game, dialect = (playable or readable or [(next(iter(GAMES)), dialect or NATIVE)])[0]
    opened: list[LevelFile] = []
    edit_in_dialog(
        parent,
        f"Which game is {path.name} for?",
        _Reading(game=game, dialect=dialect),
        lambda chosen: opened.append(open_level(path, GAMES, chosen.game, chosen.dialect)),
        choices={"game": list(GAMES), "dialect": dialect_names()},
    )
    return opened[0] if opened else None


def usual_folder(project: Project | None, recent: list[Path]) -> Path:
    if project := editable(project):
        return project.folder
    return next((path if path.is_dir() else file_of(path).parent for path in recent), Path.home())


def ask_what_to_open(parent: QWidget, folder: Path) -> list[Path]:
    names = [*(f"*{suffix}" for suffix in (".txt", *SUFFIXES)), *yaml_names(PROJECT_STEM), *config_names()]
    kinds = f"Levels, maps and projects ({' '.join(names)});;All files (*)"
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, "Open", str(folder), kinds)[0]]


def ask_where_to_save(parent: QWidget, document: Document, folder: Path) -> Path | None:
    is_own = document.path is not None and not document.file.link and not is_shipped(document.path)
    proposal = document.path if is_own else folder / f"{document.name}.txt"
    dialog = QFileDialog(
        parent, "Save as" if is_own or document.path is None else "Save a copy", str(proposal), LEVEL_FILTER
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("txt")
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen and with_suffix(parent, chosen)


def with_suffix(parent: QWidget, path: Path, suffix: str = ".txt") -> Path | None:
    """Qt takes the `.2` of `world1.2` for a suffix. Levels named so would all share `world1.yaml`."""
    if path.suffix.lower() == suffix:
        return path
    path = path.with_name(path.name + suffix)
    is_refused = path.exists() and widgets.ask(parent, f"{path.name} exists.", "Replace it", "Cancel") == "Cancel"
    return None if is_refused else path


def ask_for_a_folder(parent: QWidget, folder: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, "Choose or create the project's folder", str(folder))
    return Path(name) if name else None
