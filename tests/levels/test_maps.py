import contextlib
import json
import os
import random
import shutil
import subprocess
import tracemalloc

import pytest

from engines.registry import GAMES
from levels.errors import InputError
from levels.level_file import LevelFile, open_level, open_levels
from levels.maps.composing import compose, with_own
from levels.maps.proposals import likely_game, proposed
from levels.maps.reading import levels_of, read_map
from levels.maps.rules import Own, Rules
from levels.text_grid import rows_of
from studio.report.tiled import write_tmx
from tests.levels.map_files import PACKERS, TILESET, entity, layer, ldtk, ldtk_layer, packed, room, tmj, tmx

ROWS = [[0, 0, 0, 0], [0, 0, 0, 2], [1, 1, 0, 1]]
FLAT = [number for row in ROWS for number in row]
GRID = ["....", "...^", "##.#"]
ACROSS, DOWN, DIAGONAL, HEXAGONAL = (1 << bit for bit in (31, 30, 29, 28))


@pytest.fixture
def composed(tmp_path):
    def composed(text, name="map.tmx", game="mario", level="", **rules):
        (tmp_path / name).write_text(text, "utf-8")
        found = read_map(tmp_path / name / level)
        return compose(found, proposed([found], Rules(**rules), GAMES[game]), GAMES[game], Own())

    return composed


@pytest.fixture
def grid(composed):
    return lambda *arguments, game="mario", **more: rows_of(
        glyphs_for(GAMES[game], composed(*arguments, game=game, **more).tiles)
    )


def glyphs_for(game, tiles):
    return LevelFile.from_text(".", game).dialect.spell(tiles)


def data(inside, attributes=""):
    return tmx(f'<layer name="Walls" width="4" height="3"><data {attributes}>{inside}</data></layer>')


def objects(*elements, name="Things"):
    return layer(ROWS) + f'<objectgroup name="{name}">{"".join(elements)}</objectgroup>'


def test_every_encoding_gives_one_grid(grid):
    maps = [tmx(layer(ROWS)), data("".join(f'<tile gid="{it}"/>' if it else "<tile/>" for it in FLAT))]
    maps += [data(f"\n {packed(FLAT, it)}\n", f'encoding="base64" compression="{it}"') for it in PACKERS]
    maps += [tmx(layer([[it and it | ACROSS | DOWN | DIAGONAL | HEXAGONAL for it in row] for row in ROWS]))]
    jsons = [tmj(data=FLAT), *(tmj(data=packed(FLAT, it), encoding="base64", compression=it) for it in PACKERS)]
    maps, jsons = ([*it, "\ufeff" + it[0].replace("\n", "\r\n")] for it in (maps, jsons))
    assert [grid(it) for it in maps] + [grid(it, "map.tmj") for it in jsons] == [GRID] * 14


def test_tilesets_and_templates_are_found_from_the_file_that_names_them(grid, tmp_path):
    (parts := tmp_path / "parts").mkdir()
    (parts / "set.tsx").write_text(f'<tileset name="set">{TILESET}</tileset>')
    (parts / "more.tsj").write_text(json.dumps({"name": "more", "tiles": [{"id": 0, "class": "coin"}]}))
    (parts / "coin.tx").write_text(
        '<template><tileset firstgid="1" source="more.tsj"/><object gid="1" width="16" height="16"/></template>'
    )
    (parts / "hero.tj").write_text(json.dumps({"type": "template", "object": {"type": "Player", "height": 16}}))
    tilesets = '<tileset firstgid="9" source="parts/more.tsj"/><tileset firstgid="1" source="parts\\set.tsx"/>'
    things = objects(
        '<object template="parts/coin.tx" x="16" y="16"/>',
        '<object template="parts/coin.tx" gid="2" x="48" y="16"/>',
        '<object template="parts/hero.tj" x="8" y="16"/>',
    )
    assert grid(
        tmx(things + layer([[9, 0, 0, 0], [0] * 4, [0] * 4], "Top"), tilesets=tilesets),
        layers={"Walls": "ground"},
        classes={"spike": "spikes"},
    ) == ["CC.^", "P..^", "##.#"]


