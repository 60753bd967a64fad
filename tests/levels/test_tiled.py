import contextlib
import json
import random

import numpy as np
import pytest
from PIL import Image

from levels.errors import InputError
from levels.maps.model import ACROSS, DIAGONAL, DOWN, Art, Collider
from levels.maps.reading import read_map
from levels.shapes import Box
from tests.levels.map_files import layer, tmx

FLIP_SHIFT = 29


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    listed = (
        f'<property name="{name}" type="{kinds[type(it)]}" value="{str(it).lower() if it in (True, False) else it}"/>'
        for name, it in values.items()
    )
    return f"<properties>{''.join(listed)}</properties>"


def tileset(inside="", size=(16, 16), more='columns="4"'):
    sides = f'tilewidth="{size[0]}" tileheight="{size[1]}"'
    return f'<tileset firstgid="1" name="set" {sides} {more}><image source="set.png"/>{inside}</tileset>'


def shaped(*objects, more=""):
    return f'<tile id="0">{more}<objectgroup>{"".join(objects)}</objectgroup></tile>'


@pytest.fixture
def read(tmp_path):
    def read(body, tiles=None, name="map.tmx"):
        (tmp_path / name).write_text(body if name != "map.tmx" else tmx(body, tilesets=tiles or tileset()))
        return read_map(tmp_path / name)

    return read


@pytest.fixture
def cell(read):
    return lambda tiles, flips=0, more="": read(layer([[1 | flips << FLIP_SHIFT]], more=more), tiles).layers[0].cells[0]


@pytest.fixture
def shapes(read):
    return lambda *objects, tiles=None: read(f"<objectgroup>{''.join(objects)}</objectgroup>", tiles).layers[0].shapes


def extent(points):
    return (*np.min(points, axis=0).tolist(), *np.max(points, axis=0).tolist())


@pytest.mark.parametrize(
    ("flips", "box"),
    [
        (0, (0, 0.75, 0.5, 1)),
        (ACROSS, (0.5, 0.75, 1, 1)),
        (DOWN, (0, 0, 0.5, 0.25)),
        (ACROSS | DOWN, (0.5, 0, 1, 0.25)),
        (DIAGONAL, (0.75, 0, 1, 0.5)),
        (DIAGONAL | ACROSS, (0, 0, 0.25, 0.5)),
        (DIAGONAL | DOWN, (0.75, 0.5, 1, 1)),
        (DIAGONAL | ACROSS | DOWN, (0, 0.5, 0.25, 1)),
    ],
)
def test_a_collision_shape_is_flipped_with_its_tile(cell, flips, box):
    made = cell(tileset(shaped('<object y="12" width="8" height="4"/>')), flips)
    assert (extent(made.colliders[0].points), made.thing.collides) == (box, True)


@pytest.mark.parametrize(
    ("element", "boxes"),
    [
        ('x="8" width="16" height="4" rotation="90"/>', [(0.25, 0, 0.5, 1)]),
        ('x="4" width="8" height="16"><ellipse/></object>', [(0.25, 0, 0.75, 1)]),
        ('width="16" height="8"><capsule/></object>', [(0, 0, 1, 0.5)]),
        ('y="16"><polygon points="0,0 16,-8 16,0"/></object>', [(0, 0.5, 1, 1)]),
        ('><polyline points="0,0 8,0 16,8"/></object>', [(0, 0, 0.5, 0), (0.5, 0, 1, 0.5)]),
        ('><polyline points="0,0 8,0 8,8 0,0"/></object>', [(0, 0, 0.5, 0.5)]),
        ('x="8" y="8"><point/></object>', []),
    ],
)
def test_every_form_of_collision_shape(cell, element, boxes):
    made = cell(tileset(shaped(f"<object {element}")))
    assert ([extent(it.points) for it in made.colliders], made.thing.collides) == (boxes, bool(boxes) or None)


def test_a_rectangle_without_height_is_a_line_and_its_class_can_make_it_one_way(cell):
    made = cell(tileset(shaped('<object class="OneWay" width="16"/>')))
    assert (made.colliders, made.thing.names) == ((Collider(((0, 0), (1, 0)), True),), ("OneWay",))


