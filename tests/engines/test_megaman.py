"""Each mechanic of `megaman`, scripted, against its known outcome."""

from functools import partial

import numpy as np
import pytest

from engines.registry import GAMES
from engines.sideview.actors.kinds import BAT, BOSS, NUMBERS
from engines.sideview.data import DOWN, FIRE, JUMP, LEFT, RIGHT, UP
from evolution.routes.solver import solve
from levels.errors import InputError
from tests.building import course, env, prober
from tests.engines import scripting

pytestmark = pytest.mark.usefixtures("warm")

MEGAMAN = GAMES["megaman"]
Run = partial(scripting.Run, game=MEGAMAN)
A_SECOND = 60
TOWER = """
    .......G
    ##H#####
    ..H.....
    ..H.....
    ==H==...
    ..H.....
    ..H.....
    ..H.....
    ..H.....
    P.H.....
    ########
"""
ARENA = "#................# " * 6 + "#P.G...........X.# ##################"


def at_the_ladder():
    return Run(TOWER).until(RIGHT, lambda it: it.x > 2.1)


def tap_fire(run, times, every=10):
    for _ in range(times):
        run.hold(FIRE, 1).hold(0, every - 1)
    return run


def actors(run, kind):
    return [actor for actor in run.state.actors[: run.state.actor_count] if actor.kind == kind]


def test_up_grabs_a_ladder_by_its_middle_and_climbs_at_its_speed():
    run = at_the_ladder().hold(UP, 30)
    assert (run.body.x, 10 - run.body.y) == (2.5, pytest.approx(5.938 / 2))
    assert run.hold(0, 60).body.y == pytest.approx(10 - 5.938 / 2)


def test_a_ladder_leads_through_floors_and_its_top_is_one():
    run = at_the_ladder().hold(UP, 120)
    assert (run.body.y, run.body.grounded) == (1, True)
    assert run.hold(DOWN, 120).body.y == 10
    assert run.hold(UP, 120).hold(RIGHT, 60).end == "won"


def test_a_floor_is_unbroken_where_a_ladder_passes_through():
    assert Run("..H..G P.H..G ==H=== ..H...").hold(RIGHT, 60).end == "won"


def test_a_jump_or_a_step_leaves_a_ladder():
    assert at_the_ladder().hold(UP, 20).hold(RIGHT, 40).body.y == 10
    run = at_the_ladder().hold(UP, 10)
    start = run.body.y
    assert start - run.hold(JUMP, 22).body.y == pytest.approx(3.12, abs=0.05)
    assert at_the_ladder().hold(UP, 20).hold(RIGHT, 4).hold(RIGHT | JUMP, 1).body.vy < 0


def test_a_step_off_a_ladder_carries_none_of_the_climb():
    run = at_the_ladder().hold(UP, 20)
    assert run.hold(RIGHT, 1).body.vy > 0


def test_a_ladder_can_be_caught_in_the_air():
    text = "....H..G ....H... ....H... P....... ##.....#"
    assert Run(text).hold(RIGHT, 8).hold(RIGHT | JUMP | UP, 25).hold(0, 90).end == "playing"
    assert Run(text).hold(RIGHT, 8).hold(RIGHT | JUMP, 25).hold(0, 90).end == "pit"


def test_holding_jump_repeats_it():
    assert Run(course("")).hold(JUMP, 66).body.y < 8


def test_shots_fly_at_their_speed_three_at_a_time_and_each_needs_a_press():
    run = Run(course("")).hold(FIRE, 20)
    assert (run.state.shot_count, run.state.shots[0].body.x - run.body.x) == (1, pytest.approx(23.75 / 3))
    assert tap_fire(Run(course(""), shot_speed=5), 6).state.shot_count == 3


def test_a_press_during_the_cooldown_fires_when_it_ends():
    run = Run(course("")).hold(FIRE, 1).hold(0, 3).hold(FIRE, 1).hold(0, 5)
    assert (run.state.shot_count, run.hold(0, 1).state.shot_count) == (1, 2)


@pytest.mark.parametrize(("enemy", "shots"), [("M", 2), ("B", 1)])
def test_shots_that_an_enemy_takes(enemy, shots):
    text = f"P......{enemy}...G ############"
    assert [tap_fire(Run(text), count).hold(0, 20).state.kills for count in (shots - 1, shots)] == [0, 1]


def test_walls_stop_shots():
    assert tap_fire(Run("P..#...M...G ############"), 4).state.kills == 0


