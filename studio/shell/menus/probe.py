"""The Probe menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from evolution.analysis.alignment import Alignment
from levels.draft import Draft
from levels.errors import InputError
from levels.intent import ANNOTATION_KINDS
from levels.level import Point
from studio.campaign.batch_jobs import BatchJobs
from studio.files.workspace import Workspace
from studio.model.analysis import Analysis
from studio.model.document import Document
from studio.model.outcome import Outcome
from studio.probing.live_check import LiveCheck
from studio.probing.probes import Probes
from studio.shell.commands import Commands
from studio.shell.secondary_windows import SecondaryWindows


def add_probe_menu(
    menu: QMenu,
    commands: Commands,
    probes: Probes,
    live: LiveCheck,
    batch_jobs: BatchJobs,
    personas: QMenu,
    edit_bands: Callable[[], None],
) -> None:
    def probe_selection(analysis: Analysis) -> None:
        if analysis.document.selection is None:
            raise InputError("Nothing is selected", "Select part of the level with the Select tool (R) first.")
        probes.start(analysis.document.selection)

    def cancel() -> None:
        """Whichever job the status bar shows."""
        if probes.shown_job:
            probes.cancel(probes.shown_job)
        elif batch_jobs.job:
            batch_jobs.cancel()
        else:
            live.cancel()

    add, on_level = partial(commands.add, menu), partial(commands.on_level, menu)
    help = "Learn how hard the level is, and where players fail."
    on_level("probe", "Probe", "F5", lambda _: probes.start(), "radar", help)
    on_level("probe_selection", "Probe the Selection", "Shift+F5", probe_selection)
    add("cancel", "Cancel the Probe", "Ctrl+.", cancel, "close")
    commands.toggle(menu, "live_probe", "Probe While Painting")
    add("personas", "Choose, Duplicate or Edit Personas…", "", lambda: personas.popup(QCursor.pos()))
    on_level("bands", "Target Bands…", "", lambda _: edit_bands())
    menu.addSeparator()


def _with_present_intent(old: Outcome, document: Document) -> Draft:
    """The level goes back. Its targets, regions, notes and marks stay, each by the tiles that it is by now."""
    draft = old.draft.with_intent_of(document.draft())
    if old.draft.glyphs.shape == document.tiles.shape:
        return draft
    alignment = Alignment(document.sketch(), document.file.sketch(old.draft, document.file.tiles(old.draft)))
    _, _, right, bottom = document.bounds

    def moved(point: Point) -> Point:
        return alignment.cell(min(int(point[0]), right - 1), min(int(point[1]), bottom - 1))

    for kind in ANNOTATION_KINDS:
        draft = draft.with_parts(kind, (it.with_points(moved) for it in draft.parts(kind)))
    return draft


def add_baseline_commands(menu: QMenu, commands: Commands, workspace: Workspace) -> None:
    def restore(document: Document) -> None:
        analysis = workspace.analyses[document]
        if (baseline := analysis.baseline or analysis.outcome) is None:
            raise InputError("There is no baseline yet", "Probe the level first.")
        document.change("Restore the baseline", _with_present_intent(baseline, document))

    help = "Bring back the level as it was at the baseline, as one undo step."
    commands.on_level(menu, "pin", "Pin as Baseline", "Ctrl+B", lambda it: it.pin(it.outcome), "pin").setIconText("Pin")
    commands.on_canvas(menu, "restore", "Restore the Baseline", "", restore, "history", help).setIconText("Restore")
    menu.addSeparator()


def add_long_jobs(menu: QMenu, commands: Commands, windows: SecondaryWindows, suggest: Callable[[], None]) -> None:
    add = partial(commands.add, menu)
    help = "Find small edits in the selection that make the level beatable, or as hard as you want."
    commands.on_canvas(menu, "suggest", "Suggest Edits…", "F8", lambda _: suggest(), "lightbulb-on-outline", help)
    help = "Every level of the project side by side, with its difficulty curve."
    add("campaign", "Campaign…", "Ctrl+K", partial(windows.show_campaign, 0), "chart-line", help)
    add("experiments", "Experiments…", "", partial(windows.show_campaign, 1))
    add("stored_runs", "Stored Runs…", "", partial(windows.show_campaign, 2))
    help = "Evolve players, or levels against them, and watch every generation."
    add("training", "Training…", "F9", windows.show_training, "dna", help)
    help = "Import the plays of testers or of your real game, and fit a persona to them."
    add("people", "People…", "", windows.show_people, "account-group-outline", help)
    add("advanced", "Advanced…", "", windows.edit_advanced)
    windows.campaign_actions = commands.pick("advanced", "report")
