"""The tiles, platforms and ways to win of `custom`, scripted, against their known outcomes."""

from functools import partial

import pytest

from engines.registry import GAMES
from engines.sideview.data import DASH, JUMP, LEFT, RIGHT, SPRINT
from tests.building import course, put
from tests.engines import scripting

pytestmark = pytest.mark.usefixtures("warm")

CUSTOM = GAMES["custom"]
Run = partial(scripting.Run, game=CUSTOM)
near = partial(pytest.approx, abs=0.05)
A_SECOND = 60
FLAT = course("_" * 30)  # the spawn is at x 1.5, and the ground at y 10
# A slope anywhere makes the whole level use the finer collisions.
with_and_without_shapes = pytest.mark.parametrize("corner", ["#", "/"])


def floored(glyph):
    return put(FLAT, 0, 10, glyph * 40)


def test_ice_scales_speeding_up_and_slowing_down():
    run = Run(floored("i"), ice_grip=0.1)
    assert run.hold(RIGHT, 60).body.vx * A_SECOND == near(4.2)
    assert run.hold(0, 30).body.vx * A_SECOND == near(4.2 - 2.75)


@pytest.mark.parametrize(("belt", "across"), [("N", 1), ("L", -1)])
def test_a_conveyor_carries_only_whoever_stands_on_it(belt, across):
    run = Run(floored(belt), conveyor_speed=2)
    x = run.body.x
    assert run.hold(0, 30).body.x - x == near(across)
    assert run.hold(JUMP, 20).body.x - x == near(across)


@pytest.mark.parametrize(("swim", "end"), [(False, "water"), (True, "won")])
def test_water_drowns_whoever_cannot_swim(swim, end):
    assert Run("P.~~.G ######", swim=swim).hold(RIGHT, 120).end == end


SPIKED = {  # what to hold, and how far the spikes' side of the tile is from the body
    "{": ("GP..{# ######", RIGHT, lambda body: 5 - body.x - body.half_width),
    "}": ("#}..PG ######", LEFT, lambda body: body.x - body.half_width - 1),
    "v": ("## v. .. PG ##", JUMP, lambda body: body.y - body.height - 1),
    "A": ("PG .. A. ##", 0, lambda body: 3 - body.y),
}


@pytest.mark.parametrize("depth", [0.25, 0.75])
@pytest.mark.parametrize("glyph", SPIKED)
def test_spikes_fill_their_depth_of_one_side(glyph, depth):
    level, held, gap = SPIKED[glyph]
    run = Run(level, spike_depth=depth, walk_speed=2, fall_cap=2, time_to_apex=2, jump_height=3).hold(held, 200)
    assert (run.end, gap(run.body)) == ("spikes", near(depth - 0.01))


@pytest.mark.parametrize(("spare", "end"), [(False, "spikes"), (True, "won")])
def test_spikes_can_spare_a_player_who_moves_away_from_them(spare, end):
    assert Run("P.}.G #####", spikes_spare_retreat=spare).hold(RIGHT, 60).end == end
    assert Run("P.{.G #####", spikes_spare_retreat=spare).hold(RIGHT, 60).end == "spikes"


@pytest.mark.parametrize(("block", "frames"), [("t", 90), ("u", 30)])
def test_timed_blocks_keep_their_beat(block, frames):
    run = Run(f"P.G {block}.. ... ###", block_period=2, block_share=0.75)
    assert run.until(0, lambda it: not it.hero.body.grounded).state.clock == pytest.approx(frames, abs=1)
    assert run.hold(0, 35).hold(JUMP, 10).body.y == near(2.9, abs=0.5)  # it is back, and stops a jump


@with_and_without_shapes
def test_a_block_that_appears_around_the_player_does_not_hold_it(corner):
    assert Run(f"###### P-$..G #####{corner}").hold(RIGHT, 90).end == "won"
    run = Run(f"###### Pu...G #####{corner}", block_share=0.5).hold(RIGHT, 12).hold(0, 90)
    assert run.hold(RIGHT, 60).end == "won"


