"""The commands that train players, score them, and measure the manual's claims about them."""

import time
from pathlib import Path
from typing import Annotated, Any

from rich.console import RenderableType
from rich.text import Text
from typer import Argument, Option

from evolution.crew import Progress
from evolution.players.panels import choose_personas
from evolution.probing.presets import find_preset
from evolution.probing.probe import Prober
from evolution.results.store import Store
from evolution.studies import all_studies
from evolution.training.run import MOST_GENERATIONS, Run, checked, find_trainer
from evolution.training.trainer import Census
from levels.errors import InputError, suggest
from studio import wording
from studio.cli import tables
from studio.cli.options import AsJson, Dialect, Fresh, GameOption, Personas, PresetOption, Seed, Workers, report
from studio.cli.session import load_one, session

MOST_RUNS = 10_000
MOST_LISTED = 12  # members of a population, or runs of a score


def _assignments(texts: list[str]) -> dict[str, str]:
    if faulty := [text for text in texts if "=" not in text]:
        raise InputError(f"'{faulty[0]}' sets nothing", "Write --set NAME=VALUE.")
    return {name.strip(): value.strip() for name, _, value in (text.partition("=") for text in texts)}


def train(
    path: Annotated[Path, Argument(help="A level, or with --resume a run's folder.")],
    out: Annotated[Path | None, Option("--out", "-o", help="A new folder for the run.")] = None,
    trainer: Annotated[str | None, Option(help="The kind of run; each game has a usual one.")] = None,
    generations: Annotated[
        int | None, Option(min=1, max=MOST_GENERATIONS, help="In all, counting earlier ones.")
    ] = None,
    settings: Annotated[list[str] | None, Option("--set", help="NAME=VALUE, for the trainer. Repeat for more.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a run, exactly as if it had never stopped.")] = False,
    seed: Seed = None,
    workers: Workers = None,
    game: GameOption = None,
    as_json: AsJson = False,
) -> None:
    """Evolve players, or levels against them, and save every generation."""
    if resume and (out or trainer or settings or seed is not None or game):
        raise InputError("a run resumes as it began", "Give only its folder, --generations and --workers.")
    if resume:
        run = Run(path)
    else:
        level = load_one(path, game, None)
        kind = find_trainer(level.game, trainer)
        chosen = checked(kind.Settings, _assignments(settings or []))
        if out is None:
            raise InputError("the run has nowhere to go", "Name a new folder with --out.")
        run = Run.begin(out, level.stage().level, kind, chosen, seed or 0)
    until = generations or run.trainer.generations
    with session([run.trainer.stage.game], 1, workers) as work:
        work.begin(run.folder.name)
        for census in run.advance(until, work.crew):
            work.crew.tell(Progress(f"generation {census.generation}", census.generation / until))
    _show(run, run.census(run.generations), as_json)


def history(
    folder: Annotated[Path, Argument(help="A training run.")],
    generation: Annotated[int | None, Option(min=1, help="The one to list; the last by default.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a training run's progress, and the members of one generation."""
    run = Run(folder)
    if (generation or 1) > run.generations:
        raise InputError(f"the run has {run.generations} generations", "Resume it with train --resume.", folder)
    _show(run, run.census(generation or run.generations), as_json)


def _show(run: Run, census: Census, as_json: bool) -> None:
    milestones = run.history()
    every = -(-run.generations // MOST_LISTED)
    rows: list[Any] = [
        [str(it.generation), it.population, str(it.size), wording.number(it.best), wording.number(it.mean)]
        for it in milestones
        if (run.generations - it.generation) % every == 0
    ]
    parts: list[RenderableType] = [tables.table(["Generation", "Population", "Size", "Best", "Mean"], rows)]
    for name, members in census.populations.items():
        if members:
            columns = wording.member_columns(members)
            rows = [wording.member_row(it, columns) for it in members[:MOST_LISTED]]
            parts += [Text(f"\n{name} of generation {census.generation}", "bold"), tables.table(columns, rows)]
    document = {"folder": str(run.folder), "history": [it._asdict() for it in milestones]}
    report(as_json, document | census.model_dump(exclude={"state"}), *parts)


def score(
    level: Annotated[Path, Argument(help="A level file.")],
    runs: Annotated[int, Option("--runs", "-r", min=1, max=MOST_RUNS)] = 40,
    persona: Personas = None,
    preset: PresetOption = "standard",
    seed: Seed = None,
    workers: Workers = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Play a level N times with each persona, and give every score with its mean, median and deviation."""
    loaded = load_one(level, game, dialect)
    budget = find_preset(preset, loaded.file.project).model_copy(update={"attempts": runs})
    panel = choose_personas(loaded.game, persona or (), loaded.file.project)
    with session([loaded.game], 1, workers) as work:
        work.begin(level.name)
        result = Prober(panel, budget, seed, work.crew, Store(fresh=fresh)).probe(loaded.stage())
    rows: list[Any] = []
    document: dict[str, Any] = {}
    for name, one in result.personas.items():
        scores = {label: it.summary | {"values": it.values.tolist()} for label, it in one.scores.items()}
        document[name] = {"clear_rate": one.clear_rate, "attempts": one.attempts, "scores": scores}
        rows.append([name, "Cleared", wording.percent(one.clear_rate), "", "", ""])
        for label, it in one.scores.items():
            listed = " ".join(map(wording.number, it.values[:MOST_LISTED].tolist())) + " …" * (
                len(it.values) > MOST_LISTED
            )
            rows.append(["", label, *map(wording.number, it.summary.values()), listed])
    readable = tables.table(["Persona", "Figure", "Mean", "Median", "SD", "Runs"], rows)
    report(as_json, {"path": str(level), "verdict": result.verdict, "personas": document}, readable)


def study(
    name: Annotated[str | None, Argument(help="Without one, they are listed.")] = None,
    seed: Seed = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Measure one of the manual's claims again."""
    studies = all_studies()
    if name is None:
        helps = {name: it.help for name, (it, _) in studies.items()}
        report(as_json, {"studies": helps}, tables.table(["Study", "Measures"], [list(it) for it in helps.items()]))
        return
    if name not in studies:
        raise InputError(f"there is no study '{name}'", suggest(name, studies))
    chosen, games = studies[name]
    with session(games, 1, workers) as work:
        work.begin(name)
        began = time.perf_counter()
        figures = chosen.run(work.crew, seed or 0)
        seconds = time.perf_counter() - began
    rows: list[Any] = [[label, wording.figure(value)] for label, value in figures.items()]
    report(as_json, {"figures": figures, "seconds": seconds}, tables.table(["Figure", ""], rows), f"{seconds:.0f} s")
