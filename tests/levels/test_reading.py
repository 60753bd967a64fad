import numpy as np
import pytest

from engines.registry import GAMES, env_of
from levels.errors import InputError
from levels.legend import Role
from levels.level_file import LevelFile, UnknownGameError, open_level
from levels.project import level_paths
from tests.building import MARIO

LEVEL = "........\n.P..C.G.\n###..###\n"


def write(folder, content=LEVEL, name="level.txt", **others):
    for other, text in others.items():
        (folder / f"{other}.yaml").write_bytes(text.encode())
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def read(path, game="mario", dialect=None):
    return open_level(path, GAMES, game, dialect).level()


@pytest.mark.parametrize(
    "text",
    [
        LEVEL.replace("\n", "\r\n"),
        LEVEL.replace("\n", "\r"),
        "\ufeff" + LEVEL,
        LEVEL.rstrip(),
        LEVEL + "\n  \n\n",
        LEVEL.replace("\n", " \t \n"),
        LEVEL.replace(".", " "),
        LEVEL.replace(".", "\u00a0"),
        "\n.P..C.G\n###..###\n",
        LEVEL.replace("\n", "....\n") + "............\n",
    ],
)
def test_ordinary_ways_to_save_change_nothing(tmp_path, text):
    assert read(write(tmp_path, text, "other.txt")).fingerprint == read(write(tmp_path)).fingerprint


def test_tiles_are_where_they_were_typed(tmp_path):
    level = read(write(tmp_path))
    assert (level.columns, level.rows) == (8, 3)
    assert [level.cells(role) for role in (Role.SPAWN, Role.PICKUP, Role.GOAL)] == [[(1, 1)], [(4, 1)], [(6, 1)]]


