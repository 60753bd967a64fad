"""Each move of `custom`, scripted, against its known outcome."""

from functools import partial

import numpy as np
import pytest

from engines.registry import GAMES
from engines.sideview.abilities import ABILITIES
from engines.sideview.data import DASH, DOWN, JUMP, LEFT, RIGHT, SPRINT, UP
from tests.building import course, put
from tests.engines import scripting

pytestmark = pytest.mark.usefixtures("warm")

Run = partial(scripting.Run, game=GAMES["custom"])
near = partial(pytest.approx, abs=0.05)
A_SECOND = 60
FLAT = course("_" * 30)  # the spawn is at x 1.5, and the ground at y 10
HIGH_UP = put(put(FLAT, 1, 9, "."), 20, 0, "P")
POOL = "G......... ....P..... " + "#~~~~~~~~# " * 8 + "##########"


def at_the_top(state):
    return state.hero.body.vy >= 0


def landed(state):
    return state.hero.body.grounded


def jumped(run, times=1):
    for _ in range(times):
        run.hold(0, 1).hold(JUMP, 1).until(JUMP, at_the_top)
    return run


@pytest.mark.parametrize("count", [0, 1, 3])
def test_each_air_jump_adds_its_height_and_landing_gives_them_back(count):
    run = Run(FLAT, jump_height=2, air_jumps=count, air_jump_height=1)
    for _ in range(2):
        run.trace = run.trace[:2]
        assert jumped(run, 5).rise == pytest.approx(2 + count, abs=0.1)
        run.hold(0, 120)


def test_a_wall_gives_no_air_jump_back():
    run = jumped(Run(course("9"), air_jumps=1, wall_jump=True, jump_height=2).hold(RIGHT, 80), 2)
    assert run.until(RIGHT, lambda it: it.hero.clinging).hold(RIGHT, 5).state.hero.air_jumps_spent == 1


@pytest.mark.parametrize(
    ("ways", "held", "across", "down"),
    [
        (2, 0, 4, 0),
        (2, LEFT, -4, 0),
        (2, UP, 4, 0),
        (2, DOWN | LEFT, -4, 0),
        (8, 0, 4, 0),
        (8, UP, 0, -4),
        (8, DOWN, 0, 4),
        (8, UP | LEFT, -2.83, -2.83),
        (8, DOWN | RIGHT, 2.83, 2.83),
    ],
)
def test_a_dash_covers_its_distance_in_a_straight_line(ways, held, across, down):
    run = Run(HIGH_UP, air_dashes=1, air_dash_directions=ways)
    x, y = run.body.x, run.body.y
    run.hold(DASH | held, 1).hold(0, 11)
    assert (run.body.x - x, run.body.y - y) == near((across, down))


def test_a_dash_leaves_only_the_speed_that_it_carries():
    run = Run(HIGH_UP, air_dashes=1, air_dash_directions=8, air_dash_carry=3, air_dash_rise=2)
    run.hold(DASH | UP | RIGHT, 12)
    assert (run.body.vx * A_SECOND, run.body.vy * A_SECOND) == near((3, -2))


def test_a_stomp_that_cuts_a_dash_short_leaves_no_more():
    run = Run(put(put(put(FLAT, 1, 9, "."), 20, 6, "P"), 22, 9, "M"), air_dashes=1, air_dash_directions=8)
    run.until(DASH | DOWN | RIGHT, lambda it: it.kills).hold(RIGHT, 1)
    assert (run.end, run.body.vx * A_SECOND) == ("playing", near(6.8))


@pytest.mark.parametrize(("count", "ahead", "dashes"), [(1, ".", 1), (2, ".", 2), (1, "o", 2)])
def test_dashes_are_counted_and_a_refill_gives_them_back(count, ahead, dashes):
    run = Run(put(HIGH_UP, 23, 0, ahead), air_dashes=count, air_dash_carry=0)
    for _ in range(3):
        run.hold(DASH, 1).hold(0, 11)
    assert run.body.x == near(20.5 + 4 * dashes)


