import json

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from engines.registry import GAMES
from levels.level_file import open_level, open_levels
from levels.project import Project
from studio.linking.dialog import MappingDialog
from tests.levels.map_files import entity, layer, ldtk, room, tmj, tmx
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
    assert seen == ["Water? A guess"]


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


def guessed_map(tmp_path):
    ends = '<object type="Player" x="0" y="96"/><object type="Exit" x="80" y="80" width="16" height="16"/>'
    wall = layer([[0] * 6] + [[0, 0, 1, 0, 0, 0]] * 5 + [[0] * 6], "Foreground")
    body = layer([[0] * 6] * 6 + [[1] * 6], "Ground") + wall + f'<objectgroup name="Things">{ends}</objectgroup>'
    (tmp_path / "m.tmx").write_text(tmx(body, 6, 7))
    return tmp_path.resolve() / "m.tmx"


def test_a_guess_is_named_everywhere_until_it_is_confirmed(run, answer, tmp_path):
    guessed_map(tmp_path)
    assert "--confirm" in run("link", "m.tmx")[1]
    run("check", "m.tmx", "--update", "--preset", "quick")
    assert all("'Foreground'" in run(it, "m.tmx", "--preset", "quick")[1] for it in ("solve", "probe", "check"))
    (level,) = answer("check", "m.tmx", "--preset", "quick")["levels"]
    assert (level["status"], len(level["guesses"])) == ("warning", 1)
    run("link", "m.tmx", "--confirm")
    (level,) = answer("check", "m.tmx", "--preset", "quick")["levels"]
    assert (level["status"], level["guesses"], "guesses" in (tmp_path / "playprobe.yaml").read_text()) == (
        "ok",
        [],
        False,
    )


def test_link_names_the_moves_that_would_win_and_takes_one_for_one_level(run, answer, tmp_path):
    guessed_map(tmp_path)
    said = run("link", "m.tmx", "--game", "custom", "--map", "Foreground=ground", "--solve")[1].partition(
        "Would be won"
    )[2]
    assert ("air_jumps=1" in said, "wall_jump=true" in said, "swim" in said) == (True, True, False)
    run("link", "m.tmx", "--map", "wall_jump=true", "--map", "set:0-5=ice", "--only-here")
    own = Project.load(tmp_path).options.linked["m.tmx"]
    assert (own.physics, own.mapping.tiles) == ({"wall_jump": "true"}, {"set:0": "ice"})


def test_a_guess_is_confirmed_and_a_move_turned_on_in_the_window(designer, qtbot, tmp_path):
    dialog = MappingDialog(designer.window, guessed_map(tmp_path), None, "custom")
    qtbot.addWidget(dialog)
    line = next(it for it in dialog.table.lines if it.text(0) == "Foreground")
    assert (line.text(2), dialog.confirm.text()) == ("Ignore? A guess", "Confirm 1 Guess")
    dialog.confirm.click()
    assert (line.text(2), dialog.rules.guesses) == ("Ignore", ())
    dialog.table.setCurrentItem(line)
    dialog.assign("ground")
    designer.wait_for(lambda: "wall jump" in dialog.verdict.text())
    next(it for it in dialog.moves.actions() if it.text() == "Wall jump").trigger()
    designer.wait_for(lambda: dialog.verdict.text().startswith("Beatable"))
    dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Save).click()
    assert open_level(tmp_path / "m.tmx", GAMES).level().settings.wall_jump


@pytest.mark.parametrize("order", ["ba", "cab", "b"], ids=["swapped", "inserted", "deleted"])
def test_what_we_keep_for_a_room_follows_it_when_ldtk_renames_it(run, tmp_path, order):
    def save(order):
        rooms = (room(f"Level_{n}", ["0" * 9, "1" * 9]) | {"iid": it, "worldY": 99 * n} for n, it in enumerate(order))
        (tmp_path / "w.ldtk").write_text(ldtk(*rooms))

    def goals():
        return [(it.link.level.identity, it.level().text.index("G")) for it in open_levels(tmp_path, GAMES) if it.link]

    save("ab")
    for number, goal in enumerate((4, 7)):
        run("link", f"w.ldtk/Level_{number}", "--spawn", "0,0", "--goal", f"{goal},0")
    save(order)
    expected = [it for it in (("a", 4), ("b", 7)) if it[0] in order]
    assert goals() == expected
    run("link", "w.ldtk")
    assert (goals(), Project.load(tmp_path).renamed) == (expected, {})
