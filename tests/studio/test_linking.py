import json

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from engines.registry import GAMES
from levels.level_file import open_level
from levels.project import Project
from tests.levels.map_files import entity, ldtk, room, tmj
from tests.studio.conftest import LEFT, NO_KEY

pytestmark = pytest.mark.usefixtures("warm")


def world(wall="0"):
    rows = [f"00000{wall}000000"] * 12 + ["111111112111"]
    return ldtk(
        room("Hall", rows, entity("Player", 24, 192), entity("Lever", 40, 192)),
        room("Attic", ["00", "11"]) | {"worldY": 999},
    )


@pytest.fixture
def path(tmp_path):
    (tmp_path / "w.ldtk").write_text(world())
    return tmp_path.resolve() / "w.ldtk"


def test_a_map_is_inspected_linked_probed_gated_and_copied_and_never_written(run, answer, path):
    assert "playprobe link" in run("probe", "w.ldtk")[2]
    found = answer("inspect", path)
    proposals = {it["key"]: it["proposed"] for it in found["items"] if it["section"] != "layers"}
    assert proposals == {"Grid:1": "ground", "Grid:2": "water", "Player": "spawn", "Lever": None}
    assert ([it["name"] for it in found["levels"]], found["levels"][0]["grid"][-1]) == (
        ["Hall", "Attic"],
        "########~###",
    )

    assert run("link", "w.ldtk", "--map", "Grid:2=spikes")[0] == 0
    assert "--goal X,Y" in run("probe", "w.ldtk")[2]
    assert "outside" in run("link", "w.ldtk/Hall", "--goal", "12,11")[2]
    run("link", "w.ldtk/Hall", "--goal", "11,11")
    (level,) = answer("probe", "w.ldtk", "--preset", "quick")["levels"]
    assert (level["verdict"], level["unmapped"]) == ("beatable", [{"layer": "Things", "what": "Lever", "count": 1}])
    assert all("Lever ×1" in run(command, ".", "--preset", "quick")[1] for command in ("probe", "solve"))

    run("check", ".", "--update", "--preset", "quick")
    for name in ("copy.txt", "copy.tmx"):
        assert run("convert", "w.ldtk/Hall", name)[0] == 0
        assert answer("probe", name, "--preset", "quick")["levels"][0]["digest"] == level["digest"]
    assert (run("convert", "copy.txt", "copy.tmx")[0], path.read_text()) == (2, world())
    path.write_text(world(wall="1"))
    assert run("check", ".", "--preset", "quick")[0] == 1


def test_a_room_is_enabled_by_its_goal_and_a_new_room_or_a_renamed_grid_is_named(run, answer, path):
    run("link", "w.ldtk/Hall", "--goal", "11,11")
    assert "Attic" in run("link", "w.ldtk")[1].partition("Disabled")[2]
    run("link", "w.ldtk/Attic", "--spawn", "0,0", "--goal", "1,0")
    assert [it["path"] for it in answer("check", ".", "--update", "--preset", "quick")["levels"]][-2:] == [
        "w.ldtk/Hall",
        "w.ldtk/Attic",
    ]
    changed = json.loads(world().replace('"Grid"', '"Floor"'))
    path.write_text(json.dumps(changed | {"levels": [*changed["levels"], room("New", ["0"]) | {"layerInstances": []}]}))
    said = run("check", ".", "--preset", "quick")[1]
    assert ("w.ldtk/New" in said, "No map uses 'Grid'" in said) == (True, True)


def test_no_export_replaces_a_map(run, tmp_path):
    (tmp_path / "map.json").write_text(text := tmj(data=[0] * 8 + [1] * 4))
    run("link", "map.json", "--spawn", "0,1", "--goal", "3,1")
    assert (
        "never replaced" in run("export", "map.json", "-o", "map.json")[2],
        (tmp_path / "map.json").read_text(),
    ) == (True, text)


def test_a_project_maps_files_outside_its_folder(answer, path, tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "playprobe.yaml").write_text(
        "game: mario\nlevels: [../w.ldtk/Hall]\nmapping: {layers: {Grid: ground}}\n"
        "linked: {../w.ldtk/Hall: {spawn: [0, 11], goal: [[9, 2]], physics: {jump_height: 2}}}\n"
    )
    assert answer("solve", "game")["levels"][0]["verdict"] == "no-route"


def map_it(designer, path):
    def answer():
        dialog = QApplication.activeModalWidget()
        water = next(line for line in dialog.table.lines if "water" in line.text(0))
        seen.append(water.text(2))
        dialog.table.setCurrentItem(water)
        dialog.assign("spikes")
        QTest.mouseClick(dialog.preview, LEFT, NO_KEY, dialog.preview.camera.rect(11, 11).center().toPoint())
        dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Save).click()

    seen = []
    QTimer.singleShot(0, answer)
    designer.workspace.open(path)
    designer.wait_for(lambda: designer.analysis.verdict)
    designer.press("Ctrl+/")
    assert seen == ["Water"]


def test_a_map_is_mapped_in_the_window_and_probed_again_when_it_is_saved(designer, path):
    map_it(designer, path)
    assert designer.rows[-2:] == [".P.........G", "########^###"]
    assert [(it.file, it.enabled) for it in designer.current.project.entries] == [
        ("w.ldtk/Hall", True),
        ("w.ldtk/Attic", False),
    ]
    assert ["Lever" in note.text for note in designer.analysis.notes] == [True]
    designer.probe()
    assert designer.results.outcome.result.verdict == "beatable"
    (path.parent / "saving").write_text(world(wall="1"))
    (path.parent / "saving").replace(path)
    designer.wait_for(lambda: designer.results.outcome.result.verdict == "no-route")
    assert not designer.document.is_modified


def test_only_spawn_and_goal_are_saved_and_other_paint_outlasts_a_reload(designer, path, asked):
    map_it(designer, path)
    designer.pick("Spawn")
    designer.drag((3, 11))
    designer.press("Ctrl+S")
    own = Project.load(path.parent).options.linked["w.ldtk/Hall"]
    assert (own.spawn, own.goal, designer.document.is_modified, asked) == ((3, 11), ((11, 11),), False, [])

    designer.pick("Coin")
    designer.drag((7, 10))
    designer.press("Ctrl+S")
    assert ("never changes a map" in asked[0], path.read_text()) == (True, world())
    path.write_text(world(wall="1"))
    designer.wait_for(lambda: designer.rows[10] == ".....#.C....")
    assert designer.workspace.save_to(designer.document, path.parent / "copy.txt")
    assert open_level(path.parent / "copy.txt", GAMES).level().text.split() == designer.rows