def test_landing_gives_a_dash_back_but_it_needs_a_fresh_press():
    run = Run(FLAT, air_dashes=1, air_dash_carry=0)
    assert run.hold(DASH, 60).body.x == near(5.5)
    assert run.hold(0, 1).hold(DASH, 60).body.x == near(9.5)


def test_a_refill_is_taken_only_when_needed_and_comes_back():
    text = put(HIGH_UP, 20, 1, "o")
    assert Run(text, air_dashes=1).hold(0, 30).state.regrowing_count == 0
    run = Run(text, air_dashes=1, air_dash_directions=8, refill_time=1).hold(DASH | DOWN, 1)
    assert run.hold(0, 58).state.regrowing_count == 1
    assert run.hold(0, 4).state.regrowing_count == 0


@pytest.mark.parametrize(
    ("floor", "held", "settings", "y"),
    [
        ("=", DOWN, {"drop_through": True}, 4),
        ("=", DOWN, {}, 1),
        ("=", DOWN | RIGHT, {"drop_through": True}, 1),
        ("#", DOWN, {"drop_through": True}, 1),
        ("=", DOWN, {"drop_through": True, "auto_run": True}, 4),
    ],
)
def test_down_drops_through_one_floor(floor, held, settings, y):
    run = Run(f"G.P......... {floor * 12} {'.' * 12} {'.' * 12} {'=' * 12} {'.' * 12} {'#' * 12}", **settings)
    assert run.hold(held, 3).hold(0, 30).body.y == y


@pytest.mark.parametrize(
    ("wall", "settings", "end"),
    [
        ("5", {}, "playing"),
        ("5", {"ledge_grab": True}, "won"),
        ("6", {"ledge_grab": True}, "playing"),
        ("6", {"ledge_grab": True, "ledge_reach": 2}, "won"),
    ],
)
def test_a_ledge_in_reach_is_climbed(wall, settings, end):
    assert Run(course(wall), **settings).hold(RIGHT, 120).hold(RIGHT | JUMP, 200).end == end


def test_a_one_way_floor_that_a_jump_nearly_clears_is_climbed():
    text = put(FLAT, 1, 5, "=")
    assert [Run(text, ledge_grab=it).hold(JUMP, 90).body.y for it in (False, True)] == [10, 5]


def test_a_teleporter_ends_a_pull_up():
    run = Run("G........ ......... .T....... P.###.... #####.... .......T. #########", ledge_grab=True)
    assert run.until(RIGHT, lambda it: it.hero.body.x > 7).hold(0, 5).body.y == 6


@pytest.mark.parametrize(
    ("crawl", "held", "end"), [(True, DOWN, "won"), (True, 0, "playing"), (False, DOWN, "playing")]
)
def test_a_crawl_fits_under_a_low_roof(crawl, held, end):
    assert Run('..###.. P."""G. #######', crawl=crawl).hold(RIGHT | held, 120).end == end


def test_a_crawl_is_slow_and_lasts_until_there_is_room_to_stand():
    run = Run('..###.....G P."""...... ###########', crawl=True, crawl_speed=3).hold(RIGHT | DOWN, 40)
    assert run.hold(RIGHT | JUMP, 20).body.x == near(3.5)
    assert (run.body.y, run.body.height) == (2, 0.45)
    assert run.hold(RIGHT, 50).body.height == 0.9


def test_auto_run_ignores_left_and_right():
    assert Run(FLAT, auto_run=True).hold(LEFT, 60).body.vx * A_SECOND == near(6.8)
    assert Run(FLAT, auto_run=True).hold(SPRINT, 60).body.vx * A_SECOND == near(13.3)


@pytest.mark.parametrize(("turns", "end"), [(False, "playing"), (True, "won")])
def test_auto_run_can_turn_at_a_wall(turns, end):
    assert Run("G.P..# ######", auto_run=True, auto_run_turns=turns).hold(0, 120).end == end


@pytest.mark.parametrize(
    ("held", "speeds"), [(0, (0, 0.5)), (DOWN, (0, 4)), (UP, (0, -4)), (JUMP, (0, -4)), (LEFT | DOWN, (-4, 4))]
)
def test_a_swimmer_goes_any_way_and_sinks_slowly(held, speeds):
    run = Run(POOL, swim=True, swim_speed=4).hold(DOWN, 60).hold(0, 20).hold(held, 15)
    assert (run.body.vx * A_SECOND, run.body.vy * A_SECOND) == near(speeds)


