"""Times strokes and pans in the real window while it probes live, at the usual preset and at a slow one.

A sample is one mouse move, from when it was due until the window has repainted. So it counts showing results too.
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
SAMPLES, LAP_SAMPLES = 240, 40
TURN_MS = 200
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


def _drag(window: Window, button: Qt.MouseButton) -> Iterator[float]:
    """Back and forth across the top of the level, a tile at a time, with a rest at each turn for the probe to go on."""
    canvas, document = window.area.canvas, window.current.document
    assert document
    seen = canvas.camera.seen(canvas.size()).within(document.bounds.right, document.bounds.bottom)
    assert seen
    span = min(seen.width - 4, LAP_SAMPLES)
    start, step_pixels = canvas.camera.point(seen.left + 2.5, seen.top + 1.5).toPoint(), round(canvas.camera.zoom)
    window.current.is_painting = True  # or a press on a result would play it
    QTest.mousePress(canvas, button, pos=start)
    due = time.perf_counter()
    for sample in range(SAMPLES):
        lap, step = divmod(sample, span)
        QTest.mouseMove(canvas, start + QPoint(span - step if lap % 2 else step, lap) * step_pixels)
        QApplication.processEvents()
        yield (time.perf_counter() - due) * 1000
        rest_ms = TURN_MS if step == span - 1 else FRAME_MS // 2
        due = time.perf_counter() + rest_ms / 1000
        idle(rest_ms)
    QTest.mouseRelease(canvas, button)


def _measure(window: Window, subject: str) -> None:
    """The pan comes while the stroke is still being probed."""
    for name, button in (("stroke", Qt.MouseButton.LeftButton), ("pan", Qt.MouseButton.MiddleButton)):
        median, slow = np.percentile(list(_drag(window, button)), (50, 95))
        print(f"{subject} {name}: median {median:.1f} ms, 95th percentile {slow:.1f} ms", flush=True)
    window.workspace.undo_group.activeStack().setIndex(0)


def main() -> None:
    with application(), tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYPROBE_STORE"] = folder
        window = Window(Path(folder))
        window.resize(1366, 768)
        window.open_up()
        for columns, rows, has_art in (*((*it, False) for it in SIZES), (*SIZES[-1], True)):
            if has_art:
                (maps := Path(folder) / "maps").mkdir()  # beside the store, each write would have the map read again
                window.workspace.open(_map(_level(columns, rows), maps))
            else:
                window.workspace.open_untitled(_level(columns, rows))
            wait_for(lambda: is_warm(window.current.game))
            for preset in ("standard", "classic"):
                window.options.choose("preset", preset)
                _measure(window, f"{columns}x{rows}{' with art' * has_art}, {preset},")
        window.close()


if __name__ == "__main__":
    main()
