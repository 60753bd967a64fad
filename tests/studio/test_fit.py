"""Engine numbers and fitting, on the command line and in the window."""

import json

import pytest
import yaml
from PIL import Image
from PySide6.QtWidgets import QApplication

from tests.building import course
from tests.toy_game import ToyGame, script, write

pytestmark = pytest.mark.usefixtures("warm")

HEIGHT = pytest.approx(322.5**2 / 1800 / 16, abs=0.03)


@pytest.fixture
def recording(tmp_path):
    return write(tmp_path / "run.csv", ToyGame().play(script(0, 8), 8))


def physics_in(path):
    return yaml.safe_load(path.read_text()).get("physics", {})


def test_numbers_are_saved_only_when_asked(run, tmp_path):
    (project := tmp_path / "playprobe.yaml").write_text("game: mario  # ours\n")
    words = "fit", "--tile-size", "16", "--jump-speed", "-330", "--gravity", "900", "--walk-speed", "120"
    assert "jump_height: 3.61133" in run(*words)[1]
    assert physics_in(project) == {}
    assert run(*words, "--save")[0] == 0
    speeds = {"walk_speed": 7.5, "run_speed": 7.5}
    assert physics_in(project) == {"jump_height": 3.61133, "time_to_apex": 0.358333, "fall_gravity": 1, **speeds}
    assert "# ours" in project.read_text()


def test_a_recording_is_fitted_drawn_and_saved_to_a_level(run, tmp_path, recording):
    words = "fit", "run.csv", "--tile-size", "16", "--for", "easy.txt", "--game", "mario"
    assert "does not match" in run(*words, "--measure")[1]
    found = json.loads(run(*words, "--save", "-o", "paths.png", "--json")[1])
    assert found["after"]["landing"]["worst"] < 0.1 < found["before"]["landing"]["mean"]
    assert physics_in(tmp_path / "easy.yaml") == found["physics"]
    assert found["physics"]["jump_height"] == HEIGHT
    with Image.open(tmp_path / "paths.png") as picture:
        assert picture.width > 1000
    assert "The model matches" in run(*words, "--measure")[1]


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("", "nothing to fit"),
        ("run.csv", "size of a tile"),
        ("--gravity 900", "size of a tile"),
        ("--tile-size 0 --gravity 900", "tile_size"),
        ("--tile-size 16 --gravity 0", "above 0"),
        ("--tile-size 16 --gravity nan", "above 0"),
        ("--tile-size 16 --gravity 0.25 --jump-speed 5.5", "--per-frame"),
        ("--tile-size 16 --gravity 900 --save", "nowhere to save"),
        ("--tile-size 16 --gravity 900 --game tetris", "does not run and jump"),
        ("run.csv --tile-size 16 -o run.csv --force", ".png"),
    ],
)
def test_bad_options_are_refused(run, recording, words, fault):
    status, _, errors = run("fit", *words.split())
    assert status == 2
    assert fault in errors


def test_the_panel_takes_an_engines_numbers_both_ways(designer):
    designer.open(course())
    panel = designer.panel("physics")
    panel.face.setCurrentIndex(1)
    panel.face.activated.emit(1)
    numbers, units = panel.engine_numbers.numbers.editors, panel.engine_numbers.units.editors
    units["tile_size"].setValue(32)
    assert numbers["walk_speed"].value() == pytest.approx(6.8 * 32)
    assert not panel.form.editors["jump_height"].isVisible()
    numbers["jump_speed"].setValue(1500)  # too high until the gravity follows
    assert panel.fault.isVisible()
    assert designer.document.own_settings == {}
    numbers["gravity"].setValue(6000)
    assert not panel.fault.isVisible()
    assert designer.document.own_settings["jump_height"] == pytest.approx(1450**2 / 12000 / 32, abs=1e-4)
    designer.press("Ctrl+Z")
    designer.wait_for(lambda: numbers["jump_speed"].value() < 1000)
    assert designer.document.own_settings == {}


def test_the_dialog_saves_to_the_project_in_one_step(designer, recording):
    (project := designer.folder / "playprobe.yaml").write_text("game: mario\n")
    designer.open(course(), sidecar="physics: {jump_height: 2, spring_height: 5}\n")
    designer.window.commands["fit_physics"].trigger()
    dialog = QApplication.activeModalWidget()
    dialog.open_recordings([project])
    designer.wait_for(dialog.fault.isVisible)
    assert not any(it.isEnabled() for it in dialog.saves)
    dialog.open_recordings([recording])
    designer.wait_for(lambda: dialog.found)
    assert "matches" in dialog.verdict.text()
    dialog.jumps.setCurrentItem(dialog.jumps.topLevelItem(1))
    assert [it.name() for it in dialog.plot.listDataItems()] == ["Recorded", "Before", "Fitted"]
    dialog.saves[1].click()
    assert physics_in(project)["jump_height"] == HEIGHT
    assert designer.document.own_settings == {"spring_height": 5}
    designer.press("Ctrl+Z")
    assert physics_in(project) == {}
    assert designer.document.own_settings == {"jump_height": 2, "spring_height": 5}