def test_a_swimmer_jumps_out_at_the_surface():
    run = Run(POOL, swim=True).hold(DOWN, 40).until(UP | RIGHT, lambda it: it.hero.body.y < 3)
    assert run.hold(JUMP | RIGHT, 90).body.y == 2


def sliding(wall="#", **settings):
    return Run(f"G....{wall} ....P{wall} " + f".....{wall} " * 20 + "######", wall_jump=True, **settings).hold(
        RIGHT, 30
    )


def test_a_wall_slows_a_fall_unless_it_is_ice():
    assert [sliding(it).body.vy * A_SECOND for it in "#i"] == near([5, 26])


@pytest.mark.parametrize(("held", "speed"), [(RIGHT, 5), (LEFT, 9)])
def test_a_wall_jump_has_its_own_push_and_height(held, speed):
    run = sliding(wall_push=5, wall_push_away=9, wall_jump_height=2)
    y = run.body.y
    assert run.hold(JUMP | held, 1).body.vx * A_SECOND == near(-speed)
    assert y - run.until(JUMP, at_the_top).body.y == near(2)


def test_a_wall_jump_adds_to_a_spring():
    run = Run("G...# " + "....# " * 14 + "...P# ###S#", wall_jump=True, spring_height=6, wall_jump_height=3)
    assert 16 - run.until(RIGHT, at_the_top).body.y == near(6)
    assert 16 - jumped(run).body.y == near(9, abs=0.1)


def test_a_ladder_is_climbed_at_its_speed_and_its_top_is_a_floor():
    run = Run("G.... ..H.. ..H.. ..H.. ..H.. .PH.. #####", climb_speed=3).until(RIGHT, lambda it: it.hero.body.x > 2)
    assert (run.hold(UP, 60).hold(0, 30).body.x, run.body.y) == near((2.5, 3))
    assert run.hold(UP, 60).hold(0, 30).body.y == 1
    assert run.hold(DOWN, 120).body.y == 6
    assert run.hold(UP, 20).hold(0, 1).hold(JUMP, 1).until(JUMP, at_the_top).body.y == near(5 - 4.3)


@pytest.mark.parametrize(
    ("floor", "settings", "passes"),
    [
        ("=", {}, True),
        ("=", {"climb": False}, False),
        ("#", {}, False),
        ("#", {"ladders_pass": "all_floors"}, True),
    ],
)
def test_ladders_pass_through_floors_both_ways(floor, settings, passes):
    run = Run(f"G.... ..... {floor * 5} ..H.. ..H.. .PH.. #####", **settings)
    run.until(RIGHT, lambda it: it.hero.body.x > 2).hold(UP, 90)
    assert (run.body.y == 2) == passes
    assert run.hold(DOWN, 90).body.y == 6


@pytest.mark.parametrize(("setting", "y"), [("one_ways", 4), ("no_floors", 1)])
def test_a_one_way_floor_can_close_a_ladder(setting, y):
    assert Run(".PG === .H. .H. ###", ladders_pass=setting).hold(DOWN, 60).body.y == y


def test_ladders_and_slopes_go_together():
    run = Run("........G ....H#### ....H#### ....H#### P([###### #########")
    run.until(RIGHT, lambda it: it.hero.body.x > 4.2)
    assert run.body.y == 4
    assert run.hold(UP, 60).hold(RIGHT, 60).end == "won"


@pytest.mark.parametrize(("taps", "speed"), [(1, 11.25), (3, 15), (9, 17.5)])
def test_taps_charge_a_spin_dash(taps, speed):
    run = Run(FLAT, spin=True, roll_friction=0).hold(DOWN, 2)
    for _ in range(taps):
        run.hold(DOWN | JUMP, 2).hold(DOWN, 2)
    assert (run.body.x, run.body.y) == (1.5, 10)
    assert run.hold(0, 10).body.vx * A_SECOND == near(speed)


