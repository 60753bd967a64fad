"""Small Godot scenes, written as Godot writes them."""

import base64

import numpy as np

from levels.maps.reading import read_map

FULL = "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)"
FLIP_H, FLIP_V, TRANSPOSE = 1 << 12, 1 << 13, 1 << 14


def section(heading, values):
    return "\n".join([f"[{heading}]", *(f"{key} = {it}" for key, it in values.items()), "", ""])


def ext(name, path, kind="PackedScene"):
    return section(f'ext_resource type="{kind}" path="res://{path}" id="{name}"', {})


def sub(name, kind, more=(), **values):
    return section(f'sub_resource type="{kind}" id="{name}"', values | dict(more))


def node(path, kind="", more=(), instance="", header="", **values):
    """The root's path begins with a slash."""
    parent, _, name = path.rpartition("/")
    parts = [f'node name="{name}"', kind and f'type="{kind}"', "" if path[0] == "/" else f'parent="{parent or "."}"']
    parts += [header, instance and f'instance=ExtResource("{instance}")']
    return section(" ".join(filter(None, parts)), values | dict(more))


def vector(x, y):
    return f"Vector2({x}, {y})"


def body(path, kind, x=0, y=0, shape="box", **values):
    own = "Shape" if path[0] == "/" else f"{path}/Shape"
    return node(path, kind, position=vector(x, y), **values) + node(
        own, "CollisionShape2D", shape=f'SubResource("{shape}")'
    )


def words(cells):
    """Each is x, y, and then as many as it needs of source, column, row and alternative."""
    return np.array([(*it, 0, 0, 0, 0)[:6] for it in cells]).astype("<u2").tobytes()


def layer(cells, path="Ground", **values):
    data = base64.b64encode(bytes(2) + words(cells)).decode()
    return node(
        path, "TileMapLayer", tile_map_data=f'PackedByteArray("{data}")', tile_set='SubResource("set")', **values
    )


def integers(cells, kind="PackedInt32Array"):
    return f"{kind}({', '.join(map(str, np.frombuffer(words(cells), '<i4')))})"


def tile_set(tiles=(), more=()):
    """Tile 0,0 is solid, and 1,0 has no polygon."""
    own = {"0:0/0": 0, "0:0/0/physics_layer_0/polygon_0/points": FULL, "1:0/0": 0} | dict(tiles)
    return (
        ext("sheet", "art/sheet.png", "Texture2D")
        + sub("atlas", "TileSetAtlasSource", own, texture='ExtResource("sheet")')
        + sub(
            "set", "TileSet", {"physics_layer_0/collision_layer": 1, "sources/0": 'SubResource("atlas")'} | dict(more)
        )
    )


BOX = sub("box", "RectangleShape2D", size=vector(16, 16))
SCRIPT = ext("script", "scripts/brain.gd", "Script")
ROOT = node("/Level", "Node2D")
FLOOR = layer([(x, 5) for x in range(30)])


def write(path, *parts, version=3):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"[gd_scene format={version}]\n\n" + "".join(parts), encoding="utf-8")
    return path


def level_with(folder, *parts):
    """On a floor of 30 tiles of 16 pixels, in row 5."""
    return read_map(write(folder / "level.tscn", tile_set(), BOX, SCRIPT, ROOT, FLOOR, *parts))


def shapes(level):
    return [it for own in level.layers for it in own.shapes]


def cells(level):
    return [it for own in level.layers for it in own.cells]


def extent(points):
    points = np.array(points)
    return [*points.min(axis=0).round(3).tolist(), *points.max(axis=0).round(3).tolist()]
