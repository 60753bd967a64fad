"""Writes what the probes found to a file, whose suffix says what kind."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import Subject
from evolution.campaign.overview import Campaign, ProbedLevel, measured
from evolution.experiments.arms import Experiment
from evolution.gate.changes import changes_in
from evolution.probing.persona_files import usual_of
from evolution.results.model import ATTEMPTS
from evolution.training.planning import folder_name
from levels.errors import InputError
from levels.file_names import check_output, folded, listing_once
from levels.files import replacing
from studio.art.map_art import MapArt, art_of
from studio.playthrough import SOLVER, Playthrough
from studio.report import documents
from studio.report.charts import charts_of, difficulty_chart
from studio.report.clips import Clip, write_gif
from studio.report.episodes import COLUMNS, episode_rows
from studio.report.labelled import labelled_picture
from studio.report.page import write_page
from studio.report.people import people_beside, with_people
from studio.report.pictures import png

PAGES = ".html", ".htm"
KINDS = {
    **dict.fromkeys(PAGES, "the report"),
    ".json": "every number",
    ".csv": "every attempt",
    ".png": "one level's picture",
    ".gif": "one level's replay",
    "": "a folder of PNG pictures",
}


def _check_free(paths: Sequence[Path], subjects: Sequence[Subject], may_replace: bool) -> None:
    belongings = {it.resolve() for subject in subjects for it in subject.belongings}
    with listing_once():
        for path in paths:
            if path.exists() and path.resolve() in belongings:
                raise InputError("this file is part of a level, and is never replaced", "Choose another name.", path)
            check_output(path, may_replace)


def kind_of(path: Path, subjects: Sequence[Subject], may_replace: bool) -> str:
    """Refuses, before any work is done, what could not be written."""
    kind = "" if path.is_dir() else path.suffix.lower()
    if kind not in KINDS:
        known = ", ".join(f"{suffix or 'nothing'} for {what}" for suffix, what in KINDS.items())
        raise InputError(f"there is no export to '{kind}'", f"End the name in {known}.", path)
    if not path.is_dir():
        _check_free([path], subjects, may_replace)
    if kind in (".png", ".gif") and len(subjects) > 1:
        raise InputError(f"this would be {KINDS[kind]}", "Name one level, or a folder to hold a picture of each.", path)
    return kind


def _write_episodes(file: BinaryIO, runner: TaskRunner, subjects: Sequence[Subject]) -> None:
    """With a byte order mark, without which Excel misreads UTF-8."""
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for subject, env, result in measured(runner, subjects, every_seed=True):
        writer.writerows(episode_rows(subject.name, env, result))
    text.detach()


def _clip(level: ProbedLevel, attempt: str) -> Clip:
    _, env, result = level
    played = [one for one in result.personas.values() if one.attempts]
    if attempt == SOLVER or not played:
        if result.solution.replay is None:
            raise InputError("there is no run to show", "Fix the level first.", level.subject.path)
        return Clip(Playthrough(env, result.solution.replay, SOLVER))
    one = usual_of(played)
    if (run := ATTEMPTS[attempt](one.runs)) is None:
        raise InputError(f"{one.persona.name} never won", "Choose its best attempt, or the solver's.")
    return Clip(Playthrough(env, one.runs.replay(run), one.persona.name, one.persona.colour))


def _art(level: ProbedLevel, with_art: bool) -> MapArt | None:
    return art_of(level.subject.link, level.env.game) if with_art else None


def _picture(level: ProbedLevel, with_art: bool, mistakes: bool) -> bytes:
    result, _ = with_people(*level)
    return png(labelled_picture(level.env, result, _art(level, with_art), mistakes))


def _picture_paths(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    taken = Counter[str]()
    for stem in map(folder_name, names):
        taken[folded(stem)] += 1
        yield folder / f"{stem}{f' {taken[folded(stem)]}' * (taken[folded(stem)] > 1)}.png"


def _write_pictures(
    folder: Path,
    runner: TaskRunner,
    campaigns: list[Campaign],
    experiments: list[Experiment],
    may_replace: bool,
    with_art: bool,
    mistakes: bool,
) -> None:
    charts = [*map(difficulty_chart, campaigns), *(chart for it in experiments for chart in charts_of(it))]
    subjects = [row.subject for it in campaigns for row in it.rows]
    paths = list(
        _picture_paths(folder, [*(it.name for it in charts), *(f"{it.game.name} {it.name}" for it in subjects)])
    )
    _check_free(paths, subjects, may_replace)
    pictures = (_picture(it, with_art, mistakes) for it in measured(runner, subjects))
    for path, image in zip(paths, chain((chart.image("png") for chart in charts), pictures), strict=True):
        with replacing(path) as file:
            file.write(image)


def export(
    path: Path,
    runner: TaskRunner,
    campaigns: list[Campaign],
    experiments: list[Experiment],
    may_replace: bool,
    attempt: str = "typical",
    left_out: Sequence[str] = (),
    with_art: bool = True,
    mistakes: bool = False,
) -> None:
    """Without art, a linked map is drawn in our tiles. `mistakes` is what a PNG's heatmap shows, or else deaths."""
    subjects = [row.subject for campaign in campaigns for row in campaign.rows]
    if not (kind := kind_of(path, subjects, may_replace)):
        _write_pictures(path, runner, campaigns, experiments, may_replace, with_art, mistakes)
        return
    levels = measured(runner, subjects)
    with replacing(path) as file:
        if kind in PAGES:
            write_page(file, campaigns, levels, experiments, changes_in(runner, subjects), left_out, with_art)
        elif kind == ".csv":
            _write_episodes(file, runner, subjects)
        elif kind == ".png":
            file.write(_picture(next(levels), with_art, mistakes))
        elif kind == ".gif":
            level = next(levels)
            write_gif(_clip(level, attempt), file, runner.context.check, _art(level, with_art))
        else:
            probed = [
                documents.probed(Path(it.name + it.path.suffix), env, result, it, people_beside(it, env)[0])
                for it, env, result in levels
            ]
            file.write(
                json.dumps(
                    documents.overview(campaigns, experiments) | {"levels": probed, "left_out": left_out}
                ).encode()
            )
