import json
import random

import pytest

from levels.coverage import left_out
from levels.errors import InputError
from levels.map_drift import unlisted_maps
from levels.maps.reading import levels_of, read_map
from levels.maps.worlds import OUTSIDE
from levels.project import Project
from tests.levels.map_files import entity, layer, ldtk, room, tmx

PLAYER = '<objectgroup name="Things"><object type="Player" x="16" y="16"/></objectgroup>'


@pytest.fixture
def world(tmp_path):
    def world(places=(), patterns=(), **maps):
        for name, (columns, rows, more) in maps.items():
            (tmp_path / f"{name}.tmx").write_text(tmx(layer([[1] * columns] * rows) + more, columns, rows))
        listed = [{"fileName": name, "x": x, "y": y} for name, x, y in places]
        (path := tmp_path / "g.world").write_text(json.dumps({"maps": listed, "patterns": patterns}))
        return path

    return world


@pytest.fixture
def project(tmp_path):
    def project(*rooms, **more):
        (path := tmp_path / "w.ldtk").write_text(ldtk(*rooms, **more))
        return path

    return project


def at(x, y, depth=0):
    return {"worldX": 16 * x, "worldY": 16 * y, "worldDepth": depth}


def cells_in(level, name):
    (found,) = (it for it in level.layers if it.name == name)
    return sorted((x, y) for it in found.cells for x, y in zip(it.columns.tolist(), it.rows.tolist(), strict=True))


def test_the_entrance_is_toward_the_room_with_the_player(world):
    places = ("a.tmx", 0, 0), ("b.tmx", 64, 16), ("c.tmx", 80, 64), ("corner.tmx", -16, -16)
    path = world(places, a=(4, 3, ""), b=(4, 3, ""), c=(2, 2, PLAYER), corner=(1, 1, ""))
    assert {it.name: read_map(it).doorways for it in levels_of(path)} == {
        "a": [("right", 1, 3, True)],
        "b": [("left", 0, 2, False), ("bottom", 1, 3, True)],
        "c": [("top", 0, 2, False)],
        "corner": [],
    }
    assert {path, path.with_name("b.tmx")} <= set(read_map(path / "b").sources)


def test_a_pattern_places_maps_by_their_names(world):
    pattern = {"regexp": r"r(\d+)_(-?\d+)", "multiplierX": 32, "multiplierY": 16, "offsetX": -32}
    path = world(patterns=[pattern], r0_0=(2, 1, ""), r1_1=(2, 1, ""), other=(1, 1, ""))
    level = read_map(path / "all")
    assert ([it.name for it in levels_of(path)], level.bounds) == (["r0_0", "r1_1"], (-2, 0, 2, 2))
    assert cells_in(level, OUTSIDE) == [(-2, 1), (-1, 1), (0, 0), (1, 0)]


def test_a_room_off_the_grid_is_joined_where_it_lies(world):
    level = read_map(world([("a.tmx", 4, 0), ("b.tmx", 24, 0)], a=(1, 1, ""), b=(1, 1, PLAYER)) / "all")
    walls, things = level.layers[-2:]
    assert [(it.columns[0], it.frame) for it in walls.cells] == [(1, (0, 0, 1, 1)), (0, (-0.25, 0, 0.75, 1))]
    assert things.shapes[0].outline[0].tolist() == [2, 1]


def test_no_name_stands_for_two_levels(world, tmp_path):
    (tmp_path / "old").mkdir()
    maps = {"All": (1, 1, ""), "a": (2, 1, ""), "old/a": (3, 1, "")}
    path = world([("All.tmx", 0, 0), ("a.tmx", 16, 0), ("old\\a.tmx", 48, 0)], **maps)
    names = [*(it.name for it in levels_of(path)), "all-rooms"]
    widths = {it: read_map(path / it).bounds.width for it in names}
    assert widths == {"All": 1, "a.tmx": 2, "old-a.tmx": 3, "all-rooms": 6}


def test_a_missing_room_stops_only_what_needs_it(world):
    path = world([("gone.tmx", 0, 0), ("a.tmx", 16, 0)], a=(1, 1, ""))
    assert read_map(path / "a").bounds == (0, 0, 1, 1)
    for name in ("gone", "all"):
        with pytest.raises(InputError, match=r"the map 'gone\.tmx' is missing"):
            read_map(path / name)