def test_a_gunner_keeps_to_its_floor_and_fires_every_78_frames():
    run, fired = Run("P.......M...G ##.....###..#", health=999), []
    for _ in range(400):
        fired += [run.state.frame for shot in actors(run.hold(0, 1), NUMBERS["enemy_shot"]) if shot.timer == 0]
        assert 7 < run.state.actors[0].body.x < 10
    assert set(np.diff(fired)) == {78}
    assert run.state.health == 999 - 4 * len([frame for frame in fired if frame < 360])


def test_a_bat_flies_to_and_fro_and_bobs():
    run = Run("........B........ ................. P...............G #################")
    x, y = zip(*((actors(run.hold(0, 1), BAT)[0].body.x, run.state.actors[0].body.y) for _ in range(400)), strict=True)
    assert (min(x), max(x), max(y) - min(y)) == pytest.approx((4.5, 12.5, 10 / 32), abs=0.06)


def test_a_touch_costs_4_then_nothing_for_45_frames_and_the_seventh_kills():
    run, healths = Run("#PB#G #####"), [28]
    for _ in range(300):
        run.state.actors[0].body.x = run.body.x
        healths.append(run.hold(0, 1).state.health)
    losses = -np.diff(healths)
    assert (losses[losses > 0].tolist(), min(np.diff(np.flatnonzero(losses)))) == ([4] * 7, 45)
    assert (run.end, run.state.harm) == ("bat", pytest.approx(1))


def test_energy_heals_up_to_full():
    run = Run(course("C_C"))
    run.state.health = 16
    assert run.until(RIGHT, lambda it: it.pickups == 1).state.health == 24
    assert run.hold(RIGHT, 30).state.health == 28


@pytest.mark.parametrize(("glyph", "cause"), [("^", "spikes"), ("O", "pit")])
def test_deadly_tiles_kill_at_full_health(glyph, cause):
    assert Run(course(glyph)).hold(RIGHT, 200).end == cause


def test_the_goal_does_not_count_while_there_is_a_boss():
    assert Run(ARENA).hold(RIGHT, 30).end == "playing"


def test_the_boss_chases_jumps_and_kills():
    run = Run(ARENA).hold(RIGHT, 20)
    heights = [actors(run.hold(0, 1), BOSS)[0].body.y for _ in range(150)]
    assert max(heights) - min(heights) == pytest.approx(3, abs=0.2)
    assert run.hold(0, 900).end in ("boss", "shot")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("########## ......#..# P.....#X.# ##########", (7.8125, 3)),
        (".......... ......#### P.....#.X# ##########", (8.5, 3)),
        ("......#X.. " + "......#... " * 10 + "P.....#... ##########", (7.8125, 12)),
        ("P......X.. ###......#", (7.5, 1)),
    ],
    ids=["against a wall", "wedged in", "in the air beside a wall", "over nothing"],
)
def test_a_boss_stays_in_its_space_however_it_is_drawn(text, place):
    body = actors(Run(text).hold(0, 170), BOSS)[0].body
    assert (body.x, body.y) == pytest.approx(place, abs=0.06)


def test_a_thin_players_shots_do_not_pass_through_walls():
    run = Run("P..#.B...G ##########", body_width=0.25).hold(RIGHT, 40)
    assert tap_fire(run, 20).state.kills == 0


def test_a_boss_that_sticks_out_of_its_wall_is_not_ruled_out():
    stuck = env("########## P.......## ########X# ##########", game=MEGAMAN)
    assert MEGAMAN.bounds(stuck.world, stuck.spawn).can_win


def test_a_second_boss_is_refused():
    with pytest.raises(InputError, match="second boss; the first is at line 1, column 1"):
        env("X...P...X #########", game=MEGAMAN)


def test_the_last_of_24_hits_on_the_boss_wins():
    run = Run(ARENA, health=999).hold(RIGHT, 20)
    assert run.state.objectives == 24
    while run.end == "playing":
        toward = RIGHT if actors(run, BOSS)[0].body.x > run.body.x else LEFT
        before = int(run.state.objectives)
        run.hold(toward | FIRE, 1).hold(0, 9)
    assert (run.end, before, run.state.objectives) == ("won", 1, 0)


def test_verdicts(context):
    def verdict(text):
        return solve(env(text, game=MEGAMAN), 1_000_000, context).verdict

    assert [verdict(TOWER), verdict(TOWER.replace("H", "."))] == ["beatable", "no-route"]
    walled_off = "################## " + ARENA.replace("#.......", "#......#").replace("G....", "G...#")
    assert [verdict(ARENA), verdict(walled_off)] == ["beatable", "no-route"]


@pytest.mark.parametrize("text", [TOWER, ARENA], ids=["ladders", "boss"])
def test_personas_climb_and_shoot(context, text):
    assert prober(context, "experienced").probe(env(text, game=MEGAMAN)).personas["experienced"].clear_rate > 0.8
