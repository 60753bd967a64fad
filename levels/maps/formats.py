"""The formats that we read as maps. A new one costs a reader and a line here."""

from typing import NamedTuple


class Format(NamedTuple):
    """Its functions are named as `module:function` within this package, and imported only when one is needed."""

    name: str
    suffixes: tuple[str, ...]
    read: str  # takes a level's path and gives its `MapLevel`
    levels: str = ""  # takes a file and gives the paths of its levels, if it can stand for several
    holds_levels: bool = False  # they are named as if the file were a folder: `world.ldtk/Cave`
    stands_for_folder: bool = False  # it is an editor's project file, so its folder may be opened in its place
    is_listed_unasked: bool = False  # never for a new format: a stray file would change a project that works
    follows_its_project: bool = False  # `levels` also takes those that a project lists, and cuts the file as they do
    groups: str = ""  # a pattern for names within a file that stand for several levels: `game.p8/16x16`
    identities: str = ""  # takes a file and gives its levels' paths by their `identity`
    parts: str = ""  # takes a level's path and gives those of the other levels that it is made of


FORMATS = (
    Format("Tiled", (".tmx", ".tmj"), "tiled:read_tiled", is_listed_unasked=True),
    Format(
        "LDtk",
        (".ldtk",),
        "ldtk:read_ldtk",
        "ldtk:ldtk_levels",
        holds_levels=True,
        is_listed_unasked=True,
        identities="ldtk:ldtk_identities",
        parts="ldtk:ldtk_parts",
    ),
    Format(
        "Tiled world",
        (".world",),
        "tiled_worlds:read_world",
        "tiled_worlds:world_levels",
        holds_levels=True,
        parts="tiled_worlds:world_parts",
    ),
    Format(
        "JSON",
        (".json",),
        "json_maps:read_json",
        "json_maps:json_levels",
        holds_levels=True,
        identities="json_maps:json_identities",
    ),
    Format(
        "CSV",
        (".csv", ".tsv"),
        "csv_grids:read_csv",
        "csv_grids:csv_levels",
        holds_levels=True,
        follows_its_project=True,
    ),
    Format("Godot", (".tscn",), "godot.reader:read_scene"),
    Format(
        "Godot project",
        (".godot",),
        "godot.projects:read_project",
        "godot.projects:project_levels",
        stands_for_folder=True,
    ),
    Format("Ogmo 3", (".ogmo",), "ogmo:read_ogmo_project", "ogmo_files:ogmo_levels", stands_for_folder=True),
    Format(
        "PICO-8",
        (".p8",),
        "pico8:read_cart",
        "pico8:cart_levels",
        holds_levels=True,
        follows_its_project=True,
        groups=r"\d+x\d+",
    ),
)
