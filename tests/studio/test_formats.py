"""Carts, Ogmo levels and grids of numbers, through the commands and the window."""

import json

import pytest

from engines.registry import GAMES
from levels.level_file import open_level
from tests.levels.format_files import cart, ogmo_kind, ogmo_layer, ogmo_level, ogmo_project

pytestmark = pytest.mark.usefixtures("warm")


def walls(is_blocked):
    return [[0] * 5 + [int(is_blocked)] + [0] * 10] * 15 + [[1] * 16]


def csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def ogmo(is_blocked):
    level = ogmo_level(16, 16, ogmo_layer("Solid", grid2D=[list(map(str, row)) for row in walls(is_blocked)]))
    return {"game.ogmo": ogmo_project("Solid", entities=[ogmo_kind("Hero")]), "one.json": level}


def layers(is_blocked):
    return {"a1_terrain.csv": csv(walls(False)), "a1_walls.csv": csv([*walls(is_blocked)[:-1], [0] * 16])}


# What is opened, its level, a rule for its walls, and its files with or without a wall across the way.
FORMATS = {
    "cart": ("a.p8", "a.p8/map", "classes: {flag 0: ground}", lambda it: {"a.p8": cart(walls(it), flags={1: 1})}),
    "ogmo": ("game.ogmo", "one.json", "values: {'Solid:1': ground}", ogmo),
    "csv": ("a.csv", "a.csv", "tiles: {'grid:1': ground}", lambda it: {"a.csv": csv(walls(it))}),
    "layers": ("a1_terrain.csv", "a1_terrain.csv/a1", "layers: {terrain: ground, walls: ground}", layers),
    "json": ("a.json", "a.json", "tiles: {'grid:1': ground}", lambda it: {"a.json": json.dumps(walls(it))}),
}


def save(folder, files):
    for name, text in files.items():
        if not (folder / name).exists() or (folder / name).read_text() != text:
            (folder / name).write_text(text)


@pytest.mark.parametrize(("name", "level", "_rule", "files"), FORMATS.values(), ids=FORMATS)
def test_it_is_linked_and_solved_and_never_written(run, answer, tmp_path, name, level, _rule, files):
    save(tmp_path, files(False))
    assert run("link", name, "--game", "mario", "--spawn", "1,14", "--goal", "14,14")[0] == 0
    assert level in (tmp_path / "playprobe.yaml").read_text()
    assert [it["verdict"] for it in answer("solve", name)["levels"]] == ["beatable"]
    for file in files(False):
        assert run("export", level, "-o", file)[0] == 2
    assert {it: (tmp_path / it).read_text() for it in files(False)} == files(False)


@pytest.mark.parametrize(("name", "level", "rule", "files"), FORMATS.values(), ids=FORMATS)
def test_it_is_reloaded_when_its_editor_saves_it(designer, tmp_path, monkeypatch, name, level, rule, files):
    monkeypatch.setattr("studio.files.workspace.ask_for_a_mapping", lambda *_: pytest.fail("it has a mapping"))
    own = f"linked: {{{level}: {{spawn: [1, 14], goal: [[14, 14]]}}}}"
    save(tmp_path, files(False) | {"playprobe.yaml": f"game: mario\nlevels: [{level}]\nmapping: {{{rule}}}\n{own}"})
    designer.workspace.open(tmp_path / name)
    assert designer.rows[-2:] == [".P............G.", "#" * 16]
    save(tmp_path, files(True))
    designer.wait_for(lambda: designer.rows[-2] == ".P...#........G.")


def test_a_cart_has_pico_8s_screen_unless_the_project_sets_another(run, tmp_path):
    def screen():
        settings = open_level(tmp_path / "a.p8/map", GAMES).level().settings
        return settings.camera_width, settings.camera_height

    save(tmp_path, {"a.p8": cart(walls(False), flags={1: 1})})
    run("link", "a.p8", "--game", "mario", "--spawn", "1,14", "--goal", "14,14")
    assert screen() == (16, 16)
    with (tmp_path / "playprobe.yaml").open("a") as project:
        project.write("physics: {camera_height: 15}\n")
    assert screen() == (16, 15)


def test_a_format_that_we_do_not_read_is_named_everywhere(run, designer, tmp_path, monkeypatch):
    (tmp_path / "Main.unity").write_text("%YAML 1.1\n{}")
    assert all("a Unity file" in run(command, "Main.unity")[2] for command in ("probe", "solve", "link", "inspect"))
    said = []
    monkeypatch.setattr(designer.workspace._messages, "error", said.append)
    assert (designer.workspace.open(tmp_path / "Main.unity"), "a Unity file" in str(said[0])) == (None, True)