@pytest.mark.parametrize(("spin", "end"), [(True, "playing"), (False, "walker")])
def test_a_roll_beats_an_enemy(spin, end):
    run = Run(course("M"), spin=spin).hold(RIGHT | SPRINT, 40).hold(DOWN | RIGHT, 40)
    assert (run.end, run.state.kills) == (end, spin)


@pytest.mark.parametrize(("momentum", "speed"), [(True, 13.3), (False, 6.8)])
def test_momentum_keeps_extra_speed(momentum, speed):
    assert Run(FLAT, momentum=momentum).hold(RIGHT | SPRINT, 30).hold(RIGHT, 30).body.vx * A_SECOND == near(speed)


def test_momentum_gains_downhill():
    hill = " ".join(["P.......G", *(("#" * n + "\\").ljust(9, ".") for n in range(2, 7)), "#" * 9])
    speeds = [
        Run(hill, momentum=it, slope_pull=10).until(RIGHT, lambda it: it.hero.body.y > 5.5).body.vx * A_SECOND
        for it in (False, True)
    ]
    assert speeds[0] == near(6.8) and speeds[1] > 9


@pytest.mark.parametrize(("own", "rise"), [(0, 4), (1, 6)])
def test_a_pickup_grants_one_more_air_jump(own, rise):
    run = Run(put(FLAT, 3, 9, "j"), jump_height=2, air_jumps=own)
    assert jumped(run, 4).rise == pytest.approx(rise - 2, abs=0.15)
    assert jumped(run.hold(0, 90).hold(RIGHT, 30), 4).rise == pytest.approx(rise, abs=0.15)


@pytest.mark.parametrize(
    ("glyph", "level", "script"),
    [
        ("d", "P?....G ###..##", [(RIGHT, 20), (DASH, 12), (RIGHT, 30)]),
        ("s", "P?~~~G ######", [(RIGHT, 120)]),
        ("c", '..##. P?""G #####', [(RIGHT | DOWN, 120)]),
        ("f", "P?. ==# ..# GG# ###", [(RIGHT, 12), (DOWN, 60)]),
        ("l", "....G P?### #####", [(RIGHT, 90)]),
        ("h", "..G ..H P?H ###", [(RIGHT, 40), (UP, 60)]),
        ("q", "P?........M.G #############", [(RIGHT | SPRINT, 30), (RIGHT | DOWN, 60)]),
        ("w", "GGG# " + "...# " * 6 + "P?.# ####", [(RIGHT, 40), (RIGHT | JUMP, 22), (RIGHT, 1), (JUMP, 30)]),
    ],
)
def test_a_pickup_grants_its_move(glyph, level, script):
    def wins(pickup):
        run = Run(level.replace("?", pickup), climb=False)
        for held, frames in script:
            run.hold(held, frames)
        return run.end == "won"

    assert wins(glyph) and not wins(".")


@pytest.mark.parametrize("seed", range(40))
def test_no_mix_of_moves_and_tiles_puts_the_player_inside_the_ground(seed):
    random = np.random.default_rng(seed)
    tiles = random.choice(list("." * 60 + "#" * 14 + "==HHH~~SiLNo%t$-T" + '/\\([m"b;z' * (seed % 2)), (14, 20))
    tiles[[0, -1]], tiles[4:7, 9], tiles[0, 0] = "#", list("..P"), "G"
    tiles[1, :2] = "#"
    settings = {"air_dash_directions": 8, "body_height": float(random.choice([0.6, 0.9, 1.8]))}
    for ability in ABILITIES:
        settings |= ability.turned_on if random.random() < 0.5 or ability.name == "swim" else {}
    run = Run(" ".join(map("".join, tiles)), **settings)
    for held in random.integers(0, 2 * DASH, 150):
        for _ in range(random.integers(1, 12)):
            x, y, height, edge = run.hold(held, 1).body.x, run.body.y, run.body.height, 0.001
            overlapped = tiles[
                int(y - height + edge) : int(y - edge) + 1, int(x - 0.375 + edge) : int(x + 0.375 - edge) + 1
            ]
            assert "#" not in overlapped, (x, y)