@pytest.mark.parametrize(
    ("content", "place", "words"),
    [
        ("", (None, None), "empty"),
        (LEVEL.replace("C", "é"), (2, 5), "'é' is not a tile"),
        (LEVEL.replace("C", "\t"), (2, 5), r"'\\t' is not a tile"),
        (LEVEL.replace("C", "😀"), (2, 5), "not a tile"),
        (LEVEL.replace("P", "."), (None, None), "no spawn. Add a 'P'"),
        (LEVEL.replace("G", "."), (None, None), "no goal. Add a 'G'"),
        (LEVEL.replace("C", "P"), (2, 5), "second spawn; the first is at line 2, column 2"),
        (LEVEL.encode("utf-16"), (1, 1), "not UTF-8"),
        (LEVEL.encode("utf-16-le"), (None, None), "not UTF-8"),
        (LEVEL.replace("C", "\u00a0").encode("cp1252"), (2, 5), "not UTF-8"),
        ("P" + "." * 4096 + "G", (None, None), "4,096 a side"),
        (("#" * 1001 + "\n") * 1000, (None, None), "1,000,000"),
        ("PG\n" + ("C" * 1000 + "\n") * 17, (None, None), "16,384"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_bad_level_gets_its_file_place_and_remedy(tmp_path, content, place, words):
    path = write(tmp_path, content)
    with pytest.raises(InputError, match=words) as caught:
        env_of(open_level(path, GAMES, "mario"))
    assert (caught.value.path, caught.value.line, caught.value.column) == (path, *place)
    assert caught.value.remedy


@pytest.mark.parametrize(
    ("sidecar", "place", "words"),
    [
        ("physics:\n  jump_hieght: 3\n", (2, 3), "Did you mean 'jump_height'"),
        ("physics:\n  jump_height: 4,5\n", (2, 3), "valid number"),
        ("physics:\n  jump_height: .nan\n", (2, 3), "valid number"),
        ("physics:\n  jump_height: 900\n", (2, 3), "less than or equal to 16"),
        ("physics:\n  walk_speed: 30\n", (1, 1), "run_speed is below walk_speed"),
        ("game: mario\ntime_limit: 0\n", (2, 1), "time_limit"),
        ("time_limit: 5\ntime_limit: 6\n", (2, 1), "set twice"),
        ("game: mraio\n", (1, 1), "Did you mean 'mario'"),
        ("game:mario\n", (1, 1), "space after each colon"),
        ("physics:\n\tjump_height: 3\n", (2, 1), "Correct the YAML"),
        ("platforms:\n  - {start: [1, 1]}\n", (2, 5), "'platforms.0.end' is missing"),
        ("version: 2\n", (1, 1), "newer Playprobe"),
    ],
)
def test_a_bad_sidecar_gets_its_place(tmp_path, sidecar, place, words):
    with pytest.raises(InputError, match=words) as caught:
        read(write(tmp_path, level=sidecar), game=None if "game" in sidecar else "mario")
    assert (caught.value.path.name, caught.value.line, caught.value.column) == ("level.yaml", *place)


def test_yaml_tags_run_nothing(tmp_path):
    marker = tmp_path / "ran"
    read(write(tmp_path, level=f"note: !!python/object/apply:os.mkdir ['{marker}']\n"))
    assert not marker.exists()


def test_numbers_mean_what_they_say(tmp_path):
    settings = read(write(tmp_path, level="\ufefftime_limit: 010\r\nphysics:\r\n  acceleration: 1e2\r\n")).settings
    assert (settings.time_limit, settings.acceleration) == (10, 100)


def test_a_key_that_we_ignore_is_named(tmp_path):
    (note,) = open_level(write(tmp_path, level="music: cave\n"), GAMES, "mario").notes
    assert "level.yaml:1:1: 'music' is ignored" in note


def test_the_sidecar_overrules_the_project(tmp_path):
    project = "game: mario\ntime_limit: 50\nphysics: {jump_height: 3, walk_speed: 5}\n"
    settings = read(write(tmp_path, playprobe=project, level="physics: {jump_height: 2}\n"), game=None).settings
    assert (settings.jump_height, settings.walk_speed, settings.time_limit, settings.run_speed) == (2, 5, 50, 13.3)


def test_the_game_comes_from_the_folder_or_is_asked_for(tmp_path):
    with pytest.raises(UnknownGameError, match="--game"):
        read(write(tmp_path), game=None)
    (tmp_path / "Mario").mkdir()
    assert read(write(tmp_path / "Mario"), game=None).rulebook.name == "mario"


def test_a_project_gives_its_enabled_levels_in_order(tmp_path):
    for name in "abc":
        write(tmp_path, name=f"{name}.txt", playprobe="levels: [c.txt, {file: b.txt, enabled: no}, a.txt]\n")
    assert [path.name for path in level_paths(tmp_path)] == ["c.txt", "a.txt"]
    (tmp_path / "a.txt").unlink()
    with pytest.raises(InputError, match=r"playprobe.yaml:1:45: the level 'a.txt' does not exist"):
        level_paths(tmp_path)


def test_vglc_spawns_under_the_roof_and_finishes_at_any_height(tmp_path):
    text = "--------\nSSSSSS--\nS-------\nS--E---X\nXXXXXXXX\n"
    level = read(write(tmp_path, text), game=None, dialect="vglc")
    assert level.cells(Role.SPAWN) == [(1, 3)]
    assert level.cells(Role.GOAL) == [(7, 0), (7, 1), (7, 2)]


def test_vglc_spawns_on_the_first_floor_past_a_pit(tmp_path):
    assert read(write(tmp_path, "--------\n-----XXX\n"), dialect="vglc").cells(Role.SPAWN) == [(5, 0)]


def test_mario_ai_uses_its_own_spawn_and_finish(tmp_path):
    level = read(write(tmp_path, "-------\n--M-F-g\nXX%%XXX\n"), dialect="mario-ai")
    assert level.cells(Role.SPAWN) == [(2, 1)]
    assert level.cells(Role.GOAL) == [(4, 0), (4, 1)]
    assert np.count_nonzero(level.tiles == level.rulebook.legend.codes["one_way"]) == 2


@pytest.mark.parametrize(
    ("rows", "tile", "cells"),
    [
        ("---*-- ---*-- M--*-F", "cannon", [[0, 3]]),
        ("---*-- ---B-- M--b-F", "cannon", [[0, 3], [1, 3]]),
        ("--B-*- --*--- M---*F", "cannon", [[0, 2], [0, 4], [1, 2]]),
        ("------ --TT-- M-TT-F", "biter_pipe", [[1, 2], [1, 3]]),
        ("--tt-- --TT-- M-TT-F", "biter_pipe", []),
        ("------ --T--- M-T--F", "biter_pipe", []),
    ],
)
def test_mario_ai_has_cannons_and_plants_only_where_the_framework_does(tmp_path, rows, tile, cells):
    level = read(write(tmp_path, "\n".join([*rows.split(), "XXXXXX"])), dialect="mario-ai")
    assert np.argwhere(level.tiles == level.rulebook.legend.codes[tile]).tolist() == cells


def test_empty_columns_that_look_like_a_way_round_the_end_are_named():
    def notes(text):
        return LevelFile.from_text("\n".join(text.split()), MARIO).notes

    assert "ends in a wall" in notes("P....... #####... G....... #####...")[0]
    assert notes("P...G... #####...") == notes("P......: #####... G....... #####...") == ()
