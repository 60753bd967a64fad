"""Fits a persona to a project's own plays, saves it, and finds where it still differs from people."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from engines.environment import Environment
from engines.game import Game
from evolution.jobs import JobContext, Progress
from evolution.people.disagreement import Disagreement, disagreements
from evolution.people.plays import Play, PlayedLevel
from evolution.people.store import PlayStore
from evolution.people.summary import PEOPLE, YOU, People, store_of, summarise
from evolution.probing.persona_files import NEWCOMER, choose_personas, project_personas, user_personas, usual_of
from evolution.probing.pipeline import Prober
from evolution.results.model import PersonaResult
from evolution.results.store import Store
from evolution.settings.personas import Persona, load_persona, save_persona
from evolution.settings.presets import PRESETS
from evolution.warm_up import warm_up
from levels.errors import InputError
from levels.file_names import find, plain_name, yaml_names
from levels.level import Level
from levels.project import Project
from levels.saving import editable

if TYPE_CHECKING:
    from evolution.people.calibration import Calibration

NAME, COLOUR = "calibrated", "#a7a0ff"
MARK = "Fitted by `playprobe calibrate`"  # begins the description of a persona that may be fitted again
LEAST_OLDER_PLAYS = 5  # of one version; fewer are not worth the time that a level takes


class Compared(NamedTuple):
    """People and the fitted persona, on a level as it is now."""

    played: PlayedLevel
    people: People
    bot: PersonaResult
    places: list[Disagreement]


class OwnPersona(NamedTuple):
    calibration: "Calibration"
    start: Persona
    path: Path
    plays: int
    older: int  # of those
    levels: list[Compared]


class TooFewPlays(NamedTuple):
    plays: int
    needed: int
    own: int  # the designer's attempts, if they were left out


class _Version(NamedTuple):
    played: PlayedLevel
    level: Level
    plays: list[Play]

    @property
    def is_older(self) -> bool:
        return self.level is not self.played.level

    @property
    def whole(self) -> list[Play]:
        return [it for it in self.plays if it.is_from_spawn]


def _older_level(played: PlayedLevel, version: str, stores: Sequence[PlayStore]) -> Level | None:
    for portable in filter(None, (it.level_of(version) for it in stores)):
        with suppress(InputError):
            level = portable.level(played.level.rulebook.for_settings({}))
            return Environment(level).level if level.fingerprint == version else None
    return None


def _versions(played: PlayedLevel, sources: Sequence[str]) -> Iterator[_Version]:
    """An older version's plays are as good as any, for the level as it then was."""
    stores, by_version = [store_of(who, played) for who in sources], dict[str, list[Play]]()
    for store in stores:
        for play in store.plays(store.groups(played)):
            by_version.setdefault(play.version, []).append(play)
    for version, plays in by_version.items():
        if version == played.level.fingerprint:
            yield _Version(played, played.level, plays)
        elif len(plays) >= LEAST_OLDER_PLAYS and (level := _older_level(played, version, stores)):
            yield _Version(played, level, plays)


def _file_for(name: str, project: Project | None, may_replace: bool) -> Path:
    """In the project if there is one to change, and otherwise among the user's personas."""
    folder = project_personas(own) if (own := editable(project)) else user_personas()
    path = find(folder, *yaml_names(plain_name(name))) or folder / f"{plain_name(name)}.yaml"
    if path.exists() and not may_replace and not load_persona(path).description.startswith(MARK):
        raise InputError("this persona is your own", "Rename it, or choose another name with --name.", path)
    return path


def _compare(versions: Sequence[_Version], persona: Persona, context: JobContext) -> Iterator[Compared]:
    prober = Prober([persona], PRESETS["standard"], None, JobContext(context.executor, stop=context.stop), Store())
    for number, it in enumerate(versions):
        context.report(Progress("Comparing people with the fit", number / len(versions)))
        env = Environment(it.level)
        people, bot = summarise(env, PEOPLE, it.plays), prober.probe(env).personas[persona.name]
        yield Compared(it.played, people, bot, disagreements(people, bot))


def fit_own_persona(
    levels: Sequence[PlayedLevel],
    context: JobContext,
    with_own: bool = False,
    name: str = NAME,
    may_replace: bool = False,
    seed: int = 0,
) -> OwnPersona | TooFewPlays:
    """For the game with the most plays, if the levels are of several."""
    from evolution.people.calibration import LEAST_PLAYS, Observed, calibrate  # scipy is slow to load

    path, sources = _file_for(name, levels[0].project, may_replace), (PEOPLE, YOU) if with_own else (PEOPLE,)
    versions, counts = [it for played in levels for it in _versions(played, sources) if it.whole], Counter[str]()
    for it in versions:
        counts[it.level.rulebook.name] += len(it.whole)
    game_name, count = next(iter(counts.most_common(1)), ("", 0))
    if count < LEAST_PLAYS:
        own = 0 if with_own else sum(len(it.whole) for played in levels for it in _versions(played, [YOU]))
        return TooFewPlays(count, LEAST_PLAYS, own)
    versions, observed = [it for it in versions if it.level.rulebook.name == game_name], []
    for it in versions:
        x, y, seconds = np.array([(play.x, play.y, play.seconds) for play in it.whole], float).T
        won = np.array([play.outcome == "won" for play in it.whole])
        observed.append(Observed(it.level, won, np.column_stack([x, y]), seconds))
    warm_up(game := cast(Game, versions[0].level.rulebook.for_settings({})), context)
    start = usual_of(choose_personas(game, [NEWCOMER] * game.is_side_view))
    calibration = calibrate(start, observed, context, seed)
    labels = {"name": path.stem, "colour": COLOUR, "description": f"{MARK} to {count:,} plays."}
    persona = calibration.persona.model_copy(update=labels)
    compared = list(_compare([it for it in versions if not it.is_older], persona, context))
    save_persona(path, persona)
    older = sum(len(it.whole) for it in versions if it.is_older)
    return OwnPersona(calibration._replace(persona=persona), start, path, count, older, compared)
