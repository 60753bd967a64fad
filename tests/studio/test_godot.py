"""A Godot project, through the commands and the window."""

import pytest

from studio.linking.dialog import MappingDialog
from tests.levels.godot.scenes import BOX, FLOOR, ROOT, body, ext, layer, node, tile_set, write

pytestmark = pytest.mark.usefixtures("warm")


@pytest.fixture
def game(tmp_path):
    folder = tmp_path.resolve() / "game"
    write(folder / "parts/ground.tscn", tile_set(), ROOT, FLOOR)
    ends = body("Player", "CharacterBody2D", 24, 72), body("Goal", "Area2D", 456, 72)
    ground = node("Ground", instance="ground")
    write(folder / "stages/one.tscn", ext("ground", "parts/ground.tscn"), BOX, ROOT, ground, *ends)
    (folder / "project.godot").write_text("config_version=5")
    return folder


@pytest.mark.parametrize("named", ["game", "game/project.godot", "game/stages/one.tscn"])
def test_it_is_linked_beside_its_project_file_and_solved(run, answer, game, named):
    assert run("link", named, "--game", "mario")[0] == 0
    assert "stages/one.tscn" in (game / "playprobe.yaml").read_text()
    assert [it["verdict"] for it in answer("solve", "game")["levels"]] == ["beatable"]


def test_its_folder_opens_and_an_instanced_scene_is_watched(designer, game, monkeypatch):
    monkeypatch.setattr(MappingDialog, "exec", lambda dialog: dialog._save() or dialog.result())
    assert designer.workspace.open(game).path == game / "stages/one.tscn"
    assert designer.rows[-2].startswith(".." + "#" * 30 + ".")
    write(game / "parts/ground.tscn", tile_set(), ROOT, layer([(x, 5) for x in range(30) if x != 9]))
    designer.wait_for(lambda: designer.rows[-2].startswith(".." + "#" * 9 + ".#"))
