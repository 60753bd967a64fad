"""Small Tiled maps and LDtk projects."""

import base64
import gzip
import json
import zlib

import numpy as np
import zstandard

PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
TILESET = '<tile id="1" type="spike"/><tile id="2" class="ramp"/><image source="absent.png"/>'
EMBEDDED = f'<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" columns="4">{TILESET}</tileset>'


def packed(numbers, compression):
    return base64.b64encode(PACKERS[compression](np.array(numbers, "<u4").tobytes())).decode()


def layer(rows, name="Walls", more=""):
    numbers = ",\n".join(",".join(map(str, row)) for row in rows)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer name="{name}" {size} {more}><data encoding="csv">\n{numbers}\n</data></layer>'


def tmx(body, columns=4, rows=3, tilesets=EMBEDDED, more='orientation="orthogonal"'):
    return f'<map {more} width="{columns}" height="{rows}" tilewidth="16" tileheight="16">{tilesets}{body}</map>'


def tmj(**layer):
    tiles = [{"id": 1, "type": "spike"}]
    size = {"width": 4, "height": 3}
    return json.dumps(
        {"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, **size}
        | {"tilesets": [{"firstgid": 1, "name": "set", "tiles": tiles}]}
        | {"layers": [{"type": "tilelayer", "name": "Walls", **size, **layer}]}
    )


def ldtk_layer(name, kind, rows, grid=16, **more):
    shape = {"__cWid": len(rows[0]), "__cHei": len(rows), "__gridSize": grid}
    values = [int(it) for row in rows for it in row] if kind == "IntGrid" else []
    return {"__identifier": name, "__type": kind, "layerDefUid": 1, "intGridCsv": values, **shape, **more}


def entity(name, x, y, pivot=(0.5, 1), size=(24, 24)):
    return {"__identifier": name, "__pivot": pivot, "px": (x, y), "width": size[0], "height": size[1]}


def room(name, rows, *entities, layers=()):
    own = [ldtk_layer("Things", "Entities", rows, entityInstances=entities), ldtk_layer("Grid", "IntGrid", rows)]
    return {"identifier": name, "pxWid": 16 * len(rows[0]), "pxHei": 16 * len(rows), "layerInstances": [*own, *layers]}


def ldtk(*levels, **more):
    values = [{"value": 1, "identifier": "dirt"}, {"value": 2, "identifier": "water"}]
    tileset = {
        "uid": 7,
        "identifier": "Art",
        "tileGridSize": 16,
        "enumTags": [{"enumValueId": "Spike", "tileIds": [3]}],
    }
    definitions = {"layers": [{"uid": 1, "intGridValues": values}], "tilesets": [tileset]}
    return json.dumps({"defs": definitions, "levels": levels, **more})