@pytest.mark.parametrize(
    ("places", "patterns", "name", "fault"),
    [
        ([], [], "all", "has no map"),
        ([], [{"regexp": "(a"}], "all", "cannot be read"),
        ([], [{"regexp": "(a)"}], "all", "has 1 groups"),
        ([("a.tmx", 0, 0), ("b.tmx", 16, 0)], [], "", r"join them as g\.world/all"),
        ([("a.tmx", 0, 0)], [], "b", "there is no level 'b'"),
        ([("a.tmx", 0, 0), ("b.tmx", 16_000, 32_000)], [], "all", "rooms joined, the level has 2,003,001 tiles"),
        ([("g.world", 0, 0)], [], "g", "not a Tiled map"),
        ([(f"{it}.tmx", 0, 0) for it in range(4097)], [], "all", "4,097 rooms"),
    ],
)
def test_a_bad_world_names_the_cause(world, places, patterns, name, fault):
    with pytest.raises(InputError, match=fault):
        read_map(world(places, patterns, a=(1, 1, ""), b=(1, 1, "")) / name)


@pytest.mark.parametrize(
    ("layout", "bounds", "doorway"),
    [("LinearHorizontal", (0, 0, 5, 2), ("left", 0, 1, True)), ("LinearVertical", (0, 0, 3, 3), ("top", 0, 2, True))],
)
def test_the_levels_of_a_linear_layout_follow_one_another(project, layout, bounds, doorway):
    path = project(room("A", ["11"]) | at(9, 9), room("B", ["111", "111"]), worldLayout=layout)
    assert (read_map(path / "all").bounds, read_map(path / "B").doorways) == (bounds, [doorway])
    assert levels_of(path) == [path / "A", path / "B"]


def test_rooms_at_another_depth_neither_touch_nor_join(project):
    rooms = room("Cellar", ["1"]) | at(0, 0, -1), room("Hall", ["1"], entity("Hero", 8, 16)) | at(1, 0)
    path = project(worlds=[{"identifier": it, "worldLayout": "Free", "levels": rooms} for it in ("One", "Two")])
    level = read_map(path / "Two/all")
    assert (level.bounds, level.remarks) == ((1, 0, 2, 1), ["Left out, for lying at another depth: Two/Cellar."])
    assert read_map(path / "Two/Hall").doorways == []


@pytest.mark.parametrize("seed", range(8))
def test_a_level_cut_into_rooms_joins_up_again(project, seed):
    chance = random.Random(seed)
    rows = ["".join(chance.choices("01", k=12)) for _ in range(9)]
    xs, ys = ([0, *sorted(chance.sample(range(1, end), 2)), end] for end in (12, 9))
    rooms = [
        room(f"R{i}{j}", [it[xs[i] : xs[i + 1]] for it in rows[ys[j] : ys[j + 1]]]) | at(xs[i], ys[j])
        for i in range(3)
        for j in range(3)
    ]
    chance.shuffle(rooms)
    path = project(*rooms, worldLayout="GridVania")
    level = read_map(path / "all")
    assert [it.name for it in level.layers] == ["Grid", "Things"]
    assert cells_in(level, "Grid") == [(x, y) for x in range(12) for y in range(9) if rows[y][x] == "1"]
    entrances = [sum(it.is_entrance for it in read_map(each).doorways) for each in levels_of(path)]
    assert (entrances[0], min(entrances[1:]), sum(entrances)) == (0, 1, 12)


@pytest.mark.parametrize(
    ("listed", "missed", "unlisted"),
    [
        (["g.world/a", "g.world/b", "w.ldtk/A", "w.ldtk/B"], [], []),
        (["g.world/all", "w.ldtk/all"], [], []),
        (["g.world/a", "w.ldtk/A"], ["B", "b", "b.tmx"], ["B", "b.tmx"]),
    ],
)
def test_what_is_played_within_a_world_is_not_called_left_out(world, project, tmp_path, listed, missed, unlisted):
    world([("a.tmx", 0, 0), ("b.tmx", 16, 0)], a=(1, 1, ""), b=(1, 1, ""))
    project(room("A", ["1"]), room("B", ["1"]))
    (tmp_path / "playprobe.yaml").write_text(json.dumps({"game": "mario", "levels": listed}))
    assert sorted(it.name for it in left_out(tmp_path, [tmp_path / it for it in listed])) == missed
    assert sorted(it.name for it in unlisted_maps(Project.load(tmp_path))) == unlisted
