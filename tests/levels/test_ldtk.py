import contextlib
import json
import random

import numpy as np
import pytest

from levels.errors import InputError
from levels.maps.model import ACROSS
from levels.maps.reading import levels_of, read_map
from tests.levels.map_files import entity, ldtk_layer, room

TILESET = {"uid": 7, "identifier": "Art", "relPath": "art.png", "tileGridSize": 16}
TILED = {"__tilesetDefUid": 7}


def project(*levels, tileset=None, layers=(), entities=(), **more):
    definitions = {"tilesets": [TILESET | (tileset or {})], "layers": layers, "entities": entities}
    return json.dumps({"defs": definitions, "levels": levels, **more})


def level_of(*layers, name="A"):
    return {"identifier": name, "pxWid": 64, "pxHei": 32, "layerInstances": layers}


def field(name, kind, value):
    return {"__identifier": name, "__type": kind, "__value": value, "defUid": 3}


def points(*cells):
    return [{"cx": x, "cy": y} for x, y in cells]


@pytest.fixture
def read(tmp_path):
    numbers = iter(range(10_000))

    def read(*levels, **more):
        (path := tmp_path / f"{next(numbers)}.ldtk").write_text(project(*levels, **more))
        return read_map(levels_of(path)[0])

    return read


@pytest.fixture
def shape(read):
    def shape(size=(16, 16), kind=None, **more):
        own = entity("Item", 16, 16, (0, 0), size) | {"defUid": 2} | more
        return read(room("A", ["1"], own), entities=[{"uid": 2, **(kind or {})}]).layers[1].shapes[0]

    return shape


@pytest.mark.parametrize("data", ['{"solid": false, "kind": "lava"}', "solid=false\nkind: lava", "kind=lava, passable"])
def test_a_tile_has_all_of_its_tags_and_its_custom_data(read, data):
    tags = [{"enumValueId": name, "tileIds": ids} for name, ids in (("Floor", [1]), ("Ice", [2]), ("Hazard", [1]))]
    layer = ldtk_layer("T", "Tiles", ["0"], gridTiles=[{"px": [0, 0], "t": 1}], **TILED)
    level = read(level_of(layer), tileset={"enumTags": tags, "customData": [{"tileId": 1, "data": data}]})
    thing = level.layers[0].cells[0].thing
    assert (thing.key, thing.names[:3], thing.collides) == ("Art:1", ("Floor", "Hazard", "lava"), False)


def test_a_value_goes_by_its_group_too_and_a_layer_keeps_its_style(read):
    kind = {"uid": 1, "intGridValues": [{"value": 1, "identifier": "moss", "groupUid": 4}], "parallaxFactorY": 0.2}
    kind["intGridValuesGroups"] = [{"uid": 4, "identifier": "Walls"}]
    listed = level_of(ldtk_layer("G", "IntGrid", ["1"], visible=False, __opacity=0.5))
    level = read(listed | {"iid": "a1", "__bgColor": "#40465B"}, layers=[kind])
    (layer,) = level.layers
    assert (str(layer.cells[0].thing), layer.cells[0].thing.names) == ("value G:1 (moss)", ("Walls",))
    assert (layer.is_hidden, layer.opacity, layer.has_parallax) == (True, 0.5, True)
    assert (level.identity, level.background) == ("a1", "#40465b")


def test_fields_are_properties_and_those_that_tell_the_kind_are_aliases(shape):
    fields = [field("item", "LocalEnum.Items", "Key"), field("needs", "LocalEnum.Items", "Boots")]
    made = shape(fieldInstances=[*fields, field("speed", "Float", 1.5), field("to", "EntityRef", {"entityIid": "a"})])
    assert (made.thing.names, made.thing.hints) == (("Item", "Key"), ("Key", "Boots"))
    assert made.properties == {"item": "Key", "needs": "Boots", "speed": 1.5, "to": {"entityIid": "a"}}


