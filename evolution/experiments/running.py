"""Runs an experiment, keeps it, and finds those that were kept."""

import time
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

from engines.game import Game
from evolution.batches.farm import Farm
from evolution.campaign.subjects import Subject
from evolution.experiments.arms import Experiment, Kind, Series
from evolution.experiments.grid import train_all
from evolution.experiments.sweep import recommendation, sweep
from evolution.experiments.trials import Panel, panels_of, run_arms
from evolution.results.ledger import Entry, Ledger
from evolution.seeds import key_of

KINDS: tuple[Kind, ...] = get_args(Kind)
SENSORS = "rays", "grid", "route"


def _ablation(farm: Farm, panels: list[Panel]) -> list[Series]:
    arms = run_arms(farm, [(panel, [{"kind": kind} for kind in SENSORS]) for panel in panels], "Comparing senses")
    return [panel.series(own) for panel, own in zip(panels, arms, strict=True)]


def run_experiment(
    kind: Kind, farm: Farm, subjects: Sequence[Subject], axes: Collection[str] = (), generations: int | None = None
) -> Experiment:
    """`axes` narrows a sweep, and `generations` is for training."""
    began, runs, series = time.perf_counter(), [], []
    if kind == "training":
        runs = train_all(farm, subjects, generations)
    else:
        series = sweep(farm, panels_of(subjects), axes) if kind == "sweep" else _ablation(farm, panels_of(subjects))
    return Experiment(kind=kind, tag=subjects[0].tag, seconds=time.perf_counter() - began, series=series, runs=runs)


def keep(experiment: Experiment, subjects: Sequence[Subject]) -> None:
    games = ", ".join(dict.fromkeys(subject.game.name for subject in subjects))
    about = f"{games}: {subjects[0].name if len(subjects) == 1 else f'{len(subjects)} levels'}"
    key = key_of(experiment.model_dump_json(exclude={"seconds"}))
    Ledger().add(experiment.kind, key, experiment.tag, about, [subject.path for subject in subjects], experiment)


def experiments_on(levels: Iterable[Path]) -> list[Experiment]:
    """The newest of each kind, tag and subject."""
    ledger, newest = Ledger(), dict[object, Entry]()
    for entry in ledger.entries(levels):
        if entry.kind in KINDS:
            newest.setdefault((entry.kind, entry.tag, entry.subject), entry)
    return [ledger.read(Experiment, entry.number) for entry in newest.values()]


def best_for(game: Game) -> dict[str, Any]:
    """From all the sweeps that are kept; nothing if there is none."""
    ledger = Ledger()
    sweeps = (ledger.read(Experiment, entry.number) for entry in ledger.entries() if entry.kind == "sweep")
    return recommendation((series for experiment in sweeps for series in experiment.series), game.name)
