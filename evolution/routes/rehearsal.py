"""Makes sure that a survey leads to a win, by having a pilot with flawless hands try its route.

A survey leaves out enemies and timing, so its route may be one that nobody can follow.
"""

import numpy as np

from engines.environment import Environment
from engines.route import GAIN_BITS, Survey
from evolution.jobs import JobContext
from evolution.results.replay import Replay
from evolution.routes.evaluator import Architecture, Evaluator, episodes_from, persona_limits
from evolution.routes.habits import habits_of
from evolution.routes.planning import RoutePlanner, has_route, with_improvised_moves
from evolution.routes.pretrained import pretrained_policy
from evolution.routes.sections import STALL_FRAMES
from evolution.settings.personas import Persona

FLAWLESS = Persona(timing_error_ms=0, aim_error=0, thinking_ms=17, lapse_chance=0, caution=1)
TRIES, ROUNDS = 3, 8
BARRED_RISK = 1500  # added to the move at which every try failed


def _try(env: Environment, survey: Survey, context: JobContext) -> Replay | list[int]:
    """A win, or else the rows of the moves at which the tries ended."""
    game, route = env.route_game, RoutePlanner(env, survey, FLAWLESS).route()
    waypoints, ends = route.waypoints.copy(), persona_limits(env, STALL_FRAMES + survey.longest_wait)
    waypoints["is_piloted"] = True
    evaluator = Evaluator(
        env, waypoints, Architecture.for_routes(game), habits_of(FLAWLESS, game), ends, context.stop, survey.guide
    )
    failures = []
    for seed in range(TRIES):
        start = episodes_from(env.starts([seed]), route.entrance)
        (episode,), presses, _ = evaluator.evaluate(pretrained_policy(game)[None], start, logged=True)
        if episode.won:
            return Replay.logged(episode, presses)
        failures.append(int(route.next_move[episode.node]))
    return failures


def _rehearsed(env: Environment, survey: Survey, context: JobContext) -> tuple[Survey, Replay | None]:
    """With more risk on the moves that stopped the pilot, until it finds a way round them."""
    tried = survey._replace(moves=survey.moves.copy())
    for _ in range(ROUNDS if has_route(survey) else 0):
        if isinstance(outcome := _try(env, tried, context), Replay):
            return tried, outcome
        tried.moves["risk"][outcome] += BARRED_RISK
    return survey, None


def piloted_win(env: Environment, context: JobContext) -> Replay | None:
    game = env.route_game
    survey = game.survey(env.world, env.spawn, context.check)
    if not has_route(survey):
        survey = game.deeper_survey(env.world, env.spawn, survey, context.check)
    return _rehearsed(env, survey, context)[1]


def _gains_more_than(survey: Survey, env: Environment, win: Replay) -> bool:
    """Whether the win has something, such as a power-up, of which the survey knows nothing."""
    gains = np.bitwise_or.reduce(env.advance(win.start(env), win.actions)["stage"]) & (1 << GAIN_BITS) - 1
    return bool(gains & ~(survey.guide.mask if survey.guide else 0))


def completed(env: Environment, survey: Survey, win: Replay | None, context: JobContext) -> Survey | None:
    """One that has a route, if there is any to be had. `win` is the solver's."""
    game = env.route_game
    may_need_more = win is not None and _gains_more_than(survey, env, win)
    if has_route(survey):
        if not (game.is_piloted or may_need_more):
            return survey
        rehearsed, own_win = (
            _rehearsed(env, survey, context) if game.is_piloted else (survey, _try(env, survey, context))
        )
        if isinstance(own_win, Replay) or not may_need_more:
            return rehearsed
    if win is None:
        return None
    deeper = game.deeper_survey(env.world, env.spawn, survey, context.check)
    if deeper is not survey and has_route(deeper):
        rehearsed, own_win = _rehearsed(env, deeper, context)
        return rehearsed if own_win or not has_route(survey) else survey
    return (
        deeper
        if has_route(deeper)
        else with_improvised_moves(deeper, env, win)
        if deeper.has_sections or not deeper.guide
        else None
    )
