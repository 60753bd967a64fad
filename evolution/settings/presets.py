"""How much work a probe does, and by which method."""

from typing import Annotated

from pydantic import AfterValidator, Field

from engines.senses import SenseSettings
from evolution.algorithms.genetic import GeneticSettings
from levels.errors import InputError, suggest
from levels.project import Project
from levels.yaml_file import Several, Strict

Seed = Annotated[int, Field(ge=0, lt=2**63)]


def _distinct(seeds: tuple[int, ...]) -> tuple[int, ...]:
    """A seed given twice is no second sample."""
    return tuple(dict.fromkeys(seeds))


class Learning(Strict):
    """For each section and persona."""

    learners: int = Field(3, ge=2, le=16, description="Their disagreement shows how much is chance")
    generations: int = Field(12, ge=0, le=1000, description="With none, players use only what they knew beforehand")
    pairs: int = Field(12, ge=1, le=500, description="Of mirrored mutants")
    starts: int = Field(3, ge=1, le=100, description="Played by each mutant")
    exam_starts: int = Field(96, ge=1, le=10_000)


class Stopping(Strict):
    """When a persona has made enough attempts. A unit of work is one frame that a player imagines, about 0.1 µs."""

    margin: float = Field(gt=0, le=1, description="Half the width of the clear rate's interval that is aimed at")
    spare_work: int = Field(ge=0, description="Over a route's sections, what it gets however narrow the interval is")
    most_work: int = Field(ge=0, description="A level whose attempts are costly gets no more, however wide it is")


class NetworkShape(Strict):
    """The defaults are PEAK's."""

    hidden: int = Field(16, ge=1, le=512, description="Units in the hidden layer")
    action_feedback: bool = Field(False, description="The last action is an input")
    memory: int = Field(0, ge=0, le=32, description="Outputs that come back as inputs")


class NetworkSettings(NetworkShape):
    senses: SenseSettings = SenseSettings()


class Episodes(Strict):
    episode_frames: int = Field(3600, ge=1, le=216_000, description="The most that an episode lasts")
    stall_frames: int = Field(300, ge=1, le=216_000, description="Without gain, after which an episode ends")
    win_bonus: float = Field(5000, ge=0, le=1e9, description="Fitness for a win")


class Schedule(Strict):
    seeds: Annotated[tuple[Seed, ...], Several, AfterValidator(_distinct)] = Field(
        (1234, 2025, 31337), min_length=1, max_length=100, description="A population evolves from each"
    )
    generations: int = Field(40, ge=1, le=10_000, description="The most that a population gets")
    generations_after_win: int = Field(10, ge=1, le=10_000, description="Also those that the win rate is taken from")


class Classic(Episodes, Schedule):
    """PEAK's published method."""

    genetic: GeneticSettings = GeneticSettings()
    network: NetworkSettings = NetworkSettings()

    def seeds_for(self, seed: int | None) -> tuple[int, ...]:
        """A probe's own seed takes the place of them all."""
        return self.seeds if seed is None else (seed,)


class Preset(Strict):
    name: str
    solver_steps: int = Field(12_000_000, ge=1)
    attempts: int = Field(360, ge=1, le=100_000)
    stopping: Stopping | None = None  # lets a game with routes make fewer
    learning: Learning = Learning()
    classic: Classic | None = None  # set to use that method in place of sections and fresh attempts


PRESETS = {
    preset.name: preset
    for preset in (
        Preset(
            name="quick",
            solver_steps=3_000_000,
            attempts=120,
            stopping=Stopping(margin=0.12, spare_work=2_000_000, most_work=2_000_000),
            learning=Learning(learners=2, generations=3, exam_starts=24),
        ),
        Preset(name="standard", stopping=Stopping(margin=0.095, spare_work=4_800_000, most_work=5_000_000)),
        Preset(
            name="thorough",
            solver_steps=60_000_000,
            attempts=1200,
            learning=Learning(learners=5, generations=24, exam_starts=128),
        ),
        Preset(name="classic", classic=Classic()),
    )
}
# For a first idea of a result. It takes the plainest route, untried.
ESTIMATE = Preset(name="estimate", attempts=24, learning=Learning(learners=2, generations=0))


def find_preset(name: str, project: Project | None = None) -> Preset:
    """A project can change the settings of `classic`."""
    if name.lower() not in PRESETS:
        raise InputError(f"there is no preset '{name}'", suggest(name, PRESETS))
    preset = PRESETS[name.lower()]
    if preset.classic and project:
        return preset.model_copy(
            update={"classic": project.source.check(Classic, project.options.classic, ["classic"])}
        )
    return preset