def test_group_offsets_add_up_and_an_ignored_layer_is_ignored_whole(grid):
    nested = f'<group name="a" offsetx="16"><group name="b" offsetx="-32" offsety="16">{layer(ROWS)}</group></group>'
    scenery = '<group name="Background" offsetx="160">' + layer([[2] * 4] * 3, "far") + "</group>"
    assert grid(tmx(scenery + nested), classes={"spike": "spikes"}) == [".....", ".....", "...^.", "##.#."]


def test_an_infinite_map_keeps_its_own_coordinates(composed):
    chunks = (
        '<chunk x="-16" y="-2" width="2" height="1">0,1</chunk><chunk x="-12" y="-1" width="1" height="1">2</chunk>'
    )
    made = composed(data(chunks, 'encoding="csv"').replace("<map", '<map infinite="1"'))
    assert (made.origin, made.tiles[-2:].tolist()) == ((-15, -6), [[1, 0, 0, 0], [0, 0, 0, 16]])


@pytest.mark.parametrize(
    ("game", "tile", "flips", "glyph"),
    [
        ("sonic", 4, ACROSS, "\\"),
        ("racing", 3, DIAGONAL | ACROSS, "n"),
        ("racing", 13, DIAGONAL, "!"),
        ("racing", 7, DOWN, "L"),
        ("custom", 8, DOWN, "v"),
        ("custom", 8, DIAGONAL, "{"),
        ("custom", 8, DIAGONAL | ACROSS, "}"),
    ],
)
def test_a_flip_turns_our_tile_too(grid, game, tile, flips, glyph):
    target = GAMES[game].legend.tiles[tile].name
    assert grid(tmx(layer([[3 | flips]]), 1, 1), game=game, classes={"ramp": target}) == [glyph]


@pytest.mark.parametrize(
    ("element", "rows"),
    [
        ('type="wall" x="0" y="0" width="32" height="16"/>', ["##..", "...^"]),
        ('type="wall" x="16" y="0" width="32" height="16" rotation="90"/>', ["#...", "#..^"]),
        ('type="wall" x="0" y="0"><polygon points="0,0 36,0 0,36"/></object>', ["###.", "##.^"]),
        ('type="OneWay" x="0" y="16" width="48" height="3"/>', ["....", "===^"]),
        ('type="OneWay" x="16" y="0"><polyline points="0,0 32,0"/></object>', [".==.", "...^"]),
        ('name="Player" x="20" y="32"><point/></object>', ["....", ".P.^"]),
        ('type="enemy_spawn" x="2" y="3" width="14" height="29"/>', ["....", "E..^"]),
        ('class="exit" x="0" y="0" width="16" height="48"/>', ["G...", "GP.^"]),
        ('gid="2" x="16" y="32" width="16" height="16"/>', ["....", ".^.^"]),
        ('x="0" y="0" width="48" height="16"><text>Wall</text></object>', ["....", "...^"]),
    ],
)
def test_objects_cover_the_cells_that_they_seem_to(grid, element, rows):
    assert grid(tmx(objects(f"<object {element}"))) == [*rows, "##.#"]


def test_nothing_is_taken_for_air_in_silence(composed):
    made = composed(
        tmx(
            objects(
                '<object type="Lever" x="0" y="0"/>',
                '<object x="0" y="0"/>',
                '<object type="coin" x="0" y="32" width="16" height="16"/>',
                '<object type="coin" x="900" y="0"/>',
            )
        )
    )
    assert [(it.layer, str(it.thing)) for it in made.unmapped] == [
        ("Things", "Lever"),
        ("Things", "objects without a class"),
    ]
    assert sorted(made.remarks) == [
        "Left out, for lying outside the map: coin ×1.",
        "Left out, for sharing a cell with something else: coin ×1.",
    ]


SHAPED = '<tileset firstgid="1" name="set"><tile id="1">{}</tile></tileset>'
SHAPED = SHAPED.format('<objectgroup><object width="16" height="16"/></objectgroup>')


def test_a_collision_shape_does_not_make_ground_of_spikes(grid):
    assert grid(tmx(layer([[1, 0]], "Ground") + layer([[0, 2]], "Spikes"), 2, 1, SHAPED)) == ["#^"]


