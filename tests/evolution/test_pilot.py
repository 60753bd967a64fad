"""The pilot: a persona that loses its way finds it again, and any mix of moves is played without training."""

from dataclasses import replace

import numpy as np
import pytest

from engines.registry import GAMES
from engines.sideview.data import JUMP
from engines.state import STALL
from evolution.results.replay import Replay
from evolution.routes.evaluator import Architecture, Evaluator, episodes_from, persona_limits
from evolution.routes.habits import habits_of
from evolution.routes.planning import RoutePlanner
from evolution.routes.pretrained import pretrained_policy
from evolution.routes.scenarios import STALL_FRAMES
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS
from tests.building import course, env, prober

SIDE_VIEW = [name for name, game in GAMES.items() if game.is_side_view]
CUSTOM = GAMES["custom"]
CAREFUL = Persona(timing_error_ms=50, never=("sprint",))
CHUTES = """
    ##############  #............#  #............#  #............#  #.P......##..#  ###########.##  #............#
    #............#  #............#  #......#.....#  ##.###########  #............#  #............#  #...........G#
    ##############"""


def play_with_no_network(level, persona, recovers=True):
    """All weights are 0, so that only the pilot ever presses a button."""
    game = level.route_game
    survey = game.survey(level.world, level.spawn)
    route = RoutePlanner(level, survey, Persona()).route()
    architecture, ends = Architecture.for_routes(game), persona_limits(level, STALL_FRAMES, recovers=recovers)
    evaluator = Evaluator(level, route.waypoints, architecture, habits_of(persona, game), ends, guide=survey.guide)
    starts = episodes_from(level.starts(range(12)), route.entrance)
    return evaluator.evaluate(np.zeros((1, architecture.weight_count), np.float32), starts, logged=True)


@pytest.mark.parametrize("name", SIDE_VIEW)
def test_the_pilot_alone_finishes_a_safe_room_and_its_replays_win(name):
    level = env(CHUTES, game=GAMES[name], time_limit=300)
    episodes, presses, _ = play_with_no_network(level, CAREFUL)
    assert episodes["won"].all()
    assert all(Replay.logged(episode, presses).wins(level) for episode in episodes[episodes["won"]])
    assert not (presses["action"] & level.game.bits_of(["sprint"])).any()
    if not level.route_game.is_piloted:
        assert (play_with_no_network(level, CAREFUL, recovers=False).episodes["cause"] == STALL).all()


def test_a_take_off_that_a_wall_comes_before_is_made_from_the_wall():
    """Or else the route's own leap would seem to fail when late, and the pilot would search for another."""
    rows = [*["." * 30] * 5, "." * 12 + "##" + "." * 16, ".P" + "." * 10 + "##" + "." * 14 + "G.", "#" * 30]
    episodes = play_with_no_network(env(" ".join(rows)), CAREFUL).episodes
    assert episodes["won"].all()
    assert episodes["imagined_frames"].sum() < 3 * episodes["frames"].sum()


def test_a_stuck_player_takes_no_leap_that_the_player_cannot_make():
    episodes = play_with_no_network(env(course(" " * 9), time_limit=300), CAREFUL).episodes
    assert not episodes["won"].any()
    assert np.count_nonzero(episodes["cause"] == STALL) >= 9


@pytest.mark.parametrize("seed", range(10))
def test_personas_clear_a_safe_room_whatever_the_physics(context, seed):
    random, game = np.random.default_rng(seed), GAMES[SIDE_VIEW[seed % len(SIDE_VIEW)]]
    speed = random.uniform(4, 12)
    physics = {
        "jump_height": random.uniform(1.7, 5),
        "time_to_apex": random.uniform(0.3, 0.6),
        "walk_speed": speed,
        "run_speed": speed * random.uniform(1, 1.6),
        "body_width": random.uniform(0.5, 0.75),
    }
    result = prober(context, "novice", "speedrunner", game=game).probe(env(CHUTES, game=game, **physics))
    assert min(one.clear_rate for one in result.personas.values()) >= 0.95


