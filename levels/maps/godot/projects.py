"""Which of a Godot project's scenes are its levels."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from levels.errors import InputError
from levels.file_names import listing_once
from levels.maps.godot.actors import is_player
from levels.maps.godot.nodes import TILE_MAPS, Node, Scenes
from levels.maps.godot.reader import read_scene
from levels.maps.godot.resources import PROJECT_FILE, Project
from levels.maps.godot.tile_maps import stored_cells
from levels.maps.godot.world import AREA, BODIES, STATIC, is_interface
from levels.maps.model import MapLevel

LEAST_CELLS = 24  # fewer, with no player, are a platform or a sign
LEAST_SOLIDS = 3  # in a level that has neither tiles nor a player
PLUG_INS = "addons"


class Contents(NamedTuple):
    cells: int
    solids: int
    areas: int
    others: int  # bodies, and markers
    players: int
    parts: set[Path]  # the scenes that it instances
    bases: set[Path]  # and that it inherits

    @property
    def has_ground(self) -> bool:
        if self.players:
            return bool(self.cells or self.solids)
        return self.cells >= LEAST_CELLS or (self.solids >= LEAST_SOLIDS and self.areas > 0)

    @property
    def things(self) -> int:
        return self.solids + self.areas + self.others


def _in_play(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        if not is_interface(child) and child.kind != "ParallaxBackground":
            yield from _in_play(child)


def _contents(root: Node) -> Contents:
    nodes = list(_in_play(root)) if root.kind != "ParallaxBackground" else []
    kinds = [BODIES.get(it.kind, it.kind) for it in nodes]
    return Contents(
        sum(len(words) for it in nodes if it.kind in TILE_MAPS for _, words in stored_cells(it)),
        kinds.count(STATIC),
        kinds.count(AREA),
        sum(it not in (STATIC, AREA) and it in (*BODIES.values(), "Marker2D") for it in kinds),
        sum(is_player(it) for it in nodes[1:]),
        {scene for it in nodes[1:] for scene in it.scenes},
        set(root.scenes[1:]),
    )


def _levels(scenes: dict[Path, Contents]) -> list[Path]:
    """Where one scene holds another, the smallest that has everything is the level."""
    found = {path: it for path, it in scenes.items() if it.has_ground}
    dropped = set()
    for path, whole in found.items():
        for inner, part in ((it, found[it]) for it in whole.parts if it in found):
            is_frame = (whole.cells, whole.things) == (part.cells, part.things)
            dropped.add(path if is_frame else inner)
        dropped |= {it for it in whole.bases if it in found and whole.players and not found[it].players}
    found = {path: it for path, it in found.items() if path not in dropped}
    for_one = [it for it in found.values() if it.players == 1]
    has_things = any(it.things for it in found.values())
    return [
        path
        for path, it in found.items()
        if (it.things or not has_things) and not (it.players > 1 and any(it.cells == one.cells for one in for_one))
    ]


@listing_once()
def project_levels(path: Path) -> list[Path]:
    """The main scene comes first. A scene that cannot be read is passed over, unless it is that one."""
    project = Project(path)
    if path.name != PROJECT_FILE or not (folder := project.folder) or not path.is_file():
        raise InputError("this is not a Godot project", f"Open its {PROJECT_FILE}, or one of its scenes.", path)
    main = project.find(project.settings.text("application/run/main_scene"), path.absolute())
    own = [it for it in project.all_files() if PLUG_INS not in it.relative_to(folder).parts]
    scenes, errors = {}, []
    for scene in sorted((it for it in own if it.suffix.lower() in (".tscn", ".scn")), key=lambda it: it != main):
        project.begin(scene)
        try:
            scenes[scene] = _contents(Scenes(project).tree(project.file(scene)))
        except InputError as error:
            if scene == main:
                raise
            errors.append(error)
    if levels := _levels(scenes):
        return [path.parent / it.relative_to(folder) for it in levels]
    if main in scenes and not errors:
        read_scene(main)  # which says if it is in 3D
    remedy = "Open a level's own scene. One that a script builds must be saved as a scene first."
    raise errors[0] if errors else InputError("none of this project's scenes holds a 2D level", remedy, path)


def read_project(path: Path) -> MapLevel:
    return read_scene(project_levels(path)[0])
