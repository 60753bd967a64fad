"""The commands that probe levels, and those for a game's maintainer."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from engines.game import Game
from engines.registry import GAMES, find_game
from evolution.analysis import compare as comparing
from evolution.batches.subjects import ProbeOptions
from evolution.bench import steps_per_second
from evolution.campaign.overview import CampaignProbe
from evolution.campaign.summary import Summary
from evolution.jobs import usable_cores
from evolution.probing import pipeline
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.probing.scale import save_ratings
from evolution.registry import method_of
from evolution.results.store import Store
from evolution.settings.presets import PRESETS, find_preset
from evolution.warm_up import compile_once
from levels.errors import InputError
from levels.link import on_unmapped
from studio.cli import tables
from studio.cli.knobs import with_probe_options
from studio.cli.options import (
    AsJson,
    Dialect,
    Fresh,
    GameOption,
    Levels,
    Personas,
    PresetOption,
    Scheduler,
    Seed,
    Workers,
    report,
)
from studio.cli.session import Loaded, batch, load, load_one, session
from studio.cli.terminal import note, show
from studio.contract import CHECKED_KERNELS
from studio.report import documents
from studio.report.people import people_beside


def _games(levels: Iterable[Loaded]) -> list[Game]:
    return [level.game for level in levels]


@with_probe_options("seeds")
def probe(
    levels: Levels,
    probe_options: ProbeOptions,
    workers: Workers = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Can each level be finished, how hard is it for whom, and where do players fail?"""
    loaded = load(levels, game, dialect)
    subjects = [probe_options.subject(path, file, file.level()) for path, file in loaded]
    tasks, history = [subject.tasks[0] for subject in subjects], CampaignProbe(subjects)
    reports: list[Any] = [None] * len(tasks)
    with batch(workers, scheduler, fresh, _games(loaded)) as runner:
        began = time.perf_counter()
        for number, result in runner.do(tasks, "Probing"):
            subject, env = subjects[number], loaded[number].env()
            history.note(subject, tasks[number].key, Summary.of(subject.level, result))
            people, on_people = people_beside(subject, env)
            reports[number] = (
                documents.probed(subject.path, env, result, subject, people) | documents.about(loaded[number].file)
                if as_json
                else tables.probed(subject, env, result, people, on_people)
            )
        seconds = time.perf_counter() - began
    if history.fault:
        note(history.fault)
    footer = f"These are figures for bots. {runner.steps:,} frames played in {seconds:.1f} s."
    report(as_json, {"steps": runner.steps, "seconds": seconds, "levels": reports}, *reports, footer)


def solve(
    levels: Levels,
    preset: PresetOption = "standard",
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Only the verdict, with traps and pickups out of reach."""
    loaded, budget = load(levels, game, dialect), find_preset(preset).solver_steps
    solutions, reports = [], []
    with session((), len(loaded), 1) as work:
        for level in loaded:
            work.begin(level.path.name)
            compile_once(level.game, work.context)
            env = level.env()
            solution, _ = pipeline.solve(env, budget, work.context, Store(fresh=True))
            solutions.append((level.path, solution, [*on_unmapped(level.file.unmapped), *level.file.guesses]))
            reports.append(documents.solved(level.path, env.level, solution) | documents.about(level.file))
    report(as_json, {"levels": reports}, tables.solved(solutions))


def compare(
    before: Path,
    after: Path,
    persona: Personas = None,
    preset: PresetOption = "standard",
    seed: Seed = None,
    workers: Workers = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Did an edit make the level harder or easier, break it or fix it, and where?"""
    loaded = [load_one(path, game, dialect) for path in (before, after)]
    budget = find_preset(preset, loaded[-1].file.project)
    if len(set(_games(loaded))) > 1:
        raise InputError("this level is for another game than the first", "Compare levels of one game.", after)
    personas, pair = choose_personas(loaded[-1].game, persona or (), loaded[-1].file.project, budget), []
    with session(_games(loaded), len(loaded), workers) as work:
        prober = Prober(personas, budget, seed, work.context, Store(fresh=fresh))
        for level in loaded:
            work.begin(level.path.name)
            env = level.env()
            pair.append(comparing.Probed(env.level, prober.probe(env)))
    comparison = comparing.compare(*pair)
    document = documents.compared(comparison, *pair)
    for side, level in zip(("before", "after"), loaded, strict=True):
        document[side] |= documents.about(level.file)
    report(as_json, document, tables.compared(comparison, *pair))


def bench(workers: Workers = None, game: GameOption = None, as_json: AsJson = False) -> None:
    """Frames a second, with senses and a network on every frame."""
    games, count = [find_game(game)] if game else list(GAMES.values()), workers or usable_cores()
    speeds = {}
    with session(games, len(games), count) as work:
        for one in games:
            work.begin(one.name)
            speeds[one.name] = steps_per_second(one, count, work.context)
    document = {
        "workers": count,
        "games": {name: {"steps_per_second": speed} for name, speed in speeds.items()},
    }
    rows: list[Any] = [[name, str(count), f"{speed:,.0f}"] for name, speed in speeds.items()]
    report(as_json, document, tables.table(["Game", "Workers", "Frames a second"], rows))


def school(
    game: Annotated[str, Option()],
    rounds: Annotated[int | None, Option(min=1, help="Each game has a usual number.")] = None,
    resume: Annotated[bool, Option("--resume", help="Start from the present pretrained policy.")] = False,
    workers: Workers = None,
) -> None:
    """For a game's maintainer: pretrain the policy that personas start from, and replace the shipped file."""
    rules = find_game(game)
    with session([rules], 1, workers) as work:
        work.begin(rules.name)
        method_of(rules).pretrain(rules, rounds, resume, work.context)


def rate(game: Annotated[str, Option()], workers: Workers = None) -> None:
    """For a game's maintainer: measure its shipped levels again, as the scale for other levels."""
    rules = find_game(game)
    loaded, difficulties = load([rules.campaign], None, None), {}
    with session([rules], len(loaded), workers) as work:
        prober = Prober(choose_personas(rules), PRESETS["standard"], None, work.context, Store(), covers=False)
        for level in loaded:
            work.begin(level.path.name)
            if (difficulty := prober.probe(level.env()).difficulty) is None:
                raise InputError("a shipped level must be beatable", "Change it until it is.", level.path)
            difficulties[level.path.stem] = difficulty
    save_ratings(rules, difficulties)
    show(
        tables.table(["Level", "Difficulty"], [[name, f"{it:.2f}"] for name, it in difficulties.items()]),
    )


def contract(game: Annotated[str, Argument(help="A game's name.", show_default=False)]) -> None:
    """For a game's maintainer: run the checks that every game must pass. The status is 1 if any fails."""
    command = [sys.executable, "-P", "-m", "studio.contract", find_game(game).name]
    raise Exit(subprocess.call(command, env=os.environ | CHECKED_KERNELS))
