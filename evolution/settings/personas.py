"""Personas: kinds of player, each a YAML file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field, model_validator

from engines.game import Game
from engines.registry import GAMES
from engines.state import FRAMES_PER_SECOND
from levels.errors import suggest
from levels.files import write_atomically
from levels.yaml_edit import edited_file, plain
from levels.yaml_file import FORMAT_VERSION, FormatVersion, Strict, YamlFile

USUAL_PERSONAS = ("novice", "experienced", "speedrunner")
# They count only once they are changed, since a persona's random numbers and its baselines come from its fields.
NEWER_FIELDS = "first_sight", "sparing", "reaction_ms", "inattention", "inattention_ms", "pauses", "skill_spread"
CONTROL_FIELDS = "never", "always", "sparing"
FRAMES_PER_MS = FRAMES_PER_SECOND / 1000

Style = TypeVar("Style", bound=Strict)


class ClassicPersona(Strict):
    """The persona as PEAK defines it, for the `classic` preset."""

    never: tuple[str, ...] = ("sprint",)
    always: tuple[str, ...] = ()
    sense_frames: int = Field(1, ge=1, le=60)
    bonus_per_second_left: float = Field(0, ge=0, le=1000)
    bonus_for_all_pickups: float = Field(0, ge=0, le=100_000)


class Persona(Strict):
    version: FormatVersion = FORMAT_VERSION
    name: str = Field("", max_length=60, description="The file's name unless given")
    description: str = ""
    colour: str = Field(
        "#f0e442", pattern=r"^#[0-9a-fA-F]{6}$", description="Such as #56b4e9; in a file, put it in quotes"
    )
    never: tuple[str, ...] = Field((), description="Controls that it does not use")
    always: tuple[str, ...] = Field((), description="Controls that it holds down")
    timing_error_ms: float = Field(35, ge=0, le=200, description="Standard deviation of each press and release")
    aim_error: float = Field(0.3, ge=0, le=3, description="Tiles by which it misjudges a landing: a standard deviation")
    thinking_ms: float = Field(50, ge=10, le=500, description="Time between decisions")
    lapse_chance: float = Field(0.02, ge=0, le=1, description="Share of presses with three times the error")
    caution: float = Field(1, ge=0, le=10, description="How far it goes round to avoid a risky leap")
    haste: float = Field(0.1, ge=0, le=1, description="What speed is worth beside surviving")
    greed: float = Field(0, ge=0, le=1, description="What pickups are worth beside surviving")
    first_sight: bool = Field(False, description="It has not practised, and knows only what the camera has shown it")
    sparing: tuple[str, ...] = Field((), description="Controls that it uses only for a leap that is safer with them")
    reaction_ms: float = Field(
        0, ge=0, le=1000, description="At first sight: from a thing's coming on screen to acting on it"
    )
    inattention: float = Field(
        0, ge=0, le=120, description="Times a minute that it stops deciding, and holds what it holds"
    )
    inattention_ms: float = Field(400, ge=20, le=3000, description="How long that lasts")
    pauses: float = Field(0, ge=0, le=90, description="Seconds that it stops to look at leaps, for a minute of moving")
    skill_spread: float = Field(
        0, ge=0, le=3, description="How much its errors differ between attempts, as people's do"
    )
    classic: ClassicPersona = ClassicPersona()
    games: dict[str, dict[str, Any]] = Field({}, description="By game: the settings that only it has")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if both := set(self.never) & set(self.always):
            raise ValueError(f"'{min(both)}' is in both never and always")
        return self

    @property
    def play(self) -> str:
        """All that decides how it plays, but for its style in one game, and nothing that only labels it."""
        unchanged = {it for it in NEWER_FIELDS if getattr(self, it) == Persona.model_fields[it].default}
        return self.model_dump_json(exclude={"version", "name", "description", "colour", "games", *unchanged})

    @property
    def is_a_crowd(self) -> bool:
        """Each of its attempts is by another player."""
        return self.skill_spread > 0

    def style(self, game: Game, model: type[Style]) -> Style:
        return model.model_validate(self.games.get(game.name, {}))


def rated_personas(personas: Sequence[Persona]) -> list[Persona]:
    """Those that a level's difficulty counts."""
    return [it for it in personas if not it.first_sight] or list(personas)


def load_persona(path: Path) -> Persona:
    source = YamlFile(path)
    persona = source.read(Persona)
    known = {control.name for game in GAMES.values() for control in game.controls}
    for under, part in (([], persona), (["classic"], persona.classic)):
        for key in CONTROL_FIELDS:
            for index, name in enumerate(getattr(part, key, ())):
                if name not in known:
                    raise source.error([*under, key, index], f"there is no control '{name}'", suggest(name, known))
    for name in persona.games:
        if name not in GAMES:
            raise source.error(["games", name], f"there is no game '{name}'", suggest(name, GAMES))
    return persona.model_copy(update={"name": persona.name or path.stem})


def save_persona(path: Path, persona: Persona) -> None:
    old = load_persona(path) if path.exists() else Persona()
    changes = {
        name: value for name, value in persona.model_dump().items() if getattr(persona, name) != getattr(old, name)
    }
    write_atomically(
        path, edited_file(path, lambda root: root.update({name: plain(it) for name, it in changes.items()}))
    )