def test_no_proposal_changes_a_map_that_is_already_mapped(tmp_path):
    for name in ("Spikes", "Misc"):
        (tmp_path / f"{name}.tmx").write_text(tmx(layer([[2]], name), 1, 1, SHAPED))
    old, new = (read_map(tmp_path / f"{name}.tmx") for name in ("Spikes", "Misc"))
    rules, game = Rules(layers={"Spikes": "spikes"}), GAMES["mario"]
    rules = proposed([new], rules, game, [old])
    assert [game.legend.tiles[compose(it, rules, game, Own()).tiles[0, 0]].name for it in (old, new)] == [
        "spikes",
        "ground",
    ]


@pytest.mark.parametrize("name", ["ShadowEnemy", "Checkpoint Flag", "PlayerRespawn", "Water"])
def test_a_doubtful_class_stays_unmapped_even_among_walls(composed, name):
    made = composed(tmx(objects('<object width="16" height="16"/>', f'<object type="{name}"/>', name="Platforms")))
    assert ([str(it.thing) for it in made.unmapped], made.tiles[0, 0]) == ([name], 1)


def test_a_layer_that_may_be_in_play_is_not_ignored(composed):
    made = composed(tmx(layer([[1, 0]], "Cloud Platforms") + layer([[0, 2]], "Foreground"), 2, 1))
    assert ([it.layer for it in made.unmapped], made.tiles.tolist()) == ([], [[4, 16]])


def test_spikes_under_a_later_layer_are_named(composed):
    assert composed(tmx(layer([[2]], "Spikes") + layer([[1]]), 1, 1)).remarks == [
        "Left out, for lying under a later layer: spikes ×1."
    ]


def test_our_goal_never_cuts_a_hole(composed):
    made = composed(tmx(layer([[0, 1], [1, 1]]), 2, 2))
    tiles, remarks = with_own(made, GAMES["mario"].legend, Own(spawn=(0, 1), goal=[(1, 1)]))
    assert (rows_of(glyphs_for(GAMES["mario"], tiles)), "goal at 1,1 is inside a wall" in remarks[0]) == (
        ["P#", "##"],
        True,
    )


def test_an_exports_physics_beat_the_projects(tmp_path):
    (tmp_path / "playprobe.yaml").write_text("game: mario\nphysics: {jump_height: 2}")
    (tmp_path / "a.txt").write_text("P.G\n###")
    (tmp_path / "a.yaml").write_text("physics: {jump_height: 4.3}")
    write_tmx(open_level(tmp_path / "a.txt", GAMES).level(), tmp_path / "b.tmx")
    assert open_level(tmp_path / "b.tmx", GAMES).level().settings.jump_height == 4.3


def test_ldtk_values_entities_tiles_and_offsets(composed, grid):
    tiles = {"__tilesetDefUid": 7, "__pxTotalOffsetX": 16, "gridTiles": [{"px": [32, 16], "t": 3}]}
    extra = ldtk_layer("Art", "Tiles", ["0"], **tiles), ldtk_layer("Big", "IntGrid", ["01"], 32, __pxTotalOffsetY=-16)
    things = entity("Player", 8, 32), entity("Coin", 16, 0, (0, 0), (16, 16))
    text = ldtk(room("A", ["0000", "0000", "1121"], *things, layers=extra))
    assert grid(text, "w.ldtk") == ["..##", ".C##", "P..^", "##.#"]
    assert [str(it.thing) for it in composed(text, "w.ldtk").unmapped] == ["value Grid:2 (water)"]


def test_ldtk_worlds_and_levels_in_files_of_their_own(grid, tmp_path):
    cave = room("Cave", ["01"])
    (tmp_path / "cave.ldtkl").write_text(json.dumps(cave))
    listed = cave | {"layerInstances": None, "externalRelPath": "cave.ldtkl"}
    text = ldtk(
        worlds=[{"identifier": "One", "levels": [room("Cave", ["10"])]}, {"identifier": "Two", "levels": [listed]}]
    )
    assert [grid(text, "w.ldtk", level=it) for it in ("One/Cave", "Two/Cave")] == [["#."], [".#"]]
    assert levels_of(tmp_path / "w.ldtk") == [tmp_path / "w.ldtk/One/Cave", tmp_path / "w.ldtk/Two/Cave"]
    (tmp_path / "cave.ldtkl").unlink()
    with pytest.raises(InputError, match=r"level file 'cave\.ldtkl' is missing"):
        read_map(tmp_path / "w.ldtk/Two/Cave")


