"""Grids of numbers, what a .json is, and formats that we do not read."""

import contextlib
import json
import random
import subprocess
import sys

import numpy as np
import pytest

from engines.registry import GAMES
from levels.coverage import left_out
from levels.errors import InputError
from levels.level_file import open_level
from levels.maps.model import ACROSS, DOWN
from levels.maps.reading import read_map
from levels.project import level_paths, levels_in
from tests.levels.format_files import cart, damaged, numbers_in, ogmo_project
from tests.levels.map_files import ldtk, room, tmj

ROWS = [[-1, -1, 7, -1, -1], [0, 0, 12, 0, -1]]
TEXT_LEVEL = "P..G\n####\n"


def csv(rows, separator=",", end="\n", cell="{}"):
    return "".join(separator.join(map(cell.format, row)) + end for row in rows)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("seed", range(5))
def test_every_way_of_saving_a_grid_gives_the_same_one(write, seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(-1, 300, rng.integers(2, 12, 2)).tolist()
    rows[0][0], flat = -1, [-1, *np.ravel(rows).tolist()[1:]]
    texts = [csv(rows, it) for it in (",", ";", "\t", " ", ", ", ",\t")]
    texts += [csv(rows, end=it) for it in ("\r\n", "\r", "\r\r\n", ",\n")]
    texts += [csv(rows, cell=it) for it in ('"{}"', "{}.0", "{:.18e}", "{:4}")]
    texts += ["\ufeff" + csv(rows), "sep=;\n" + csv(rows, ";", cell="{},00"), csv(rows, end=",\n")[:-2]]
    texts += [csv(rows, end=",,,\n") + ",,,,\n"]
    levels = [read_map(write("a.csv", it)) for it in texts]
    holders = (
        rows,
        {"map": rows},
        {"width": len(rows[0]), "data": flat},
        {"layers": [{"cols": len(rows[0]), "tiles": flat}]},
    )
    levels += [read_map(write("a.json", json.dumps(it))) for it in holders]
    assert [numbers_in(it) for it in levels] == [rows] * len(levels)
    assert {it.layers[0].name for it in levels[:-1]} == {"grid"}


def test_zero_is_empty_unless_minus_one_is_and_tileds_flips_are_kept(write):
    assert numbers_in(read_map(write("a.csv", "0,,3\n1,-2\n"))) == [[-1, -1, 3], [1, -2, -1]]
    level = read_map(write("a.csv", f"-1,{5 - 2**31},{5 + 2**30}"))
    assert [(it.thing.key, it.flips) for it in level.layers[0].cells] == [("grid:5", ACROSS), ("grid:5", DOWN)]


def test_named_grids_in_json_are_layers_and_what_else_it_holds_is_mentioned(write):
    data = {"name": "Cave", "ground": ROWS, "items": ROWS[::-1], "path": [[1, 2], [3, 4]], "bats": [{"x": 1}]}
    level = read_map(write("a.json", json.dumps(data)))
    assert ([it.name for it in level.layers], numbers_in(level, 1)) == (["ground", "items"], ROWS[::-1])
    assert (level.properties, "'path', 'bats'" in level.remarks[0]) == ({"name": "Cave"}, True)


def test_files_that_are_layers_of_one_level_open_together(write):
    coins, terrain = write("level_0_gold_coins.csv", "-1,0\n-1,-1"), write("level_0_terrain.csv", "0,3\n0,0")
    write("level_1_terrain.csv", "1,1\n1,1")
    assert levels_in(terrain) == [terrain / "level_0"]
    level = read_map(terrain / "level_0")
    assert ([it.name for it in level.layers], level.sources) == (["terrain", "gold_coins"], [terrain, coins])
    assert (numbers_in(level, 0), numbers_in(level, 1)) == ([[0, 3], [0, 0]], [[-1, 0], [-1, -1]])
    write("playprobe.yaml", "levels: [level_0_terrain.csv/level_0]")
    assert levels_in(coins) == [terrain / "level_0"]
    write("playprobe.yaml", "levels: [level_0_terrain.csv]")
    assert levels_in(terrain) == [terrain]
    write(coins.name, "-1,0")
    with pytest.raises(InputError, match=r"gold_coins\.csv: this layer is 2 by 1"):
        read_map(terrain / "level_0")


@pytest.mark.parametrize(
    ("one", "other", "rows"),
    [
        ("level_easy", "level_hard", ROWS[::-1]),
        ("level1_easy", "level1_hard", ROWS[::-1]),
        ("map_1_ground", "map_2_ground", ROWS[::-1]),
        ("level1_tiles", "level1_tiles_backup", ROWS),
        ("level1_tiles", "level1_scores", [[1]]),
    ],
)
def test_files_that_may_be_levels_of_their_own_stay_apart(write, one, other, rows):
    write(f"{other}.csv", csv(rows))
    assert levels_in(path := write(f"{one}.csv", csv(ROWS))) == [path]


def test_a_json_is_told_by_its_content(write):
    assert read_map(write("a.json", tmj(data=[0] * 8 + [1] * 4))).bounds == (0, 0, 4, 3)
    world = write(
        "b.json", json.dumps({"jsonVersion": "1.5.3"} | json.loads(ldtk(room("Hall", ["01"]), room("Attic", ["1"]))))
    )
    assert [(it.name, read_map(it).bounds.width) for it in levels_in(world)] == [("Hall", 2), ("Attic", 1)]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.csv", "time,x\n1,2", r"a\.csv:1: 'time' in column 1"),
        ("a.csv", "1,2\n\n1,2.5", r":3: '2\.5' in column 2"),
        ("a.csv", "1,99999999999", "not a whole number"),
        ("a.csv", ",,\n", "no numbers"),
        ("a.csv", "1," * 5000, "past the limit"),
        ("a.csv", "1\n" * 5000, "past the limit"),
        ("a.csv", csv(np.arange(22_500).reshape(150, 150).tolist()), "different numbers"),
        ("a.json", '{"name": "x"}', "no level in this JSON"),
        ("a.json", '{"width": 2, "data": [1, 2, 3]}', "3 numbers"),
        ("a.json", "[[1, 2], [3, true]]", "row 2"),
        ("a.json", "[[1, NaN]]", "row 1"),
        ("a.json", "[" * 200_000, "too deep"),
        ("a.json", '{"layers": [], "sid": 1, "eventSheet": ""}', "Construct.*TMX"),
        ("Main.unity", "%YAML 1.1\n--- !u!29 &1", "a Unity file.*CSV"),
        ("Room1.yy", '{"resourceType": "GMRoom",}', "GameMaker"),
        ("main.scn", b"RSRC\0\0", r"Godot.*\.tscn"),
        ("Game.P8.PNG", b"\x89PNG\0", "PICO-8.*save game.p8"),
        ("game.tic", b"\x11\0\0\0", "TIC-80"),
        ("Main.umap", b"\xc1\x83\x2a\x9e\0", "Unreal"),
        ("one.oel", '<level width="320">', "Ogmo 2"),
        ("levels.xlsx", b"PK\3\4\0", "spreadsheet.*CSV"),
    ],
    ids=range(21),
)
def test_a_fault_or_a_format_that_we_do_not_read_is_named(write, name, text, said):
    for attempt in (read_map, lambda path: open_level(path, GAMES, "mario")):
        with pytest.raises(InputError, match=said):
            attempt(write(name, text))


