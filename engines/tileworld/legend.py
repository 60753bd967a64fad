"""The tiles of `tileworld`."""

from levels.legend import Legend, Role, Tile

LEGEND = Legend(
    (
        Tile("air", ".", Role.EMPTY, "Floor, on which coins appear"),
        Tile("wall", "#", Role.SOLID, "Stops both players"),
        Tile("moss", "+", Role.EMPTY, "Coins are 4 times as likely as on floor"),
        Tile("clover", "*", Role.EMPTY, "Coins are 12 times as likely as on floor"),
        Tile("gravel", "-", Role.EMPTY, "No coin appears here"),
        Tile("lane", "=", Role.EMPTY, "Floor that the players can share without a penalty"),
        Tile("spawn", "P", Role.SPAWN, "Where player 1 starts, and player 2 unless it has a start of its own"),
        Tile("partner", "Q", Role.PARTNER, "Where player 2 starts"),
    )
)
COIN_ODDS = {"air": 1, "lane": 1, "moss": 4, "clover": 12}
SHAREABLE = ("lane", "spawn", "partner")