def test_a_map_with_ladders_is_proposed_a_game_that_has_them(tmp_path):
    for name, game in (("Ladder", "custom"), ("Wall", "mario")):
        (path := tmp_path / "map.tmx").write_text(tmx(objects(f'<object type="{name}"/>')))
        assert likely_game([read_map(path)], GAMES) == game


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (tmx("", more='orientation="isometric"'), "the map is isometric"),
        (tmx("", tilesets='<tileset firstgid="1" source="gone.tsx"/>'), "the tileset 'gone.tsx' is missing"),
        (tmx(objects('<object template="gone.tx"/>')), "the template 'gone.tx' is missing"),
        (tmx(layer(ROWS))[:-30], "the XML is damaged or cut short"),
        (data("1,1,1", 'encoding="csv"'), "should hold 12 tiles, and holds only 3"),
        (data(packed(FLAT, "zlib")[:-4], 'encoding="base64" compression="zlib"'), "'Walls' is damaged"),
        (data(packed(FLAT, "zstd")[:-8], 'encoding="base64" compression="zstd"'), "'Walls' is damaged"),
        (tmx(layer(ROWS), tilesets=""), "tile 1 is in no tileset"),
        (tmx("", 5000, 1), "past the limit of 4,096"),
        (f'<tileset name="set">{TILESET}</tileset>', "not a Tiled map"),
    ],
    ids=lambda value: value[:0] if "<" in value else value,
)
def test_a_bad_map_names_the_cause(composed, text, fault):
    with pytest.raises(InputError, match=fault):
        composed(text)


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_data_that_unpacks_past_its_layer_is_never_unpacked(composed, compression, monkeypatch):
    monkeypatch.setattr("levels.maps.tiled_files.MOST_BYTES", 100_000)  # a read reserves this much
    text = data(packed(bytearray(8_000_000), compression), f'encoding="base64" compression="{compression}"')
    tracemalloc.start()
    with pytest.raises(InputError, match="holds more"):
        composed(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_many_empty_layers_are_refused(composed):
    empty = f'<data encoding="base64" compression="zstd">{packed(bytearray(1_000_000), "zstd")}</data>'
    with pytest.raises(InputError, match="in all"):
        composed(tmx(f'<layer width="1000" height="1000">{empty}</layer>' * 1000, 1000, 1000))


def test_damaged_maps_are_read_or_refused_and_nothing_else(composed):
    chance = random.Random(0)
    things = objects(
        '<object gid="2" x="1" y="9"/>', '<object type="wall" x="1" y="2"><polygon points="0,0 9,1 2,40"/></object>'
    )
    samples = {
        "m.tmx": tmx(things),
        "m.tmj": tmj(data=FLAT),
        "m.ldtk": ldtk(room("A", ["01", "12"], entity("Player", 8, 8))),
    }
    for name, text in list(samples.items()) * 400:
        at = chance.choice([n for n, letter in enumerate(text) if letter in '0123456789"['])
        junk = chance.choice(["", "-1", "0", "1e99", "99999999", "nan", "null", "[]", '"', "{}", "1.5", "[[1]],"])
        with contextlib.suppress(InputError):
            assert composed(text[:at] + junk + text[at + 1 :], name).tiles.size


def exported(game, folder):
    for file in open_levels(game.campaign, GAMES):
        write_tmx(file.level(), path := folder / f"{file.path.stem}.tmx")
        yield file.level(), path


def test_an_exported_level_opens_as_the_same_level(any_game, tmp_path):
    for level, path in exported(any_game, tmp_path):
        file = open_level(path, GAMES)
        assert (file.level().fingerprint, file.notes) == (level.fingerprint, ())


@pytest.mark.skipif(not shutil.which("tiled"), reason="needs Tiled")
@pytest.mark.parametrize(("kind", "suffix"), [("tmx", ".tmx"), ("json", ".tmj")])
def test_it_still_does_once_tiled_has_saved_it(any_game, tmp_path, kind, suffix):
    *_, (level, path) = exported(any_game, tmp_path)
    settings = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(tmp_path))
    command = ["tiled", "--export-map", kind, path, again := tmp_path / f"again{suffix}"]
    subprocess.run(command, check=True, env={"PATH": os.environ["PATH"], "QT_QPA_PLATFORM": "offscreen", **settings})
    assert open_level(again, GAMES).level().fingerprint == level.fingerprint
