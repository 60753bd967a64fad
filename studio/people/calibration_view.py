"""What calibration found. Clicking a place shows it on its level."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from evolution.people.own_persona import OwnPersona
from studio.panels.sheet_view import SheetView
from studio.report import calibrations
from studio.widgets import column, label, row, shared


class CalibrationView(QWidget):
    place_chosen = Signal(object, object)  # a `PlayedLevel` and a cell

    def __init__(self) -> None:
        super().__init__()
        self.found: OwnPersona | None = None
        self.conclusion, self.remarks = label(role="heading", wraps=True), label(wraps=True)
        self.rates, self.places, self._about_places = SheetView(), SheetView(), label(role="dim")
        left, right = column(label("Clear rates", "dim"), self.rates), column(self._about_places, self.places)
        tables = shared(row(left, right, spacing=10), 2, 3)
        self.setLayout(column(self.conclusion, self.remarks, tables, spacing=6, grows=tables))
        self.places.clicked.connect(self._choose)

    def present(self, found: OwnPersona) -> None:
        self.found, places = found, calibrations.places_sheet(found)
        self.conclusion.setText(calibrations.conclusion(found))
        self.remarks.setText("\n".join(calibrations.remarks(found)) + " To probe with it, tick it under Personas.")
        self._about_places.setText(f"{places.title}. {places.note or 'Click a place to see it.'}")
        self.rates.show_sheet(calibrations.rates_sheet(found))
        self.places.show_sheet(places)
        self.show()

    def _choose(self, index: QModelIndex) -> None:
        if self.found:
            level, place = calibrations.places_of(self.found)[index.row()]
            self.place_chosen.emit(level.played, (place.x, place.y))