def test_a_sensor_stops_nobody_and_mixed_shapes_are_remarked_on(read, cell):
    sensor = f'<object width="16" height="8">{properties(isSensor=True)}</object>'
    assert cell(tileset(shaped(sensor))).thing.collides is False
    level = read(layer([[1]]), tileset(shaped(sensor, '<object y="8" width="16" height="8"/>')))
    assert [extent(it.points) for it in level.layers[0].cells[0].colliders] == [(0, 0.5, 1, 1)]
    assert "several kinds" in level.remarks[0]


@pytest.mark.parametrize(
    ("of_tileset", "of_tile", "collides"),
    [
        ({}, {}, None),
        ({}, {"collides": True}, True),
        ({}, {"isSolid": False}, False),
        ({}, {"Collidable": "yes"}, True),
        ({}, {"passable": True}, False),
        ({}, {"passable": False}, None),
        ({"solid": True}, {}, True),
        ({"solid": True}, {"collides": False}, False),
    ],
)
def test_properties_say_whether_a_tile_collides(cell, of_tileset, of_tile, collides):
    tiles = tileset(f'{properties(**of_tileset)}<tile id="0">{properties(**of_tile)}</tile>')
    assert cell(tiles).thing.collides is collides


def test_only_a_property_that_tells_what_a_thing_is_gives_an_alias(shapes):
    values = properties(kind="gate", needs="key", locked=True, lit=False, uses=1, text="exit", image="a b c.png")
    (made,) = shapes(f'<object type="Door" name="east">{values}</object>')
    assert made.thing.names == ("Door", "east", "gate", "locked")
    assert made.thing.hints == ("locked", "gate", "key")


@pytest.mark.parametrize(
    ("size", "inside", "more", "flips", "frame"),
    [
        ((32, 48), "", "", 0, (0, -2, 2, 1)),
        ((32, 48), "", "", DIAGONAL, (0, -1, 3, 1)),
        ((8, 4), "", "", ACROSS | DOWN, (0, 0.75, 0.5, 1)),
        ((16, 16), '<tileoffset x="-4" y="8"/>', "", ACROSS, (-0.25, 0.5, 0.75, 1.5)),
        ((32, 64), '<tileoffset x="8"/>', 'tilerendersize="grid"', 0, (0.25, 0, 1.25, 1)),
        ((32, 64), "", 'tilerendersize="grid" fillmode="preserve-aspect-fit"', 0, (0.25, 0, 0.75, 1)),
    ],
)
def test_a_tile_stands_on_the_bottom_left_of_its_cell(cell, size, inside, more, flips, frame):
    whole = shaped(f'<object width="{size[0]}" height="{size[1]}"/>')
    made = cell(tileset(inside + whole, size, more), flips)
    assert (made.frame, extent(made.colliders[0].points)) == (frame, frame)


def test_what_is_left_of_a_layers_offset_moves_the_frame(cell):
    made = cell(tileset(), more='offsetx="20" offsety="-4"')
    assert (made.columns[0], made.rows[0], made.frame) == (1, 0, (0.25, -0.25, 1.25, 0.75))


def test_pictures_of_collections_animations_and_sheets_of_unstated_width(cell, tmp_path):
    Image.new("RGB", (36, 72)).save(image := tmp_path / "set.png")
    part = '<tile id="0" x="4" y="8" width="8" height="32"><image source="art\\..\\SET.png" trans="FF00FF"/></tile>'
    made = cell(f'<tileset firstgid="1">{part}</tileset>')
    assert (made.thing.art, made.frame) == (Art(image, Box(4, 8, 12, 40), "#ff00ff"), (0, -1, 0.5, 1))
    animated = '<tile id="0"><animation><frame tileid="3"/><frame tileid="0"/></animation></tile>'
    assert cell(tileset(animated, more='margin="1" spacing="2"')).thing.art.box == (19, 19, 35, 35)


