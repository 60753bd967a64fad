"""The Physics panel's other face: the numbers of the designer's own engine, in its own units."""

from typing import Any

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QWidget

from evolution.fitting.engine_numbers import Numbers, Units, numbers_of, units_of, with_followers
from evolution.seeds import key_of
from levels.level import Settings
from levels.level_file import LevelFile
from studio.forms import Form
from studio.widgets import column


class RememberedUnits:
    """Those that the designer has chosen for each project, over those that its maps give away."""

    def __init__(self, store: QSettings) -> None:
        self._store = store

    def _key(self, file: LevelFile, name: str) -> str:
        return f"units/{key_of(str(file.project.folder.resolve()) if file.project else '')[:16]}/{name}"

    def of(self, file: LevelFile) -> Units:
        chosen = {name: self._store.value(self._key(file, name)) for name in Units.model_fields}
        return Units.model_validate(units_of(file) | {name: it for name, it in chosen.items() if it is not None})

    def choose(self, file: LevelFile, name: str, value: Any) -> None:
        self._store.setValue(self._key(file, name), str(value))


class EngineNumbers(QWidget):
    """A number that the game refuses stays in its field, since the next one that is typed may make both right."""

    units_changed = Signal(str, object)
    typed = Signal(str, object)  # a name, and every number that is waiting

    def __init__(self) -> None:
        super().__init__()
        self.units, self.numbers = Form(Units), Form(Numbers)
        self.waiting: dict[str, float] = {}
        self._shown: dict[str, float] = {}
        self.setLayout(column(self.units, self.numbers, spacing=10))
        captions = [*self.units.labels.values(), *self.numbers.labels.values()]
        widest = max(it.sizeHint().width() for it in captions)
        for caption in captions:
            caption.setMinimumWidth(widest)
        self.units.changed.connect(self.units_changed)
        self.numbers.changed.connect(self._type)

    def _type(self, name: str, value: float) -> None:
        self.waiting |= with_followers({name: value}, self._shown)
        self.typed.emit(name, self.waiting)

    def show_settings(self, settings: Settings, units: Units) -> None:
        self._shown = numbers_of(settings, units) | self.waiting
        self.units.show_values(units)
        self.numbers.show_values(Numbers(**self._shown))
        self.numbers.hide_fields([] if getattr(settings, "air_jumps", 0) else ["air_jump_speed"])
