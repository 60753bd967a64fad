"""The game's camera: in play, on the canvas and in the Physics panel."""

import numpy as np
import pytest

from engines.registry import GAMES
from studio.playback.screen import PlayerScreen, visible_tiles
from tests.building import course, env, put

LONG = course("_" * 60)


def camera(**settings):
    return f"game: mario\nphysics: {settings}\n"


def screen_in_play(designer, text, name="level", **settings):
    designer.open(text, name, camera(**settings))
    designer.press("F6")
    designer.playback.run(False)
    return designer.window.area.play_view.findChild(PlayerScreen)


def picture_at_the_start(designer, text, name, **settings):
    screen = screen_in_play(designer, text, name, **settings)
    designer.playback.seek(0)
    pixels = designer.pixels(screen)
    designer.press("Esc")
    return pixels


def test_play_shows_what_the_camera_does_and_no_hidden_block(designer):
    size = {"camera_width": 10, "camera_height": 8}  # from the spawn: columns 0 to 9, and rows 5.55 to 13.55
    plain = picture_at_the_start(designer, LONG, "plain", **size)
    cases = {"inside": (9, 6, "#"), "beside": (10, 6, "#"), "above": (5, 4, "#"), "hidden": (5, 6, "I")}
    differs = {
        name: not np.array_equal(plain, picture_at_the_start(designer, put(LONG, *edit), name, **size))
        for name, edit in cases.items()
    }
    assert differs == {"inside": True, "beside": False, "above": False, "hidden": False}


def test_a_hidden_block_shows_once_it_is_hit(designer):
    screen = screen_in_play(designer, put(LONG, 1, 6, "I"), camera="rooms", camera_width=16, camera_height=12)
    assert not designer.window.area._minimap.isVisible()
    player, before = designer.playback.lead, designer.pixels(screen)
    jump = next(it.bits for it in player.env.game.controls if "Space" in it.keys)
    for action in [jump] * 20 + [0] * 60:
        player.extend(action)
    designer.playback.seek(player.frames)
    rows, _ = np.nonzero((designer.pixels(screen) != before).any(axis=2)[60:])  # below the captions
    assert np.ptp(rows) + 1 >= screen.camera.zoom
    assert (screen.camera.left, screen.camera.top) == (0, 0)
    assert screen.camera.zoom == pytest.approx(min(screen.width() / 16, screen.view_size.height() / 12), abs=1)


def test_a_hidden_block_leaves_no_hole_in_water():
    pool = "#{0}{0}{0}#  #{0}{1}{0}#  #P.G#  #####"
    water = GAMES["custom"].legend.tiles[GAMES["custom"].legend.codes["water"]].glyph
    hidden, plain = (env(pool.format(water, it), game=GAMES["custom"]) for it in ("I", water))
    assert np.array_equal(visible_tiles(hidden), plain.level.tiles)


def marked(designer):
    """The tile positions of the pixels that the View toggle changes."""
    shown = designer.pixels()
    designer.window.commands["camera_frame"].trigger()
    rows, columns = np.nonzero((designer.pixels() != shown).any(axis=2))
    designer.window.commands["camera_frame"].trigger()
    view = designer.canvas.camera
    return view.left + columns / view.zoom, view.top + rows / view.zoom


def test_the_canvas_frames_the_pointers_screen_and_follows_the_physics_panel(designer):
    designer.open(LONG, sidecar=camera(camera_width=20, camera_height=10))
    designer.hover(40, 9)
    x, y = marked(designer)
    assert (x.min(), x.max(), y.min(), y.max()) == pytest.approx((30.5, 50.5, 4.5, 14.5), abs=0.4)
    designer.panel("physics").form.changed.emit("camera", "rooms")
    designer.qtbot.wait(20)
    designer.canvas.fit()  # that panel took some of the canvas's width
    designer.hover(45, 5)
    x, y = marked(designer)
    assert set(x[(y > 12) & (y < 17)].round()) == {20, 40, 60, 80}
    assert set(y[(x > 44) & (x < 56)].round()) == {0, 10}
