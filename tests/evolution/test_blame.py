import numpy as np
import pytest

from engines.registry import GAMES, env_of
from engines.state import STALL
from evolution.analysis.deaths import Visitors, endings_of, mistake_spots
from evolution.analysis.fans import MADE, fan_of
from evolution.analysis.phrases import window_label
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.results.model import MISTAKES
from evolution.results.store import Store
from levels.level_file import open_level
from levels.project import level_paths
from studio.contract.exercise import TINY
from studio.heatmap import heat_of
from tests.building import course, env, prober, put

FLAT = "_" * 14
EDGE = 12  # the first column of a course's first gap


def only_jump(result):
    (jump,) = result.jumps
    return jump


def failures_of(result):
    return sum(int((~it.runs.episodes["won"]).sum()) for it in result.personas.values())


def test_early_and_late_are_what_the_buttons_show(context):
    """Blame uses no replay, so a replay is a second opinion."""
    level = env(course(" " * 5))
    result = prober(context, "novice").probe(level)
    novice, rose_at = result.personas["novice"], {name: [] for name in MISTAKES}
    for miss in novice.misses:
        replay = novice.runs.replay(miss["run"])
        trace = level.advance(replay.start(level), replay.actions)[miss["first_frame"] - 1 :]
        rises = np.flatnonzero(np.diff(trace["y"]) < 0)
        rose_at[MISTAKES[miss["mistake"]]].append(trace["x"][rises[0]] if len(rises) else None)
    fan = fan_of(level, result.jumps, only_jump(result), [novice])
    assert set(rose_at["late"]) == {None}
    assert max(rose_at["early"]) < fan.zone[0] + 0.15 < EDGE + 0.3 < fan.zone[1]
    assert fan.zone[0] - np.median(rose_at["early"]) == pytest.approx(fan.margins["early"], abs=0.15)
    assert fan.zone[1] - fan.zone[0] == pytest.approx(only_jump(result).frames * level.world.motion.walk_speed, abs=0.3)
    assert {it.outcome for it in fan.flights} == {MADE, *fan.mistakes}


def test_a_gap_one_tile_wider_is_missed_by_one_tile_more(context):
    margins = [only_jump(prober(context, "novice").probe(env(course(" " * gap)))).margins["short"] for gap in (6, 7)]
    assert margins[1] - margins[0] == pytest.approx(1, abs=0.15)


def test_a_pillar_is_overshot_and_a_wide_floor_is_not(context):
    pillar, floor = (prober(context, "novice").probe(env(course("    ", it, "    "))) for it in ("_", FLAT))
    assert pillar.jumps[0].mistakes["long"] > 0 == sum(it.mistakes["long"] for it in floor.jumps)


def test_spikes_in_the_way_of_a_flight_are_a_hit(context):
    jump = only_jump(prober(context, "novice").probe(env(put(course(" " * 4), 12, 6, "^^^"))))
    assert max(jump.mistakes, key=jump.mistakes.get) == "hit"


def test_an_enemy_on_level_ground_is_no_jumps_fault(context):
    result = prober(context, "newcomer").probe(env(course(FLAT, "E__E")))
    assert failures_of(result) > 0 and not result.jumps


@pytest.mark.parametrize(
    ("name", "gap", "settings"),
    [("mario", 5, {}), ("mario", 8, {}), ("megaman", 5, {}), ("sonic", 10, {}), ("custom", 8, {"air_jumps": 1})],
)
def test_one_pit_is_one_jump_and_one_finding(context, name, gap, settings):
    game = GAMES[name]
    result = prober(context, "novice", game=game).probe(env(course(" " * gap), game=game, **settings))
    jump, (finding,) = only_jump(result), result.findings
    assert finding.jump == jump and EDGE - 3 <= finding.x < EDGE
    assert sum(jump.mistakes.values()) == jump.failures == failures_of(result) > 0


