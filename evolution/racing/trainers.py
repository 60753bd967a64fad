"""The training runs of `racing`."""

from pydantic import Field

from engines.environment import Environment
from evolution.algorithms.fi2pop import Populations
from evolution.jobs import NEVER, JobContext, Stop
from evolution.methods.trainer import SavedGeneration, Trainer
from evolution.racing import cars, tracks
from evolution.racing.coevolution import Coevolution, CoevolutionState, breeder_from
from evolution.racing.drivers import FLAWLESS
from evolution.racing.members import (
    BROKEN_TRACKS,
    CARS,
    TRACKS,
    car_members,
    cars_in,
    lineage_state,
    track_member,
    tracks_in,
)
from evolution.results.observation import ReplaySet
from levels.yaml_file import Strict


class TrackSettings(Strict):
    cars: int = Field(100, ge=4, le=1000, description="In each generation")


class CoevolutionSettings(TrackSettings):
    tracks: int = Field(20, ge=2, le=100, description="Sound ones, which every car drives, and as many broken ones")
    pieces: int = Field(20, ge=3, le=60, description="Between each track's start and finish")


def _showing(saved: SavedGeneration, env: Environment, lead: int, stop: Stop) -> ReplaySet:
    """One car, with the best of the others."""
    genomes = cars_in(saved)[0].genomes
    return cars.CarBatch([genomes[lead], *genomes[:lead], *genomes[lead + 1 :]], stop).replay_set(env, FLAWLESS)


class CoevolutionTrainer(Trainer):
    name, generations = "coevolution", 50
    help = "Cars evolve by NEAT, and tracks evolve against them by FI-2Pop. The level gives only the car's physics."
    infeasible = (BROKEN_TRACKS,)
    Settings = CoevolutionSettings
    settings: CoevolutionSettings

    @property
    def coevolving(self) -> Coevolution:
        return Coevolution(
            self.env.level, cars.neat_for(self.settings.cars), self.settings.tracks, self.settings.pieces
        )

    def _season_of(self, saved: SavedGeneration) -> CoevolutionState:
        sound, broken = (tracks_in(saved, name, self.settings.pieces) for name in (TRACKS, BROKEN_TRACKS))
        return CoevolutionState(*cars_in(saved), Populations(sound, broken))

    def next(self, last: SavedGeneration | None, context: JobContext) -> SavedGeneration:
        generation = last.generation + 1 if last else 1
        state, results = self.coevolving.next(self._season_of(last) if last else None, self.random(generation), context)
        populations = {CARS: car_members(state.cars, results)}
        for name, own in ((TRACKS, state.tracks.feasible), (BROKEN_TRACKS, state.tracks.infeasible)):
            populations[name] = [track_member(it, self.env.level, results, n) for n, it in enumerate(own)]
        return SavedGeneration(
            generation=generation,
            populations=populations,
            evaluations=results.frames.size,
            state=lineage_state(state.cars),
        )

    def watch(self, saved: SavedGeneration, population: str, member: int, stop: Stop = NEVER) -> ReplaySet:
        """A car on the fittest track, or the fittest cars on a track."""
        home, track, car = (TRACKS, 0, member) if population == CARS else (population, member, 0)
        layout = tracks_in(saved, home, self.settings.pieces)[track].genome
        return _showing(saved, tracks.env_for(layout, self.env.level), car, stop)


class TrackTrainer(Trainer):
    name, generations = "track", 60
    help = "Cars evolve by NEAT, from nothing, on this level."
    Settings = TrackSettings
    settings: TrackSettings

    def next(self, last: SavedGeneration | None, context: JobContext) -> SavedGeneration:
        generation = last.generation + 1 if last else 1
        neat, breeder = cars.neat_for(self.settings.cars), breeder_from(self.random(generation))
        young = neat.next(*cars_in(last), breeder) if last else neat.first(breeder)
        results = cars.CarBatch(young.genomes, context.stop).race(self.env, FLAWLESS)
        return SavedGeneration(
            generation=generation,
            populations={CARS: car_members(young, results)},
            evaluations=results.frames.size,
            state=lineage_state(young),
        )

    def watch(self, saved: SavedGeneration, population: str, member: int, stop: Stop = NEVER) -> ReplaySet:
        return _showing(saved, self.env, member, stop)
