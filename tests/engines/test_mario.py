"""Each mechanic, scripted, against its known outcome."""

import numpy as np
import pytest

from engines.sideview.data import FIRE, JUMP, LEFT, RIGHT, SPRINT
from engines.sideview.engine_state import ARMOURED, BARE, FIERY
from levels.errors import InputError
from tests.building import MARIO, course, env
from tests.engines.scripting import Run

pytestmark = pytest.mark.usefixtures("warm")


def can_cross(obstacle, run):
    """With the best take-off frame."""
    text = course(obstacle)
    return any(
        Run(text).hold(run, frames).hold(run | JUMP, 60).hold(run, 200).end == "won" for frames in range(30, 125)
    )


@pytest.mark.parametrize(("obstacle", "run", "is_crossed"), [
    ("44", RIGHT, True), ("55", RIGHT | SPRINT, False),
    (" " * 5, RIGHT, True), (" " * 6, RIGHT, False),
    (" " * 10, RIGHT | SPRINT, True), (" " * 12, RIGHT | SPRINT, False),
])  # fmt: skip
def test_the_default_jump(obstacle, run, is_crossed):
    assert can_cross(obstacle, run) == is_crossed


def test_the_physics_panel_measures_the_same(warm):
    assert [value for _, value in MARIO.abilities(MARIO.settings())] == ["4 tiles", "5 tiles", "10 tiles"]
    assert MARIO.abilities(MARIO.settings(jump_height=6.5))[0] == ("Highest ledge", "6 tiles")


def test_speed_builds_up_to_the_settings():
    run = Run(course("_" * 40)).hold(RIGHT, 3)
    assert run.body.vx * 60 == pytest.approx(42 * 3 / 60)
    assert run.hold(RIGHT, 30).body.vx * 60 == pytest.approx(6.8)
    assert run.hold(RIGHT | SPRINT, 30).body.vx * 60 == pytest.approx(13.3)
    assert run.hold(0, 30).body.vx == 0


@pytest.mark.parametrize("height", [2, 4.3, 7])
def test_a_held_jump_rises_as_set_and_a_tap_far_less(height):
    assert Run(course(), jump_height=height).hold(JUMP, 60).rise == pytest.approx(height, abs=0.01)
    assert Run(course(), jump_height=height).hold(JUMP, 1).hold(0, 60).rise < height / 3


@pytest.mark.parametrize(("late", "jumps"), [(4, True), (5, False)])
def test_coyote_time(late, jumps):
    run = Run(course(" " * 8)).until(RIGHT, lambda state: not state.hero.body.grounded).hold(RIGHT, late)
    assert (run.hold(JUMP, 1).body.vy < 0) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(6, True), (7, False)])
def test_jump_buffer(early, jumps):
    flight = Run(course()).hold(JUMP, 30).until(0, lambda state: state.hero.body.grounded).state.frame - 2
    run = Run(course()).hold(JUMP, 30).hold(0, flight - 30 - early).hold(JUMP, early + 2)
    assert (run.body.vy < 0) == jumps


def test_holding_jump_does_not_repeat_it():
    assert Run(course()).hold(JUMP, 70).body.grounded


def test_a_one_way_platform_holds_only_from_above():
    assert Run("..G =.. ... P.. ###").hold(JUMP, 60).body.y == 1
    assert Run("..G #.. ... P.. ###").hold(JUMP, 60).body.y == 4


def test_a_spring_throws_as_set_whether_or_not_jump_is_held():
    run = Run("P.G S##", spring_height=6).hold(0, 60)
    assert run.rise + (1 - 0.45 - run.trace[1][1]) == pytest.approx(6, abs=0.01)


@pytest.mark.parametrize(
    ("obstacle", "cause"), [("^", "spikes"), ("   ", "pit"), ("E", "walker"), ("k", "shellback"), ("y", "spiky")]
)
def test_walking_into_trouble(obstacle, cause):
    assert Run(course(obstacle)).hold(RIGHT, 300).end == cause


def test_dying_in_the_goal_is_no_win():
    assert Run("P.. ... ... ... G.. ^.. #..", body_height=3).hold(0, 60).end == "won"
    assert Run(".G P^ ##", body_height=2).hold(RIGHT, 60).end == "spikes"


def test_coins_and_coin_blocks_pay_once():
    assert Run(course("C_C")).hold(RIGHT, 135).hold(LEFT, 60).state.pickups == 2
    assert Run("?.G ... P.. ###").hold(JUMP, 20).hold(0, 20).hold(JUMP, 20).state.pickups == 1