def hall(*rows):
    """Walled and roofed."""
    return " ".join(["#" * (len(rows[0]) + 2), *(f"#{row}#" for row in rows), "#" * (len(rows[0]) + 2)])


LEDGE = hall(*[".........."] * 4, "........G.", *["......####"] * 6, ".P....####")
ERRANDS = {
    "a double jump": (LEDGE, {"air_jumps": 1}),
    "an upward dash": (LEDGE, {"air_dashes": 1, "air_dash_directions": 8}),
    "a pull up": (LEDGE, {"ledge_grab": True, "ledge_reach": 3.5}),
    "a move that is picked up": (LEDGE.replace("#.P..", "#j..P"), {}),
    "two keys in turn": (hall("...2.......D...", "k..2..P..1.D..G"), {}),
    "a switch thrown twice": (hall("..D.-.....+...", "..D.-.....+...", "G.D.-.P.$.+..k"), {}),
    "a crawl": (hall("....####....", "....####....", ".P........G."), {"crawl": True, "body_height": 1.7}),
    "a swim": (hall(".P...#...G.", "##~~~#~~~##", "##~~~#~~~##", "##~~~~~~~##"), {"swim": True}),
    "a run that never stops": (course("   ", "_____", "2", "______", "^^"), {"auto_run": True}),
    "ice": (hall("." * 16, "." * 16, "." * 16, ".P............G.", "iiiiii^^^iiiiiii"), {}),
    "every coin": (
        hall("." * 14, "." * 14, "C.....P......C", "##..######..##", "C............C"),
        {"win": "collect_all"},
    ),
    "every enemy": (hall(*["." * 22] * 4, "..a.......P.......M..a"), {"win": "defeat_all"}),
    "timed blocks": (
        hall(*["." * 26] * 5, ".P......................G.", "####..ttt..uuu..ttt...####", "####" + "O" * 18 + "####"),
        {"run_speed": 6.8},
    ),
}


@pytest.mark.parametrize("name", ERRANDS)
def test_a_level_that_needs_it_is_cleared(context, name):
    text, settings = ERRANDS[name]
    every_attempt = PRESETS["standard"].model_copy(update={"stopping": None})
    probing = replace(prober(context, "experienced", game=CUSTOM), preset=every_attempt)
    result = probing.probe(env(text, game=CUSTOM, **settings))
    assert result.verdict == "beatable"
    assert result.personas["experienced"].clear_rate >= 0.8


def test_armour_is_fetched_to_break_through_a_roof(context):
    level = env(hall("..........G.", "#######RRR##", "." * 12, ".<..........", ".......###..", ".....P.###.."))
    assert prober(context, "experienced").probe(level).personas["experienced"].clear_rate >= 0.9


@pytest.mark.parametrize("name", ["mario", "custom"])
def test_a_passenger_stands_still_and_jumps_only_on_and_off(name):
    ferry = {"start": (6, 1), "end": (34, 1), "width": 3, "speed": 4}
    level = env(f".P{'.' * 38}G. ######{'.' * 31}#####", [ferry], GAMES[name])
    survey = level.route_game.survey(level.world, level.spawn)
    route, game = RoutePlanner(level, survey, CAREFUL).route(), level.route_game
    ends = persona_limits(level, STALL_FRAMES + survey.longest_wait)
    route.waypoints["is_piloted"] = True
    evaluator = Evaluator(
        level, route.waypoints, Architecture.for_routes(game), habits_of(CAREFUL, game), ends, guide=survey.guide
    )
    episodes, presses, _ = evaluator.evaluate(
        pretrained_policy(game)[None], episodes_from(level.starts(range(20)), route.entrance), logged=True
    )
    assert episodes["won"].sum() >= 18
    for episode in episodes[episodes["won"]]:
        replay = Replay.logged(episode, presses)
        is_midway = abs(level.advance(replay.start(level), replay.actions)["x"] - 20) < 4
        assert not replay.actions[is_midway].any()
    assert np.count_nonzero(np.diff(presses["action"] & JUMP, prepend=0) > 0) <= 3 * len(episodes)
