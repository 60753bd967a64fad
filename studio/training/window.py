"""Starts a training run on the open level, shows its populations as they evolve, and browses its generations."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle
from math import log10
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QSlider, QSpinBox, QWidget

from evolution.batches.subjects import Subject
from evolution.methods.trainer import Curriculum, Member, SavedGeneration, Trainer
from evolution.probing.persona_files import usual_of
from evolution.registry import method_of
from evolution.results.observation import ReplaySet
from evolution.settings.knobs import GROUPS
from evolution.training.planning import free_folder, plan_for, runs_folder, usual_generations
from evolution.training.run import MOST_GENERATIONS, Plan, Run
from levels.errors import InputError
from levels.yaml_file import Strict
from studio import widgets, wording
from studio.forms import edit_in_dialog
from studio.model.current import Current
from studio.model.options import Options
from studio.model.playback import Playback
from studio.model.probe_setup import ProbeSetup
from studio.panels.network import NetworkView
from studio.panels.plots import Plot
from studio.playback.pane import Pane
from studio.playthrough import playthroughs_of
from studio.training.controller import TrainingController
from studio.training.populations import PopulationView
from studio.widgets import STRETCH, SecondaryWindow, clear, column, configured, label, row, set_choices, shared, tip

TINTS = "#e69f00", "#56b4e9", "#cc79a7"
SPEEDS = {"1×": 1.0, "2×": 2.0, "4×": 4.0, "16×": 16.0}
MOST_SEED = 2**31 - 1


class TrainingWindow(SecondaryWindow):
    """It has a playback of its own, so the level's canvas and replays carry on undisturbed."""

    run_created = Signal()
    level_chosen = Signal(object)  # a `LevelFile` to open

    def __init__(self, parent: QWidget, current: Current, setup: ProbeSetup, options: Options) -> None:
        super().__init__(parent, "Training")
        self._current, self._setup, self._playback = current, setup, Playback()
        self.controller = TrainingController(self._report)
        self.pane, self.network = Pane(self._playback, options), NetworkView(self._playback)
        self.saved: SavedGeneration | None = None
        self.views: dict[str, PopulationView] = {}
        self._chosen: tuple[str, int] | None = None
        self._settings: dict[type[Trainer], dict[str, Any]] = {}  # those changed here
        self._is_replaying = False
        self._lay_out()
        self.controller.history_changed.connect(self._show_history)
        self.controller.changed.connect(self._refresh)
        self.controller.ended.connect(lambda: None if self._chosen else self._watch_next())

        self._playback.ended.connect(self._watch_next)
        current.switched.connect(self._list_trainers)
        self._list_trainers()

    def _lay_out(self) -> None:
        self.trainers, self.speed = QComboBox(), QComboBox()
        self.until = configured(QSpinBox(), minimum=1, maximum=MOST_GENERATIONS, suffix=" generations")
        self.seed = configured(QSpinBox(), maximum=MOST_SEED, prefix="seed ")
        self.buttons = {
            "settings": widgets.button("Settings…", self._edit_settings),
            "new_run": widgets.button("New Run", self.begin, "primary"),
            "pause": widgets.button("Pause", self._pause_or_resume),
            "open_run": widgets.button("Open Run…", self._ask_for_a_run),
            "open_level": widgets.button("Open as Level", self._open_as_level),
        }
        self.players, self.curriculum = QComboBox(), QCheckBox("Whole project")
        self.curriculum.setToolTip(tip("Train on each saved level in turn, until a generation wins it three times."))
        self.curriculum.clicked.connect(self._choose_trainer)
        self.plot, self.slider = Plot("generation", "fitness"), QSlider(Qt.Orientation.Horizontal)
        self.plot.showGrid(y=True, alpha=0.15)
        self.with_infeasible = configured(QCheckBox(), visible=False)
        self.with_infeasible.setToolTip(tip("They cannot be played, and are kept only because their young may be."))
        self.with_infeasible.toggled.connect(lambda: self._list_generation(self.slider.value()))
        self._key = row(spacing=12)
        self._place = label()
        self.status = label(role="dim", wraps=True)
        self._views = row(spacing=8)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

        self.network.hide()
        self.speed.addItems(list(SPEEDS))
        self.speed.textActivated.connect(lambda text: self._playback.set_speed(SPEEDS[text]))
        self.trainers.activated.connect(self._choose_trainer)
        self.until.valueChanged.connect(self._refresh)
        self.slider.valueChanged.connect(self._turn_to)
        self.plot.clicked.connect(lambda generation, _: self.slider.setValue(round(generation)))

        button = self.buttons
        choices = self.trainers, self.players, self.curriculum, button["settings"], self.until, self.seed
        top = row(*choices, button["new_run"], button["pause"], STRETCH, button["open_run"], spacing=6)
        left = column(
            row(STRETCH, self._key),
            self.plot,
            row(self._place, self.slider, self.with_infeasible, spacing=10),
            self._views,
            spacing=6,
        )
        right = column(self.pane, self.network, row(self.speed, STRETCH, button["open_level"]), spacing=6)
        middle = shared(row(shared(left, 0, 2, 0, 3), shared(right, 2, 1), spacing=12), 2, 1)
        self.setLayout(column(top, middle, self.status, margin=10, spacing=8, grows=middle))

    def _report(self, message: str, details: str = "") -> None:
        widgets.ask(self, message, "Close", details=details)

    # Choosing and starting

    @property
    def _trainer(self) -> type[Trainer] | None:
        known = method_of(self._current.game).trainers
        return known[max(self.trainers.currentIndex(), 0)] if known else None

    def _list_trainers(self) -> None:
        known, personas = method_of(self._current.game).trainers, self._setup.personas
        names, chosen = [f"{self._current.game.name}: {trainer.name}" for trainer in known], self.players.currentText()
        self.players.clear()
        self.players.addItems(list(files := self._setup.persona_files))
        self.players.setCurrentText(chosen if chosen in files else usual_of(personas))
        if set_choices(self.trainers, names):
            for index, trainer in enumerate(known):
                self.trainers.setItemData(index, tip(trainer.help), Qt.ItemDataRole.ToolTipRole)
            self._choose_trainer()
        self._refresh()

    def _choose_trainer(self) -> None:
        if (kind := self._trainer) and not self.controller.job:
            with suppress(InputError):  # starting will tell of it
                levels = len(self._current.project.entries) if self._current.project and self._is_a_curriculum else 1
                self.until.setValue(
                    levels * usual_generations(self._subject(), kind) if kind.takes_knobs else kind.generations
                )
        self._refresh()

    @property
    def _is_a_curriculum(self) -> bool:
        return bool(
            self._trainer and self._trainer.takes_knobs and self._current.project and self.curriculum.isChecked()
        )

    def _subject(self) -> Subject:
        if (analysis := self._current.analysis) is None:
            raise InputError("No level is open", "Open one first.")
        if (env := analysis.build()) is None:
            raise analysis.problem or InputError("the level cannot be played", "")
        probe_options = replace(self._setup.probe_options("classic"), personas=[self.players.currentText()])
        return probe_options.subject(Path(analysis.document.name + ".txt"), analysis.document.file, env.level)

    def _plan(self, kind: type[Trainer], settings: dict[str, Any]) -> Plan:
        subject, project = self._subject(), self._current.project if self._is_a_curriculum else None
        game = subject.game.name if project and not project.is_ours else None
        curriculum = Curriculum(path=str(project.source.path), game=game) if project else None
        plan = plan_for(subject, kind, subject.personas[0], self.seed.value(), settings, curriculum)
        return plan.model_copy(update={"name": project.name}) if project else plan

    def _edit_settings(self) -> None:
        if (kind := self._trainer) is None:
            return
        try:
            usual, now = (kind.Settings(**self._plan(kind, it).settings) for it in ({}, self._settings.get(kind, {})))
        except InputError as error:
            self._settings.pop(kind, None)
            self._report(str(error))
            return

        def use(chosen: Strict) -> None:
            self._settings[kind] = {name: value for name, value in chosen if value != getattr(usual, name)}

        groups = {name: GROUPS[name] for name in sorted(GROUPS)} if kind.takes_knobs else None
        edit_in_dialog(self, "Settings of the next run", now, use, groups=groups)

    def begin(self) -> None:
        if (kind := self._trainer) is None:
            return
        for box in (self.until, self.seed):
            box.interpretText()
        try:
            plan = self._plan(kind, self._settings.get(kind, {})).model_copy(update={"generations": self.until.value()})
            run = Run.begin(free_folder(f"{plan.name} {kind.name}", plan.tag), plan)
        except InputError as error:
            self._report(str(error))
        else:
            self._load_run(run)
            self.controller.train_until(self.until.value())
            self.run_created.emit()

    def _pause_or_resume(self) -> None:
        if self.controller.job:
            self.controller.cancel()
        else:
            self.controller.train_until(self.until.value())

    def _ask_for_a_run(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Choose a run's folder", str(runs_folder())):
            self.open_run(Path(name))

    def open_run(self, folder: Path, generation: int | None = None) -> None:
        try:
            run = Run(folder)
            usual = max(run.trainer.generations, run.plan.generations or 0)
        except InputError as error:
            self._report(str(error))
        else:
            self._load_run(run)
            self.until.setValue(usual if self.controller.generations < usual else self.controller.generations + usual)
            self.slider.setValue(generation or self.slider.value())

    def _load_run(self, run: Run) -> None:
        self.controller.load_run(None)
        self._playback.stop()
        clear(self._views)
        self.saved, self.views, self._chosen, self._is_replaying, self.pane.playthrough = None, {}, None, False, None
        self.controller.load_run(run)

    # Showing

    @property
    def _infeasible(self) -> tuple[str, ...]:
        return self.controller.run.trainer.infeasible if self.controller.run else ()

    def _show_history(self) -> None:
        """The slider keeps up with the run, unless the designer has gone back or chosen a member."""
        history, last = self.controller.history, self.controller.generations
        self.plot.clear()
        clear(self._key)
        for name, tint in zip(dict.fromkeys(it.population for it in history), cycle(TINTS)):
            generations, best, mean = zip(
                *((it.generation, it.best, it.mean) for it in history if it.population == name), strict=True
            )
            if name not in self._infeasible:  # they have no fitness to compare
                self.plot.plot_fitness(generations, best, mean, tint)
                self._key.addWidget(configured(label(name), styleSheet=f"color: {tint}"))
        self._key.addWidget(label("━ best    ╌ mean", "dim"))
        step = 10 ** int(log10(max(last // 2, 1)))
        self.plot.getAxis("bottom").setTickSpacing(levels=[(step * (5 if last > 12 * step else 1), 0)])
        follows = self.slider.value() == self.slider.maximum() and not self._chosen
        with QSignalBlocker(self.slider):
            self.slider.setRange(min(last, 1), last)
        if follows or self.saved is None:
            with QSignalBlocker(self.slider):
                self.slider.setValue(last)
            self._list_generation(last)
        if not self._is_replaying:
            self._watch_next()
        self._refresh()

    def _turn_to(self, generation: int) -> None:
        self._chosen = None
        self._list_generation(generation)
        self._watch()
        self._refresh()

    def _list_generation(self, generation: int) -> None:
        if not (generation and (run := self.controller.run)):
            return
        try:
            self.saved = run.saved(generation)
            for name, members in self.saved.populations.items():
                if name not in self.views:
                    self.views[name] = PopulationView(name)
                    self.views[name].chosen.connect(partial(self.choose, name))
                    self._views.addWidget(self.views[name], 1)
                self.views[name].setVisible(name not in self._infeasible or self.with_infeasible.isChecked())
                if not self.views[name].isHidden():
                    self.views[name].show_members(run.trainer.env.game, members)
        except InputError as error:
            self._report(str(error))

    def choose(self, population: str, member: int) -> None:
        self._chosen = population, member
        for name, view in self.views.items():
            if name != population:
                view.clear_selection()
        self._watch()
        self._refresh()

    def _watch_next(self) -> None:
        """With the best of whichever generation is listed by now."""
        self._is_replaying = False
        if self.isVisible():
            self._watch()

    def _watch(self) -> None:
        if saved := self.saved:
            population, member = self._chosen or (next(iter(saved.populations)), 0)
            caption = f"generation {saved.generation}"
            self._is_replaying = True
            self.controller.replay(
                saved, population, member, partial(self._present, f"{population}, no. {member + 1}", caption)
            )

    def _present(self, name: str, caption: str, replay_set: ReplaySet | None) -> None:
        players = playthroughs_of(replay_set, name, TINTS[0], caption) if replay_set else []
        self.pane.playthrough = players[0] if players else None
        self._playback.load(players, is_population=len(players) > 1)
        self.network.setVisible(self.network.diagram is not None)

    @property
    def _member(self) -> Member | None:
        return self.saved.populations[self._chosen[0]][self._chosen[1]] if self.saved and self._chosen else None

    def _open_as_level(self) -> None:
        if self.controller.run and self._member and self._member.level:
            self.level_chosen.emit(self.controller.run.level_file(self._member.level))

    def _refresh(self) -> None:
        controller, kind, button = self.controller, self._trainer, self.buttons
        for name in ("settings", "new_run"):
            button[name].setEnabled(bool(kind and self._current.document))
        for part in (self.players, self.curriculum):
            part.setVisible(bool(kind and kind.takes_knobs))
        self.with_infeasible.setText(f"Show {' and '.join(self._infeasible).lower()}")
        self.with_infeasible.setVisible(bool(self._infeasible))
        self.curriculum.setEnabled(self._current.project is not None)
        button["pause"].setText("Pause" if controller.job or not controller.run else "Resume")
        button["pause"].setEnabled(
            bool(controller.job or (controller.run and controller.generations < self.until.value()))
        )
        button["open_level"].setEnabled(bool(self._member and self._member.level))
        caption = f", {self.saved.caption}" if self.saved and self.saved.caption else ""
        self._place.setText(f"Generation {self.slider.value()} of {controller.generations}{caption}")
        if controller.job:
            self.status.setText(f"{wording.progress(controller.job.progress)}…")
        elif controller.run:
            self.status.setText(f"Click a member to watch it. Every generation is saved in {controller.run.folder}")
        else:
            self.status.setText(kind.help if kind else f"{self._current.game.name} has no training runs.")

    def closeEvent(self, event: QCloseEvent) -> None:
        """The run is paused, and can be resumed."""
        self.hide()  # so that its last generation starts no replay
        self.controller.stop()
        self._playback.stop()
        self._is_replaying = False

    def showEvent(self, event: QShowEvent) -> None:
        if not self._is_replaying:
            self._watch()