def test_a_slip_down_a_wall_belongs_to_a_jump(context):
    game = GAMES["meatboy"]
    result = prober(context, "novice", game=game).probe(env(course(" " * 10), game=game))
    assert sum(it.failures for it in result.jumps) == failures_of(result) > 0
    assert len(result.findings) <= 2  # onto the wall, and off it


@pytest.mark.parametrize("persona", ["novice", "speedrunner"])
def test_a_wider_pit_never_reads_as_kinder(context, persona):
    jumps = [only_jump(prober(context, persona).probe(env(course(" " * gap)))) for gap in (4, 5, 6, 8)]
    assert list(map(window_label, jumps)) == [
        "300 ms walking",
        "150 ms walking",
        "needs a sprint: 383 ms",
        "needs a sprint: 233 ms",
    ]


@pytest.mark.parametrize(
    ("gap", "settings", "label"),
    [
        (9, {"wall_jump": True}, "needs a sprint"),
        (7, {"air_jumps": 1}, "with an air jump"),
        (12, {"air_jumps": 1}, "with a sprint and an air jump"),
        (7, {"air_dashes": 1}, "with an air dash"),
    ],
)
def test_a_pit_that_no_walking_jump_clears_says_how_it_is_crossed(context, gap, settings, label):
    game = GAMES["custom"]
    result = prober(context, "novice", game=game).probe(env(course(" " * gap), game=game, **settings))
    assert window_label(result.jumps[0]) == label


@pytest.mark.parametrize(("name", "gap", "settings"), [("meatboy", 13, {}), ("custom", 9, {"wall_jump": True})])
def test_a_fall_into_a_pit_is_never_long(context, name, gap, settings):
    game = GAMES[name]
    result = prober(context, "novice", game=game).probe(env(course(" " * gap), game=game, **settings))
    assert sum(it.failures for it in result.jumps) > 0 == sum(it.mistakes["long"] for it in result.jumps)


def test_a_player_who_has_lost_speed_charges_a_spin_dash_again(context):
    game = GAMES["sonic"]
    level = env_of(open_level(level_paths(game.campaign)[4], GAMES))
    result = prober(context, "experienced", game=game).probe(level)
    episodes = result.personas["experienced"].runs.episodes
    assert "dash" in {it.gait for it in result.jumps}
    assert not (~episodes["won"] & (episodes["cause"] == STALL)).any()


def test_mistakes_are_the_same_failures_at_their_take_offs(context):
    level = env(course(" " * 5, FLAT, " " * 5))
    novice = prober(context, "novice").probe(level).personas["novice"]
    deaths, mistakes = heat_of([novice], False), heat_of([novice], False, level)
    assert sum(deaths.values()) == sum(mistakes.values()) > 0
    assert ({y for _, y in deaths}, {y for _, y in mistakes}) == ({18}, {9})
    assert {it.cause for it in mistake_spots(level, novice)} <= set(MISTAKES)

    runs, visitors = novice.runs, Visitors(novice.runs)
    for run in np.flatnonzero(~runs.episodes["won"]).tolist():
        came = (runs.began_at <= runs.got_to[run]) & (runs.got_to >= runs.got_to[run])
        assert visitors.to([run]) == (came.sum(), (came & ~runs.is_whole).sum())


def test_shares_add_up_and_every_hot_cell_has_a_finding(context, any_game):
    level = env_of(open_level(level_paths(any_game.campaign)[3], GAMES))
    personas = choose_personas(any_game)[:2]
    result = Prober(personas, TINY, 0, context, Store(), covers=False).probe(level)
    heat = heat_of(list(result.personas.values()), per_visit=False)
    assert set(heat) <= {cell for it in result.findings for cell in it.cells}
    for name, one in result.personas.items() if any_game.name != "tileworld" else ():  # which has no places to share
        endings = endings_of(one.runs)["attempts"]
        ended = sum(it.attempts_ended for finding in result.findings for it in finding.shares if it.persona == name)
        assert ended + endings["won"] == sum(endings.values()) == one.attempts