def test_a_layer_inherits_from_its_groups(read):
    inner = layer([[1]], "a", 'opacity="0.5" class="Far"') + layer([[1]], "b", 'parallaxx="2"')
    group = f'<group name="g" visible="0" opacity="0.5" parallaxx="0.5">{properties(solid=False)}{inner}</group>'
    assert [
        (it.name, it.is_hidden, it.opacity, it.has_parallax, it.hints, it.collides) for it in read(group).layers
    ] == [
        ("g/a", True, 0.25, True, ("Far",), False),
        ("g/b", True, 0.5, False, (), False),
    ]


def test_an_image_layer_is_repeated_over_the_map(read):
    image = '<imagelayer name="Sky" offsetx="8" repeatx="1"><image source="a.png" width="32" height="16"/></imagelayer>'
    (sky,) = read(image).layers
    (made,) = sky.scenery
    assert (sky.kind, made.across, made.down) == ("art", (2, 0), (0, 1))
    assert made.corners.tolist() == [[-1.5, 0], [0.5, 0], [2.5, 0]]


def test_a_tile_object_scales_flips_and_turns_its_tile(shapes):
    tiles = tileset(shaped('<object y="12" width="8" height="4"/>', more=properties(speed=60, deadly=True)))
    gid, values = 1 | ACROSS << FLIP_SHIFT, properties(deadly=False)
    element = f'<object name="lift" gid="{gid}" x="16" y="16" width="32" height="64" rotation="90">{values}</object>'
    (made,) = shapes(element, tiles=tiles)
    (picture,) = made.sprites
    assert (extent(made.outline), extent(made.colliders[0].points)) == ((1, 1, 5, 3), (1, 2, 2, 3))
    assert (picture.corners.tolist(), picture.across, picture.down) == ([[5, 3]], (0, -2), (-4, 0))
    assert (made.thing.key, made.thing.names) == ("set:0", ("lift",))
    assert made.properties == {"speed": 60, "deadly": False}


@pytest.mark.parametrize("seed", range(20))
def test_a_tile_object_lies_where_the_same_tile_in_a_layer_does(cell, shapes, seed):
    chance = random.Random(seed)
    size, flips = (chance.randint(4, 40), chance.randint(4, 40)), chance.randrange(8)
    points = " ".join(f"{chance.randint(0, 40)},{chance.randint(0, 40)}" for _ in range(3))
    offset = f'<tileoffset x="{chance.randint(-9, 9)}" y="{chance.randint(-9, 9)}"/>'
    tiles = tileset(offset + shaped(f'<object><polygon points="{points}"/></object>'), size)
    laid, (placed,) = cell(tiles, flips), shapes(f'<object gid="{1 | flips << FLIP_SHIFT}" y="16"/>', tiles=tiles)
    assert extent(placed.outline) == pytest.approx(laid.frame)
    assert np.allclose(placed.colliders[0].points, laid.colliders[0].points)


def referring(name, to, attributes='type="Lift" x="16" y="16" width="32" height="8"'):
    return (
        f'<object {attributes}><properties><property name="{name}" type="object" value="{to}"/></properties></object>'
    )


@pytest.mark.parametrize(
    ("path", "offsets", "at_the_end"),
    [
        ('x="16" y="16"><polyline points="0,0 64,0 64,32"/>', [[0, 0], [4, 0], [4, 2]], "turn_back"),
        ('x="160" y="20"><polyline points="0,0 -128,0"/>', [[0, 0], [8, 0]], "turn_back"),
        ('x="-64" y="20"><polyline points="0,0 192,0"/>', [[-6, 0], [6, 0]], "turn_back"),
        ('x="32" y="100"><polyline points="0,0 16,0"/>', [[0, 5], [1, 5]], "turn_back"),
        ('x="96" y="20"><polygon points="0,0 -64,0 0,64"/>', [[0, 0], [4, 4], [4, 0]], "loop"),
        ('x="32" y="20"><polyline points="0,0 64,0 0,64 0,0"/>', [[0, 0], [4, 0], [0, 4]], "loop"),
        ('x="96" y="16"><point/>', [[0, 0], [5, 0]], "turn_back"),
        ('x="32" y="100"><point/>', [[0, 0], [0, 5]], "turn_back"),
    ],
)
def test_an_object_travels_along_the_path_that_it_refers_to(shapes, path, offsets, at_the_end):
    (lift,) = shapes(f'<object id="7" {path}</object>', referring("to", 7))
    assert (lift.travel.offsets.tolist(), lift.travel.at_the_end) == (offsets, at_the_end)


