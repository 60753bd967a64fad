"""The tiles of `racing`. A turn is named after the corner of a ring that it would make."""

from levels.legend import Legend, Role, Side, Tile

_OTHER = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}
_ENDS = {"top": Side.SOUTH, "bottom": Side.NORTH, "left": Side.EAST, "right": Side.WEST}


def _straights(kind: str, glyphs: str, role: Role, help: str) -> list[Tile]:
    return [
        Tile(f"{kind}_across", glyphs[0], role, help, joins=Side.ACROSS),
        Tile(f"{kind}_down", glyphs[1], role, help, joins=Side.DOWN),
    ]


def _turns(kind: str, glyphs: str, help: str) -> list[Tile]:
    corners = [(row, column) for row in ("top", "bottom") for column in ("left", "right")]
    return [
        Tile(
            f"{kind}_{row}_{column}",
            glyph,
            Role.PLATFORM,
            help,
            mirror_image=f"{kind}_{row}_{_OTHER[column]}",
            upside_down=f"{kind}_{_OTHER[row]}_{column}",
            joins=_ENDS[row] | _ENDS[column],
        )
        for glyph, (row, column) in zip(glyphs, corners, strict=True)
    ]


LEGEND = Legend(
    (
        Tile("air", ".", Role.EMPTY, "Grass"),
        *_straights("straight", "-|", Role.PLATFORM, "A straight. The Road tool (D) lays joined pieces"),
        *_turns("smooth", "rntj", "A smooth turn"),
        *_turns("sharp", "F7LJ", "A sharp turn, where the road narrows"),
        Tile("spawn", "P", Role.SPAWN, "The start: a straight that turns to fit the road", joins=Side.ANY),
        Tile("goal", "G", Role.GOAL, "The finish. Right behind the start, it makes a circuit", joins=Side.ANY),
        *_straights("oil", "~!", Role.HAZARD, "A straight on which a car can hardly steer or brake"),
        *_straights("gravel", "=:", Role.HAZARD, "A straight that slows a car and loosens its grip"),
    )
)