@pytest.mark.parametrize(
    ("cells", "mode", "is_resizable", "offsets", "at_the_end"),
    [
        ([(5, 1)], "PointPath", False, [[0, 0], [4, 0]], "turn_back"),
        ([(5, 1)], "PointPath", True, [[0, 0], [3, 0]], "turn_back"),
        ([(1, 4)], "PointPath", True, [[0, 0], [0, 3]], "turn_back"),
        ([(1, 1), (5, 1)], "PointPath", True, [[0, 0], [4, 0]], "turn_back"),
        ([(5, 1), (5, 3)], "PointPathLoop", False, [[0, 0], [4, 0], [4, 2]], "loop"),
        ([(5, 1), (5, 3), (1, 1)], "PointPath", False, [[0, 0], [4, 0], [4, 2]], "loop"),
    ],
)
def test_points_are_a_path(shape, cells, mode, is_resizable, offsets, at_the_end):
    kind = {"resizableX": is_resizable, "fieldDefs": [{"uid": 3, "editorDisplayMode": mode}]}
    travel = shape((48, 16), kind, fieldInstances=[field("path", "Array<Point>", points(*cells))]).travel
    assert (travel.offsets.tolist(), travel.at_the_end) == (offsets, at_the_end)


def test_points_are_in_the_cells_of_their_own_layer(read, shape):
    lift = entity("Lift", 0, 8, (0, 0)) | {"fieldInstances": [field("to", "Point", *points((6, 1)))]}
    things = ldtk_layer("E", "Entities", ["0"], 8, entityInstances=[lift], __pxTotalOffsetX=4)
    (made,) = read(level_of(things, ldtk_layer("G", "IntGrid", ["1"]))).layers[1].shapes
    assert (made.outline[0].tolist(), made.travel.offsets.tolist()) == ([0.25, 0.5], [[0, 0], [3, 0]])
    assert shape(fieldInstances=[field("to", "Point", None), field("path", "Array<Point>", [])]).travel is None


@pytest.mark.parametrize(
    ("mode", "pieces"),
    [
        ("Stretch", [((32, 0, 48, 16), [1], 2.5, 1)]),
        ("FitInside", [((32, 0, 48, 16), [1], 1, 1)]),
        ("Cover", [((32, 0, 48, 6), [1], 2.5, 1)]),
        ("Repeat", [((32, 0, 48, 16), [1, 2], 1, 1), ((32, 0, 40, 16), [3], 0.5, 1)]),
    ],
)
def test_an_entitys_tile_fills_it_as_its_mode_says(shape, mode, pieces):
    for tile in ({"x": 32, "y": 0, "w": 16, "h": 16}, {"srcRect": [32, 0, 16, 16]}):
        made = shape((40, 16), {"tileRenderMode": mode}, __tile={"tilesetUid": 7, **tile})
        assert [(it.art.box, it.corners[:, 0].tolist(), it.across[0], it.down[1]) for it in made.sprites] == pieces


@pytest.mark.parametrize("seed", range(10))
def test_nine_slices_cover_their_entity_once(shape, seed):
    chance = random.Random(seed)
    size = chance.randint(14, 99), chance.randint(14, 99)
    kind = {"tileRenderMode": "NineSlice", "nineSliceBorders": [chance.randint(0, 7) for _ in range(4)]}
    covered = np.zeros(size, int)
    for it in shape(size, kind, __tile={"tilesetUid": 7, "x": 0, "y": 0, "w": 16, "h": 16}).sprites:
        for x, y in ((it.corners - 1) * 16).round().astype(int):
            covered[x : x + it.art.box.width, y : y + it.art.box.height] += 1
    assert (covered == 1).all()


