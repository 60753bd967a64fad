"""The commands that write a report, or export pictures, numbers and replays."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFileDialog, QWidget

from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import ProbeOptions, Subject
from evolution.campaign.overview import CampaignProbe, campaigns_of
from evolution.experiments.running import experiments_on
from evolution.jobs import JobContext
from levels.errors import InputError
from levels.file_names import check_new_path, files_in
from levels.files import replacing
from studio import widgets
from studio.art.map_art import art_of
from studio.campaign.batch_jobs import BatchJobs
from studio.files import file_dialogs
from studio.playthrough import Playthrough
from studio.report.clips import Clip, write_gif
from studio.report.tiled import write_tmx


class Export(NamedTuple):
    id: str
    name: str
    suffix: str  # none for a folder
    is_of_one_level: bool = False


REPORT = Export("report", "Write the Report…", ".html")
EXPORTS = (
    Export("export_picture", "Picture of the Level (PNG)…", ".png", True),
    Export("export_replay", "Replay (GIF)…", ".gif", True),
    Export("export_map", "Level for Tiled (TMX)…", ".tmx", True),
    Export("export_pictures", "All Pictures and Plots (PNG)…", ""),
    Export("export_metrics", "All Metrics (JSON)…", ".json"),
    Export("export_attempts", "Every Attempt (CSV)…", ".csv"),
)


def ask_where(parent: QWidget, proposal: Path, suffix: str) -> Path | None:
    if not suffix:
        name = QFileDialog.getExistingDirectory(parent, "Choose a folder", str(proposal.parent))
        question = "This folder has pictures. Any with the same names as the new ones will be replaced."
        has_pictures = name and files_in(Path(name), ".png")
        is_refused = has_pictures and widgets.ask(parent, question, "Export here", "Cancel") == "Cancel"
        return Path(name) if name and not is_refused else None
    name, _ = QFileDialog.getSaveFileName(parent, "Export", f"{proposal}{suffix}", f"*{suffix}")
    return file_dialogs.with_suffix(parent, Path(name), suffix) if name else None


def export_to(
    path: Path,
    kind: Export,
    batch_jobs: BatchJobs,
    options: ProbeOptions,
    lead: Playthrough | None,
    with_art: bool = True,
    mistakes: bool = False,
) -> None:
    """The designer has agreed to replace what is there. A GIF is of `lead`, if a replay is playing."""

    def write(runner: TaskRunner, subjects: list[Subject], faults: list[InputError]) -> None:
        from studio.report.exports import export  # matplotlib is slow to load

        campaigns = campaigns_of(subjects, CampaignProbe(subjects).run(runner))
        left_out = [f"{fault.path.name if fault.path else 'A level'}: {fault.problem}" for fault in faults]
        experiments = experiments_on(subject.path for subject in subjects)
        export(path, runner, campaigns, experiments, True, left_out=left_out, with_art=with_art, mistakes=mistakes)

    def write_replay(playthrough: Playthrough, context: JobContext) -> None:
        env, (file, _) = playthrough.env, selection.edited[selection.sources[0]]
        with replacing(path) as gif:
            clip = Clip(playthrough.twin())
            write_gif(clip, gif, context.check, art_of(file.link, env.game) if with_art else None)

    def then(_: None) -> None:
        batch_jobs.messages.status(f"Wrote {path}")

    check_new_path(path)
    selection = batch_jobs.selection(options, kind.is_of_one_level)
    if kind.suffix == ".tmx":
        file, draft = selection.edited[selection.sources[0]]
        if path.resolve() in (it.resolve() for it in file.sources):
            raise InputError("That is this level's own map, which Playprobe never changes", "Choose another name.")
        batch_jobs.run(lambda _: write_tmx(file.sketch(draft, file.tiles(draft)), path), then)
    elif kind.suffix == ".gif" and lead:
        batch_jobs.run(partial(write_replay, lead), then)
    else:
        batch_jobs.run_on(selection, write, then)
