"""Formats that we know and do not read, each with the way round it."""

import re
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from levels.errors import InputError

SAMPLE_BYTES = 4096
_AS_CSV = "one number for each tile, and open that"
_IN_TILED = "Open it in Tiled, save it as .tmx, and open that."


class Foreign(NamedTuple):
    suffixes: str
    noun: str
    remedy: str
    mark: bytes = b""  # a pattern in its text, by which it differs from a level of ours under the same suffix
    json_keys: frozenset[str] = frozenset()  # by which it is known as a .json


_XML, _JSON = rb"<\??\w+[ >]", rb'"\s*:'
FOREIGN = (
    Foreign(
        ".unity .prefab .asset",
        "a Unity file",
        f"Have an editor script write the Tilemap as CSV, {_AS_CSV}. If it was drawn in Tiled or LDtk, open that map.",
        rb"%YAML|!u!",
    ),
    Foreign(
        ".yy .yyp .yyz .gmx .gmk .gm81",
        "a GameMaker file",
        f"Write the room's tile layer as CSV with tilemap_get, {_AS_CSV}.",
        rb"|".join((_JSON, _XML)),
    ),
    Foreign(".scn .res", "a Godot file in binary form", "In Godot, choose Scene > Save Scene As, and save a .tscn."),
    Foreign(".pck", "an exported Godot game", "Open the folder that holds its project.godot."),
    Foreign(".tres", "a Godot resource, and no scene", "Open a .tscn that uses it.", rb"\[gd_resource"),
    Foreign(".p8.png .p8.rom", "a packed PICO-8 cart", "Load it in PICO-8, type 'save game.p8', and open that."),
    Foreign(".p64 .p64.png", "a Picotron cart", f"Write its map as CSV with mget, {_AS_CSV}.", rb"picotron"),
    Foreign(".tic", "a TIC-80 cart", f"Print its map as CSV with mget and trace, {_AS_CSV}."),
    Foreign(".lua", "a TIC-80 cart", f"Print its map as CSV with mget and trace, {_AS_CSV}.", rb"-- script: +lua"),
    Foreign(".lua .js", "a map that Tiled exported", "Open the .tmx that it was made from.", rb"tiledversion"),
    Foreign(
        ".umap .uasset .uproject",
        "an Unreal file",
        f"Write the Paper2D tile map as CSV, {_AS_CSV}. If it was drawn in Tiled, open that map.",
        _JSON,
    ),
    Foreign(
        ".c3p .c3proj .capx .caproj",
        "a Construct project",
        "Save the tilemap as TMX from Construct's Tilemap bar, and open that.",
        rb"|".join((_JSON, _XML)),
        frozenset({"layers", "sid", "eventSheet"}),
    ),
    Foreign(
        "",
        "a GDevelop project",
        "Open the Tiled or LDtk map that its tilemap uses.",
        json_keys=frozenset({"gdVersion", "layouts"}),
    ),
    Foreign(
        ".oel .oep",
        "an Ogmo 2 file",
        f"Copy a grid or tile layer into a CSV file, {_AS_CSV}, or make the level again in Ogmo 3.",
        _XML,
    ),
    Foreign(".tilemap .collection", "a Defold file", f"Write the tile map as CSV, {_AS_CSV}.", rb"\w+ \{\s"),
    Foreign(".pyxres", "a Pyxel resource file", f"Write its tilemap as CSV, {_AS_CSV}."),
    Foreign(".xlsx .xls .ods .numbers", "a spreadsheet", "Save the sheet as CSV, and open that."),
    Foreign(".tbin .tide", "a tIDE map", _IN_TILED, _XML),
    Foreign(".xml", "a Tiled map under another suffix", "Rename it to end in .tmx.", rb"<map [^>]*tilewidth"),
    Foreign(".tsx .tsj .tx .tj", "a part of a Tiled map", "Open a map that uses it.", rb"|".join((_JSON, _XML))),
    Foreign(".tiled-project", "a Tiled project", "Open one of its maps, or its .world.", _JSON),
    Foreign(
        ".ldtkl",
        "one level's part of an LDtk project",
        "Open the .ldtk file beside its folder.",
        _JSON,
        frozenset({"layerInstances"}),
    ),
    Foreign(
        ".png .gif .bmp .jpg .jpeg .ase .aseprite",
        "a picture",
        f"If its pixels are the level, write them as CSV, {_AS_CSV}.",
    ),
    Foreign(".zip .love", "an archive", "Unpack it, and open a map from inside."),
)


def _refusal(kind: Foreign, path: Path) -> InputError:
    return InputError(f"this is {kind.noun}, which Playprobe does not read", kind.remedy, path)


def refuse_foreign(path: Path) -> None:
    """A level of ours may have any suffix, so the content must agree: it is binary, or has the format's mark."""
    kinds = [it for it in FOREIGN if path.name.lower().endswith(tuple(it.suffixes.split()))]
    sample = b""
    with suppress(OSError):
        if kinds and path.is_file():
            with path.open("rb") as file:
                sample = file.read(SAMPLE_BYTES)
    for kind in kinds:
        if b"\0" in sample or (kind.mark and re.search(kind.mark, sample)):
            raise _refusal(kind, path)


def refuse_foreign_json(keys: Set[str], path: Path) -> None:
    for kind in FOREIGN:
        if kind.json_keys and kind.json_keys <= keys:
            raise _refusal(kind, path)
