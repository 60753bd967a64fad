import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engines.game import Figure, Scene
from engines.registry import GAMES
from levels.level import TileShape
from levels.level_file import LevelFile, open_level
from levels.link import linked
from levels.maps.model import (
    ACROSS,
    DIAGONAL,
    DOWN,
    Art,
    Bitmap,
    Cells,
    Frame,
    Layer,
    MapLevel,
    Shape,
    Sprites,
    Thing,
    Travel,
)
from levels.maps.rules import Own
from levels.project import Project
from levels.shapes import Box
from studio.art.compositing import Compositor
from studio.art.images import sheet_of
from studio.art.look import look_of
from studio.art.map_art import Moment, art_of
from studio.art.placements import placements_of
from studio.art.shaped_look import shaped_look
from studio.report.strips import ROW_RULER_WIDTH
from tests.levels.map_files import layer, tmx
from tests.studio.test_report import CHROMIUM, page  # noqa: F401

GAME = GAMES["mario"]
RED, GREEN, BLUE, WHITE, SKY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (16, 32, 48)
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def art(*rows):
    pixels = np.array([[(*colour, 255)[:4] for colour in row] for row in rows], np.uint8)
    return Art(Bitmap(len(rows[0]), len(rows), pixels.tobytes()), None)


def cells(picture, places, name="", **more):
    return Cells(Thing(class_name=name, art=picture), *np.array(places).T, **more)


def sprites(picture, x, y, width=1, height=1):
    return Sprites(picture, np.array([(x, y)], float), (width, 0), (0, height))


def thing(name, picture, x, y, width=1, height=1):
    own = (sprites(picture, x, y, width, height),)
    return Shape(Thing(class_name=name), SQUARE * (width, height) + (x, y), sprites=own)


def tiles(*marks, **more):
    return Layer("Tiles", "tiles", list(marks), [], **more)


def objects(*shapes):
    return Layer("Things", "objects", [], list(shapes))


def drawn(*layers, window=Box(0, 0, 4, 4), detail=2):  # noqa: B008
    picture = Compositor(placements_of(MapLevel(Path("m.tmx"), None, list(layers)))).picture(window, detail)
    return np.array(picture.convert("RGBA"))


def colours(pixels):
    return [[tuple(it[:3]) for it in row] for row in pixels.tolist()]


@pytest.mark.parametrize(
    ("flips", "wanted"),
    [
        (0, [[RED, GREEN], [BLUE, WHITE]]),
        (ACROSS, [[GREEN, RED], [WHITE, BLUE]]),
        (DOWN, [[BLUE, WHITE], [RED, GREEN]]),
        (DIAGONAL, [[RED, BLUE], [GREEN, WHITE]]),
        (DIAGONAL | ACROSS, [[BLUE, RED], [WHITE, GREEN]]),  # a quarter turn clockwise
    ],
)
def test_a_tile_is_flipped_within_its_frame(flips, wanted):
    tile = cells(art([RED, GREEN], [BLUE, WHITE]), [(0, 1)], flips=flips, frame=Frame(0, -1, 2, 1))
    assert colours(drawn(tiles(tile))[::2, ::2]) == wanted


def test_layers_blend_from_the_back_without_hidden_and_parallax_ones():
    back, front, other = (cells(art([it]), [(0, 0)]) for it in (RED, BLUE, GREEN))
    layers = tiles(back), tiles(front, opacity=0.25), tiles(other, is_hidden=True), tiles(other, has_parallax=True)
    assert drawn(*layers)[0, 0].tolist() == pytest.approx((191, 0, 64, 255), abs=1)


@pytest.mark.parametrize("seed", range(4))
def test_any_window_of_stacked_tiles_and_loose_sprites_is_as_if_each_were_laid_in_turn(seed):
    rng, wanted, scenery = np.random.default_rng(seed), Image.new("RGBA", (64, 64)), []
    for number in range(6):
        pixels, is_loose = rng.integers(0, 256, (4, 4, 4), np.uint8), number == 3
        corners = rng.integers(0, 60, (40, 2)) // (1 if is_loose else 4) * (1 if is_loose else 4)
        scenery.append(Sprites(Art(Bitmap(4, 4, pixels.tobytes()), None), corners / 4, (1, 0), (0, 1)))
        for corner in corners.tolist():
            wanted.alpha_composite(Image.fromarray(pixels), tuple(corner))
    window = Box(*rng.integers(0, 20, 2).tolist(), *rng.integers(40, 64, 2).tolist())
    found = Image.fromarray(drawn(tiles(scenery=tuple(scenery)), window=window, detail=4))
    found, wanted = (np.frombuffer(it.convert("RGBa").tobytes(), np.uint8) for it in (found, wanted.crop(window)))
    assert abs(found.astype(int) - wanted).max() <= 4


