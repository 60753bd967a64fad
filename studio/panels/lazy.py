"""Panels that refresh only while they can be seen."""

from PySide6.QtCore import SignalInstance

from studio.model.results import Results
from studio.widgets import Panel


class LazyPanel(Panel):
    """Refreshes when its signals fire, or, while it is hidden behind a tab, when it is next shown."""

    def __init__(self, *signals: SignalInstance) -> None:
        super().__init__()
        self.is_due, self._is_showing, self._last_inputs = True, False, object()
        for signal in signals:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self.is_due = True
        self.set_showing(self._is_showing)

    def set_showing(self, is_showing: bool) -> None:
        """Only its dock knows: behind another tab a widget still counts as visible."""
        self._is_showing = is_showing
        if is_showing and self.is_due:
            self.is_due = False
            if (inputs := self.inputs()) is None or inputs != self._last_inputs:
                self._last_inputs = inputs
                self.refresh()

    def inputs(self) -> object:
        """All that the panel depends on, so that it can skip a refresh; None to refresh every time."""
        return None

    def refresh(self) -> None:
        raise NotImplementedError


class ResultsPanel(LazyPanel):
    """Shows the latest probe, for the personas that are not hidden."""

    def __init__(self, results: Results, *signals: SignalInstance) -> None:
        super().__init__(results.changed, *signals)
        self._results = results

    def inputs(self) -> object:
        return self._results.sources, self._results.hidden
