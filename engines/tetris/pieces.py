"""The seven pieces, and the rules by which they are dealt."""

from engines.records import Table, new, table
from engines.tetris.data import KICKS, Kind, Shape

Cells = list[tuple[int, int]]  # across and up from the pivot

_ENTERING: dict[str, Cells] = {
    "I": [(-1, 0), (0, 0), (1, 0), (2, 0)],
    "O": [(0, 0), (1, 0), (0, -1), (1, -1)],
    "T": [(-1, 0), (0, 0), (1, 0), (0, -1)],
    "S": [(0, 0), (1, 0), (-1, -1), (0, -1)],
    "Z": [(-1, 0), (0, 0), (0, -1), (1, -1)],
    "J": [(-1, 0), (0, 0), (1, 0), (1, -1)],
    "L": [(-1, 0), (0, 0), (1, 0), (-1, -1)],
}
NAMES = "".join(_ENTERING)
POOLS = {"bag": NAMES, "uniform": NAMES, "no_bars": NAMES.replace("I", ""), "snakes": NAMES + "SSZZ"}


def _turns(name: str) -> list[Cells]:
    """Clockwise. I, S and Z rock between two turns."""
    turns = [_ENTERING[name]]
    for _ in range(3):
        turns.append([(up, -across) for across, up in turns[-1]])
    return turns[:1] if name == "O" else [turns[0], turns[3]] if name in "ISZ" else turns


def _shape(cells: Cells, columns: int) -> Shape:
    across, up = zip(*cells, strict=True)
    left, right, bottom = min(across), max(across), min(up)
    return new(
        Shape,
        across=across,
        up=up,
        left=left,
        right=right,
        bottom=bottom,
        top=max(up),
        span=sum(1 << x for x in range(-left, columns - right)),
        rows=[sum(1 << (x - left) for x, y in cells if y == bottom + row) for row in range(4)],
        columns=[sum(1 << (y - bottom) for x, y in cells if x == column) for column in range(-2, 5)],
    )


def kinds_for(columns: int) -> Table:
    kinds = table(Kind, len(NAMES))
    for number, name in enumerate(NAMES):
        turns = _turns(name)
        kinds["turns"][number], kinds["kicks"][number] = len(turns), len(KICKS) - (name != "I")
        for turn, cells in enumerate(turns):
            kinds["shapes"][number, turn] = _shape(cells, columns)
    return kinds
