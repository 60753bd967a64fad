import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from levels.draft import COLUMNS, ROWS, Draft
from levels.errors import InputError
from levels.level import MovingPlatform
from levels.shapes import connected, line
from levels.text_grid import glyphs_of, rows_of

DRAFT = Draft(glyphs_of(["abcdef", "ghijkl"]), platforms=(MovingPlatform(start=(1, 0), end=(4, 1)),))
cells = st.tuples(st.integers(-20, 20), st.integers(-20, 20))


def path_of(draft):
    return [(platform.start, platform.end) for platform in draft.platforms]


def test_platforms_follow_inserted_and_deleted_columns_and_rows():
    wider = DRAFT.inserted(COLUMNS, 2, 2, ".")
    assert (rows_of(wider.glyphs), path_of(wider)) == (["ab..cdef", "gh..ijkl"], [((1, 0), (6, 1))])
    assert wider.deleted(COLUMNS, 2, 2).equals(DRAFT)
    assert path_of(DRAFT.inserted(ROWS, 0, 3, ".")) == [((1, 3), (4, 4))]
    assert path_of(DRAFT.deleted(COLUMNS, 3, 3)) == [((1, 0), (3, 1))]
    assert path_of(DRAFT.deleted(COLUMNS, 1, 4)) == []


def test_resizing_works_on_any_side():
    resized = DRAFT.resized(left=-1, top=1, right=1, bottom=-1, air=".")
    assert (rows_of(resized.glyphs), path_of(resized)) == (["......", "bcdef."], [((0, 1), (3, 2))])


@pytest.mark.parametrize("sides", [(0, 0, 4096, 0), (-3, 0, -3, 0), (0, 999, 2000, 0)])
def test_an_impossible_size_is_refused(sides):
    with pytest.raises(InputError):
        DRAFT.resized(*sides, ".")


@given(cells, cells)
def test_a_line_has_its_ends_and_no_gaps(start, end):
    points = np.column_stack(line(start, end))
    assert (tuple(points[0]), tuple(points[-1])) == (start, end)
    assert (abs(np.diff(points, axis=0)).max(axis=1, initial=0) == 1).all()


@given(arrays(np.uint8, (6, 7), elements=st.integers(0, 1)))
def test_a_fill_is_what_growing_cell_by_cell_gives(tiles):
    wanted, size = {(3, 2)}, 0
    while len(wanted) > size:
        size = len(wanted)
        beside = {(x + dx, y + dy) for x, y in wanted for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))}
        wanted |= {(x, y) for x, y in beside if 0 <= x < 7 and 0 <= y < 6 and tiles[y, x] == tiles[2, 3]}
    assert set(zip(*connected(tiles, (3, 2)), strict=True)) == wanted