def test_a_colour_key_is_clear():
    keyed = cells(art([RED, GREEN])._replace(colour_key="#ff0000"), [(0, 0)])
    assert colours(drawn(tiles(cells(art([BLUE]), [(0, 0)])), tiles(keyed)))[0][:2] == [BLUE, GREEN]


def test_only_the_part_in_view_is_drawn_of_a_vast_picture():
    backdrop = sprites(art([RED, GREEN]), -50_000, 0, 100_000, 50_000)
    assert colours(drawn(tiles(scenery=(backdrop,)), window=Box(-1, 0, 1, 1), detail=64)) == [[RED, GREEN]]


def test_of_a_great_heap_of_pictures_only_the_top_is_drawn():
    glass = sprites(art([(*BLUE, 1)]), 0, 0, 2, 2)
    heap = sprites(art([RED]), 0, 0, 2, 2), glass._replace(corners=np.zeros((100_000, 2)))
    assert colours(drawn(tiles(scenery=heap)))[0][0] == BLUE


def test_what_is_no_small_sound_image_is_not_at_hand(tmp_path):
    Image.new("RGB", (64, 64), RED).save(tmp_path / "good.png")
    Image.new("RGB", (4, 4)).save(tmp_path / "script.png", "eps")
    good = (tmp_path / "good.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 9000, 9000) + good[24:29]
    (tmp_path / "huge.png").write_bytes(good[:12] + header + struct.pack(">I", zlib.crc32(header)) + good[33:])
    (tmp_path / "short.png").write_bytes(good[:60])
    (tmp_path / "folder.png").mkdir()
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.png")
    names = "good", "script", "huge", "short", "folder", "pipe", "absent", "nul\0", "long" * 200
    assert [name for name in names if sheet_of(tmp_path / f"{name}.png")] == ["good"]
    scenery = tuple(sprites(Art(tmp_path / f"{name}.png", None), 0, 0) for name in names)
    watched = MapLevel(tmp_path / "m.tmx", None, [tiles(scenery=scenery)]).images
    assert {"good", "absent"} <= {it.stem for it in watched} <= {"good", "script", "huge", "short", "absent", names[-1]}


class Mapped:
    """A map of 8 by 4 tiles, whose classes are named for our tiles."""

    def __init__(self, folder, *layers):
        names = "ground", "coin", "spawn", "walker", "brick", "spikes", "moving_platform", "hidden_block"
        classes = ", ".join(f"{it}: {it}" for it in names)
        (folder / "playprobe.yaml").write_text(f"game: mario\nmapping: {{classes: {{{classes}}}}}\n")
        level = MapLevel(folder / "m.tmx", Box(0, 0, 8, 4), list(layers), background="#102030")
        project = Project.load(folder)
        self.link = linked(level, project, None, GAMES, project.options.mapping, Own()).link
        self.art, self.tiles = art_of(self.link, GAME), self.link.composed.tiles.copy()

    def cell(self, x, y, changed=None):
        """Its colour, or None if it has several, as our sprites do."""
        pixels = self.art.picture(Moment(look_of(GAME), self.tiles, changed), Box(0, 0, 128, 64), 16)
        first, *others = np.unique(pixels[16 * y :, 16 * x :][:16, :16, :3].reshape(-1, 3), axis=0).tolist()
        return None if others else tuple(first)


def floor(picture):
    return cells(picture, [(x, 3) for x in range(8)], "ground")


def test_painting_and_erasing_show_and_can_be_undone(tmp_path):
    it = Mapped(tmp_path, tiles(cells(art([BLUE]), [(1, 3), (1, 1)])), tiles(floor(art([RED]))))
    assert [it.cell(0, 3), it.cell(1, 3), it.cell(1, 1), it.cell(0, 0)] == [RED, RED, BLUE, SKY]
    it.tiles[3, :2], it.tiles[1, 1] = 0, GAME.legend.codes["ground"]
    assert [it.cell(0, 3), it.cell(1, 3), it.cell(1, 1), it.cell(2, 3)] == [SKY, BLUE, None, RED]
    it.tiles = it.link.composed.tiles
    assert [it.cell(0, 3), it.cell(1, 1)] == [RED, BLUE]


def test_terrain_without_art_is_shown_by_the_scenery_on_it_and_not_by_a_backdrop(tmp_path):
    scenery = sprites(art([BLUE]), 0, 0, 8, 4), sprites(art([GREEN]), 0, 3, 4, 1)
    it = Mapped(tmp_path, Layer("Art", "art", [], [], scenery=scenery), tiles(floor(None)))
    assert [it.cell(1, 3), it.cell(6, 3), it.cell(6, 2)] == [GREEN, None, BLUE]
    it.tiles[3, 1] = 0
    assert [it.cell(1, 3), it.cell(2, 3)] == [SKY, GREEN]


@pytest.mark.parametrize("marker", [art([WHITE]), None])
def test_a_hidden_block_that_is_left_out_leaves_the_scenery_behind_it(tmp_path, marker):
    scenery = sprites(art([BLUE]), 0, 0, 8, 4), sprites(art([GREEN]), 1, 1)
    blocks = cells(marker, [(1, 1), (5, 1)], "hidden_block")
    it = Mapped(tmp_path, Layer("Art", "art", [], [], scenery=scenery), tiles(floor(art([RED])), blocks))
    it.tiles[1] = 0
    assert [it.cell(1, 1, changed=[]), it.cell(5, 1, changed=[])] == [GREEN, BLUE]


def test_what_plays_and_has_lost_its_image_is_in_our_sprites(tmp_path):
    lost = Art(tmp_path / "absent.png", None)
    assert Mapped(tmp_path, tiles(floor(lost))).art is None
    it = Mapped(tmp_path, tiles(floor(art([RED])), cells(lost, [(2, 2)], "spikes"), cells(lost, [(3, 2)])))
    assert [it.cell(2, 2), it.cell(3, 2)] == [None, SKY]


def test_what_is_taken_or_moves_leaves_no_picture_behind(tmp_path):
    coins = [thing("coin", art([WHITE]), x - 0.25, 0, 1.5, 1) for x in (3, 4)]
    hero, enemy = thing("spawn", art([GREEN]), 0, 1, 1, 2), thing("walker", art([BLUE]), 6, 2)
    it = Mapped(tmp_path, tiles(floor(art([RED]))), objects(*coins, hero, enemy))
    places = (0, 1), (0, 2), (6, 2), (3, 0), (4, 0)
    assert [it.cell(*place) for place in places] == [GREEN, GREEN, BLUE, WHITE, WHITE]
    assert [it.cell(*place, changed=[]) for place in places] == [SKY, SKY, SKY, WHITE, WHITE]
    assert [it.cell(x, 0, changed=[(3, 0, "air")]) for x in (2, 4)] == [SKY, WHITE]

    others = [Figure("walker", 2, 3, 1, 1), Figure("fireball", 1, 1, 1, 1)]
    player, (walker, fireball), _, _ = it.art.dressed(Scene(Figure("hero", 5, 3, 1, 1), others, []))
    assert (player[1:3], player.size, fireball) == ((5, 3), 2, others[1])
    assert [it.art.skins.image(one.sprite, 8).getpixel((4, 4))[:3] for one in (player, walker)] == [GREEN, BLUE]


def test_a_moving_platform_carries_its_picture(tmp_path):
    midway = thing("moving_platform", art([BLUE]), 2, 1, 3, 1)._replace(travel=Travel(np.array([(-2.0, 0), (1, 0)])))
    it = Mapped(tmp_path, tiles(floor(art([RED]))), objects(midway))
    assert [it.cell(3, 1), it.cell(3, 1, changed=[])] == [BLUE, SKY]
    pieces = [Figure("lift", x + 0.5, y + 0.375, 1, 0.375) for x, y in ((1, 1), (2, 1), (3, 1), (6, 0))]
    theirs, ours = it.art.dressed(Scene(pieces[0], pieces, [])).figures
    assert (theirs.x, theirs.y, theirs.size, ours) == (2.5, 2, 3, pieces[-1])


def test_a_shaped_tile_fills_just_its_shape():
    file = LevelFile.from_text("....\n##^#\n", GAME)
    shapes = (
        TileShape(start=(0, 1), end=(0, 1), tile="ground", top=(1, 0.5, 0)),
        TileShape(start=(1, 1), end=(2, 1), tile="ground", left=0.25, right=0.75, bottom=0.5),
        TileShape(start=(2, 1), end=(2, 1), tile="spikes", right=0.5, top=(0.75, 0.75, 0.75)),
    )
    look, (rows, columns) = shaped_look(GAME, shapes), np.mgrid[:16, :16]
    filled = look.picture(look.sprite_numbers(file.tiles(file.draft), Box(0, 1, 4, 2)))[..., 3] > 0
    slope, box, spikes = rows + columns >= 15, (abs(columns - 7.5) < 4) & (rows < 8), (columns < 8) & (rows >= 12)
    assert (filled == np.hstack([slope, box, spikes, rows >= 0])).all()


def save_sheet(folder, ground):
    sheet = Image.new("RGB", (64, 16))
    for number, colour in enumerate((ground, GREEN, BLUE, WHITE)):
        sheet.paste(colour, (16 * number, 0, 16 * number + 16, 16))
    sheet.save(folder / "sheet.png")


@pytest.fixture
def map_path(tmp_path):
    """Red ground, a green spawn, a blue coin and a white goal."""
    save_sheet(tmp_path, RED)
    rows = [[0] * 12] * 6 + [[0, 2, 0, 3, 0, 0, 0, 0, 0, 0, 4, 0], [1] * 12]
    image = '<image source="sheet.png" width="64" height="16"/>'
    tileset = f'<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" columns="4">{image}</tileset>'
    (tmp_path / "m.tmx").write_text(tmx(layer(rows), 12, 8, tileset))
    rules = '{"set:0": ground, "set:1": spawn, "set:2": coin, "set:3": goal}'
    (tmp_path / "playprobe.yaml").write_text(f"game: mario\nlevels: [m.tmx]\nmapping: {{tiles: {rules}}}\n")
    return tmp_path.resolve() / "m.tmx"


def has(pixels, colour):
    return bool((np.asarray(pixels)[..., :3] == colour).all(axis=-1).any())


def test_the_window_shows_the_art_switches_to_collisions_and_follows_a_saved_image(designer, map_path):
    designer.workspace.open(map_path)
    designer.canvas.setFocus()
    assert has(designer.pixels(), RED)
    designer.press("C")
    assert not has(designer.pixels(), RED)
    designer.press("C")

    revision = designer.document.revision
    save_sheet(map_path.parent, (255, 0, 255))
    designer.wait_for(lambda: has(designer.pixels(), (255, 0, 255)))
    assert (designer.document.revision, designer.analysis.is_probe_due) == (revision, False)

    designer.press("F6")
    played = designer.pixels(designer.window.area.play_view)
    assert all(has(played, it) for it in ((255, 0, 255), GREEN, BLUE))


@pytest.mark.usefixtures("warm")
def test_exports_show_the_art_unless_told_otherwise_and_never_replace_it(run, map_path):
    def frames(name, *options):
        assert run("export", "m.tmx", "--preset", "quick", "-o", name, "--force", *options)[0] == 0
        with Image.open(map_path.parent / name) as image:
            return [image.seek(it) or np.array(image.convert("RGB"), int) for it in (0, image.n_frames - 1)]

    first, last = frames("run.gif", "--attempt", "solver")
    assert [has(first, GREEN), has(first, RED), has(last, GREEN)] == [True] * 3
    ground = [frames("level.png", *it)[0][-4, ROW_RULER_WIDTH + 4] for it in ((), ("--collision-view",))]
    assert [red > 5 * green for red, green, _ in ground] == [True, False]
    assert "never replaced" in run("export", "m.tmx", "-o", "sheet.png", "--force")[2]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
@pytest.mark.usefixtures("warm")
def test_the_reports_replay_moves_their_player_and_takes_their_coin(run, map_path, page):  # noqa: F811
    def row_at(shot):
        page.locator("#player input").fill(shot)
        read = "it => [...it.getContext('2d').getImageData(0, it.height - 40, it.width, 1).data]"
        return np.reshape(page.locator("canvas").evaluate(read), (-1, 4))[9 * 32 + 16 :: 32, :3].tolist()

    assert run("report", "m.tmx", "--preset", "quick", "-o", "report.html")[0] == 0
    page.goto(map_path.with_name("report.html").as_uri())
    page.locator("[data-clip]").first.click()
    first, last = row_at("0"), row_at(page.locator("#player input").get_attribute("max"))
    assert [tuple(first[x]) for x in (1, 3, 10)] == [GREEN, BLUE, WHITE]
    assert (last[1], last[3], has(last, GREEN)) == (first[0], first[0], True)


def test_shapes_come_back_from_a_map_that_we_wrote(run, tmp_path):
    (tmp_path / "a.txt").write_text("P.....G\n###^###\n")
    shapes = (
        "{start: [1, 1], end: [2, 1], tile: ground, top: [0.5, 0.25, 0]}",
        "{start: [3, 1], end: [3, 1], tile: spikes, left: 0.25, top: [0.5, 0.5, 0.5]}",
        "{start: [4, 1], end: [4, 1], tile: ground, top: [0.5, 0, 0.5], bottom: 0.75}",
    )
    (tmp_path / "a.yaml").write_text(f"game: mario\nshapes: [{', '.join(shapes)}]\n")
    assert run("convert", "a.txt", "b.tmx")[0] == 0

    def outlines(name):
        level = open_level(tmp_path / name, GAMES).level()
        fields = {"tile", "left", "right", "top", "bottom"}
        return level.text, {(x, y): it.model_dump(include=fields) for it, y, xs in level.shaped_cells() for x in xs}

    assert outlines("b.tmx") == outlines("a.txt")
