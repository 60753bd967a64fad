"""The list of all that a rule can be about in some maps, with what each plays as."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from levels.maps.items import Item
from levels.maps.model import Art
from levels.maps.rules import IGNORE, NOTHING, Rules
from studio.art.map_pictures import art_image
from studio.art.theme import colour
from studio.widgets import configured, tip

HEADINGS = {
    "layers": "Layers",
    "values": "Values",
    "classes": "Classes and entities",
    "tiles": "Tiles without a class",
    "edges": "Edges, for a level without a spawn or a goal",
    "units": "Units of moving things",
    "physics": "Moves and settings",
}
ITEM = Qt.ItemDataRole.UserRole


def in_words(target: str) -> str:
    return "Only what has a rule" if target == NOTHING else target.replace("_", " ").capitalize()


def _icon(art: Art | None) -> QIcon:
    image = art and art_image(art)
    return QIcon(QPixmap.fromImage(image)) if image else QIcon()


def _description(item: Item, rules: Rules) -> tuple[str, str]:
    """Its text and colour."""
    targets, deciding = item.targets(rules), item.rules(rules)
    if None in targets:
        return ("Not mapped", "warning") if item.is_about_things else ("", "dim")
    words = " or ".join(sorted(in_words(str(it)) for it in targets - {IGNORE})) or in_words(IGNORE)
    if item.is_guessed(rules):
        return f"{words}? A guess", "accent"
    if any(it.key == item.key for it in deciding):
        return words, "text"
    return words + ", by layer" * all(it.section == "layers" for it in deciding or ()) * item.is_about_things, "dim"


class RuleTable(QTreeWidget):
    """A thing that is in several layers has a row under it for each."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, uniformRowHeights=True, indentation=12, minimumWidth=440)
        self.setHeaderLabels(["In the map", "Count", "Plays as"])
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(1, 60)
        self.setColumnWidth(2, 180)
        self.lines, self._items, self._listed = list[QTreeWidgetItem](), list[Item](), list[Item]()

    def _add(self, parent: QTreeWidgetItem, item: Item, name: str, amount: int) -> QTreeWidgetItem:
        line = QTreeWidgetItem(parent, [name, f"{amount:,}" if amount else ""])
        line.setData(0, ITEM, len(self._items))
        self.lines.append(line)
        self._items.append(item)
        return line

    def _list(self, items: list[Item]) -> None:
        selected = {it[:2] for it in self.selected}
        self.clear()
        self.lines, self._items, self._listed = [], [], items
        heads = {
            section: QTreeWidgetItem(self, [HEADINGS[section]]) for section in dict.fromkeys(it.section for it in items)
        }
        for item in items:
            line = self._add(heads[item.section], item, f"{item.key}  {item.thing.label}".strip(), item.amount)
            line.setIcon(0, _icon(item.thing.art))
            line.setToolTip(0, tip(f"In {', '.join(item.layers)}") if item.layers else "")
            line.setSelected(item[:2] in selected)
            for layer in item.layers if item.is_about_things and item.layers[1:] else ():
                self._add(line, item.in_layer(layer), f"in {layer}", 0)
        for head in heads.values():
            head.setFlags(Qt.ItemFlag.ItemIsEnabled)
            head.setForeground(0, colour("dim"))
            head.setExpanded(True)

    def present(self, items: list[Item], rules: Rules) -> None:
        if [it[:2] for it in items] != [it[:2] for it in self._listed]:
            self._list(items)
        for item, line in zip(self._items, self.lines, strict=True):
            text, tint = _description(item, rules)
            line.setText(2, text)
            line.setForeground(2, colour(tint))

    @property
    def selected(self) -> list[Item]:
        return [self._items[line.data(0, ITEM)] for line in self.selectedItems()]
