"""The report's pictures and its changes since the baseline, without a browser."""

from itertools import combinations

import numpy as np
import pytest

from evolution.gate.checking import Remark
from levels.shapes import Box
from studio.art.label_placer import Rect
from studio.report import strips
from studio.report.glance import placed
from studio.report.pictures import level_picture
from studio.report.strips import Line, Mark, Text
from tests.building import course, env, prober


@pytest.mark.parametrize(("columns", "rows"), [(200, 14), (15, 11), (10, 20), (20, 200), (700, 30)])
def test_each_pin_shows_once_points_at_its_cell_and_covers_no_other(columns, rows):
    level, rng = Box(0, 0, columns, rows), np.random.default_rng(columns)
    cells = [(0, 0), (columns - 1, rows - 1), (5, 5), (5, 5), (6, 5), (5, 4), *rng.integers(0, (columns, rows), (6, 2))]
    marks = [Mark("pin", Rect(x, y, x + 1, y + 1), str(number), "red") for number, (x, y) in enumerate(cells)]
    for layout in (strips.wrapped(level, level, 16, marks), [strips.scrolled(level, level, 16, marks)]):
        assert sum(it.tiles.width * it.tiles.height for it in layout) == columns * rows
        assert sorted(label.mark for it in layout for label in it.labels) == sorted(marks)
        for strip in layout:
            zoom, (left, top) = strip.size[0] / strip.tiles.width, strip.tiles[:2]
            assert zoom >= 12
            assert not any(a.face[0].box.meets(b.face[0].box) for a, b in combinations(strip.labels, 2))
            for mark, pointer, (badge, _) in strip.labels:
                x, y = pointer[-1].points[-1] if isinstance(pointer[-1], Line) else badge.box.middle
                assert mark.area.left <= left + x / zoom <= mark.area.right
                assert mark.area.top <= top + y / zoom <= mark.area.bottom
            for ruler, axis, first in ((strip.column_ruler, 0, left), (strip.row_ruler, 1, top)):
                ticks = [first + int(it.points[0][axis] / zoom) for it in ruler if isinstance(it, Line)]
                assert ticks and ticks == [int(it.text) for it in ruler if isinstance(it, Text)]


def test_only_what_is_new_counts_as_changed_since_the_baseline(run, project, tmp_path, warm):
    def changes(*more):
        assert run("report", "game", "--preset", "quick", *more, "-o", "report.html", "--force")[0] == 0
        return (tmp_path / "report.html").read_text("utf-8").split('id="changes"')[1].split("</div>")[0]

    novice = "--persona", "novice"
    (project / "b.txt").write_text(course(" " * 14))
    run("check", "game", "--update", "--preset", "quick", *novice)
    assert '"count">0<' in changes(*novice)
    (project / "a.txt").write_text(course("_"))
    assert '"count">1<' in (card := changes(*novice)) and "Edited, and about as hard" in card
    assert '"count">1<' in (card := changes("--persona", "speedrunner")) and "Difficulty is not compared" in card
    (project / "playprobe-baseline.yaml").write_text("<<<<<<< HEAD\n")
    assert "A baseline cannot be read" in changes(*novice)


def test_the_picture_marks_failed_take_offs_beside_the_deaths(context):
    level = env(course(" " * 5))
    result = prober(context, "novice").probe(level)
    deaths, both = (np.asarray(level_picture(level, result, heat=it)) for it in ("deaths", "both"))
    rows, columns = np.nonzero((deaths != both).any(axis=2))
    zoom = deaths.shape[1] / level.level.columns
    assert 9 <= columns.min() / zoom < 12 and columns.max() / zoom < 14  # the pit begins at column 12
    assert np.ptp(rows) <= 1.5 * zoom


def test_a_change_since_the_baseline_names_its_place_once():
    texts = [placed(Remark("failed", "unbeatable", it, (4, 2))) for it in ("Stops here", "A gap at column 4, row 2")]
    assert texts == ["Stops here (column 4, row 2)", "A gap at column 4, row 2"]