def test_points_that_refer_to_one_another_are_one_path(shapes):
    stops = [(1, 2, 16, 16), (2, 3, 48, 16), (3, 1, 48, 48)]
    points = (referring("next", to, f'id="{own}" x="{x}" y="{y}"') for own, to, x, y in stops)
    (lift,) = shapes(referring("path", 1), *points)
    assert (lift.travel.offsets.tolist(), lift.travel.at_the_end) == ([[0, 0], [2, 0], [2, 2]], "loop")


def test_what_is_referred_to_stays_if_it_is_something_in_itself(shapes):
    gate = '<object id="1" type="Gate"><polygon points="0,0 9,0 9,9"/></object>'
    made = shapes(gate, referring("opens", 1), '<object id="2" name="spawn" x="99"/>', referring("leads_to", 2))
    assert [it.thing.class_name for it in made] == ["Gate", "Lift", "spawn", "Lift"]
    assert (made[0].is_polygon, made[1].is_polygon, made[1].travel) == (True, False, None)


OLD_JSON = {
    "orientation": "orthogonal",
    "width": 2,
    "height": 1,
    "tilewidth": 16,
    "tileheight": 16,
    "backgroundcolor": "#80102030",
    "properties": {"music": "cave"},
    "tilesets": [
        {"firstgid": 1, "name": "set", "image": "a.png", "imagewidth": 32, "imageheight": 32}
        | {"tilewidth": 16, "tileheight": 16, "tileproperties": {"2": {"solid": "true"}, "3": {"kind": "spike"}}}
        | {"tiles": {"3": {"objectgroup": {"objects": [{"y": 8, "width": 16, "height": 8, "properties": {}}]}}}}
    ],
    "layers": [
        {"type": "tilelayer", "name": "a", "width": 2, "height": 1, "data": [3, 4]},
        {
            "type": "objectgroup",
            "objects": [
                {"type": "lift", "width": 16, "height": 8, "properties": {"path": "up"}},
                {"name": "up", "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": -32}]},
            ],
        },
    ],
}


def test_the_json_of_older_versions(read):
    level = read(json.dumps(OLD_JSON), name="old.json")
    (wall, spike), (lift,) = level.layers[0].cells, level.layers[1].shapes
    assert (level.properties, level.background) == ({"music": "cave"}, "#102030")
    assert (wall.thing.collides, wall.thing.art.box) == (True, (0, 16, 16, 32))
    assert (spike.thing.names, extent(spike.colliders[0].points)) == (("spike",), (0, 0.5, 1, 1))
    assert lift.travel.offsets.tolist() == [[0, 0], [0, -2]]


@pytest.mark.filterwarnings("error")
def test_damage_to_any_number_is_read_or_refused(read):
    chance = random.Random(0)
    tiles = tileset('<tileoffset x="1"/>' + shaped('<object width="8" height="4" rotation="5"><capsule/></object>'))
    body = '<imagelayer repeatx="1" opacity="1"><image source="a" width="8" height="8"/></imagelayer>' + layer([[1]])
    body += f'<objectgroup>{referring("path", 1)}<object id="1"><polygon points="0,0 1,1"/></object>'
    samples = {"a.tmx": tmx(f'{body}<object gid="1" width="8"/></objectgroup>', tilesets=tiles)}
    samples["a.json"] = json.dumps(OLD_JSON)
    for name, text in list(samples.items()) * 300:
        at = chance.choice([n for n, letter in enumerate(text) if letter in "0123456789["])
        junk = chance.choice(["", "-1", "0", "1e99", "99999999", "nan", "null", "[]", "{}", "1.5", "[[1]],"])
        with contextlib.suppress(InputError):
            level = read(text[:at] + junk + text[at + 1 :], name=name)
            assert all(np.isfinite(it.outline).all() for part in level.layers for it in part.shapes)
