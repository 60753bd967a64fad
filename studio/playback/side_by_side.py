"""The whole window given to the personas: for each, its replay, its map of routes and deaths, and its metrics."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engines.environment import Environment
from evolution.analysis.metrics import metrics_of
from evolution.results.model import PersonaResult
from levels.shapes import Box
from studio import wording
from studio.art.camera import Camera
from studio.art.pictures import overview
from studio.art.shaped_look import look_for
from studio.art.theme import colour
from studio.model.options import Options
from studio.model.playback import Playback
from studio.model.results import Results
from studio.playback.pane import Pane, draw_result, heat_for
from studio.widgets import STRETCH, Panel, clear, column, label, row, tip

VIEW_TILES = 14, 13
MAP_HEIGHTS = 40, 170
MOST_WIDE_COLUMNS = 4  # with more, a name and its clear rate take a line each
SHOWN_METRICS = ("win_seconds", "dominant_cause", "strategies")


class _Map(QWidget):
    def __init__(
        self, playback: Playback, options: Options, env: Environment, pane: Pane, result: PersonaResult
    ) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._options, self._env, self._pane, self._result = options, env, pane, result
        self._picture = QImage()
        playback.moved.connect(self.update)
        options.changed.connect(self._redraw)

    def _redraw(self) -> None:
        self._picture = QImage()
        self.update()

    def heightForWidth(self, width: int) -> int:
        level = self._env.level
        return min(max(width * level.rows // level.columns, MAP_HEIGHTS[0]), MAP_HEIGHTS[1])

    def paintEvent(self, event: QPaintEvent) -> None:
        level, game = self._env.level, self._env.game
        camera = Camera.fitting(bounds := Box(0, 0, level.columns, level.rows), self.size())
        area, size = camera.area(bounds), camera.pixel_size(bounds)
        if self._picture.size() != size:
            self._picture = overview(game, level.tiles, size, look_for(level))
            with QPainter(self._picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                heat = heat_for(self._env, self._result, self._options.now)
                draw_result(painter, Camera(camera.zoom), size, self._result, heat, self._options.now)
        with QPainter(self) as painter:
            painter.drawImage(area.topLeft(), self._picture)
            if playthrough := self._pane.playthrough:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setBrush(colour("player"))
                painter.drawEllipse(camera.point(*playthrough.position), 3.5, 3.5)


class SideBySide(QWidget):
    def __init__(self, results: Results, playback: Playback, options: Options) -> None:
        super().__init__()
        self._results, self._playback, self._options, self._row = results, playback, options, row(spacing=3)
        self.panes: dict[str, Pane] = {}
        self.setLayout(self._row)
        playback.loaded.connect(self._assign_replays)

    def arrange(self) -> None:
        clear(self._row)
        self.panes = {}
        if env := self._results.env:
            for result in self._results.personas:
                self._row.addWidget(self._column(env, result), 1)
        self._assign_replays()

    def _column(self, env: Environment, result: PersonaResult) -> QWidget:
        name, metrics = result.persona.name, metrics_of(result, env.level)._asdict()
        self.panes[name] = pane = Pane(self._playback, self._options, VIEW_TILES, result)
        title, rate = label(name, "heading"), label(f"{wording.percent(result.clear_rate)} clear", "heading")
        title.setStyleSheet(f"color: {result.persona.colour}")
        rate.setToolTip(tip(wording.CLEAR_RATE_HELP))
        shown = [(wording.METRICS[key], metrics[key]) for key in SHOWN_METRICS]  # a line each, so that the panes align
        lines = (f"{metric.label}: {'–' if value is None else metric.show(value)}" for metric, value in shown)
        summary = label("\n".join(lines), "dim")
        summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        summary.setAlignment(Qt.AlignmentFlag.AlignCenter)
        panel, minimap = Panel(), _Map(self._playback, self._options, env, pane, result)
        figures = rate, label(f"({wording.interval(result.interval)})", "dim")
        is_narrow = len(self._results.personas) > MOST_WIDE_COLUMNS
        heading = column(title, row(*figures, STRETCH)) if is_narrow else row(title, STRETCH, *figures, spacing=6)
        panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        panel.setLayout(column(heading, pane, minimap, summary, margin=8, spacing=8, grows=pane))
        return panel

    def _assign_replays(self) -> None:
        for name, pane in self.panes.items():
            pane.playthrough = next((it for it in self._playback.playthroughs if it.name == name), None)
