"""Small carts and Ogmo files, laid out as PICO-8 and Ogmo write them."""

import json

import numpy as np


def cart(tiles=(), lua="", flags=None, pixels=None):
    """`tiles` are rows of sprites from the map's corner, and `pixels` the whole sheet."""
    whole, tiles = np.zeros((64, 128), np.uint8), np.array(tiles, np.uint8, ndmin=2)
    whole[: tiles.shape[0], : tiles.shape[1]] = tiles
    sheet = np.zeros((128, 128), np.uint8) if pixels is None else pixels.copy()
    shared = whole[32:].reshape(64, 64)
    sheet[64:] |= np.dstack([shared & 15, shared >> 4]).reshape(64, 128)
    bits = bytes((flags or {}).get(sprite, 0) for sprite in range(256))
    sections = {
        "lua": lua.split("\n"),
        "gfx": ["".join(f"{it:x}" for it in row) for row in sheet.tolist()],
        "gff": [bits[:128].hex(), bits[128:].hex()],
        "map": [row.tobytes().hex() for row in whole[:32]],
    }
    for name in ("gfx", "gff", "map"):
        while sections[name] and not sections[name][-1].strip("0"):
            sections[name].pop()
    lines = [line for name, body in sections.items() if body for line in (f"__{name}__", *body)]
    return "\n".join(["pico-8 cartridge", "version 41", *lines, ""])


def ogmo_layer(name, cell=16, **contents):
    return {"name": name, "_eid": f"id-{name}", "gridCellWidth": cell, "gridCellHeight": cell, **contents}


def ogmo_level(columns, rows, *layers, **more):
    return json.dumps({"ogmoVersion": "3.4.0", "width": 16 * columns, "height": 16 * rows, "layers": layers, **more})


def ogmo_kind(name, width=16, height=16, **more):
    return {"exportID": f"id-{name}", "name": name, "size": {"x": width, "y": height}, **more}


def ogmo_project(*layers, **more):
    kinds = [it if isinstance(it, dict) else {"exportID": f"id-{it}"} for it in layers]
    return json.dumps({"name": "Game", "ogmoVersion": "3.4.0", "levelPaths": ["."], "layers": kinds, **more})


def numbers_in(level, layer=0, empty=-1):
    """What follows the colon in each cell's key."""
    grid = np.full((level.bounds.height, level.bounds.width), empty)
    for cells in level.layers[layer].cells:
        grid[cells.rows, cells.columns] = int(cells.thing.key.rpartition(":")[2])
    return grid.tolist()


def damaged(text, rng):
    """With a piece cut out, repeated or overwritten."""
    start = rng.randrange(len(text))
    end = start + rng.choice([0, 1, 1, 3, 20, len(text)])
    return text[:start] + rng.choice(["", text[start:end] * 2, *'-9e.,"[]{}(\n\0é', "null", "1e99", "[]"]) + text[end:]