def test_a_hidden_block_is_air_until_hit_from_below():
    assert Run("P.G I.. ... ###").hold(0, 40).body.y == 3
    run = Run("..G I.. ... P.. ###").hold(JUMP, 40)
    assert (run.state.pickups, run.rise < 2) == (1, True)


def powered(block, rest="......"):
    """The block has a lid, so its item is granted at once."""
    return Run(f"#.......G {block}.R...... ......... P..{rest} #########").hold(JUMP, 10).hold(0, 20)


def test_only_armour_breaks_bricks():
    for block, breaks in (("?", False), ("<", True)):
        run = powered(block).until(RIGHT, lambda state: state.x > 2.1).hold(0, 10)
        run.hold(JUMP, 10).hold(0, 20).hold(JUMP, 25)
        assert (run.rise > 3) == breaks


def test_an_item_comes_out_of_its_block_and_can_be_caught():
    run = Run("........G <........ ......... P...#.... #########").hold(JUMP, 10).hold(0, 10)
    assert (run.state.power, run.state.actor_count) == (BARE, 1)
    assert run.hold(0, 200).state.power == ARMOURED


def test_armour_takes_one_hit_and_gives_time_to_get_away():
    run = powered("<", "....E#").until(0, lambda state: state.power == BARE)
    assert run.hold(0, 100).end == "playing"
    assert run.hold(0, 600).end == "walker"


def test_fireballs_need_the_flame_and_defeat_even_a_spiky():
    assert powered("<", "....y#").hold(FIRE, 60).state.kills == 0
    run = powered("F", "....y#").hold(FIRE, 60)
    assert (run.state.power, run.state.kills) == (FIERY, 1)


def test_a_star_defeats_enemies_but_not_spikes():
    run = powered(">", "..y.^.").hold(RIGHT, 120)
    assert (run.state.kills, run.end) == (1, "spikes")


def dropped_on(enemy):
    return Run(f"#P#G #.## #.## #{enemy}## ####")


def test_a_stomp_defeats_a_walker_and_bounces():
    run = dropped_on("E").until(0, lambda state: state.kills)
    assert (run.end, run.body.vy < 0) == ("playing", True)
    assert dropped_on("y").hold(0, 60).end == "spiky"


def test_wings_take_a_stomp_of_their_own():
    run = dropped_on("W").until(0, lambda state: state.hero.body.vy < 0)
    assert run.state.kills == 0
    assert run.hold(0, 120).state.kills == 1


def test_a_kicked_shell_clears_enemies_and_comes_back():
    run = Run("#P.........G #........... #........... #.k......E.# ############").hold(0, 400)
    assert (run.state.kills, run.end) == (1, "shell")


def test_only_a_wary_shellback_turns_at_a_ledge():
    assert Run("P......rG ##...####").hold(0, 400).state.actor_count == 1
    assert Run("P......kG ##...####").hold(0, 400).state.actor_count == 0


def test_a_flyer_bobs_about_its_home():
    run, heights = Run("....G ..... ...K. ..... P.... #####"), []
    for _ in range(150):
        heights.append(run.hold(0, 1).state.actors[0].body.y)
    assert (min(heights), max(heights)) == pytest.approx((1.8, 4.2), abs=0.01)


def test_a_cannon_fires_unless_the_hero_is_beside_it():
    assert Run("P......BG #########").hold(0, 200).end == "cannonball"
    assert Run("PBG ###").hold(0, 400).end == "playing"


def test_a_biter_comes_out_only_when_the_hero_is_not_near():
    assert Run("P.G T## |##").hold(0, 400).end == "playing"
    run = Run("P.....G ####T## ####|##").hold(0, 90)
    assert run.hold(RIGHT, 60).end == "biter"


@pytest.mark.parametrize(("end", "wanted"), [((6, 3), (6.5, 3)), ((0, 9), (0.5, 9)), ((0, 1), (0.5, 1))])
def test_a_moving_platform_carries_its_rider(end, wanted):
    frames = int(np.hypot(end[0], end[1] - 3) / 2 * 60)
    run = Run(".........G .......... P.........", platforms=[{"start": (0, 3), "end": end, "speed": 2}]).hold(
        0, frames - 2
    )
    assert (run.body.x, run.body.y) == pytest.approx(wanted, abs=0.05)
    assert run.body.grounded


def test_with_too_many_enemies_the_nearest_still_act_and_it_is_reported():
    crowd = " ".join(["y" * 11 + "...", "#" * 11 + "..."] * 3)
    run = Run(f"{crowd} G.......P...E. ##############").hold(0, 200)
    assert (run.state.crowded, run.end) == (True, "walker")


def test_a_spawn_with_no_room_for_the_body_is_refused():
    with pytest.raises(InputError, match="2:1: the player does not fit"):
        env("#.. P.G ###", body_height=1.5)
