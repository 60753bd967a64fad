"""The manual's example game, installed as a package of its own."""

import json
import shutil
import tomllib

import pytest

from tests.building import ROOT, python

EXAMPLE = ROOT / "docs" / "example-game"

WINDOW = """
import sys
from pathlib import Path
from engines.registry import GAMES
from levels.saving import is_shipped
from studio.launch import application
from studio.shell.window import Window
with application():
    window = Window(Path(sys.argv[1]))
    document = window.workspace.open(GAMES["smoky"].campaign)
    palette = window.dock_layout.panels["tiles"]
    palette.search.setText(document.game.legend.tiles[5].glyph)
    print(palette.tiles.item(0).text(), is_shipped(document.path), window.close())
"""
METHOD = """
from evolution.methods.method import Words
from evolution.routes.method import RouteMethod
class Breezy(RouteMethod):
    words = Words(heat="{word}")
METHOD = Breezy()
"""
PROBE_KEY = """
from dataclasses import replace
from engines.registry import GAMES
from evolution.registry import method_of
from evolution.settings.presets import PRESETS
from evolution.probing.pipeline import probe_key
from levels.level_file import LevelFile
game = replace(GAMES["smoky"], method="breezy")
level = LevelFile.from_text("P.G\\n###", game).level()
print(method_of(game).words.heat, probe_key(level, [], PRESETS["quick"], None))
"""


@pytest.fixture
def site(tmp_path):
    """What pip would write, without building a wheel."""
    shutil.copytree(EXAMPLE / "smoky", tmp_path / "smoky")
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    (info := tmp_path / "playprobe_smoky-0.1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 0.1.0\n")
    ((group, points),) = project["entry-points"].items()
    (info / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()))
    return tmp_path


def playprobe(site, *words):
    return python("-m", "studio", *words, PYTHONPATH=site)


def test_the_example_keeps_the_contract_and_gets_a_probe_a_report_and_a_palette(site):
    checked = playprobe(site, "contract", "smoky")
    assert (checked.returncode, checked.stdout.count("ok  ")) == (0, 9), checked.stdout + checked.stderr
    levels = site / "smoky" / "levels"
    whiff, flue = json.loads(playprobe(site, "probe", levels, "--preset", "quick", "--json").stdout)["levels"]
    assert (whiff["personas"]["novice"]["clear_rate"] > 0.8, flue["verdict"]) == (True, "beatable")
    walker = flue["personas"]["novice"]  # 14 tiles at 6.8 a second outlast a breath
    assert (walker["clear_rate"], walker["deaths"][0]["cause"]) == (0, "smoke")
    playprobe(site, "report", levels, "--preset", "quick", "-o", site / "report.html")
    assert "run out of breath" in (site / "report.html").read_text("utf-8")
    pytest.importorskip("PySide6.QtCore", exc_type=ImportError)
    assert python("-c", WINDOW, site / "state", PYTHONPATH=site).stdout.split() == ["Smoke", "True", "True"]


def test_a_broken_package_is_named_and_a_project_can_load_no_code(site):
    (site / "smoky" / "game.py").write_text("raise RuntimeError('sooty')")
    with next(site.glob("*.dist-info/entry_points.txt")).open("a") as file:
        file.write("mario = json:loads\n")
    (project := site / "project").mkdir()
    (project / "level.txt").write_text("P.G\n###\n")
    (project / "playprobe.yaml").write_text("game: sneaky\n")
    for name in ("sneaky.py", "numpy.py", "sitecustomize.py"):
        (project / name).write_text(f"open({str(site / 'ran')!r}, 'w')")
    ended = python("-P", "-m", "studio", "solve", ".", cwd=project, PYTHONPATH=site)
    assert (ended.returncode, (site / "ran").exists()) == (2, False)
    assert all(words in ended.stderr for words in ("sooty", "that name is taken", "there is no game 'sneaky'"))


def test_a_method_from_another_package_is_used_and_its_results_do_not_outlive_its_code(site):
    with next(site.glob("*.dist-info/entry_points.txt")).open("a") as file:
        file.write("[playprobe.methods]\nbreezy = breezy:METHOD\n")
    answers = []
    for word in ("calm", "gusty"):
        (site / "breezy.py").write_text(METHOD.format(word=word))
        answers.append(python("-B", "-c", PROBE_KEY, PYTHONPATH=site).stdout.split())
    (calm, calm_key), (gusty, gusty_key) = answers
    assert (calm, gusty, calm_key == gusty_key) == ("calm", "gusty", False)
