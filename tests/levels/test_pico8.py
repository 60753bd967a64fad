import contextlib
import random

import numpy as np
import pytest

from levels.errors import InputError
from levels.maps.pico8_code import clues_in
from levels.maps.reading import read_map
from levels.project import level_paths, levels_in
from tests.levels.format_files import cart, damaged, numbers_in

WALL, HERO = 2, 1
SOLID_FLAG = "function solid(x,y)\n return fget(mget(x,y),0)\nend\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.p8"


def names(path, group=""):
    return [it.relative_to(path).as_posix() for it in levels_in(path / group)]


def screens(count, width=16, heroes=True):
    room = np.zeros((16, width), int)
    room[15], room[14, 2] = WALL, HERO if heroes else 0
    return np.tile(room, count)


def test_a_cart_as_pico_8_writes_it(path):
    gfx = ["0" * 8 + "8c" + "0" * 118, *["0" * 128] * 63, "2010" + "0" * 124]
    text = ["pico-8 cartridge", "version 8", "__lua__", "?'\x8e'", "__gfx__", *gfx, "__gff__", "000081".ljust(256, "0")]
    path.write_bytes("\r\n".join([*text, "__map__", "000102".ljust(256, "0"), "__sfx__", "zz"]).encode("latin-1"))
    level = read_map(path)
    grid, (hero, wall) = numbers_in(level, empty=0), (it.thing for it in level.layers[0].cells)
    assert (grid[0][:4], grid[32][:3], level.bounds, level.tile_pixels) == (
        [0, 1, 2, 0],
        [2, 1, 0],
        (0, 0, 16, 48),
        (8, 8),
    )
    assert (wall.key, wall.aliases, hero.aliases, hero.art.box) == ("sprite:2", ("flag 0", "flag 7"), (), (8, 0, 16, 8))
    assert hero.art.image.rgba[28:40].hex(" ", 4) == "00000000 ff004dff 29adffff"


@pytest.mark.parametrize("seed", range(5))
def test_any_room_holds_what_was_drawn_there(path, seed):
    rng = np.random.default_rng(seed)
    tiles = rng.integers(0, 128, (64, 128)) * (rng.random((64, 128)) < 0.4)
    path.write_text(cart(tiles))
    assert numbers_in(read_map(path / "map"), empty=0) == tiles.tolist()
    width, height = rng.integers(9, 50, 2).tolist()
    rebuilt = np.full_like(tiles, -1)
    for room in levels_in(path / f"{width}x{height}"):
        (left, top), grid = (int(it[1:]) for it in room.name.split("_")), np.array(numbers_in(read_map(room), empty=0))
        rebuilt[top : top + grid.shape[0], left : left + grid.shape[1]] = grid
    assert np.maximum(rebuilt, 0).tolist() == tiles.tolist()


def test_sprites_in_the_shared_half_are_not_map_but_map_below_them_is(path):
    tiles, pixels = np.zeros((64, 128), int), np.zeros((128, 128), np.uint8)
    tiles[15, :20], tiles[60:, :20] = WALL, 5
    pixels[:8, 40:48], pixels[66:71, 10:30] = 7, [8, 8, 9, 9, 4] * 4
    path.write_text(cart(tiles, pixels=pixels))
    level = read_map(path / "map")
    assert numbers_in(level, empty=0) == tiles[:, :32].tolist()
    assert "between 32 and 35" in level.remarks[0]
    assert np.any(numbers_in(read_map(path / "16x4/x0_y32"), empty=0))


@pytest.mark.parametrize(
    ("tiles", "lua", "expected"),
    [
        (screens(6), "", [f"16x16/x{16 * it}_y0" for it in range(6)]),
        (screens(2), "", ["map"]),
        (screens(2), "player={tile=1}", ["16x16/x0_y0", "16x16/x16_y0"]),
        (screens(3, 32), "if (mget(x,y)==1) make_player(x,y)", ["32x16/x0_y0", "32x16/x32_y0", "32x16/x64_y0"]),
        (screens(1, 128), "player={tile=1}", ["map"]),
        (screens(8, heroes=False), "", ["map"]),
        (np.tile(np.pad(np.zeros((14, 14)), 1, constant_values=WALL), 2), "", ["16x16/x0_y0", "16x16/x16_y0"]),
    ],
)
def test_a_map_is_cut_only_on_evidence(path, tiles, lua, expected):
    path.write_text(cart(tiles, lua))
    assert names(path) == expected


def test_a_cart_stays_cut_as_its_project_lists_it(path):
    path.write_text(cart(screens(6)))
    project = path.with_name("playprobe.yaml")
    project.write_text("levels: [game.p8/16x16/x16_y0]")
    assert (len(names(path)), level_paths(path)) == (6, [path / "16x16/x16_y0"])
    project.write_text("levels: [game.p8/48x16/x16_y0, game.p8/map]")
    assert names(path) == ["48x16/x16_y0", "map"]
    project.write_text("levels: [game.p8/48x16]")
    assert level_paths(path.parent) == level_paths(path) == [path / "48x16/x0_y0", path / "48x16/x48_y0"]


