"""Collision shapes, paths and edges of maps, laid where their editor draws them."""

import numpy as np
import pytest
import shapely

from engines.registry import GAMES
from levels.level_file import map_file
from levels.maps.forms import SNAP, cut_up
from levels.maps.model import Doorway, MapLevel
from levels.maps.reading import read_map
from levels.maps.rules import Own, Rules
from levels.shapes import Box
from tests.levels.map_files import layer, tmx

CLASSES = {"wall": "ground", "ledge": "one_way", "thorns": "spikes", "lift": "moving_platform", "saw": "moving_saw"}
FLOOR = layer([[0] * 12] * 5 + [[1] * 12])


@pytest.fixture
def opened(tmp_path):
    def opened(*objects, body=FLOOR, doorways=(), tilesets=None, **rules):
        body += f'<objectgroup name="Things">{"".join(objects)}</objectgroup>'
        (path := tmp_path / "m.tmx").write_text(tmx(body, 12, 6, *filter(None, [tilesets])))
        level = read_map(path)
        level.doorways = list(doorways)
        rules = Rules(layers={"Walls": "ground"}, classes=CLASSES | {"coin": "coin", "bug": "walker"}, **rules)
        file = map_file(level, None, "custom", GAMES, rules, Own())
        return file.sketch(file.draft, file.tiles(file.draft)), file

    return opened


def box(kind, x, y, width, height, **properties):
    listed = "".join(f'<property name="{name}" value="{it}"/>' for name, it in properties.items())
    size = f'width="{width}" height="{height}"'
    return f'<object type="{kind}" x="{x}" y="{y}" {size}><properties>{listed}</properties></object>'


def forms(level):
    return [(it.start, it.end[0], it.tile, it.left, it.right, it.top, it.bottom) for it in level.shapes]


def test_a_thin_hazard_and_a_ledge_off_the_grid_are_where_they_are_drawn(opened):
    level, _ = opened(box("thorns", 20, 22, 28, 4), box("ledge", 64, 8, 48, 40))
    assert level.text.split()[:3] == ["....===.....", ".^^.........", "............"]
    assert forms(level) == [
        ((4, 0), 6, "one_way", 0, 1, (0.5,) * 3, 1),
        ((1, 1), 1, "spikes", 0.25, 1, (0.375,) * 3, 0.625),
        ((2, 1), 2, "spikes", 0, 1, (0.375,) * 3, 0.625),
    ]


def test_a_slip_of_a_pixel_is_no_shape_and_no_hazard_cuts_into_a_floor(opened):
    level, _ = opened(box("wall", 1, 63, 31, 17), box("thorns", 64, 72, 16, 12))
    assert (level.text.split()[3:], forms(level)) == (
        ["............", "##..^.......", "############"],
        [((4, 4), 4, "spikes", 0, 1, (0.5,) * 3, 1)],
    )


def test_a_tile_has_its_own_collision_shape_whichever_way_it_is_flipped(opened):
    ramp = '<tile id="0"><objectgroup><object><polygon points="0,16 16,8 16,16"/></object></objectgroup></tile>'
    tilesets = f'<tileset firstgid="1" name="set" tilewidth="16" tileheight="16">{ramp}</tileset>'
    level, _ = opened(body=layer([[1, 1 | 1 << 31] + [0] * 10] + [[0] * 12] * 5), tilesets=tilesets)
    assert [it.top for it in level.shapes] == [(1, 0.75, 0.5), (0.5, 0.75, 1)]


def test_the_forms_of_any_hill_have_its_surface(tmp_path):
    random = np.random.default_rng(0)
    for _ in range(40):
        heights = 6 + random.uniform(-1.5, 1.5, 5).cumsum()
        outline = np.array([*zip(range(0, 20, 4), heights, strict=True), (16, 14), (0, 14)], float)
        cells = cut_up([(outline, True)], Box(0, 0, 16, 14), MapLevel(tmp_path, None))
        for x in random.uniform(0, 16, 20):
            over = {form: places for form, places in cells.items() if form.left <= x % 1 <= form.right}
            tops = [y + form.top_at(x % 1) for form, places in over.items() for column, y in places if column == int(x)]
            assert min(tops) == pytest.approx(np.interp(x, range(0, 20, 4), heights), abs=2 * SNAP)
        area = sum(len(places) * (it.right - it.left) * (it.bottom - np.mean(it.tops)) for it, places in cells.items())
        assert area == pytest.approx(shapely.Polygon(outline).area, rel=0.02)


def test_empty_columns_at_the_right_are_part_of_the_level(opened):
    _, file = opened(body=layer([[0] * 12] * 5 + [[1] * 8 + [0] * 4]))
    assert file.sketch(file.draft, file.tiles(file.draft)).trimmed().columns == 12


def test_things_that_share_a_cell_make_room(opened):
    level, _ = opened(box("coin", 32, 64, 16, 16), box("bug", 32, 64, 16, 16))
    assert level.text.split()[4] == "..CE........"


@pytest.mark.parametrize(
    ("element", "units", "expected"),
    [
        (
            '<object type="lift" x="16" y="16"><polygon points="0,0 64,0 64,32"/></object>',
            {},
            {"points": ((1, 1), (5, 1), (5, 3)), "at_the_end": "loop"},
        ),
        (box("lift", 0.06, 16, 16, 8, dx=3, speed=2), {}, {"width": 1, "end": (3.00375, 1), "speed": 2}),
        (
            box("lift", 0, 16, 32, 8, moveY=32, speed=60),
            {"moveY": "pixels", "speed": "pixels"},
            {"end": (0, 3), "speed": 3.75},
        ),
        (
            box("lift", 0, 16, 32, 16, distance=2, vertical="true", speed=2),
            {"speed": "pixels_a_frame"},
            {"end": (0, 3), "speed": 7.5},
        ),
        (box("lift", 16, 16, 160, 4, speed=1), {}, {"points": ((1, 1), (9, 1)), "width": 2}),
        (
            box("lift", 32, 64, 32, 16, boundary_bottom=16, boundary_top=80, change_y=1),
            {},
            {"points": ((2, 4), (2, 1)), "speed": 3.75},
        ),
        (box("lift", 0, 16, 32, 16, dx=2, speed=900), {}, {"speed": 15}),
    ],
    ids=["polygon", "tiles", "pixels", "frames", "track", "boundaries", "too-fast"],
)
def test_a_platform_moves_as_its_object_says(opened, element, units, expected):
    (platform,) = opened(element, units=units)[0].platforms
    assert {name: getattr(platform, name) for name in expected} == expected


def test_a_saw_on_a_track_takes_its_time_from_its_speed(opened):
    (saw,) = opened(box("saw", 16, 0, 4, 80, speed=2))[0].saws
    assert (saw.points, saw.period) == (((1.125, 0.5), (1.125, 4.5)), 4)


def test_a_room_is_won_beyond_the_open_part_of_an_edge(opened):
    level, file = opened(box("wall", 0, 0, 160, 16), edges={"top": "goal", "left": "spawn"})
    rows = level.text.split()
    assert (rows[0], rows[-2][:2], file.link.composed.origin) == ("##########GG", "P.", (0, -1))


def test_a_room_of_a_world_is_entered_and_left_where_its_neighbours_touch_it(opened):
    doorways = Doorway("right", 3, 6, True), Doorway("left", 0, 2, False)
    rows = opened(doorways=doorways, edges={"entrance": "spawn", "exits": "goal"})[0].text.split()
    assert ("".join(it[0] for it in rows), rows[4]) == ("GG####", "#...........P")
