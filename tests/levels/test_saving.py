import errno
import os
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.registry import GAMES
from levels.errors import InputError
from levels.level import MovingPlatform
from levels.level_file import open_level
from levels.project import Entry, Project
from levels.saving import rename_level, save_entries, save_level, save_project_settings
from levels.text_grid import TextGrid, rows_of
from tests.levels.test_reading import write

SIDECAR = """\
# Tuned on Friday
game: mario
author: 'someone'  # another tool's key
physics:
  jump_height: 4  # floaty
platforms:
  - {start: [1, 0], end: [2, 0]}  # first
  - {start: [3, 0], end: [4, 0]}  # second
"""


def painted(file, x, y, glyph):
    glyphs = file.draft.glyphs.copy()
    glyphs[y, x] = glyph
    return replace(file.draft, glyphs=glyphs)


@given(st.text(".#P \u00a0\r\n\t", max_size=60).filter(str.strip), st.booleans())
def test_an_unchanged_grid_keeps_its_bytes(text, has_mark):
    data = ("\ufeff" * has_mark + text).encode()
    grid = TextGrid(data)
    assert grid.to_bytes(grid.glyphs.copy()) == data


@given(st.text(".# \r\n", max_size=60).filter(str.strip), st.integers(0, 999))
def test_an_edited_grid_reads_back_as_edited(text, position):
    grid = TextGrid(text.encode())
    glyphs = grid.glyphs.copy()
    glyphs.flat[position % glyphs.size] = "C"
    assert rows_of(TextGrid(grid.to_bytes(glyphs)).glyphs) == rows_of(glyphs)


