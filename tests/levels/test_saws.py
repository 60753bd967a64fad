from dataclasses import replace

import pytest

from engines.registry import GAMES
from levels.draft import COLUMNS, ROWS
from levels.errors import InputError
from levels.level import MOST_PARTS, Saw
from levels.level_file import open_level
from levels.saving import save_level
from tests.levels.peak_files import ROOM, write

SIDECAR = "saws:\n  - {start: [3.5, 1.5]}  # fixed\n  - {start: [6, 1], end: [9, 1], period: 2}\n"


def opened(folder, game="meatboy", sidecar=SIDECAR):
    return open_level(write(folder, {"level.txt": ROOM, "level.yaml": sidecar}), GAMES, game)


def test_saws_follow_rows_and_columns_and_a_fixed_one_needs_no_end(tmp_path):
    file = opened(tmp_path)
    assert file.level().saws == (Saw(start=(3.5, 1.5), end=(3.5, 1.5)), Saw(start=(6, 1), end=(9, 1), period=2))
    saved = save_level(file, file.draft.inserted(COLUMNS, 7, 2, ".").inserted(ROWS, 0, 1, "."), file.path)
    assert (
        saved.sidecar.decode().split() == SIDECAR.replace("1.5", "2.5").replace("1]", "2]").replace("9", "11").split()
    )
    assert saved.draft.deleted(COLUMNS, 3, 1).saws == (Saw(start=(5, 2), end=(10, 2), period=2),)


def test_a_saw_that_stops_moving_loses_its_end(tmp_path):
    file = opened(tmp_path)
    save_level(file, replace(file.draft, saws=(file.draft.saws[0], Saw(start=(7, 1), period=2))), file.path)
    assert "- {start: [7, 1], period: 2}" in (tmp_path / "level.yaml").read_text()


def test_a_game_without_saws_names_them_and_keeps_them_in_the_file(tmp_path):
    file = opened(tmp_path, "mario")
    assert (file.level().saws, ["mario has no saws" in note for note in file.notes]) == ((), [True])
    assert (
        save_level(file, replace(file.draft, settings={"time_limit": 9}), file.path)
        .sidecar.decode()
        .startswith(SIDECAR)
    )


def test_saws_are_limited(tmp_path):
    with pytest.raises(InputError, match="at most 1024"):
        opened(tmp_path, sidecar="saws:\n- &one {start: [1, 1]}\n" + "- *one\n" * MOST_PARTS)
