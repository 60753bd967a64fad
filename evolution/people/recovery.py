"""Does calibration find the settings of a hidden persona, from its plays alone?"""

import numpy as np

from engines.environment import Environment
from engines.registry import GAMES, env_of
from engines.state import FRAMES_PER_SECOND
from evolution.jobs import JobContext
from evolution.people.calibration import Observed, calibrate
from evolution.probing.persona_files import NEWCOMER, choose_personas
from evolution.probing.pipeline import Prober
from evolution.results.store import Store
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS
from levels.level_file import open_level
from levels.project import level_paths

GAME = "mario"
PLAYS = 200  # of each level
HIDDEN = (
    {"timing_error_ms": 25, "inattention": 2, "skill_spread": 0.5, "pauses": 10},
    {"timing_error_ms": 30, "inattention": 40, "skill_spread": 1.2, "pauses": 50},
    {"timing_error_ms": 100, "inattention": 5, "skill_spread": 1.5, "pauses": 25},
)


def plays_by(persona: Persona, env: Environment, count: int, seed: int, context: JobContext) -> Observed:
    """From an ordinary probe, so the persona has routes of its own."""
    preset = PRESETS["quick"].model_copy(update={"attempts": count, "stopping": None})
    runs = Prober([persona], preset, seed, context, Store(), covers=False).probe(env).personas[persona.name].runs
    plays = runs.episodes[runs.is_whole][:count]
    return Observed(
        env.level, plays["won"], np.column_stack([plays["x"], plays["y"]]), plays["frames"] / FRAMES_PER_SECOND
    )


def study(context: JobContext, seed: int) -> dict[str, float | str]:
    envs = [env_of(open_level(path, GAMES)) for path in level_paths(GAMES[GAME].campaign)]
    (shipped,), figures = choose_personas(GAMES[GAME], [NEWCOMER]), dict[str, float | str]()
    for number, settings in enumerate(HIDDEN, 1):
        hidden = shipped.model_copy(update=settings)
        found = calibrate(shipped, [plays_by(hidden, it, PLAYS, seed + 1, context) for it in envs], context, seed)
        figures |= {f"{number}. {name} {it}": found.fitted[name] for name, it in settings.items()}
        figures[f"{number}. Log loss, fitted and shipped"] = f"{found.loss:.3f}, {found.shipped_loss:.3f}"
    return figures
