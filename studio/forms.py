"""Forms generated from settings models, so that a new setting appears with its limits and help."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from levels.errors import InputError
from levels.yaml_file import explain
from studio.widgets import column, configured, label, row, show_text, tip

Model = TypeVar("Model", bound=BaseModel)

Groups = Mapping[str, Collection[str]]

DECIMALS = 4
GROUP_SPACING, TEXT_WIDTH = 18, 170
NO_LIMIT = 1e9


class _Number(QDoubleSpinBox):
    def __init__(self, field: FieldInfo) -> None:
        super().__init__()
        configured(self, keyboardTracking=False, focusPolicy=Qt.FocusPolicy.StrongFocus)
        limits = {name: getattr(rule, name) for rule in field.metadata for name in ("ge", "le") if hasattr(rule, name)}
        self._is_whole = field.annotation is int
        self.setDecimals(0 if self._is_whole else DECIMALS)
        self.setRange(limits.get("ge", -NO_LIMIT), limits.get("le", NO_LIMIT))
        if not self._is_whole:
            self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.setMinimumWidth(64)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a setting must not change it."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def number(self) -> float:
        return int(self.value()) if self._is_whole else self.value()


def _typed(value: str | tuple[float, ...]) -> str:
    return value if isinstance(value, str) else ", ".join(str(number).removesuffix(".0") for number in value)


def accept_typing() -> None:
    """A number that was typed without Enter counts before any command does."""
    if isinstance(focused := QApplication.focusWidget(), QDoubleSpinBox):
        focused.interpretText()


class Form(QWidget):
    """Numbers, flags and text. A field listed in `choices` is one of them, or several if it is a tuple."""

    changed = Signal(str, object)

    def __init__(
        self,
        model: type[BaseModel],
        names: Collection[str] = (),
        choices: Mapping[str, Sequence[str]] | None = None,
        groups: Groups | None = None,
        abreast: int = 2,
    ) -> None:
        """`groups` puts fields under headings."""
        super().__init__()
        self.labels: dict[str, QLabel] = {}
        self.editors: dict[str, QWidget] = {}
        self._rows: list[tuple[QFormLayout, QWidget, list[str]]] = []  # each with the fields that it is shown for
        self._readers: dict[str, Callable[[], Any]] = {}
        self._writers: dict[str, Callable[[Any], object]] = {}
        grid, due = QGridLayout(self), list(names or model.model_fields)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GROUP_SPACING)
        homes = {name: heading for heading, own in (groups or {}).items() for name in own}
        last = list(groups or [""])[-1]
        for number, heading in enumerate(groups or [""]):
            layout = QFormLayout(
                verticalSpacing=3,
                horizontalSpacing=6,
                fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow,
            )
            grid.addLayout(layout, *divmod(number, abreast))
            members = [name for name in due if homes.get(name, last) == heading]
            if heading:
                layout.addRow(caption := label(heading, "dim"))
                self._rows.append((layout, caption, members))
            for name in members:
                field = model.model_fields[name]
                self.labels[name] = label(field.title or name.split("__")[-1].replace("_", " ").capitalize())
                self.editors[name] = self._editor(name, field, (choices or {}).get(name))
                for widget in (self.labels[name], self.editors[name]):
                    widget.setToolTip(tip(field.description or ""))
                layout.addRow(self.labels[name], self.editors[name])
                self._rows.append((layout, self.editors[name], [name]))

    def hide_fields(self, hidden: Collection[str]) -> None:
        """And show the rest. A heading goes with the last of its fields."""
        for layout, widget, names in self._rows:
            layout.setRowVisible(widget, any(name not in hidden for name in names))

    def _editor(self, name: str, field: FieldInfo, choices: Sequence[str] | None) -> QWidget:
        def report() -> None:
            self.changed.emit(name, self._readers[name]())

        is_literal = get_origin(field.annotation) is Literal
        choices = get_args(field.annotation) if is_literal else choices
        if choices is not None and not (is_literal or field.annotation is str):
            boxes, several = [QCheckBox(choice) for choice in choices], QWidget()
            several.setLayout(row(*boxes))
            self._readers[name] = lambda: tuple(box.text() for box in boxes if box.isChecked())
            self._writers[name] = lambda chosen: [box.setChecked(box.text() in chosen) for box in boxes]  # type: ignore[func-returns-value]
            return several
        if choices is not None:
            combo = QComboBox()
            combo.addItems(choices)
            combo.setMinimumWidth(64)
            combo.activated.connect(report)
            self._readers[name], self._writers[name] = combo.currentText, combo.setCurrentText
            return combo
        if field.annotation is bool:
            flag = QCheckBox()
            flag.clicked.connect(report)
            self._readers[name], self._writers[name] = flag.isChecked, flag.setChecked
            return flag
        if field.annotation is str or get_origin(field.annotation) is tuple:
            text = configured(QLineEdit(), minimumWidth=TEXT_WIDTH)
            text.editingFinished.connect(report)
            self._readers[name], self._writers[name] = text.text, lambda value: text.setText(_typed(value))
            return text
        number = _Number(field)
        number.valueChanged.connect(report)
        self._readers[name], self._writers[name] = number.number, number.setValue
        return number

    def show_values(self, values: BaseModel) -> None:
        with QSignalBlocker(self):
            for name, write in self._writers.items():
                write(getattr(values, name))

    def values(self) -> dict[str, Any]:
        return {name: read() for name, read in self._readers.items()}


def edit_in_dialog(
    parent: QWidget,
    title: str,
    values: Model,
    use: Callable[[Model], object],
    names: Collection[str] = (),
    choices: Mapping[str, Sequence[str]] | None = None,
    groups: Groups | None = None,
    hidden: Callable[[dict[str, Any]], Collection[str]] | None = None,
) -> None:
    """The dialog stays open, with the reason shown, while the values are invalid or `use` refuses them.

    `hidden` says which fields do not apply, given the values. Groups are then one above the other.
    """
    dialog, model = configured(QDialog(parent), windowTitle=title, minimumWidth=360), type(values)
    form, fault = Form(model, names, choices, groups, 1 if hidden else 2), label(role="banner", wraps=True)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    dialog.setLayout(column(form, fault, buttons, margin=14, spacing=10))
    form.show_values(values)
    fault.hide()
    for editor in form.editors.values():
        if isinstance(editor, QLineEdit):
            editor.selectAll()  # so that typing replaces a proposed name

    def follow() -> None:
        if hidden:
            form.hide_fields(hidden(form.values()))
            QTimer.singleShot(0, dialog, dialog.adjustSize)

    form.changed.connect(follow)
    follow()

    def accept() -> None:
        accept_typing()
        try:
            use(model.model_validate(dict(values) | form.values()))
        except ValidationError as error:
            show_text(fault, explain(error, model)[1])
        except (InputError, OSError) as error:
            show_text(fault, str(error))
        else:
            dialog.accept()

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    dialog.exec()
    dialog.deleteLater()
