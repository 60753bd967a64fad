"""Asks for a target, and offers small edits that reach it."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QComboBox, QProgressBar, QPushButton, QSpinBox, QWidget

from evolution.jobs import JobContext, usable_cores
from evolution.methods.probe import ProbeRequest
from evolution.probing.persona_files import choose_personas
from evolution.registry import method_of
from evolution.results.store import Store
from evolution.settings.presets import find_preset
from evolution.suggest.suggestions import (
    Suggestion,
    Suggestions,
    Target,
    suggest_in_turn,
    usual_persona,
    what_suggest_serves,
)
from evolution.warm_up import warm_up
from levels.draft import Draft
from levels.legend import Tiles
from levels.shapes import Box, Cell
from studio import wording
from studio.art import overlays
from studio.art.camera import Camera
from studio.art.pictures import overview
from studio.art.theme import colour
from studio.jobs import Job, Jobs, JobSlot
from studio.model.current import Current
from studio.model.document import Document
from studio.model.messages import Messages
from studio.model.probe_setup import ProbeSetup
from studio.model.results import Results
from studio.panels.edit_card import EditCard
from studio.widgets import NO_SCROLL_BAR, STRETCH, Panel, clear, column, configured, label, row, scrolling, show_text

BEATABLE = "Make it beatable"
USUAL_PERCENT = 60

PICTURE_HEIGHT, PICTURE_MARGIN = 60, 2  # pixels; tiles


class _Offer(NamedTuple):
    base: Draft
    advice: Suggestions


class _Picture(QWidget):
    """The edited level around its changes, which are outlined."""

    def __init__(self, document: Document, after: Tiles, cells: list[Cell]) -> None:
        super().__init__()
        self._game, self._look, self._tiles, self.cells = document.game, document.look, after, cells
        self.setFixedHeight(PICTURE_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = np.min(self.cells, 0).tolist(), np.max(self.cells, 0).tolist()
        wanted, whole = Box.between(first, last).grown(PICTURE_MARGIN), Box(0, 0, *self._tiles.shape[::-1])
        camera = Camera(min(self.width() / wanted.width, self.height() / min(wanted.height, whole.height)))
        camera.centre_on((wanted.left + wanted.right) / 2, (wanted.top + wanted.bottom) / 2, self.size(), whole)
        box = camera.seen(self.size()).within(whole.right, whole.bottom) or whole
        picture = overview(self._game, self._tiles, camera.pixel_size(box), self._look, box)
        with QPainter(self) as painter:
            painter.drawImage(camera.area(box).topLeft(), picture)
            overlays.outline_cells(painter, camera, box, self.cells, QPen(colour("good"), 1))


class Card(EditCard):
    def __init__(self, results: Results, document: Document, offer: _Offer, suggestion: Suggestion) -> None:
        super().__init__(results, document, suggestion)
        self.suggestion = suggestion
        picture = _Picture(document, self.proposal.tiles, suggestion.cells)
        self.button.clicked.connect(lambda: document.change("Apply a suggestion", suggestion.draft))
        effect = label(wording.effect(offer.advice.before, suggestion), wraps=True)
        effect.setStyleSheet(f"color: {colour('good' if suggestion.is_on_target else 'warning').name()}")
        foot = row(effect, self.button, grows=effect)
        self.setLayout(column(picture, label(wording.edits(suggestion), wraps=True), foot, spacing=3))


class SuggestPanel(Panel):
    _found = Signal(object, object, object)  # from a job's thread: its context, a document, and an offer

    def __init__(self, current: Current, setup: ProbeSetup, results: Results, messages: Messages, jobs: Jobs) -> None:
        super().__init__()
        self._current, self._setup, self._results, self._messages = current, setup, results, messages
        self._search, self._offers = JobSlot(jobs), dict[str, _Offer]()
        self.cards: list[Card] = []
        self._offer: _Offer | None = None  # whose cards are listed
        self.who, self.percent = QComboBox(), configured(QSpinBox(), maximum=100, value=USUAL_PERCENT, suffix="%")
        self.who.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.button, self._progress = QPushButton(), configured(QProgressBar(), textVisible=False, maximumHeight=4)
        self._region = label(role="dim", wraps=True)
        self.note = label(role="dim", wraps=True)
        self._list = column(spacing=8)
        scroll = configured(scrolling(column(self._list, STRETCH)), horizontalScrollBarPolicy=NO_SCROLL_BAR)
        target, start = row(self.who, self.percent, grows=self.who), row(self._region, self.button, grows=self._region)
        self.setLayout(column(target, start, self._progress, self.note, scroll, margin=8))
        self.button.clicked.connect(self._start_or_cancel)
        self._found.connect(self._keep)
        current.switched.connect(self._switch)
        for signal in (current.analysed, current.selected, self.who.activated, self._search.changed):
            signal.connect(self._refresh)
        self._switch()

    @property
    def job(self) -> Job | None:
        return self._search.job if self._search.is_busy else None

    def _start_or_cancel(self) -> None:
        if self.job:
            self._search.cancel()
            self._refresh()
        elif self._current.document:
            with self._messages.showing_errors():
                self._start(self._current.document)

    def _switch(self) -> None:
        self._list_targets()
        self._list_cards()

    def _list_targets(self) -> None:
        chosen = self.who.currentData()
        self.who.clear()
        for name in self._setup.persona_files:
            self.who.addItem(f"{name} clears about", name)
        self.who.addItem(BEATABLE, "")
        known = self.who.findData(chosen) if chosen else -1
        self.who.setCurrentIndex(known if known >= 0 else self.who.findData(usual_persona(self._current.game)))

    def prepare(self) -> None:
        """Proposes what the level calls for: to be beatable, or else the middle of a target that it does not meet."""
        self._list_targets()
        analysis = self._current.analysis
        targets = analysis.reviewed.targets if analysis and analysis.reviewed else []
        unmet = [it for it in targets if it.direction and self.who.findData(it.persona) >= 0]
        if analysis and analysis.verdict in ("no-route", "unknown"):
            self.who.setCurrentText(BEATABLE)
        elif worst := max(unmet, key=lambda it: it.status == "missed", default=None):
            self.who.setCurrentIndex(self.who.findData(worst.persona))
            self.percent.setValue(round(100 * sum(worst.band) / 2))
        self._refresh()
        self.button.setFocus()

    def _start(self, document: Document) -> None:
        file, draft, game, name = document.file, document.draft(), document.game, self.who.currentData()
        self.percent.interpretText()
        (persona,) = choose_personas(game, [name or usual_persona(game)], file.project)
        preset = find_preset(self._setup.preset, file.project)
        target = Target(document.selection or document.bounds, self.percent.value() / 100 if name else None)

        def work(context: JobContext) -> None:
            warm_up(game, context)
            for advice in suggest_in_turn(file, draft, target, ProbeRequest([persona], preset, None, context, Store())):
                self._found.emit(context, document, _Offer(draft, advice))

        self._search.start(work, workers=usable_cores())

    def _keep(self, context: JobContext, document: Document, offer: _Offer) -> None:
        if context.stop.is_set():
            return
        self._offers[document.identity] = offer
        document.respelt.connect(partial(self._offers.pop, document.identity, None))
        self._list_cards()

    def _list_cards(self) -> None:
        document = self._current.document
        self._offer = offer = self._offers.get(document.identity) if document else None
        suggestions = offer.advice.suggestions if offer else []
        if [id(it.suggestion) for it in self.cards] != list(map(id, suggestions[: len(self.cards)])):
            clear(self._list)  # or else they stay, since one may be under the pointer
            self.cards = []
        if document and offer:
            for suggestion in suggestions[len(self.cards) :]:
                self.cards.append(Card(self._results, document, offer, suggestion))
                self._list.addWidget(self.cards[-1])
        self._refresh()

    def _refresh(self) -> None:
        document, job, offer = self._current.document, self.job, self._offer
        can_suggest = document is not None and method_of(document.game).can_suggest(document.game)
        box = document.selection if document else None
        self._region.setText(
            f"In columns {box.left}–{box.right - 1}, rows {box.top}–{box.bottom - 1}"
            if box
            else "In the whole level, unless you select (R) a part."
        )
        self.percent.setVisible(bool(self.who.currentData()))
        self.button.setText("Cancel" if job else "Suggest")
        self.button.setEnabled(bool(job) or can_suggest)
        self._progress.setVisible(job is not None)
        # One suggestion may replace another, but none may replace the designer's own edits.
        drafts = [offer.base, *(card.suggestion.draft for card in self.cards)] if offer else []
        is_current = [bool(document and document.has_draft(draft)) for draft in drafts]
        for card, is_applied in zip(self.cards, is_current[1:], strict=True):
            card.button.setText("Applied" if is_applied else "Apply")
            card.button.setEnabled(any(is_current) and not is_applied)
        if job:
            self._progress.setValue(round(100 * (job.progress.share or 0)))
            note = f"{job.progress.activity}…"
        elif not can_suggest:
            note = what_suggest_serves()
        elif self.cards and not any(is_current):
            note = "You have edited the level since. Suggest again, or undo."
        else:
            note = offer.advice.note if offer else ""
        show_text(self.note, note)
