import random

import numpy as np
import pytest

from levels.maps.model import ACROSS, DIAGONAL, DOWN, Art
from levels.maps.reading import read_map
from tests.levels.godot.scenes import (
    BOX,
    FLIP_H,
    FLIP_V,
    FLOOR,
    FULL,
    ROOT,
    TRANSPOSE,
    body,
    cells,
    ext,
    extent,
    integers,
    layer,
    node,
    shapes,
    sub,
    tile_set,
    vector,
    write,
)

CORNER = {"2:0/0": 0, "2:0/0/physics_layer_0/polygon_0/points": "PackedVector2Array(-8, -8, 0, -8, 0, -4, -8, -4)"}


@pytest.fixture
def read(tmp_path):
    return lambda *parts, **more: read_map(write(tmp_path / "level.tscn", *parts, **more))


def places(level):
    return {(x, y): it for it in cells(level) for x, y in zip(it.columns.tolist(), it.rows.tolist(), strict=True)}


@pytest.mark.parametrize("seed", range(10))
def test_every_way_of_storing_cells_gives_the_same_tiles(read, seed):
    rng = random.Random(seed)
    drawn = {(rng.randint(-300, 300), rng.randint(-300, 300)): rng.randrange(2) for _ in range(50)}
    stored = [(x, y, 0, tile) for (x, y), tile in drawn.items()]
    tile_map = node(
        "Ground", "TileMap", {"layer_0/tile_data": integers(stored)}, tile_set='SubResource("set")', format=2
    )
    for nodes in (layer(stored), tile_map):
        found = {at: (it.thing.key, it.thing.collides) for at, it in places(read(tile_set(), ROOT, nodes)).items()}
        assert found == {at: (f"sheet:{tile},0", tile == 0) for at, tile in drawn.items()}


def test_the_layers_of_a_tile_map(read):
    values = {
        "layer_0/name": '"Front"',
        "layer_0/z_index": 1,
        "layer_0/tile_data": integers([(0, 0)]),
        "layer_1/name": '"Off"',
        "layer_1/enabled": "false",
        "layer_1/tile_data": integers([(1, 0)]),
    }
    level = read(
        tile_set(),
        ROOT,
        node("Map", "TileMap", values, tile_set='SubResource("set")'),
        layer([(2, 0)], "Unseen", visible="false"),
        layer([(3, 0)], "Fake", collision_enabled="false", modulate="Color(1, 1, 1, 0.5)"),
        node("Far", "Parallax2D", scroll_scale=vector(0.5, 1)),
        layer([(900, 0)], "Far/Hills"),
    )
    assert [(it.name, it.is_hidden, it.opacity, it.has_parallax, it.collides) for it in level.layers] == [
        ("Map/Off", True, 1, False, False),
        ("Unseen", True, 1, False, None),
        ("Fake", False, 0.5, False, False),
        ("Far/Hills", False, 1, True, None),
        ("Map/Front", False, 1, False, None),
    ]
    assert level.bounds == (-2, -4, 5, 2)


@pytest.mark.parametrize(
    ("flags", "flips", "box"),
    [
        (0, 0, [0, 0, 0.5, 0.25]),
        (FLIP_H, ACROSS, [0.5, 0, 1, 0.25]),
        (FLIP_V, DOWN, [0, 0.75, 0.5, 1]),
        (TRANSPOSE, DIAGONAL, [0, 0, 0.25, 0.5]),
        (TRANSPOSE | FLIP_H, DIAGONAL | ACROSS, [0.75, 0, 1, 0.5]),
    ],
)
def test_a_cells_flips_turn_its_polygons_in_both_versions(read, flags, flips, box):
    new = read(tile_set(CORNER), ROOT, layer([(3, -4, 0, 2, 0, flags)]))
    tile = {
        "7/texture": "ExtResource( 1 )",
        "7/region": "Rect2( 0, 0, 16, 16 )",
        "7/shapes": '[ { "shape": SubResource( 1 ), "shape_transform": Transform2D( 1, 0, 0, 1, 4, 2 ) } ]',
    }
    old = read(
        ext(1, "sheet.png", "Texture"),
        sub(1, "RectangleShape2D", extents=vector(4, 2)),
        sub(2, "TileSet", tile),
        node(
            "/Map",
            "TileMap",
            tile_set="SubResource( 2 )",
            cell_size=vector(16, 16),
            tile_data=f"PoolIntArray( {3 - (4 << 16)}, {np.uint32(7 | flags << 17).astype(np.int32)} )",
        ),
        version=2,
    )
    for level in (new, old):
        found = places(level)[3, -4]
        assert (found.flips, extent(found.colliders[0].points), found.frame) == (flips, box, (0, 0, 1, 1))


def test_an_alternative_flips_its_art_alone_and_has_its_own_key_if_it_plays_differently(read):
    points = CORNER["2:0/0/physics_layer_0/polygon_0/points"]
    tiles = CORNER | {"2:0/1/flip_h": "true", "2:0/1/physics_layer_0/polygon_0/points": points, "2:0/2": 2}
    found = places(read(tile_set(tiles), ROOT, layer([(0, 0, 0, 2, 0, 1), (1, 0, 0, 2, 0, 2)])))
    assert (found[0, 0].flips, extent(found[0, 0].colliders[0].points)) == (ACROSS, [0, 0, 0.5, 0.25])
    assert [(found[x, 0].thing.key, found[x, 0].thing.collides) for x in (0, 1)] == [
        ("sheet:2,0", True),
        ("sheet:2,0/2", False),
    ]


