"""Recordings as people save them."""

import numpy as np
import pytest

from evolution.fitting import recording
from evolution.fitting.recording import read_recording
from levels.errors import InputError
from tests.toy_game import TILE, ToyGame, script

ROWS = ToyGame().play(script(0, 4), 4)[:, :6]
HEADER = "time,x,y,left,right,jump"


def text(header=HEADER, change=lambda row: row):
    return "\n".join([header, *(",".join(map(str, change([*row[:3], *map(int, row[3:])]))) for row in ROWS.tolist())])


def read(folder, content, size=TILE, fps=None):
    (folder / "run.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_recording(folder / "run.csv", size, fps)


ALIKE = {
    "excel": "\ufeffsep=;\r\n" + text().replace(",", ";").replace(".", ",").replace("\n", ";;\r\n") + "\r\n;;;;\r\n",
    "tabs": "# run 3\n\n" + text().replace(",", "\t"),
    "titled": "Run 3, Tuesday\n\n" + text(),
    "quoted": text(change=lambda it: [f'"{it[0]}"'.replace(".", ","), *it[1:]]),
    "headings": text("Time (s), Position X, pos_y, key_left, Right, Jump held, notes", lambda it: [*it, "hm"]),
    "words": text(change=lambda it: [*it[:3], *map(bool, it[3:])]),
    "milliseconds": text(change=lambda it: [it[0] * 1000 + 5e4, *it[1:]]),
    "microseconds": text(change=lambda it: [it[0] * 1e6, *it[1:]]),
    "frames": text("frame,x,y,left,right,jump", lambda it: [round(it[0] * 60), *it[1:]]),
    "y up, from the head": text(change=lambda it: [*it[:2], 14 - it[2], *it[3:]]),
    "tiles": text("time,x_tiles,y_tiles,left,right,jump", lambda it: [it[0], it[1] / TILE, it[2] / TILE, *it[3:]]),
    "a stick": text("jump,move,y,x,t", lambda it: [it[5], 0.9 * (it[4] - it[3]) + 0.05, *it[2::-1]]),
    "cut off": text() + "\n4.1,3",
}


@pytest.mark.parametrize("name", ALIKE)
def test_it_reads_the_same(tmp_path, name):
    clean, other = read(tmp_path, text()), read(tmp_path, ALIKE[name], fps=60)
    assert clean.y.min() < -2
    assert np.c_[other.times, other.x, other.y - other.y[0]] == pytest.approx(np.c_[clean.times, clean.x, clean.y])
    assert (other.buttons == clean.buttons).all()


def with_line(number, line):
    lines = text().split("\n")
    return "\n".join([*lines[: number - 1], line, *lines[number:]])


REFUSED = {
    ":7: x is 'oops'": with_line(7, "0.1,oops,0,0,0,0"),
    ":7: y is 'nan'": with_line(7, "0.1,0,nan,0,0,0"),
    ":7: jump is 'space'": with_line(7, "0.1,0,0,0,0,space"),
    ":7: this row has too few": with_line(7, "0.1,0"),
    ":7: this row has more values": with_line(7, "0,1,0,5,0,0,0,0"),
    ":90: the time goes backward": with_line(90, "0,0,0,0,0,0"),
    "no column is named 'jump'": text("time,x,y,left,right,a"),
    "no column is named 'time'": "",
    "both 'x'": text("time,x,y,pos x,right,jump"),
    "only 0 rows": HEADER,
    "in frames": ALIKE["frames"],
    "stands still": text(change=lambda it: [int(it[0]), *it[1:]]),
    "seconds apart": text(change=lambda it: [it[0] * 20, *it[1:]]),
    "over 5 minutes": text() + "\n400,0,0,0,0,0",
    "against the buttons": text("time,x,y,right,left,jump"),
    "not UTF-8": text().encode("utf-16"),
}


@pytest.mark.parametrize("words", REFUSED)
def test_it_names_the_fault(tmp_path, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, REFUSED[words])


def test_it_needs_a_tile_size_and_has_a_limit(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="size of a tile"):
        read(tmp_path, text(), None)
    monkeypatch.setattr(recording, "MOST_ROWS", 100)
    with pytest.raises(InputError, match="over 100 rows"):
        read(tmp_path, text())
