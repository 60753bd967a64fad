"""What practice did for each persona, live and for stored results.

Where learners sit exams, that is the share of tries that pass. Elsewhere it is the best and the mean fitness.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWidgets import QComboBox, QSizePolicy

from evolution.analysis.first_tries import EASY, Practised, practised_sections
from evolution.jobs import Generation
from evolution.people.summary import People
from evolution.registry import method_of
from evolution.results.model import WHOLE_LEVEL, Exam, PersonaResult
from studio.art.theme import colour
from studio.jobs import Job
from studio.model.current import Current
from studio.model.results import Highlight, Results
from studio.panels import practice_plot
from studio.panels.lazy import ResultsPanel
from studio.panels.plots import Plot
from studio.probing.evolution_viewer import EvolutionViewer
from studio.probing.probes import Probes
from studio.widgets import STRETCH, column, configured, label, row, set_choices, show_text, tip

ALL_SECTIONS = "All sections"
LEAST_GENERATIONS = 5  # on the axis, so that the first few do not stretch it
NUDGE = 0.008  # of the level's length, between personas that share a section
FITNESS_KEY, SECTIONS_KEY, EXAMS_KEY = "━ best    ╌ mean", "○ first try    ● practised", "○ first try    ● later exams"
SECTIONS_HELP = "The share of tries that pass each section. Click one to see it on the level, and its generations."

History = list[tuple[float, float]]  # best and mean, by generation


class _Learner(NamedTuple):
    persona: str
    section: str
    history: History
    exams: list[Exam]


def _average(histories: list[History]) -> NDArray[np.float64]:
    """A learner that stopped early keeps its last fitness."""
    length = max(map(len, histories))
    return np.asarray(np.mean([history + history[-1:] * (length - len(history)) for history in histories], axis=0))


class FitnessPanel(ResultsPanel):
    def __init__(self, current: Current, results: Results, probes: Probes, viewer: EvolutionViewer) -> None:
        super().__init__(results)
        self._current, self._probes, self._viewer = current, probes, viewer
        self.plot, self.key, self.note = Plot("generation", "fitness"), label(role="dim"), label(role="dim", wraps=True)
        self.sections = configured(QComboBox(), sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.plot.showGrid(y=True, alpha=0.15)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.note.setContentsMargins(6, 0, 6, 2)
        self._live: dict[tuple[str, str, int], _Learner] = {}
        self._followed: str | None = None  # the section being watched, once it has been chosen here
        self._job: Job | None = None
        self._live_count = 0  # of its generations
        self._plotted: list[tuple[float, Practised]] = []  # along the level, with their places
        self.setLayout(
            column(row(self.sections, STRETCH, self.key, margin=4), self.plot, self.note, spacing=0, grows=self.plot)
        )
        self.sections.activated.connect(self._choose_section)
        self.plot.clicked.connect(self._choose_nearest)
        probes.changed.connect(self._poll)
        viewer.advanced.connect(self._poll)
        viewer.advanced.connect(self.invalidate)

    def _poll(self) -> None:
        if (job := self._probes.job) is not self._job:
            self._job, self._live_count = job, 0
            self._live.clear()
            self.invalidate()
        if job and not self._current.is_dragging and (points := job.generations[self._live_count :]):
            for it in points:
                fresh = _Learner(it.persona, it.section, [], [])
                learner = self._live.setdefault((it.persona, it.section, it.learner), fresh)
                learner.history.append((it.best, it.mean))
                learner.exams[:] = it.exams
            self._live_count += len(points)
            self.invalidate()

    def inputs(self) -> object:
        live = (id(self._job), self._live_count, id(self._viewer.watched)) if self._live else None
        return super().inputs(), live, self.sections.currentText()

    @property
    def _is_live(self) -> bool:
        return bool(self._live) and self._job is self._probes.job

    @property
    def _watched_section(self) -> str | None:
        return self._viewer.watched.section if self._viewer.watched else None

    def _learners(self) -> list[_Learner]:
        if self._is_live:
            return [it for it in self._live.values() if it.persona not in self._results.hidden]
        return [
            _Learner(result.persona.name, section.label, list(zip(curve.best, curve.mean, strict=True)), curve.exams)
            for result in self._results.personas
            for section in result.sections
            for curve in section.curves
        ]

    def refresh(self) -> None:
        learners, personas = self._learners(), [] if self._is_live else self._results.personas
        with_generations = {it.section for it in learners if it.history}
        set_choices(self.sections, [ALL_SECTIONS, *sorted(with_generations, key=_by_first_number)])
        self.sections.setEnabled(bool(with_generations))
        if self._watched_section != self._followed:
            self._followed = self._watched_section
            self.sections.setCurrentText(self._followed or ALL_SECTIONS)
        chosen, by_persona = self.sections.currentText(), defaultdict[str, list[_Learner]](list)
        watched = self._viewer.watched if chosen == self._followed else None
        own = self._live.get((watched.persona, watched.section, watched.learner)) if watched else None
        for it in [own] if own else learners:
            if chosen in (it.section, ALL_SECTIONS):
                by_persona[it.persona].append(it)
        colours = {it.persona.name: it.persona.colour for it in self._results.personas} | self._probes.colours
        notes = _on_no_practice(personas, learners)
        has_first_tries = any(practised_sections(it) for it in personas)
        self.plot.clear()
        self.plot.getAxis("bottom").setTicks(None)
        self._plotted = []
        if not (has_first_tries or any(it.exams for it in learners)):
            self._plot_fitness(by_persona, colours)
        elif self._is_live or chosen != ALL_SECTIONS:
            self._plot_exams(by_persona, colours)
        elif all(it.label == WHOLE_LEVEL for one in personas for it in one.sections):
            self._plot_by_persona()
        else:
            self._plot_along_the_level()
            notes += ["No first try failed."] * bool(with_generations and not self._plotted)
        for part in (self.plot, self.key):
            part.setVisible(bool(self.plot.listDataItems()) or not personas)
        if watched:
            self.plot.addLine(x=watched.number, pen=colour("text", 0.4))
            notes.append(_on_watching(watched))
        show_text(self.note, " ".join(notes))

    def _by_generation(self, by_persona: dict[str, list[_Learner]], first: int) -> None:
        last = max((len(it.history) for own in by_persona.values() for it in own), default=0)
        self.plot.setLabel("bottom", "generation")
        self.plot.getAxis("bottom").setTickSpacing(*((1, 1) if last <= 15 else (5, 5) if last <= 75 else (25, 25)))
        self.plot.setXRange(first, max(last, LEAST_GENERATIONS))

    def _plot_fitness(self, by_persona: dict[str, list[_Learner]], colours: dict[str, str]) -> None:
        self._explain(FITNESS_KEY, method_of(self._current.game).words.fitness)
        self._by_generation(by_persona, 1)
        self.plot.setLabel("left", "fitness")
        self.plot.getAxis("left").setTicks(None)
        self.plot.enableAutoRange(axis="y")
        self.plot.addLine(y=0, pen=colour("line"))  # keeps 0 in view, or noise would fill the plot
        for name, own in by_persona.items():
            if not (histories := [it.history for it in own if it.history]):
                continue
            best, mean = _average(histories).T
            generations, tint = np.arange(1, len(best) + 1), colours[name]
            dot = {"symbol": "o", "symbolSize": 6, "symbolBrush": tint, "symbolPen": None} if len(best) == 1 else {}
            self.plot.plot_fitness(generations, best, mean, tint, **dot)

    def _plot_exams(self, by_persona: dict[str, list[_Learner]], colours: dict[str, str]) -> None:
        """Sections that never needed practice would flatten the line, so they are left out if there are others."""
        self._explain(EXAMS_KEY, "The share of an exam's starts from which the best player so far passes.")
        practice_plot.show_pass_rates(self.plot)
        self._by_generation(by_persona, 0)
        for name, own in by_persona.items():
            failed = {it.section for it in own if it.exams and it.exams[0].passes < it.exams[0].tries}
            practice_plot.plot_exams(
                self.plot, [it.exams for it in own if it.section in failed or not failed], colours[name]
            )

    def _plot_by_persona(self) -> None:
        """For a level that is practised whole."""
        self._explain(SECTIONS_KEY, "The share of tries that finish the level.")
        practice_plot.show_pass_rates(self.plot)
        shown = [(it.persona, own) for it in self._results.personas if (own := practised_sections(it))]
        self.plot.setXRange(-0.5, max(len(shown), 1) - 0.5)
        self.plot.setLabel("bottom", "persona")
        self.plot.getAxis("bottom").setTicks([[(number, it.name) for number, (it, _) in enumerate(shown)]])
        for number, (persona, own) in enumerate(shown):
            practice_plot.plot_changes(self.plot, [number] * len(own), own, persona.colour)

    def _plot_along_the_level(self) -> None:
        """Without the sections that every try passed."""
        self._explain(SECTIONS_KEY, SECTIONS_HELP)
        practice_plot.show_pass_rates(self.plot)
        by_persona = [(it.persona.colour, practised_sections(it)) for it in self._results.personas]
        if not (everyone := [it for _, own in by_persona for it in own]):
            return
        axis = practice_plot.longer_axis(everyone)
        ends = [cell[axis] for it in everyone for cell in (it.entry, it.exit)]
        self.plot.setXRange(min(ends), max(ends))
        self.plot.setLabel("bottom", ("column", "row")[axis])
        self.plot.getAxis("bottom").setTickSpacing()
        for number, (tint, own) in enumerate(by_persona):
            if failed := [it for it in own if min(it.first_try, it.pass_rate) < 1]:
                nudge = (number - (len(by_persona) - 1) / 2) * NUDGE * (max(ends) - min(ends))
                practice_plot.plot_sections(self.plot, failed, axis, tint, nudge)
                self._plotted += [(practice_plot.middle_of(it, axis) + nudge, it) for it in failed]

    def _explain(self, key: str, help: str) -> None:
        self.key.setText(key)
        self.plot.setToolTip(tip(help))

    def _choose_nearest(self, place: float, rate: float) -> None:
        across, up = self.plot.getViewBox().viewPixelSize()

        def pixels_away(plotted: tuple[float, Practised]) -> float:
            middle, section = plotted
            least, most = sorted((section.first_try, section.pass_rate))
            nearest_rate = min(max(rate, least), most)
            return float(np.hypot((middle - place) / across, (nearest_rate - rate) / up))

        if self._plotted:
            nearest = min(self._plotted, key=pixels_away)[1]
            self.sections.setCurrentText(nearest.label)  # which is no choice if nobody practised it
            self.invalidate()
            self._results.point_out(Highlight((nearest.entry, nearest.exit)))

    def _choose_section(self) -> None:
        self.invalidate()
        chosen = self.sections.currentText()
        ends = ((it.entry, it.exit) for one in self._results.personas for it in one.sections if it.label == chosen)
        self._results.point_out(Highlight(next(ends, ())))


def _why_no_practice(result: PersonaResult) -> str:
    if not result.attempts:
        return "did not play"
    if result.persona.first_sight:
        return "plays at first sight, so it has no practice"
    is_easy = all(it.pass_rate >= EASY for it in result.sections)
    return "passed nearly every first try, and needed no practice" if is_easy else "did not practise"


def _on_no_practice(personas: list[PersonaResult], learners: list[_Learner]) -> list[str]:
    """A sentence for each reason why a persona has no generations."""
    practising, names = {it.persona for it in learners if it.history}, defaultdict[str, list[str]](list)
    for it in personas:
        if it.persona.name not in practising and not isinstance(it, People):
            names[_why_no_practice(it)].append(it.persona.name)
    return [f"{', '.join(own)} {reason}." for reason, own in names.items()]


def _on_watching(generation: Generation) -> str:
    text = f"Watching generation {generation.number} of {generation.persona}."
    if exams := generation.exams:
        text += f" At its first try it passed {exams[0].passes} of {exams[0].tries}."
    return text


def _by_first_number(section: str) -> tuple[int, str]:
    digits = section.rpartition(" ")[2].partition("–")[0]
    return int(digits) if digits.isdigit() else 0, section
