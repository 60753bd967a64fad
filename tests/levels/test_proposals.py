"""What is proposed for a map, from which evidence, and what stays marked as a guess."""

import json

import numpy as np
import pytest

from engines.registry import GAMES
from levels.level_file import map_file
from levels.maps.composing import compose
from levels.maps.proposals import likely_game, proposed
from levels.maps.reading import levels_of, read_map
from levels.maps.rules import Own, Rules
from levels.maps.targets import target_of
from tests.levels.map_files import EMBEDDED, layer, ldtk, ldtk_layer, room, tmx

CUSTOM = GAMES["custom"]


def tiles(text, name, more=""):
    return layer([[int(it) if it.isdigit() else 0 for it in row] for row in text.split()], name, more)


def things(**places):
    listed = (
        f'<object type="{name}" x="{16 * x}" y="{16 * y}" width="16" height="16"/>' for name, (x, y) in places.items()
    )
    return f'<objectgroup name="Things">{"".join(listed)}</objectgroup>'


def flagged(**collides):
    own = '<tile id="{}"><properties><property name="collides" type="bool" value="{}"/></properties></tile>'
    listed = "".join(own.format(int(name[1:]) - 1, value) for name, value in collides.items())
    return f'<tileset firstgid="1" name="set">{listed}</tileset>'


ENDS, FLOOR = things(Player=(0, 2), Goal=(5, 2)), "...... ...... ...... 111111"


@pytest.fixture
def read(tmp_path):
    def read(*bodies, tilesets=EMBEDDED):
        for number, body in enumerate(bodies):
            (tmp_path / f"{number}.tmx").write_text(tmx(body, 6, 4, tilesets))
        return [read_map(tmp_path / f"{number}.tmx") for number in range(len(bodies))]

    return read


def played(levels):
    rules = proposed(levels, Rules(), CUSTOM)
    file = map_file(levels[0], None, "custom", GAMES, rules, Own())
    return " ".join(file.sketch(file.draft, file.tiles(file.draft)).text.split()), set(rules.guesses)


@pytest.mark.parametrize(
    ("body", "grid", "guesses"),
    [
        (tiles(FLOOR, "Ground"), "...... ...... P....G ######", set()),
        (tiles(FLOOR, "Background"), "...... ...... P....G ######", {"Background=ground"}),
        (tiles("111111 " * 4, "Ground") + tiles(FLOOR, "Rock"), "...... ...... P....G XXXXXX", {"Ground=ignore"}),
        (
            tiles(FLOOR, "Ground") + tiles("..1... " * 4, "Foreground"),
            "...... ...... P....G ######",
            {"Foreground=ignore"},
        ),
        (tiles(FLOOR, "Ground") + tiles(FLOOR, "Foreground"), "...... ...... P....G ######", set()),
        (
            tiles(FLOOR, "Ground") + tiles("..1... " * 4, "Rocks", 'parallaxx="0.5"'),
            "...... ...... P....G ######",
            set(),
        ),
        (
            tiles(FLOOR, "Ground") + tiles("..1... " * 4, "Ground 2", 'visible="0"'),
            "...... ...... P....G ######",
            {"Ground 2=ignore"},
        ),
        (tiles(FLOOR, "Collision", 'visible="0"') + tiles(FLOOR, "Layer 1"), "...... ...... P....G ######", set()),
        (
            tiles(FLOOR, "Terrain") + tiles("...... ..11.. ...... ......", "Platforms"),
            "...... ..==.. P....G ######",
            {"Platforms=one_way"},
        ),
        (tiles("..1... ..1... ..1... 111111", "Ground"), "..#... ..#... P.#..G ######", set()),
    ],
    ids=[
        "plain",
        "only-floor",
        "buries",
        "foreground",
        "harmless",
        "parallax",
        "draft",
        "collision",
        "platforms",
        "wall",
    ],
)
def test_layers_are_read_by_where_things_lie(read, body, grid, guesses):
    assert played(read(body + ENDS)) == (grid, guesses)


def test_collision_flags_beat_a_layer_and_a_deadly_layer_beats_them(read):
    body = tiles("...... ...... ...... 112311", "Tile Layer 1") + tiles("...... ...... ...1.. ......", "Death")
    assert played(read(body + ENDS, tilesets=flagged(t1="true", t2="false"))) == (
        "...... ...... P..^.G ##..##",
        {"set:2=ignore"},
    )


