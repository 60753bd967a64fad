"""What a level costs, against known answers and against players who really try again."""

import numpy as np
import pytest

from engines.episodes import Episode
from engines.records import table
from engines.registry import GAMES
from engines.route import place_of
from engines.state import FRAMES_PER_SECOND
from evolution.analysis.retries import Course, Leg, cost_of, cost_of_whole_attempts, pooled_cost
from evolution.results.model import Cost, Runs, SectionResult
from evolution.results.replay import Replay
from evolution.routes.evaluator import Evaluator, episodes_from
from tests.building import course, env, prober

GAP = "     " + "_" * 9
FLAG = {"checkpoint": "flag", "touch_rate": 1}


def leg(pass_rate, seconds=10, **others):
    return Leg(pass_rate, seconds, seconds, **others)


def figures(*legs, **others):
    cost = cost_of([Course(1, legs, **others)])
    return cost.seconds, cost.deaths


def sections(*rates):
    same = {"key": "", "weight": 1, "difficulty": 0, "variance": 0, "curves": []}
    return [SectionResult(label=str(n), entry=(n, 0), exit=(n, 0), pass_rate=it, **same) for n, it in enumerate(rates)]


def test_known_answers():
    assert figures(leg(1), leg(1)) == (20, 0)
    assert figures(leg(0.5), leg(0.5)) == (60, 3)
    assert figures(leg(0.5), leg(0.5, **FLAG)) == (40, 2)
    assert figures(leg(0.5), leg(0.5, **FLAG)._replace(touch_rate=0)) == (60, 3)
    assert figures(*[leg(0.1, 1)] * 30) == pytest.approx((1e30 / 0.9, 1e30))
    assert figures(leg(1), leg(0, **FLAG)) == (None, None)


def test_the_clock_starts_again_only_at_a_checkpoint():
    assert figures(leg(0.5), leg(0.5), time_limit=15) == (None, None)
    assert figures(leg(0.5), leg(0.5, **FLAG), time_limit=15) == (40, 2)


def test_the_costliest_section_is_the_one_that_loses_most_time_and_not_most_lives():
    """The first is failed more often, but just after the spawn."""
    legs = leg(0.3, 1, section=0), leg(1, 60, section=1), leg(0.5, 1, section=2)
    cost = cost_of([Course(1, legs)], sections(0.3, 1, 0.5))
    assert (cost.costliest.label, cost.costliest.seconds) == ("2", pytest.approx(cost.seconds / 2))


def test_seeds_are_pooled_as_their_clear_rates_are():
    halves, never = Cost(seconds=20, deaths=1, costliest=None), Cost(seconds=None, deaths=None, costliest=None)
    assert pooled_cost([halves, halves]) == halves
    assert pooled_cost([halves, never]) == Cost(seconds=40, deaths=3, costliest=None)
    assert (pooled_cost([never, never]), pooled_cost([])) == (never, None)


def test_a_game_without_sections_costs_its_failed_attempts():
    def cost(*attempts):
        episodes = table(Episode, len(attempts))
        episodes["won"], episodes["frames"] = zip(*attempts, strict=True)
        return cost_of_whole_attempts(Runs.model_construct(episodes=episodes))

    assert cost((True, 600), (False, 60), (False, 120), (False, 180)) == Cost(seconds=16, deaths=3, costliest=None)
    assert cost((False, 60)) == Cost(seconds=None, deaths=None, costliest=None)


def rolled(courses, random):
    """One player's seconds and deaths, by dice."""
    seconds, deaths, saved = 0, 0, None
    while True:
        ways = [it for it in courses if saved is None or saved in [leg.checkpoint for leg in it.legs]]
        legs = ways[np.searchsorted(np.cumsum(it := [way.weight for way in ways]), random.random() * sum(it))].legs
        for one in legs[[leg.checkpoint for leg in legs].index(saved) if saved else 0 :]:
            saved = one.checkpoint if random.random() < one.touch_rate else saved
            seconds += one.seconds
            if random.random() >= one.pass_rate:
                deaths += 1
                break
        else:
            return seconds, deaths


@pytest.mark.parametrize("seed", range(4))
def test_two_routes_with_checkpoints_that_can_be_missed_agree_with_dice(seed):
    random = np.random.default_rng(seed)

    def legs(*checkpoints):
        return [
            leg(random.uniform(0.5, 1), random.uniform(1, 9), checkpoint=it, touch_rate=bool(it) * random.uniform(0.3))
            for it in checkpoints
        ]

    courses = [Course(2, legs(None, "high", None, "shared", None)), Course(1, legs(None, None, "shared", "low"))]
    players = np.array([rolled(courses, random) for _ in range(2000)])
    cost, errors = cost_of(courses), players.std(axis=0) / np.sqrt(len(players))
    assert (abs(players.mean(axis=0) - (cost.seconds, cost.deaths)) < 4 * errors).all()


def retried(evaluator, players, count):
    """[seconds, deaths; player] in the engine. A player starts again as a person does, with new random numbers."""
    level, game, random = evaluator.env, evaluator.env.game, np.random.default_rng(0)
    totals, cells, playing = np.zeros((2, count)), np.tile(level.spawn, (count, 1)), np.arange(count)
    while len(playing):
        starts = level.starts(random.integers(1 << 31, size=len(playing)))
        starts["column"], starts["row"] = x, y = cells[playing].T
        episodes = episodes_from(starts, place_of(x, y, level.level.columns))
        episodes["team"] = random.integers(len(players.teams), size=len(playing))
        played = evaluator.play(players, episodes, logged=True)
        totals[:, playing] += played.episodes["frames"] / FRAMES_PER_SECOND, ~played.episodes["won"]
        for player, episode in zip(playing, played.episodes, strict=True):
            replay = Replay.logged(episode, played.presses)
            level.advance(states := replay.start(level), replay.actions)
            cells[player] = game.restart_cell(states[0], level.world)
        playing = playing[~played.episodes["won"]]
    return totals


@pytest.mark.parametrize(("game", "between"), [("mario", "_"), ("custom", "!")])
def test_a_probes_cost_is_that_of_players_who_try_again(context, monkeypatch, game, between):
    used = []

    class Watched(Evaluator):
        def play(self, players, episodes, logged, **more):
            used.append((self, players))
            return super().play(players, episodes, logged, **more)

    monkeypatch.setattr("evolution.routes.measuring.Evaluator", Watched)
    level = env(course(GAP, between, "____", GAP), game=GAMES[game])
    novice = prober(context, "novice", game=level.game).probe(level).personas["novice"]
    cost, totals = novice.cost, retried(*used[0], count := 150)
    errors = totals.std(axis=1) * np.sqrt(1 / count + 1 / novice.attempts)
    assert cost.deaths > 0.2
    assert (abs(totals.mean(axis=1) - (cost.seconds, cost.deaths)) < 3 * errors).all()


def test_checkpoints_never_cost_a_crowd_of_mixed_skill_more(context):
    def cost(between):
        level = env(course(between.join([GAP * 2] * 3)), game=GAMES["custom"])
        return prober(context, "newcomer", game=level.game).probe(level).personas["newcomer"].cost

    plain, saved = cost("_"), cost("!")
    assert (saved.seconds < plain.seconds, saved.deaths < plain.deaths) == (True, True)
