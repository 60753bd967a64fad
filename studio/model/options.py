"""The designer's choices of what to see and how to probe."""

from dataclasses import dataclass, fields
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from evolution.people.summary import OLDER_NAMES


@dataclass
class Choices:
    collision_view: bool = False  # our own tiles, even where a map's images are at hand
    grid: bool = False
    heatmap: bool = True
    mistakes: bool = False  # the heatmap shows where jumps were misjudged, not where their players died
    per_visit: bool = False
    routes: bool = True
    markers: bool = True
    practice: bool = True
    camera_frame: bool = True
    detours: bool = True
    untested: bool = True
    annotations: bool = True
    pacing: bool = True
    reachable: bool = False
    difference: bool = False
    arc: bool = False
    opacity: float = 0.85
    rays: bool = True
    hitboxes: bool = False
    agent_view: bool = False
    free_camera: bool = False
    follow: bool = True
    live_probe: bool = True
    only_best: bool = False
    turbo: bool = False
    personas: tuple[str, ...] = ()  # none: the project's, or the usual three
    preset: str = "standard"
    hidden_personas: frozenset[str] = OLDER_NAMES  # their deaths may be at what has since been mended


# These would puzzle at the next start.
_FORGOTTEN = "difference", "free_camera", "hidden_personas", "agent_view", "personas", "collision_view"
_KEYS = {it.name: f"view/{it.name}" for it in fields(Choices) if it.name not in _FORGOTTEN}
_KEYS["only_best"] = "view/specimen"  # as released


class Options(QObject):
    changed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings, self.now = settings, Choices()
        for name, key in _KEYS.items():
            usual = getattr(self.now, name)
            setattr(self.now, name, settings.value(key, usual, type(usual)))

    def choose(self, name: str, value: Any) -> None:
        if getattr(self.now, name) != value:
            setattr(self.now, name, value)
            if name in _KEYS:
                self._settings.setValue(_KEYS[name], value)
            self.changed.emit()
