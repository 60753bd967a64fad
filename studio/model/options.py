"""The designer's choices of what to see and how to probe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from types import MappingProxyType
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QSettings, Signal


@dataclass
class Choices:
    grid: bool = False
    heatmap: bool = True
    per_visit: bool = False
    routes: bool = True
    markers: bool = True
    reachable: bool = False
    difference: bool = False
    arc: bool = False
    opacity: float = 0.85
    rays: bool = True
    hitboxes: bool = False
    agent_view: bool = False
    free_camera: bool = False
    follow: bool = True
    probe_after_edits: bool = False
    specimen: bool = False
    turbo: bool = False
    personas: tuple[str, ...] = ()  # none: the project's, or the usual three
    preset: str = "standard"
    hidden_personas: frozenset[str] = field(default_factory=frozenset)


class Advanced(NamedTuple):
    """What overrules the project, until the designer quits."""

    knobs: Mapping[str, Any] = MappingProxyType({})
    tag: str | None = None
    best: bool = False
    scheduler: str = ""


_FORGOTTEN = (
    "difference",
    "free_camera",
    "hidden_personas",
    "agent_view",
    "personas",
)  # would puzzle at the next start


class Options(QObject):
    changed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings, self.now = settings, Choices()
        for choice in fields(Choices):
            if choice.name not in _FORGOTTEN:
                usual = getattr(self.now, choice.name)
                setattr(self.now, choice.name, settings.value(f"view/{choice.name}", usual, type(usual)))

    def choose(self, name: str, value: Any) -> None:
        if getattr(self.now, name) != value:
            setattr(self.now, name, value)
            if name not in _FORGOTTEN:
                self._settings.setValue(f"view/{name}", value)
            self.changed.emit()
