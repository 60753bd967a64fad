"""Times strokes and pans in the real window while a probe runs.

A sample is one mouse move, from the event until the window has repainted.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from xml.etree.ElementTree import fromstring, tostring

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engines.registry import GAMES
from evolution.warm_up import is_warm
from levels.legend import AIR, Role
from levels.level_file import LevelFile, open_level
from levels.maps.exporting import tmx_of
from levels.project import PROJECT_FILE, level_paths
from studio.benchmarks.waiting import FRAME_MS, idle, wait_for
from studio.launch import application
from studio.shell.window import Window

SIZES = ((200, 20), (2000, 200))
SAMPLES = 240
ART_PIXELS, SHEET_TILES = 128, 16


def _level(columns: int, rows: int) -> LevelFile:
    """A late level of the first campaign, repeated to the right, under rows of scenery."""
    game = next(iter(GAMES.values()))
    level, legend = open_level(level_paths(game.campaign)[-2], GAMES).level(), game.legend
    plain = np.where(legend.where(level.tiles, Role.SPAWN, Role.GOAL), AIR, level.tiles)
    tiles = np.tile(plain, (rows // level.rows + 1, columns // level.columns + 1))[-rows:, :columns]
    tiles[: -level.rows][~legend.where(tiles[: -level.rows], Role.SOLID)] = AIR
    spawn_x, spawn_y = level.cells(Role.SPAWN)[0]
    tiles[spawn_y - level.rows, spawn_x], tiles[-level.rows :, -1] = legend.first(Role.SPAWN), legend.first(Role.GOAL)
    glyphs = np.array([tile.glyph for tile in legend.tiles])[tiles]
    return LevelFile.from_text("\n".join(map("".join, glyphs)), game)


def _map(level: LevelFile, folder: Path) -> Path:
    """The same as a Tiled map in large tiles of noise, between a layer that fills the sky and a sparse one in front."""
    rng, path, side = np.random.default_rng(0), folder / "map.tmx", ART_PIXELS * SHEET_TILES
    Image.fromarray(rng.integers(0, 256, (side, side, 4), np.uint8)).save(folder / "sheet.png")
    root = fromstring(tmx_of(level.level(), "sheet.png"))
    tileset, (terrain,) = root.findall("tileset")[0], root.findall("layer")
    for element in (root, tileset):
        element.attrib |= {"tilewidth": str(ART_PIXELS), "tileheight": str(ART_PIXELS)}
    tileset.attrib |= {"columns": str(SHEET_TILES), "tilecount": str(SHEET_TILES**2)}
    tileset.findall("image")[0].attrib |= {"width": str(side), "height": str(side)}
    for name, place, share in (("Front", len(root), 0.1), ("Back", 0, 1)):
        layer, shape = deepcopy(terrain), level.level().tiles.shape
        numbers = rng.integers(len(level.rulebook.legend.tiles), SHEET_TILES**2, shape) * (rng.random(shape) < share)
        layer.attrib["name"], layer[0].text = name, ",".join(map(str, numbers.flat))
        root.insert(place, layer)
    path.write_bytes(tostring(root))
    (folder / PROJECT_FILE).write_text("mapping: {layers: {Front: ignore, Back: ignore}}\n", "utf-8")
    return path


def _keep_a_probe_running(window: Window, folder: str) -> None:
    if not window.probes.job:
        os.environ["PLAYPROBE_STORE"] = tempfile.mkdtemp(dir=folder)  # or it would only look the result up
        window.probes.start(shows_replay=False)


def _drag(window: Window, button: Qt.MouseButton, folder: str) -> Iterator[float]:
    """Back and forth across the sky, a tile or so at a time."""
    canvas = window.area.canvas
    QTest.mousePress(canvas, button, pos=QPoint(40, 30))
    for sample in range(SAMPLES):
        _keep_a_probe_running(window, folder)
        lap, step = divmod(sample, 40)
        began = time.perf_counter()
        QTest.mouseMove(canvas, QPoint(40 + 20 * (40 - step if lap % 2 else step), 30 + 12 * lap))
        QApplication.processEvents()
        yield (time.perf_counter() - began) * 1000
        idle(FRAME_MS // 2)
    QTest.mouseRelease(canvas, button)


def main() -> None:
    with application(), tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYPROBE_STORE"] = folder
        window = Window(Path(folder))
        window.resize(1366, 768)
        window.open_up()
        window.options.choose("preset", "thorough")
        for columns, rows, has_art in (*((*it, False) for it in SIZES), (*SIZES[-1], True)):
            if has_art:
                window.workspace.open(_map(_level(columns, rows), Path(folder)))
            else:
                window.workspace.open_untitled(_level(columns, rows))
            wait_for(lambda: is_warm(window.current.game))
            for name, button in (("pan", Qt.MouseButton.MiddleButton), ("stroke", Qt.MouseButton.LeftButton)):
                median, slow = np.percentile(list(_drag(window, button, folder)), (50, 95))
                subject = f"{columns}x{rows}" + " with art" * has_art
                print(f"{subject} {name}: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
            window.probes.cancel(window.probes.job)
            window.workspace.undo_group.activeStack().setIndex(0)
        window.close()


if __name__ == "__main__":
    main()
