"""Things that another tool's YAML files place in a level, apart from platforms and saws."""

from collections.abc import Sequence

from levels.dialect import Dialect
from levels.legend import AIR, Role
from levels.level import MovingPart
from levels.shapes import Box, Cell
from levels.text_grid import Glyphs


class Fixture(MovingPart):
    """It plays as a tile, or not at all. Either way it follows rows and columns, and is saved where it came from."""

    key = "fixtures"
    noun = "fixture"

    listed: str  # the list that holds it; none for a spawn
    glyph: str = ""
    details: tuple[tuple[str, str | tuple[str, ...]], ...] = ()  # its other keys, to write it again after an undo

    @property
    def cell(self) -> Cell:
        return int(self.start[0]), int(self.start[1])

    @property
    def bounds(self) -> Box:
        return Box.between(self.cell, (int(self.end[0]), int(self.end[1])))


def with_fixtures(glyphs: Glyphs, fixtures: Sequence[Fixture], dialect: Dialect) -> tuple[Glyphs, list[Fixture]]:
    """Each goes on air, and a spawn takes the place of the grid's. Also returns those for which there is no room."""
    if not (placed := [fixture for fixture in fixtures if fixture.glyph]):
        return glyphs, []
    glyphs, tiles, left_out = glyphs.copy(), dialect.read(glyphs), []
    is_free, bounds = tiles == AIR, Box(0, 0, tiles.shape[1], len(tiles))
    for fixture in sorted(placed, key=lambda it: bool(it.listed)):
        x, y = fixture.cell
        if not fixture.listed and bounds.holds(fixture.cell):
            spawns = dialect.legend.where(tiles, Role.SPAWN)
            if is_free[y, x] or spawns[y, x]:
                glyphs[spawns], is_free[spawns] = dialect.glyph_of[AIR], True
        if bounds.holds(fixture.cell) and is_free[y, x]:
            glyphs[y, x], is_free[y, x] = fixture.glyph, False
        else:
            left_out.append(fixture)
    return glyphs, left_out