def test_an_edit_touches_only_its_row(tmp_path):
    path = write(tmp_path, "\ufeff..  \r\n.P.G\r\n####\r\n\r\n")
    file = open_level(path, GAMES, "mario")
    save_level(file, painted(file, 2, 1, "C"), path)
    assert path.read_bytes() == "\ufeff..  \r\n.PCG\r\n####\r\n\r\n".encode()
    assert [it.name for it in tmp_path.iterdir()] == ["level.txt"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_sidecar_keeps_its_comments_and_unknown_keys(tmp_path, end):
    path = write(tmp_path, level=SIDECAR.replace("\n", end))
    file = open_level(path, GAMES)
    draft = replace(file.draft, settings={"jump_height": 3.0, "time_limit": 20.0}, platforms=file.draft.platforms[1:])
    save_level(file, draft, path)
    wanted = SIDECAR.replace("height: 4", "height: 3").replace("- {start: [1, 0], end: [2, 0]}  # first", "# first")
    assert path.with_suffix(".yaml").read_bytes() == (wanted + "time_limit: 20\n").replace("\n", end).encode()
    assert open_level(path, GAMES).draft.equals(draft)


def test_a_sidecar_of_only_comments_keeps_them(tmp_path):
    path = write(tmp_path, level="# to do\n")
    file = open_level(path, GAMES, "mario")
    save_level(file, replace(file.draft, platforms=(MovingPlatform(start=(1, 0), end=(2, 0)),)), path)
    assert path.with_suffix(".yaml").read_text().startswith("# to do\n")
    assert open_level(path, GAMES, "mario").draft.platforms[0].end == (2, 0)


def test_a_copy_plays_the_same_outside_its_project(tmp_path):
    (tmp_path / "project").mkdir()
    project = "game: mario\ndialect: vglc\nphysics: {jump_height: 3}\n"
    file = open_level(write(tmp_path / "project", "----\nXXXX\n", playprobe=project), GAMES)
    save_level(file, file.draft, tmp_path / "copy.txt")
    assert open_level(tmp_path / "copy.txt", GAMES).level().fingerprint == file.level().fingerprint


def test_a_full_disk_leaves_both_old_files_and_no_litter(tmp_path, monkeypatch):
    path = write(tmp_path, level=SIDECAR)
    file, before = open_level(path, GAMES), {it: it.read_bytes() for it in tmp_path.iterdir()}
    outcomes = iter([None, OSError(errno.ENOSPC, "No space left on device")])

    def fsync(_):
        if error := next(outcomes):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        save_level(file, replace(painted(file, 0, 0, "#"), settings={}), path)
    assert {it: it.read_bytes() for it in tmp_path.iterdir()} == before


@pytest.mark.skipif(os.name == "nt", reason="links need privileges")
def test_saving_keeps_a_link_and_permissions(tmp_path):
    real, link = write(tmp_path), tmp_path / "link.txt"
    real.chmod(0o640)
    link.symlink_to(real)
    file = open_level(link, GAMES, "mario")
    save_level(file, painted(file, 0, 0, "#"), link)
    assert (link.is_symlink(), real.read_text()[0], real.stat().st_mode & 0o777) == (True, "#", 0o640)


def test_a_projects_comments_follow_its_levels(tmp_path):
    text = "game: mario  # ours\nlevels:\n  - a.txt  # easy\n  - b.txt  # hard\n"
    write(tmp_path, name="a.txt", a="time_limit: 9\n")
    write(tmp_path, name="b.txt", playprobe=text)
    save_entries(Project.load(tmp_path), [Entry(file="b.txt"), Entry(file="a.txt")])
    rename_level(Project.load(tmp_path), Entry(file="a.txt"), "c")
    save_project_settings(Project.load(tmp_path), {"jump_height": 3.5})
    wanted = "game: mario  # ours\nlevels:\n  - b.txt  # hard\n  - c.txt  # easy\nphysics:\n  jump_height: 3.5\n"
    assert (tmp_path / "playprobe.yaml").read_text() == wanted
    assert open_level(tmp_path / "c.txt", GAMES).level().settings.time_limit == 9


@pytest.mark.parametrize("name", ["b", "../out", "", "playprobe"])
def test_a_rename_never_overwrites_or_leaves_the_folder(tmp_path, name):
    write(tmp_path, name="a.txt")
    write(tmp_path, "kept", "b.txt", playprobe="game: mario\n")
    with pytest.raises(InputError):
        rename_level(Project.load(tmp_path), Entry(file="a.txt"), name)
    assert np.all([(tmp_path / "a.txt").exists(), (tmp_path / "b.txt").read_text() == "kept"])


COMMENTED = """\
# head
---
platforms:
-
  start: [1, 1]  # by the door
  end: [3, 1]  # far bank

# about physics
physics:
  time_limit: 5  # short
# about the rest
time_limit: 7
colour: "#fff"
"""


@pytest.mark.parametrize(
    "edit",
    [
        lambda draft: draft.inserted(1, 0, 1, "."),
        lambda draft: replace(draft, platforms=()),
        lambda draft: replace(draft, settings={}),
    ],
)
def test_no_edit_loses_a_comment(tmp_path, edit):
    path = write(tmp_path, level=COMMENTED)
    file = open_level(path, GAMES, "mario")
    save_level(file, edit(file.draft), path)
    text = path.with_suffix(".yaml").read_text()
    assert sorted(re.findall("#.*", text)) == sorted(re.findall("#.*", COMMENTED))
    assert open_level(path, GAMES, "mario").draft.equals(edit(file.draft))


def test_reordering_leaves_the_next_keys_heading_in_place(tmp_path):
    write(tmp_path, playprobe="levels:\n  - a.txt\n  - b.txt  # hard\n# about the game\ngame: mario\n")
    save_entries(Project.load(tmp_path), [Entry(file="b.txt"), Entry(file="a.txt")])
    assert (tmp_path / "playprobe.yaml").read_text().endswith("- a.txt\n# about the game\ngame: mario\n")


def test_someone_elses_yaml_file_is_never_taken_for_a_new_levels_sidecar(tmp_path):
    file = open_level(write(tmp_path, boss="hp: 300\n"), GAMES, "mario")
    with pytest.raises(InputError, match=r"boss\.yaml is already there"):
        save_level(file, file.draft, tmp_path / "boss.txt")
    assert ((tmp_path / "boss.yaml").read_text(), (tmp_path / "boss.txt").exists()) == ("hp: 300\n", False)


def test_a_copy_can_be_saved_though_the_old_sidecar_has_since_been_broken(tmp_path):
    file = open_level(write(tmp_path, level=SIDECAR), GAMES)
    (tmp_path / "level.yaml").write_text("[")
    save_level(file, file.draft, tmp_path / "copy.txt")
    assert (tmp_path / "copy.yaml").read_text() == SIDECAR


def test_a_new_sidecar_names_the_dialect_that_was_given(tmp_path):
    path = write(tmp_path, "----\nXXXX\n")
    file = open_level(path, GAMES, dialect="vglc")
    save_level(file, replace(file.draft, settings={"jump_height": 3.0}), path)
    assert open_level(path, GAMES).dialect.name == "vglc"