def test_a_text_level_may_have_another_formats_suffix(write):
    assert open_level(write("one.asset", TEXT_LEVEL), GAMES, "mario").level().tiles.shape == (2, 4)


@pytest.mark.parametrize("project", ["", "game: mario\nmapping: {}"])
def test_stray_files_change_no_folder(write, tmp_path, project):
    level = write("one.txt", TEXT_LEVEL)
    strays = {
        "one.csv": "1,2",
        "a.json": "{",
        "a.p8": cart([[1]]),
        "a.ogmo": ogmo_project(),
        "a.tscn": "",
        "a.world": "",
    }
    for name, text in (strays | ({"playprobe.yaml": project} if project else {})).items():
        write(name, text)
    assert (level_paths(tmp_path), left_out(tmp_path, [level])) == ([level], {})


def test_no_reader_is_imported_until_it_is_needed():
    code = "import sys, levels.level_file; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "levels.maps.reading" in loaded
    assert not {f"levels.maps.{it}" for it in ("pico8", "ogmo", "csv_grids", "json_maps")} & set(loaded)


def test_damage_gives_a_level_or_a_message(write):
    rng, opened = random.Random(3), 0
    texts = {"a.csv": csv(ROWS), "a.json": json.dumps({"w": 2, "layers": [{"data": [1, 2]}], "map": ROWS})}
    for name in list(texts) * 300:
        with contextlib.suppress(InputError):
            opened += bool(read_map(write(name, damaged(texts[name], rng))).layers)
    assert 100 < opened < 500
