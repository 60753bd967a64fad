"""What was open when the studio last ran. None of it is work, so a damaged file is ignored."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, ValidationError

from evolution.settings.personas import Persona
from levels.files import write_atomically
from levels.portable import PortableLevel
from levels.shapes import Box
from levels.yaml_file import FORMAT_VERSION, FormatVersion, Strict
from studio.files.recovery import RecoveryCopy
from studio.model.stored_stamp import StoredStamp

FILE_NAME = "session-1.json"  # the number is the format's version


class SavedPin(Strict):
    """What a pinned probe was made from. Its result is looked up or made again, so it is never an older release's."""

    written: RecoveryCopy  # the level as it was written, for Restore
    level: PortableLevel  # and as it was played, with its project's physics of that time
    preset: str
    personas: list[Persona]
    stretch: Box | None
    when: str


class SavedTab(Strict):
    path: Path
    overrides: dict[Annotated[str, Field(pattern="^(game|dialect|config)$")], str] = {}  # as a `LevelFile`'s
    is_in_front: bool = False
    pin: SavedPin | None = None


class Session(Strict):
    version: FormatVersion = FORMAT_VERSION
    tabs: list[SavedTab] = []
    stamps: dict[str, dict[int, StoredStamp]] = {}  # by game and slot

    @classmethod
    def read(cls, state_folder: Path) -> Self:
        with suppress(OSError, ValidationError):
            return cls.model_validate_json((state_folder / FILE_NAME).read_bytes())
        return cls()

    def write(self, state_folder: Path) -> None:
        with suppress(OSError, ValueError):  # a full disk, or a path that is not text
            write_atomically(state_folder / FILE_NAME, self.model_dump_json().encode())