@pytest.mark.parametrize("seed", range(10))
def test_stacked_tiles_keep_their_order(read, seed):
    chance = random.Random(seed)
    laid = [(chance.randrange(4), chance.randrange(3)) for _ in range(30)]
    tiles = [{"px": [16 * x, 0], "src": [16 * it, 0], "t": it, "d": [n // 10, x]} for n, (x, it) in enumerate(laid)]
    auto = ldtk_layer("G", "IntGrid", ["1111"], autoLayerTiles=tiles, **TILED)
    values, painted = read(level_of(ldtk_layer("T", "Tiles", ["0000"], gridTiles=tiles, **TILED), auto)).layers
    drawn = [(x, it.art.box.left // 16) for it in values.scenery for x in it.corners[:, 0]]
    filled = [(x, it.thing.art.box.left // 16) for it in painted.cells for x in it.columns]
    assert [sorted(it, key=lambda tile: tile[0]) for it in (drawn, filled)] == [sorted(laid, key=lambda it: it[0])] * 2


def test_auto_tiles_and_the_background_are_drawn_where_they_lie(read):
    tile = {"px": [16, 4], "src": [0, 0], "t": 0, "f": 1, "a": 0.5}
    listed = level_of(ldtk_layer("Shade", "AutoLayer", ["0"], autoLayerTiles=[tile], __pxTotalOffsetX=8, **TILED))
    listed |= {"bgRelPath": "sky.png", "__bgPos": {"topLeftPx": [8, 0], "scale": [2, 2], "cropRect": [4, 0, 24, 16]}}
    (sky,), (shade,) = (it.scenery for it in read(listed).layers)
    assert (sky.art.box, sky.corners.tolist(), sky.across, sky.down) == ((4, 0, 28, 16), [[0.5, 0]], (3, 0), (0, 2))
    assert (shade.corners.tolist(), shade.across, shade.opacity) == ([[2.5, 0.25]], (-1, 0), 0.5)


def test_other_grids_become_frames(read):
    large = ldtk_layer("T", "Tiles", ["00"], gridTiles=[{"px": [32, 0], "t": 0, "f": 1}], **TILED)
    layers = ldtk_layer("Fine", "IntGrid", ["0001"], 8), ldtk_layer("Coarse", "IntGrid", ["01"], 32), large
    level = read(level_of(*layers, ldtk_layer("Walls", "IntGrid", ["1"])), tileset={"tileGridSize": 32})
    assert [(it.columns[0], it.flips, it.frame) for layer in level.layers[1:] for it in layer.cells] == [
        (2, ACROSS, (-1, 0, 1, 2)),
        (2, 0, (0, 0, 2, 2)),
        (1, 0, (0.5, 0, 1, 0.5)),
    ]


@pytest.mark.parametrize(
    ("fine", "cells", "coarse", "scale"),
    [
        ("Collisions", "0000", "Grid", 16),
        ("Lights", "1111" * 4, "Grid", 16),
        ("Wall_shadows", "1111" * 4, "Grid", 16),
        ("Water", "1111" * 4, "Walls", 16),
        ("Marks", "0001", "Grid", 16),
        ("Collisions", "0001", "Zones", 8),
    ],
)
def test_the_scale_is_that_of_the_layer_that_collides(read, fine, cells, coarse, scale):
    layers = ldtk_layer(fine, "IntGrid", [cells], 8), ldtk_layer(coarse, "IntGrid", ["11"])
    for default in (8, 16):
        assert read(level_of(*layers), defaultGridSize=default).tile_pixels == (scale, scale)


def test_rooms_share_a_scale_even_from_files_of_their_own(read, tmp_path):
    def grids(name, walls):
        layers = ldtk_layer("Water", "IntGrid", ["1"], 8), ldtk_layer("Walls", "IntGrid", [walls])
        (tmp_path / f"{name}.ldtkl").write_text(json.dumps(level := level_of(*layers, name=name)))
        return level

    levels = grids("Pool", "0"), grids("Cave", "1")
    apart = [it | {"layerInstances": None, "externalRelPath": f"{it['identifier']}.ldtkl"} for it in levels]
    assert read(*levels).tile_pixels == read(*apart).tile_pixels == (16, 16)


@pytest.mark.filterwarnings("error")
def test_damage_to_any_number_is_read_or_refused(tmp_path):
    chance = random.Random(0)
    tiles = [{"px": [16, 0], "src": [0, 0], "t": 0, "f": 1, "d": [1, 1], "a": 1}]
    lift = entity("Lift", 8, 8) | {"defUid": 2, "fieldInstances": [field("path", "Array<Point>", points((1, 2)))]}
    lift["__tile"] = {"tilesetUid": 7, "x": 0, "y": 0, "w": 8, "h": 8}
    layers = [
        ldtk_layer(kind, kind, ["0"], autoLayerTiles=tiles, gridTiles=tiles, **TILED) for kind in ("Tiles", "Auto")
    ]
    kind = {"uid": 2, "tileRenderMode": "NineSlice", "nineSliceBorders": [1, 2, 1, 2]}
    sky = {
        "bgRelPath": "a",
        "bgPos": "Repeat",
        "__bgPos": {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 8, 8]},
    }
    text = project(room("A", ["01"], lift, layers=layers) | sky, room("B", ["1"]) | {"worldX": 32}, entities=[kind])
    for number in range(400):
        at = chance.choice([n for n, letter in enumerate(text) if letter in "0123456789["])
        junk = chance.choice(["", "-1", "0", "1e99", "99999999", "NaN", "null", "[]", "{}", '"a"', "1.5", "[[1]],"])
        (path := tmp_path / f"{number}.ldtk").write_text(text[:at] + junk + text[at + 1 :])
        with contextlib.suppress(InputError):
            level = read_map(path / chance.choice(["A", "all"]))
            assert all(np.isfinite(it.frame).all() for layer in level.layers for it in layer.cells)