@pytest.mark.parametrize("key", ".k135")
@pytest.mark.parametrize("door", "D246")
def test_a_key_opens_every_door_of_its_colour_and_no_other(key, door):
    run = Run(f"P{key}.{door}.{door}G #######").hold(RIGHT, 90)
    assert (run.end == "won") == (key + door in ("kD", "12", "34", "56"))


@pytest.mark.parametrize(
    ("row", "end"), [("..+", "playing"), ("$.+", "won"), ("..-", "won"), ("$.-", "playing"), ("$.$.+", "playing")]
)
def test_a_switch_swaps_the_blocks_each_time_it_is_entered(row, end):
    assert Run(f"P{row}G ###{'#' * (len(row) - 1)}").hold(RIGHT, 90).end == end


def test_a_teleporter_leads_to_its_twin_and_back_only_after_it_is_left():
    run = Run("P.T.7#7..T..#G ##############").until(RIGHT, lambda it: it.hero.body.x > 5)
    assert run.hold(0, 30).body.x == 9.5
    assert run.hold(RIGHT, 20).until(LEFT, lambda it: it.hero.body.x < 5).body.x == 2.5


@pytest.mark.parametrize(("row", "end"), [("T#T.T#T", "won"), ("T#7.7#T", "won"), ("T#7.8#9", "playing")])
def test_teleporters_pair_by_colour_from_the_left(row, end):
    assert Run(f"P{row}G #########").hold(RIGHT, 120).end == end


def test_the_last_checkpoint_touched_is_where_a_person_starts_again():
    run = Run("P.!..!.^G #########")
    assert CUSTOM.restart_cell(run.state, run.env.world) == (0, 0)
    assert CUSTOM.restart_cell(run.hold(RIGHT, 25).state, run.env.world) == (2, 0)
    assert (CUSTOM.restart_cell(run.hold(RIGHT, 90).state, run.env.world), run.end) == ((5, 0), "spikes")


@pytest.mark.parametrize(("regrow_time", "y"), [(0, 4), (1, 1)])
def test_a_crumbled_block_can_grow_back(regrow_time, y):
    run = Run("P...G %.... ..... ..... #####", crumble_time=0.25, regrow_time=regrow_time)
    assert run.hold(0, 12).body.y == 1
    assert run.hold(0, 80).body.y == 4
    run.hold(RIGHT, 14).hold(0, 20).hold(JUMP, 14)
    assert run.until(JUMP | LEFT, lambda it: it.hero.body.grounded).body.y == y


def test_a_block_waits_to_grow_back_until_the_player_has_left():
    run = Run("P..G %... ####", crumble_time=0.1, regrow_time=0.5).hold(0, 120)
    assert run.state.regrowing_count == 1
    assert run.hold(RIGHT, 20).state.regrowing_count == 0


@pytest.mark.parametrize(("glyph", "y"), [("m", 1.5), ("_", 1.75), ('"', 1), ("'", 1), ("b", 1), ("p", 1), (";", 1)])
def test_a_part_of_a_tile_holds_at_its_own_top(glyph, y):
    assert Run(f".P.G .{glyph}.. ####").hold(0, 30).body.y == y


@pytest.mark.parametrize(("glyph", "underside"), [("#", 1), ('"', 0.5), ("'", 0.25)])
def test_a_part_of_a_tile_stops_a_jump_at_its_own_underside(glyph, underside):
    assert Run(f"{glyph}.. ... P.G ###").hold(JUMP, 30).rise == near(3 - 0.9 - underside)


@pytest.mark.parametrize(("glyph", "side"), [("b", 3), ("p", 3.5), (";", 3.375)])
def test_a_part_of_a_tile_stops_a_walk_at_its_own_side(glyph, side):
    assert Run(f"P..{glyph}.G ######").hold(RIGHT, 60).body.x == pytest.approx(side - 0.375, abs=0.02)