def test_art_names_and_one_way_flags(read, tmp_path):
    tiles = {
        "margins": "Vector2i(3, 1)",
        "separation": "Vector2i(2, 2)",
        "1:2/size_in_atlas": "Vector2i(2, 1)",
        "1:2/0/texture_origin": "Vector2i(1, 4)",
        "1:2/0/terrain_set": 0,
        "1:2/0/terrain": 0,
        "1:2/0/custom_data_0": "true",
        "1:2/0/custom_data_1": '"ice"',
        "1:2/0/custom_data_2": 0,
        "1:2/0/physics_layer_0/polygon_0/points": FULL,
        "1:2/0/physics_layer_0/polygon_0/one_way": "true",
    }
    names = {f"custom_data_layer_{it}/name": f'"{name}"' for it, name in enumerate(["hurts", "surface", "damage"])}
    level = read(
        tile_set(tiles, names | {"terrain_set_0/terrain_0/name": '"Snow"'}), ROOT, layer([(0, 0, 0, 1, 2), (1, 0, 9)])
    )
    (found,) = cells(level)
    assert found.thing.art == Art(tmp_path / "art/sheet.png", (21, 37, 55, 53))
    assert found.frame == (-10 / 16, -0.25, 1.5, 0.75)
    assert found.thing.aliases == ("hurts", "ice", "Snow") and found.colliders[0].is_one_way
    assert "1 of the tiles in 'Ground'" in level.remarks[0]


def test_autotiles_and_atlases_of_godot_3(read):
    def tile(number, mode, name):
        shape = '{ "autotile_coord": Vector2( 1, 0 ), "one_way": true, "shape": SubResource( 1 ) }'
        own = {"name": f'"{name}"', "texture": "ExtResource( 1 )", "region": "Rect2( 8, 0, 99, 99 )", "tile_mode": mode}
        own |= {"autotile/tile_size": vector(64, 64), "autotile/spacing": 2, "shapes": f"[ {shape} ]"}
        return {f"{number}/{key}": it for key, it in own.items()}

    data = integers([(0, 0, 0, 0, 0), (1, 0, 0, 0, 1), (2, 0, 1, 0, 1)], "PoolIntArray")
    level = read(
        ext(1, "sheet.png", "Texture"),
        sub(1, "ConcavePolygonShape2D", segments="PoolVector2Array( 0, 0, 64, 0, 64, 0, 0, 32, 0, 32, 0, 0 )"),
        sub(2, "TileSet", tile(0, 1, "grass") | tile(1, 2, "sheet.png 1")),
        node("/Map", "TileMap", tile_set="SubResource( 2 )", format=1, tile_data=data),
        version=2,
    )
    things = [places(level)[x, 0].thing for x in range(3)]
    assert [(it.key, it.aliases, it.collides, it.art.box.left) for it in things] == [
        ("sheet:0", ("grass",), False, 8),
        ("sheet:0", ("grass",), True, 74),
        ("sheet:1/1,0", (), True, 74),
    ]
    assert places(level)[1, 0].colliders == ((((0, 0), (1, 0), (0, 0.5)), True),)


def test_the_scale_is_that_of_the_layer_that_collides(read):
    fine = layer([(x, 1, 0, 1) for x in range(1, 200)], "Grass", position=vector(5, 0))
    level = read(tile_set(), ROOT, fine, layer([(0, 0), (1, 0)], scale=vector(2, 2), position=vector(5, 0)))
    grass, (ground,) = (it.cells for it in level.layers)
    assert level.tile_pixels == (32, 32)
    assert (ground.columns.tolist(), ground.frame) == ([0, 1], (0, 0, 1, 1))
    assert {it.frame for it in grass} == {(0, 0.5, 0.5, 1), (0.5, 0.5, 1, 1)}


def test_only_what_the_players_mask_meets_collides(read, tmp_path):
    (tmp_path / "project.godot").write_text('[layer_names]\n2d_physics/layer_3="Hazards"')
    tiles = tile_set({"1:0/0/physics_layer_1/polygon_0/points": FULL}, {"physics_layer_1/collision_layer": 4})
    parts = tiles, BOX, ROOT, layer([(0, 0), (1, 0, 0, 1)])

    def seen(*more):
        level = read(*parts, *more)
        return [places(level)[x, 0].thing.collides for x in (0, 1)], len(level.remarks)

    assert seen() == ([True, True], 0)
    assert seen(body("Player", "CharacterBody2D")) == ([True, False], 0)
    assert seen(body("Player", "CharacterBody2D", collision_mask=64)) == ([True, True], 1)
    write(tmp_path / "player.tscn", BOX, body("/Player", "CharacterBody2D"))
    assert seen() == ([True, False], 0)
    hazard = places(read(*parts))[1, 0]
    assert "Hazards" in hazard.thing.hints and hazard.colliders


def test_scene_tiles_are_things(read, tmp_path):
    write(tmp_path / "coin.tscn", BOX, body("/Coin", "Area2D", 0, -4))
    source = sub("scenes", "TileSetScenesCollectionSource", {"scenes/3/scene": 'ExtResource("coin")'})
    tiles = tile_set(more={"sources/1": 'SubResource("scenes")'})
    level = read(ext("coin", "coin.tscn"), source, tiles, ROOT, layer([(0, 5), (2, 4, 1, 0, 0, 3)]))
    assert [(it.thing.class_name, extent(it.outline)) for it in shapes(level)] == [("coin", [2, 3.75, 3, 4.75])]


def test_a_slanting_tile_map_is_one_body(read):
    level = read(tile_set(), ROOT, FLOOR, layer([(0, 0), (1, 0)], "Ramp", rotation=np.pi / 4))
    (ramp,) = shapes(level)
    assert (ramp.thing.class_name, ramp.thing.collides, len(ramp.sprites[0].corners)) == ("Ramp", True, 2)
    assert extent(ramp.colliders[1].points) == [0, 0.707, 1.414, 2.121]
