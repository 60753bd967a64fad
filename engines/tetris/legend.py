"""The tiles of `tetris`."""

from levels.legend import Legend, Role, Tile

LEGEND = Legend(
    (
        Tile("air", ".", Role.EMPTY, "An empty cell of the board"),
        Tile("garbage", "#", Role.SOLID, "A block that is there from the start, and clears with its row"),
    )
)