BY_DIRECTION = """function hits(self,aim,flag,more)
 return fget(mget(self.x,self.y),flag)
end
if hits(p,"down",0) then
 p.dy=0
end
if p:hits("left",1,true) then
 p.dx=0
end"""


@pytest.mark.parametrize(
    ("lua", "flags", "hints", "collides"),
    [
        (SOLID_FLAG, [0], ("solid",), True),
        (SOLID_FLAG, [1], (), False),
        ("", [0], (), None),
        ("-- if (fget(t,0)) kill()", [0], (), None),
        ("FLAG_WALL=3\nif FGET(t,FLAG_WALL) then x=1 end", [3], ("solid",), True),
        ("function isSolid(t) return fget(t)&4>0 end", [2], ("solid",), True),
        ("function on_ice(t)\n return band(fget(t),0x10)>0\nend", [4], ("ice",), None),
        ("if fget(t,2) then\n kill_player()\nend", [2], ("hazard",), None),
        ("if not fget(t,2) then\n kill_player()\nend", [2], (), None),
        ("-- flag 5: ladders", [5], ("ladder",), None),
        (BY_DIRECTION, [0], ("one_way",), None),
        (BY_DIRECTION, [0, 1], ("solid",), True),
        ("local t=mget(x,y)\nif t==9 then\n coins+=1\nend", [], ("coin",), None),
        ("if lives==9 then\n coins+=1\nend", [], (), None),
        ("function spike_at(x,y)\n return ({[9]=true})[mget(x,y)]\nend", [], ("hazard",), None),
        (SOLID_FLAG + "balloon={\n tile=9,\n}", [], ("balloon",), None),
        ("balloon={x=1}\nother.spr=9", [], (), None),
        ("spr_spring=9", [], ("spring",), None),
        ("bat={}\nkinds={[9]=bat}", [], ("bat",), None),
        ("lift={}\nlist=[[\n9,lift\n]]", [], ("lift",), None),
    ],
)
def test_what_the_code_says_of_sprite_9(lua, flags, hints, collides):
    clues = clues_in(lua)
    assert (clues.hints(9, flags), clues.collides(9, flags)) == (hints, collides)


def test_included_code_is_searched_and_watched_and_a_partial_hazard_is_its_drawing(path):
    pixels = np.zeros((128, 128), np.uint8)
    pixels[5:8, 17:23] = 7
    path.write_text(cart([[WALL]], "#include Traps.lua\n#include gone.lua", pixels=pixels))
    path.with_name("traps.lua").write_text("function spikes_at(x,y)\n return mget(x/8,y/8)==2 and y%8>4\nend")
    level = read_map(path)
    assert [it.name for it in level.sources] == ["game.p8", "traps.lua", "gone.lua"]
    assert level.layers[0].cells[0].colliders[0].points[::2] == ((1 / 8, 5 / 8), (7 / 8, 1))


def test_with_no_word_in_the_code_a_common_flag_is_only_a_hint(path):
    path.write_text(cart(screens(1), flags={HERO: 1, WALL: 2}))
    things = [it.thing for it in read_map(path).layers[0].cells]
    assert [(it.hints, it.collides) for it in things] == [((), None), (("solid",), None)]


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [
        (cart(screens(1))[:-9], "", "248 digits, not 256"),
        (cart([[1]]).replace("\n01", "\n0g"), "", r"6:2: 'g' in __map__"),
        (cart([[1]]) + ("0" * 256 + "\n") * 32, "", "over 32 lines"),
        ("####", "", "not a PICO-8 cart"),
        (cart(), "", "map is empty"),
        (cart([[1]], "x" * 2**21), "", "larger than 2 MB"),
        (cart(screens(6)), "", "6 rooms.*game.p8/16x16/x0_y0"),
        (cart([[1]]), "16x16/x120_y0", "no level"),
        (cart([[1]]), "0x0", "no level"),
    ],
    ids=range(9),
)
def test_a_fault_is_named(path, text, name, said):
    path.write_text(text)
    with pytest.raises(InputError, match=said):
        read_map(path / name)


def test_damage_gives_a_level_or_a_message(path):
    rng, lua = random.Random(1), f"{SOLID_FLAG}{BY_DIRECTION}\nbat={{tile=2}}\nif (fget(t)==0x4) die()\n#include a.lua"
    opened = 0
    for _ in range(150):
        code = damaged(damaged(lua, rng) + " ", rng)
        path.write_text(cart([[1, 2]], code) if rng.random() < 0.7 else damaged(cart([[1, 2]], lua), rng), "utf-8")
        with contextlib.suppress(InputError):
            opened += bool(read_map(path).layers)
    assert 90 < opened < 150
