"""The sixteen metrics and three bands of each persona."""

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from levels.bands import Bands
from studio.art.theme import colour
from studio.model.current import Current
from studio.model.results import Results
from studio.panels.lazy import ResultsPanel
from studio.report.sheets import metrics_sheet
from studio.widgets import NO_FOCUS, column, configured, tip


class MetricsPanel(ResultsPanel):
    def __init__(self, current: Current, results: Results) -> None:
        super().__init__(results)
        self._current = current
        self.table = configured(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True, focusPolicy=NO_FOCUS)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.table))

    @property
    def _bands(self) -> Bands:
        return project.options.bands if (project := self._current.level_project) else Bands()

    def inputs(self) -> object:
        return super().inputs(), self._bands

    def refresh(self) -> None:
        env, personas = self._results.env, self._results.personas
        self.table.clear()
        self.table.setColumnCount(len(personas) + 1)
        self.table.setHeaderLabels(["", *(it.persona.name for it in personas)])
        for cells in metrics_sheet(env.level, personas, self._bands).rows if env else ():
            item = QTreeWidgetItem(self.table, [it.text for it in cells])
            for position, cell in enumerate(cells):
                item.setToolTip(position, tip(cells[0].help))
                item.setForeground(position, colour(cell.tone or "text"))
