"""The enemies that a project adds to `custom`, scripted, against their known outcomes."""

from functools import partial

import pytest

from engines.registry import GAMES
from engines.sideview.data import DASH, DOWN, FIRE, JUMP, RIGHT, SPRINT
from engines.sideview.presets.custom import OWN_ENEMY_GLYPHS
from tests.engines import scripting

pytestmark = pytest.mark.usefixtures("warm")

near = partial(pytest.approx, abs=0.1)
HALL = "G................... P.........@......... ####################"  # the enemy is at x 10.5
SHELF = "G............. .......@...... P....#####.... ##############"
OVERHEAD = "G.P.. ..... ..... ..@.. #####"


def meet(level, settings=None, **enemy):
    """`@` is the enemy."""
    enemies = {"imp": enemy}
    game = GAMES["custom"].for_settings({"enemies": enemies})
    return scripting.Run(level.replace("@", OWN_ENEMY_GLYPHS[0]), game=game, enemies=enemies, **settings or {})


def imp(run):
    return run.state.actors[0].body


def track(run, frames):
    """Its xs and its ys."""
    return tuple(zip(*((imp(run.hold(0, 1)).x, imp(run).y) for _ in range(frames)), strict=True))


def test_a_walker_sets_off_toward_the_player_at_its_speed():
    run = meet(HALL, behaviour="walk", speed=3)
    assert imp(run.hold(0, 58)).x == near(7.5)
    assert run.hold(0, 200).end == "imp"


@pytest.mark.parametrize("behaviour", ["walk", "hop"])
def test_it_keeps_to_its_floor_unless_told_otherwise(behaviour):
    xs, ys = track(meet(SHELF, behaviour=behaviour), 400)
    assert (min(xs), max(xs), max(ys)) == (near(5.3, abs=0.2), near(9.7, abs=0.2), 2)
    assert max(track(meet(SHELF, behaviour=behaviour, turns_at_ledges=False), 120)[1]) == 3


def test_a_hopper_hops_its_height():
    assert 2 - min(track(meet(HALL, behaviour="hop", hop_height=3), 60)[1]) == near(3, abs=0.15)


def test_a_flier_goes_round_its_path():
    xs, ys = track(meet(HALL, behaviour="fly", path=[[4, 0], [4, -3]], speed=4), 180)
    places = [value for frame in (60, 105, 180) for value in (xs[frame - 3], ys[frame - 3])]
    assert places == near([14.5, 2, 14.5, -1, 10.5, 2])


@pytest.mark.parametrize(
    ("level", "flies", "end"),
    [
        ("G......... P........@ ##########", False, "imp"),
        ("G......... P........@ ####...###", False, "playing"),
        ("G........@ P......... ####...###", True, "imp"),
        ("G...#....@ P...#..... ##########", True, "playing"),
        ("G......... P../#\\...@ ##########", False, "imp"),
    ],
)
def test_a_chaser_comes_for_the_player_by_the_ways_open_to_it(level, flies, end):
    assert meet(level, behaviour="chase", flies=flies).hold(0, 400).end == end


def test_a_chaser_turns_when_the_player_gets_past():
    run = meet(HALL, behaviour="chase").hold(RIGHT, 50).hold(RIGHT | JUMP, 45)
    assert (run.end, run.state.actors[0].facing) == ("playing", 1)


@pytest.mark.parametrize("enemy", [{"behaviour": "shoot"}, {"behaviour": "stay", "reload_time": 1.5}])
def test_a_shooter_fires_after_its_reload_time(enemy):
    run = meet(HALL, {"enemy_shot_speed": 10}, **enemy).hold(0, 300)
    assert (run.end, imp(run).x, run.state.frame) == ("shot", 10.5, pytest.approx(90 + 57, abs=3))


def test_a_wall_stops_its_shots():
    assert meet("G........ P..#....@ #########", behaviour="shoot").hold(0, 300).end == "playing"


@pytest.mark.parametrize("width", [0.25, 2])
def test_it_hurts_across_its_width(width):
    run = meet(HALL, {"walk_speed": 3}, behaviour="stay", width=width).hold(RIGHT, 300)
    assert (run.end, run.body.x) == ("imp", near(10.5 - width / 2 - 0.375))


@pytest.mark.parametrize("height", [0.25, 2])
def test_it_hurts_up_to_its_height(height):
    run = meet(OVERHEAD, {"fall_cap": 3}, behaviour="stay", height=height, beaten_by=[]).hold(0, 120)
    assert (run.end, run.body.y) == ("imp", near(4 - height))


@pytest.mark.parametrize("corner", "#/")
@pytest.mark.parametrize("enemy", [{"behaviour": "walk"}, {"behaviour": "hop"}, {"behaviour": "chase", "flies": True}])
def test_a_wide_one_drawn_beside_a_wall_stays_on_its_side(enemy, corner):
    level = "G..#...... " + "...#...... " * 3 + f"P..#@..... ########## #########{corner}"
    assert min(track(meet(level, width=2, **enemy), 200)[0]) == near(5)


ATTACKS = {
    "stomp": lambda **enemy: meet(OVERHEAD, **enemy).hold(0, 30),
    "shot": lambda **enemy: meet(HALL, {"gun": True}, **enemy).hold(FIRE, 40),
    "roll": lambda **enemy: meet(HALL, {"spin": True}, **enemy).hold(RIGHT | SPRINT, 30).hold(DOWN, 40),
    "dash": lambda **enemy: meet(HALL, {"air_dashes": 1, "air_dash_distance": 12}, **enemy).hold(DASH, 20),
}


@pytest.mark.parametrize("weakness", ATTACKS)
@pytest.mark.parametrize("attack", ATTACKS)
def test_only_what_it_is_beaten_by_beats_it(attack, weakness):
    run = ATTACKS[attack](behaviour="stay", beaten_by=[weakness])
    is_beaten = attack == weakness
    assert (run.state.kills, run.end) == (is_beaten, "playing" if is_beaten or attack == "shot" else "imp")


def test_it_takes_a_hit_for_each_of_its_health():
    run, kills = meet(HALL, {"gun": True}, behaviour="stay", health=3), []
    for _ in range(3):
        kills.append(run.hold(FIRE, 1).hold(0, 40).state.kills)
    assert kills == [0, 0, 1]
    run = meet(OVERHEAD, behaviour="stay", health=3).hold(0, 200)
    assert (run.state.kills, run.end) == (1, "playing")


def test_its_damage_comes_off_the_players_health_once_in_each_safe_time():
    run = meet("G.... P@... #####", {"health": 5, "safe_time": 1}, behaviour="stay", damage=2).hold(RIGHT, 8)
    assert [run.state.health, run.hold(0, 62).state.health, run.hold(0, 62).end] == [3, 1, "imp"]


def test_defeat_all_is_won_with_the_last_one_that_can_be_beaten():
    run = meet("P...M..M..@ ###########", {"gun": True, "win": "defeat_all"}, behaviour="stay", beaten_by=[])
    assert [run.hold(FIRE, 1).hold(0, 40).end for _ in range(2)] == ["playing", "won"]
