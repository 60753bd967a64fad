import base64
import contextlib
import io
import json
import random
from math import pi

import numpy as np
import pytest
from PIL import Image

from levels.errors import InputError
from levels.maps.model import ACROSS, DIAGONAL, Bitmap
from levels.maps.reading import levels_of, read_map
from levels.project import level_paths
from tests.levels.format_files import damaged, numbers_in, ogmo_kind, ogmo_layer, ogmo_level, ogmo_project

SHEET = {"label": "Cave", "path": "art/cave.png", "tileWidth": 16, "tileHeight": 16}


def png(width, height):
    Image.new("RGBA", (width, height), "red").save(data := io.BytesIO(), "png")
    return data.getvalue()


@pytest.fixture
def read(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "cave.png").write_bytes(png(64, 64))
    (tmp_path / "levels").mkdir()

    def read(columns, rows, *layers, kinds=(), **project):
        names = kinds or [it["name"] for it in layers]
        (tmp_path / "game.ogmo").write_text(ogmo_project(*names, **{"tilesets": [SHEET], **project}))
        (tmp_path / "levels" / "one.json").write_text(ogmo_level(columns, rows, *layers))
        return read_map(tmp_path / "levels" / "one.json")

    return read


@pytest.mark.parametrize("seed", range(4))
def test_every_form_of_a_tile_layer_gives_the_same_tiles_and_flips(read, seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(1, 9, 2).tolist()
    tiles, flips = rng.integers(-1, 16, (rows, columns)), rng.integers(0, 8, (rows, columns))
    pairs = [[[it % 4, it // 4] if it >= 0 else [-1] for it in row] for row in tiles.tolist()]
    flat, deep = {"tileFlags": flips.ravel().tolist()}, {"tileFlags2D": flips.tolist()}
    for form in (
        {"data": tiles.ravel().tolist(), **flat},
        {"data2D": tiles.tolist(), **deep},
        {"dataCoords": [it for row in pairs for it in row], **flat},
        {"dataCoords2D": pairs, **deep},
    ):
        level = read(columns, rows, ogmo_layer("Walls", tileset="Cave", **form))
        assert numbers_in(level) == tiles.tolist()
        assert all((flips[it.rows, it.columns] == it.flips).all() for it in level.layers[0].cells)


def test_a_tiles_art_is_past_a_separation_and_comes_from_the_project_if_its_file_is_gone(read):
    layer = ogmo_layer("Walls", tileset="Cave", data=[4], tileFlags=[5])
    sheet = SHEET | {"tileSeparationX": 2, "tileSeparationY": 2, "tileMarginX": 1}
    (cells,) = read(1, 1, layer, tilesets=[sheet]).layers[0].cells
    assert (cells.thing.key, cells.thing.art.box, cells.flips) == ("Cave:4", (21, 20, 37, 36), ACROSS | DIAGONAL)
    copy = {"path": "gone.png", "image": "data:image/png;base64," + base64.b64encode(png(32, 48)).decode()}
    art = read(1, 1, layer, tilesets=[SHEET | copy]).layers[0].cells[0].thing.art
    assert art[:2] == (Bitmap(32, 48, b"\xff\0\0\xff" * 32 * 48), (0, 32, 16, 48))


def test_grids_set_the_scale_and_other_layers_lie_where_their_offsets_put_them(read):
    fine = ogmo_layer("Moss", 8, offsetX=20, tileset="Small", data=[-1, 3, -1, -1])
    solid = ogmo_layer("Solid", grid2D=[["."]], gridCellsX=3)
    legend = {"exportID": "id-Solid", "legend": {".": "#00000000", "x": "#000000ff"}}
    level = read(2, 1, fine, solid | {"grid2D": [[".", "x", "x"], ["x"]]}, kinds=[legend], backgroundColor="#102030ff")
    (wall,), (moss,) = (it.cells for it in level.layers)
    assert (level.tile_pixels, level.bounds, level.background) == ((16, 16), (0, 0, 2, 1), "#102030")
    assert (wall.thing.key, wall.thing.hints, wall.columns.tolist()) == ("Solid:x", ("Solid",), [1])
    assert (moss.columns.tolist(), moss.rows.tolist(), moss.frame) == ([1], [0], (0.75, 0, 1.25, 0.5))
    assert read(2, 1, solid, kinds=[legend]).layers[0].cells == []


def test_entities_have_their_origins_turns_values_and_paths(read):
    kinds = [
        ogmo_kind("Hero", 16, 32, origin={"x": 8, "y": 32}, tags=["actor"], texture="art/cave.png"),
        ogmo_kind("Lift", 32, 8, nodeDisplay=1),
        ogmo_kind("Switch", nodeDisplay=2),
    ]
    nodes = [{"x": 64, "y": 16}, {"x": 64, "y": 48}]
    entities = [
        {"name": "Old name", "_eid": "id-Hero", "x": 24, "y": 48, "flippedX": True},
        {"name": "Lift", "x": 32, "y": 16, "width": 48, "nodes": nodes, "values": {"speed": 30, "oneWay": True}},
        {"name": "Switch", "x": 16, "y": 0, "rotation": pi / 2, "nodes": nodes},
    ]
    hero, lift, switch = read(9, 9, ogmo_layer("Things", entities=entities), entities=kinds).layers[0].shapes
    assert (hero.thing.names, hero.outline.tolist()) == (("Hero", "actor"), [[1, 1], [2, 1], [2, 3], [1, 3]])
    assert (hero.flips, hero.sprites[0].corners.tolist(), hero.sprites[0][2:4]) == (ACROSS, [[2, 1]], ((-1, 0), (0, 2)))
    assert (lift.outline[2].tolist(), lift.properties["speed"], lift.thing.hints) == ([5, 1.5], 30, ("oneWay",))
    assert (lift.travel.offsets.tolist(), lift.travel.at_the_end) == ([[0, 0], [2, 0], [2, 2]], "loop")
    assert (switch.outline.tolist(), switch.travel) == ([[1, 0], [1, 1], [0, 1], [0, 0]], None)


def test_a_decal_is_scenery_about_its_centre(read):
    decals = [{"x": 64, "y": 64, "texture": "cave.png", "scaleX": 0.5}, {"x": 0, "y": 0, "texture": "gone.png"}]
    (layer,) = read(9, 9, ogmo_layer("Plants", decals=decals, folder="art")).layers
    (sprites,) = layer.scenery
    assert (layer.kind, sprites.corners.tolist(), sprites[2:4]) == ("art", [[3, 2]], ((2, 0), (0, 4)))


def test_a_project_stands_for_its_own_levels_and_a_level_opens_without_it(read, tmp_path):
    layer, folder = ogmo_layer("Things", entities=[{"name": "Hero", "x": 0, "y": 0}]), tmp_path / "levels"
    assert read(2, 2, layer).sources == [folder / "one.json", tmp_path / "game.ogmo"]
    (folder / "cut.json").write_text(ogmo_level(2, 2, layer)[:-30])
    (folder / "another games.json").write_text(ogmo_level(2, 2, layer | {"_eid": "7"}))
    (tmp_path / "package.json").write_text("{}")
    assert levels_of(tmp_path / "game.ogmo") == level_paths(tmp_path) == [folder / "cut.json", folder / "one.json"]
    (tmp_path / "game.ogmo").write_text("{")
    with pytest.raises(InputError, match=r"game\.ogmo.*damaged"):
        read_map(folder / "one.json")
    (tmp_path / "game.ogmo").unlink()
    assert "project was not found" in read_map(folder / "one.json").remarks[0]


@pytest.mark.parametrize(
    ("size", "layer", "said"),
    [
        (2, ogmo_layer("Walls", data=[0, 0, 0]), "3 tiles, and not 2 by 2"),
        (1, ogmo_layer("Walls", data=["a"]), "'Walls' are damaged"),
        (1, ogmo_layer("Walls", data=[10**30]), "'Walls' are damaged"),
        (1, ogmo_layer("Walls", 0, data=[0]), "gridCellWidth"),
        (5000, ogmo_layer("Walls", data2D=[[0]]), "past the limit"),
    ],
)
def test_a_fault_is_named(read, size, layer, said):
    with pytest.raises(InputError, match=said):
        read(size, size, layer)


def test_a_fine_layer_is_refused_before_it_is_unpacked(read):
    with pytest.raises(InputError, match="tiles in all"):
        read(900, 900, ogmo_layer("Solid", grid2D=[["1"]]), ogmo_layer("Dust", 1, data2D=[]))


def test_damage_gives_a_level_or_a_message(read, tmp_path):
    layers = [
        ogmo_layer("Walls", tileset="Cave", dataCoords2D=[[[1, 1], [-1]]], tileFlags2D=[[1, 0]]),
        ogmo_layer("Solid", grid=["0", "1"]),
        ogmo_layer("Things", entities=[{"name": "Hero", "x": 1, "y": 2, "nodes": [{"x": 5, "y": 5}]}]),
        ogmo_layer("Plants", decals=[{"x": 1, "y": 1, "texture": "cave.png"}], folder="art"),
    ]
    files = read(2, 1, *layers, entities=[ogmo_kind("Hero", texture="art/cave.png")]).sources[:2]
    rng, texts, opened = random.Random(2), [it.read_text() for it in files], 0
    for number in range(400):
        for index, (file, text) in enumerate(zip(files, texts, strict=True)):
            file.write_text(damaged(text, rng) if number % 2 == index else json.dumps(json.loads(text)), "utf-8")
        with contextlib.suppress(InputError):
            opened += bool(read_map(files[0]).layers)
    assert 50 < opened < 350
