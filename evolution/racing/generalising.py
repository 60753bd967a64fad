"""Whether co-evolution makes drivers, or only cars that know their tracks."""

from typing import NamedTuple

import numpy as np

from engines.racing.game import RACING
from engines.racing.pieces import PLAIN_KINDS
from engines.racing.practice import Layout, random_layout
from engines.stage import Stage
from evolution.crew import Crew, Progress
from evolution.neat.genome import Genome
from evolution.racing import tracks
from evolution.racing.cars import Field, Results
from evolution.racing.coevolution import Rivalry, breeder_from
from evolution.racing.drivers import FLAWLESS
from evolution.racing.trainers import CoevolutionTrainer
from evolution.seeds import seed_of

RUNS, UNSEEN_TRACKS = 6, 50


class Trained(NamedTuple):
    champion: Genome  # the fittest of the last generation
    drives: int
    frames: int
    seen: set[Layout]


def fair_layout(length: int, random: np.random.Generator) -> Layout:
    """Every track that has all five kinds of piece and no overlap is as likely as any other."""
    while True:
        layout = random_layout(length, random)
        if set(layout) == set(PLAIN_KINDS) and not tracks.violation(layout):
            return layout


def _coevolve(rivalry: Rivalry, random: np.random.Generator, crew: Crew) -> Trained:
    drives, frames, seen = 0, 0, set[Layout]()
    for season, results in rivalry.seasons(CoevolutionTrainer.generations, random, crew):
        drives, frames = drives + results.frames.size, frames + int(results.frames.sum())
        seen |= {it.genome for it in season.tracks.feasible}
    return Trained(season.cars.genomes[int(np.argmax(season.fitness))], drives, frames, seen)


def _train_on_one(rivalry: Rivalry, drives: int, random: np.random.Generator, crew: Crew) -> Trained:
    """The same NEAT and fitness. A generation takes fewer drives, so it gets more generations."""
    layout, breeder, neat = fair_layout(rivalry.pieces, random), breeder_from(random), rivalry.neat
    stage, cars, frames = tracks.stage_for(layout, rivalry.like), neat.first(breeder), 0
    for _ in range(drives // neat.size):
        crew.check()
        results = Field(cars.genomes).race(stage, FLAWLESS)
        champion, frames = cars.genomes[int(np.argmax(results.car_fitness))], frames + int(results.frames.sum())
        cars = neat.next(cars, results.car_fitness.tolist(), breeder)
    return Trained(champion, drives, frames, {layout})


def coevolution_study(crew: Crew, seed: int) -> dict[str, float | str]:
    like = RACING.practice_level(np.random.default_rng(0))
    rivalry = CoevolutionTrainer(Stage(like), CoevolutionTrainer.Settings(), seed).rivalry
    arms: dict[str, list[Trained]] = {"Co-evolved": [], "One track": []}
    for run in range(RUNS):
        crew.tell(Progress("Evolving", run / RUNS))
        random = np.random.default_rng(seed_of(seed, "training", run))
        arms["Co-evolved"].append(rival := _coevolve(rivalry, random, crew))
        arms["One track"].append(_train_on_one(rivalry, rival.drives, random, crew))
    seen = {layout for runs in arms.values() for run in runs for layout in run.seen}
    random, unseen = np.random.default_rng(seed_of(seed, "unseen")), list[Layout]()
    while len(unseen) < UNSEEN_TRACKS:
        if (layout := fair_layout(rivalry.pieces, random)) not in seen and layout not in unseen:
            unseen.append(layout)
    figures: dict[str, float | str] = {"Runs of each kind": RUNS, "Unseen tracks": UNSEEN_TRACKS}
    for name, runs in arms.items():
        field = Field([run.champion for run in runs])
        finished = Results.joined([field.race(tracks.stage_for(it, like), FLAWLESS) for it in unseen]).finished
        figures |= {
            f"{name}: % finished": 100 * float(finished.mean()),
            f"{name}: tracks finished in each run": " ".join(map(str, finished.sum(axis=1))),
            f"{name}: drives a run": float(np.mean([run.drives for run in runs])),
            f"{name}: frames a run": float(np.mean([run.frames for run in runs])),
        }
    return figures