def test_half_a_tile_is_a_step_and_a_low_spring_throws_whoever_walks_onto_it():
    assert Run("P._m#G ######").hold(RIGHT, 60).end == "won"
    assert Run(put(FLAT, 3, 9, "z"), spring_height=5).hold(RIGHT, 50).rise == near(5.5)


def riding(**platform):
    path = {"start": (0, 5), "via": ((4, 5),), "end": (4, 2), "width": 2, "speed": 4}
    return Run(put(put(FLAT, 1, 9, "."), 0, 4, "P"), platforms=[path | platform])


@pytest.mark.parametrize(
    ("at_the_end", "frames", "place"),
    [
        ("turn_back", 60, (4.5, 5)),
        ("turn_back", 104, (4.5, 2.07)),
        ("turn_back", 150, (4.5, 5)),
        ("turn_back", 210, (0.5, 5)),
        ("loop", 135, (2.9, 3.2)),
        ("loop", 180, (0.5, 5)),
        ("restart", 104, (4.5, 2.07)),
        ("restart", 150, (4.5, 10)),
    ],
)
def test_a_platform_carries_the_player_along_its_path(at_the_end, frames, place):
    body = riding(at_the_end=at_the_end).hold(0, frames - 2).body
    assert (body.x, body.y) == pytest.approx(place, abs=0.1)


def test_a_phase_starts_a_platform_part_of_the_way_round():
    assert riding(phase=0.5).hold(0, 40).body.y == 10
    body = riding(start=(4, 2), end=(0, 5), phase=0.5).hold(0, 58).body
    assert (body.x, body.y) == pytest.approx((4.5, 5), abs=0.1)


FAST = {"run_speed": 120, "acceleration": 7200, "air_dashes": 1, "air_dash_distance": 32, "air_dash_time": 0.1}


@with_and_without_shapes
@pytest.mark.parametrize("held", [RIGHT | SPRINT, DASH])
@pytest.mark.parametrize("column", range(12, 16))
def test_no_speed_across_skips_a_tile(corner, held, column):
    def meeting(glyph):
        return Run(put(put(FLAT, column, 9, glyph), 0, 18, corner), **FAST).hold(held, 10)

    assert meeting("#").body.x == column - 0.375
    assert (meeting("G").end, meeting("^").end, meeting("C").state.pickups) == ("won", "spikes", 1)


@with_and_without_shapes
@pytest.mark.parametrize("depth", range(30, 33))
def test_no_fall_skips_a_tile(corner, depth):
    def meeting(glyph):
        level = "P.G " + "... " * depth + f"{glyph}.. " + "... " * 6 + f"##{corner}"
        return Run(level, fall_cap=180, time_to_apex=0.1, fall_gravity=5).hold(0, 40)

    assert [meeting(floor).body.y for floor in "#="] == [depth + 1] * 2
    assert (meeting("G").end, meeting("^").end) == ("won", "spikes")


@with_and_without_shapes
def test_no_jump_passes_through_a_ceiling(corner):
    run = Run("#.. " + "... " * 9 + f"P.G ##{corner}", jump_height=16, time_to_apex=0.2)
    assert run.hold(JUMP, 30).rise == near(11 - 1.9)


@pytest.mark.parametrize(
    ("win", "row", "won_at"),
    [
        ("goal", "C.G.C", 3),
        ("collect_all", "C.G.C", 5),
        ("collect_all", "C.0.&.k", 5),
        ("collect_all_then_goal", "C.G.C.G", 7),
        ("collect_all_then_goal", "C.G.C", None),
        ("defeat_all", "G.M", None),
    ],
)
def test_a_level_is_won_as_its_setting_says(win, row, won_at):
    run = Run(f"P{row}. ##{'#' * len(row)}", win=win).hold(RIGHT, 120)
    assert (round(run.body.x) if run.end == "won" else None) == won_at