def test_a_tile_that_says_it_does_not_collide_needs_no_rule(read):
    (level,) = read(tiles("...... ...... .2.... 111111", "Walls"), tilesets=flagged(t1="true", t2="false"))
    assert compose(level, Rules(layers={"Walls": "ground"}), CUSTOM, Own()).tiles[2].sum() == 0


def test_a_rule_can_hold_in_one_layer_or_one_level(read):
    (level,) = read(tiles("1..... ...... ...... ......", "A") + tiles(".1.... ...... ...... ......", "B"))
    rules, codes = Rules(tiles={"set:0": "ground", "set:0 in B": "ice"}), CUSTOM.legend.codes
    own = Own(mapping=Rules(tiles={"set:0": "spikes"}))
    assert [compose(level, rules, CUSTOM, it).tiles[0, :2].tolist() for it in (Own(), own)] == [
        [codes["ground"], codes["ice"]],
        [codes["spikes"], codes["ice"]],
    ]


def test_the_deadliest_of_a_tiles_tags_counts(tmp_path):
    art = ldtk_layer(
        "Art", "Tiles", ["00"], __tilesetDefUid=7, gridTiles=[{"px": [0, 0], "t": 3}, {"px": [16, 0], "t": 4}]
    )
    project = json.loads(ldtk(room("A", ["00"], layers=[art])))
    project["defs"]["tilesets"][0]["enumTags"].insert(0, {"enumValueId": "Solid", "tileIds": [3, 4]})
    (tmp_path / "w.ldtk").write_text(json.dumps(project))
    assert played([read_map(it) for it in levels_of(tmp_path / "w.ldtk")])[0] == "^#"


def test_spikes_lie_along_the_side_that_holds_them(read):
    assert played(read(tiles("111111 .222.. ...... 111111", "Ground") + ENDS)) == (
        "###### .vvv.. P....G ######",
        {"spike=ceiling_spikes"},
    )


@pytest.mark.parametrize(
    ("bodies", "guesses", "game"),
    [
        ([things(Player=(0, 2), Coin=(3, 2))], {"win=collect_all"}, "custom"),
        ([things(Player=(0, 2), Door=(5, 2))], {"Door=goal"}, "mario"),
        ([things(Player=(0, 2), Door=(3, 2), Key=(1, 2), Exit=(5, 2))], {"Door=door"}, "custom"),
        ([things(Exit=(5, 2))], {"left=spawn"}, "mario"),
        ([things(Player=(0, 2))] * 3, {"right=goal"}, "mario"),
        ([things(Player=(0, 2))], set(), "mario"),
        ([things(Player=(0, 2), Exit=(5, 2), Refill=(2, 0))], {"air_dashes=1"}, "custom"),
        ([things(Player=(0, 2), Exit=(5, 2), Water=(2, 2))], {"Water=water"}, "custom"),
    ],
    ids=["coins", "door", "key", "no-spawn", "rooms", "one-room", "refill", "water"],
)
def test_the_way_to_win_and_the_moves_follow_from_the_contents(read, bodies, guesses, game):
    levels = read(*(tiles(FLOOR, "Ground") + it for it in bodies))
    assert (played(levels)[1], likely_game(levels, GAMES)) == (guesses, game)


def test_an_edited_rule_is_no_longer_a_guess(read):
    (level,) = read(tiles(FLOOR, "Background") + ENDS)
    rules = proposed([level], Rules(), CUSTOM)
    edited = rules.model_copy(update={"layers": {"Background": "stone"}})
    assert [list(map(str, compose(level, it, CUSTOM, Own()).guesses)) for it in (rules, edited)] == [
        ["Background=ground"],
        [],
    ]


def test_no_proposal_ever_changes_what_another_map_plays_as(read):
    random, names = np.random.default_rng(0), ["Ground", "Spikes", "Background", "Misc", "Coins", "Foreground"]

    def scribble():
        rows = (" ".join("".join(random.choice(list("..123"), 6)) for _ in range(4)) for _ in range(3))
        return "".join(tiles(it, name) for it, name in zip(rows, random.choice(names, 3, replace=False), strict=True))

    for _ in range(40):
        old, new = read(scribble() + ENDS, scribble() + ENDS)
        before = proposed([old], Rules(), CUSTOM)
        after = proposed([new], before, CUSTOM, [old])
        for pair in ((it.name, thing) for it in old.layers for thing in it.counts):
            assert target_of(before, *pair) in (None, target_of(after, *pair))
        assert proposed([new], after, CUSTOM, [old]) == after
