"""Folders that go and come back, and probes of several levels at once."""

import json
import shutil

import pytest

from studio.files.file_watch import SETTLE_MS
from tests.building import course

OLD, NEW, PROJECT = "....\nP..G\n####\n", "C...\nP..G\n####\n", "game: mario\n"
GAP = course(" " * 5, "_" * 15)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def tree(level):
    return {"repo/game/playprobe.yaml": PROJECT, "repo/game/world/one/level.txt": level}


def settle(designer):
    designer.qtbot.wait(3 * SETTLE_MS)


def opened(designer):
    write(designer.folder, tree(OLD))
    designer.workspace.open(path := designer.folder / "repo/game/world/one/level.txt")
    settle(designer)
    designer.press("Ctrl+/")
    return path


@pytest.mark.parametrize("gone", ["repo", "repo/game", "repo/game/world/one"])
@pytest.mark.parametrize("how", ["removed", "renamed", "swapped"])
def test_a_level_reloads_when_its_folder_is_back(designer, asked, gone, how):
    path, folder, other = opened(designer), designer.folder / gone, designer.folder / "other"
    write(other, tree(NEW))
    shutil.rmtree(folder) if how == "removed" else folder.rename(other / "away")
    if how != "swapped":
        settle(designer)
    (other / gone).rename(folder)
    designer.wait_for(lambda: designer.rows[0] == "C...")
    settle(designer)
    path.write_text(OLD)
    designer.wait_for(lambda: designer.rows[0] == "....")
    assert (asked, designer.document.is_modified) == ([], False)


def test_a_project_that_returns_bit_by_bit_loses_no_edit(designer, asked):
    path = opened(designer)
    designer.drag((1, 0))
    shutil.rmtree(designer.folder / "repo")
    for folder in reversed(path.parents[:4]):
        settle(designer)
        folder.mkdir()
    for file, text in ((path, OLD), (path.parents[2] / "playprobe.yaml", PROJECT + "time_limit: 9\n")):
        settle(designer)
        file.write_text(text)
    designer.wait_for(lambda: designer.document.sketch().settings.time_limit == 9)
    assert (designer.rows[0], designer.current.project.options.time_limit, asked) == (".#..", 9, [])


def test_a_project_file_that_appears_above_is_taken_up(designer):
    write(designer.folder, {"game/a/b/level.txt": OLD, "game/a/b/level.yaml": PROJECT})
    designer.workspace.open(designer.folder / "game/a/b/level.txt")
    for text in ("time_limit: [", "time_limit: 9\n"):
        settle(designer)
        write(designer.folder, {"game/playprobe.yaml": text})
    designer.wait_for(lambda: designer.current.project)
    assert designer.document.sketch().settings.time_limit == 9


def test_a_map_reloads_when_a_new_tileset_comes_after_it(designer):
    def tiled(tileset, first_row):
        layer = {"type": "tilelayer", "name": "Main", "width": 3, "height": 2, "data": [*first_row, 1, 1, 1]}
        size = {"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, "orientation": "orthogonal"}
        return json.dumps({**size, "layers": [layer], "tilesets": [{"firstgid": 1, "source": tileset}]})

    tileset = json.dumps({"name": "set", "tilewidth": 16, "tileheight": 16, "tilecount": 1, "columns": 1})
    project = PROJECT + "mapping: {tiles: {'set:0': ground}}\n"
    write(designer.folder, {"game/playprobe.yaml": project, "game/m.tmj": tiled("../old/set.tsj", [0, 0, 0])})
    write(designer.folder, {"old/set.tsj": tileset})
    designer.workspace.open(designer.folder / "game/m.tmj")
    write(designer.folder, {"game/m.tmj": tiled("../new/art/set.tsj", [0, 1, 0])})
    designer.wait_for(lambda: "is missing" in designer.window.status.message.text())
    settle(designer)
    write(designer.folder, {"new/art/set.tsj": tileset})
    designer.wait_for(lambda: designer.rows[0] == ".#.")


def test_nothing_is_read_while_only_other_files_change(designer, monkeypatch):
    opened(designer)
    reads = []
    monkeypatch.setattr("studio.files.outside_changes.bytes_on_disk", reads.append)
    write(designer.folder, {"repo/notes.md": ""})
    settle(designer)
    assert reads == []
    designer.wait_for(lambda: not designer.workspace._outside._watch._settle.isActive())


@pytest.fixture
def two_probes(designer):
    """Neither can end yet: the one in front waits for its replay to be watched, and the other for that one."""
    designer.open(GAP, "first")
    first = designer.document
    designer.open(course(" " * 4, "_" * 15), "second")
    second = designer.document
    for document in (first, second):  # no event is handled in between
        designer.workspace.switch_to(document)
        designer.window.probes.start(is_watched=True)
    return designer.workspace.analyses[first], designer.workspace.analyses[second]


def test_a_probe_of_one_level_leaves_anothers_to_finish(designer, two_probes):
    first, second = two_probes
    assert designer.window.status.activity.text().endswith("(and 1 more)…")
    designer.press("Ctrl+.")
    assert designer.window.status.activity.text().startswith("first: ")
    designer.wait_for(lambda: not designer.window.probes.shown_job)
    assert (first.outcome.result.verdict, second.outcome, designer.window.status.activity.text()) == (
        "beatable",
        None,
        "",
    )


def test_probing_after_an_edit_drops_no_other_probe(designer, two_probes):
    designer.window.commands["live_probe"].trigger()
    designer.drag((15, 9))
    designer.wait_for(lambda: all(it.outcome and not it.is_stale for it in two_probes))


def test_closing_a_level_stops_only_its_probe(designer, two_probes):
    first, second = two_probes
    designer.workspace.close(second.document)
    designer.wait_for(lambda: not designer.window.jobs.running)
    assert (first.outcome.result.verdict, second.outcome) == ("beatable", None)
