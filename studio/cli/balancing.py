"""The commands for a whole game: its overview, its report and other exports, and the runs that are stored."""

from pathlib import Path
from typing import Annotated

from rich.console import RenderableType
from rich.text import Text
from typer import Argument, Option

from engines.registry import GAMES
from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import ProbeOptions, Subject
from evolution.campaign.overview import Campaign, CampaignProbe, campaigns_of
from evolution.campaign.stored import delete_runs, stored_runs, summary_of
from evolution.campaign.summary import PROBE
from evolution.experiments.arms import Experiment
from evolution.experiments.running import experiments_on
from evolution.results.model import ATTEMPTS
from levels.errors import InputError, suggest
from levels.level_file import list_levels
from studio.cli import tables
from studio.cli.knobs import with_probe_options
from studio.cli.options import AsJson, Dialect, Force, Fresh, GameOption, Levels, Scheduler, Workers, report
from studio.cli.session import batch, load_subjects, noting_faults
from studio.cli.terminal import note, show
from studio.report import documents
from studio.report.sheets import CAMPAIGN_KEY, campaign_sheet, runs_sheet, total_cost

Out = Annotated[Path | None, Option("--out", "-o", help="Also write the report, to this .html file.")]
CollisionView = Annotated[bool, Option("--collision-view", help="Draw a map in our tiles, and not in its own art.")]


def check_export(out: Path | None, subjects: list[Subject], may_replace: bool, is_a_page: bool = True) -> None:
    if out is not None:
        from studio.report.exports import PAGES, kind_of  # matplotlib is slow to load

        if is_a_page and (out.is_dir() or out.suffix.lower() not in PAGES):
            raise InputError("a report is a web page", "End its name in .html, or use `playprobe export`.", out)
        kind_of(out, subjects, may_replace)


def probe_campaigns(runner: TaskRunner, subjects: list[Subject]) -> list[Campaign]:
    made = CampaignProbe(subjects)
    campaigns = campaigns_of(subjects, made.run(runner))
    if made.fault:
        note(made.fault)
    return campaigns


def write(
    out: Path,
    runner: TaskRunner,
    campaigns: list[Campaign],
    may_replace: bool,
    attempt: str = "typical",
    with_art: bool = True,
    mistakes: bool = False,
) -> None:
    from studio.report.exports import export

    experiments: list[Experiment] = []
    with noting_faults():
        experiments = experiments_on(row.subject.path for campaign in campaigns for row in campaign.rows)
    export(out, runner, campaigns, experiments, may_replace, attempt, with_art=with_art, mistakes=mistakes)


@with_probe_options()
def campaign(
    levels: Levels,
    probe_options: ProbeOptions,
    out: Out = None,
    force: Force = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Levels by personas in play order, with ties, bands, spikes and a better order. Only what changed is probed."""
    subjects = load_subjects(levels, game, dialect, probe_options)
    check_export(out, subjects, force)
    with batch(workers, scheduler, fresh) as runner:
        campaigns = probe_campaigns(runner, subjects)
        probes = runner.performed
        if out:
            write(out, runner, campaigns, force)
    parts: list[RenderableType] = []
    for campaign in campaigns:
        sheet = campaign_sheet(campaign)
        parts.append(tables.sheet(sheet._replace(note=f"{sheet.note}\n{total_cost(campaign)}".strip())))
    footer = Text(f"{CAMPAIGN_KEY} These are figures for bots. New probes: {probes}.", "dim")
    report(as_json, documents.overview(campaigns, []) | {"probes": probes}, *parts, footer)


@with_probe_options()
def write_report(
    levels: Levels,
    probe_options: ProbeOptions,
    out: Annotated[Path, Option("--out", "-o", help="The .html file to write.", show_default=False)],
    collision_view: CollisionView = False,
    force: Force = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
) -> None:
    """One offline web page: the campaign, each level with its replays, and the experiments on them."""
    subjects = load_subjects(levels, game, dialect, probe_options)
    check_export(out, subjects, force)
    with batch(workers, scheduler, fresh) as runner:
        write(out, runner, probe_campaigns(runner, subjects), force, with_art=not collision_view)
    show(Text(f"Wrote {out}"))


@with_probe_options()
def export(
    levels: Levels,
    probe_options: ProbeOptions,
    out: Annotated[Path, Option("--out", "-o", help="A .csv, .json, .png or .gif file, or a folder for all pictures.")],
    attempt: Annotated[str, Option(help=f"For a GIF: {', '.join(ATTEMPTS)} or solver.")] = "typical",
    mistakes: Annotated[bool, Option("--mistakes", help="For a PNG: a heatmap of mistakes, not deaths.")] = False,
    collision_view: CollisionView = False,
    force: Force = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
) -> None:
    """Every attempt as CSV, all results as JSON, pictures and plots as PNG, or a replay as GIF."""
    if attempt not in (known := [*ATTEMPTS, "solver"]):
        raise InputError(f"there is no attempt '{attempt}'", suggest(attempt, known))
    subjects = load_subjects(levels, game, dialect, probe_options)
    check_export(out, subjects, force, is_a_page=False)
    with batch(workers, scheduler, fresh) as runner:
        write(
            out,
            runner,
            probe_campaigns(runner, subjects),
            force,
            attempt,
            with_art=not collision_view,
            mistakes=mistakes,
        )
    show(Text(f"Wrote {out}"))


def runs(
    levels: Annotated[list[Path] | None, Argument(help="Only these levels' or projects' history.")] = None,
    tag: Annotated[str | None, Option(help="Only runs with this tag.")] = None,
    delete: Annotated[list[str] | None, Option(metavar="RUN", help="Delete this run. Repeat for more.")] = None,
    delete_all: Annotated[
        bool, Option("--delete-all", help="Delete all that are listed; with levels, only probes.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List or delete stored runs: each level's probes, experiments and training runs."""
    if delete and delete_all:
        raise InputError("both --delete and --delete-all are given", "Leave out one of them.")
    paths = [listed.path for path in levels for listed in list_levels(path, GAMES)] if levels else None
    found = [run for run in stored_runs(paths) if tag in (None, run.tag)]
    if unknown := set(delete or ()) - {run.name for run in found}:
        raise InputError(f"there is no stored run '{min(unknown)}'", "List them with `playprobe runs`.")
    if delete or delete_all:
        delete_runs(
            doomed := [
                run for run in found if run.name in (delete or ()) or (delete_all and (not paths or run.kind == PROBE))
            ]
        )
        report(as_json, {"deleted": [run.name for run in doomed]}, f"Runs deleted: {len(doomed)}")
        return
    summaries = [summary_of(run) for run in found]
    document = {"runs": [documents.stored(*pair) for pair in zip(found, summaries, strict=True)]}
    report(as_json, document, tables.sheet(runs_sheet(found, summaries)) if found else "No run is stored.")
