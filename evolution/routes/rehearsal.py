"""Makes sure that a survey leads to a win, by having a pilot with flawless hands try its route.

A survey leaves out enemies and timing, so its route may be one that nobody can follow.
"""

import numpy as np

from engines.environment import Environment
from engines.records import copied
from engines.route import GAIN_BITS, Mask, Survey
from evolution.jobs import JobContext
from evolution.results.replay import Replay
from evolution.results.store import Store
from evolution.routes.evaluator import Architecture, Evaluator, episodes_from, persona_limits
from evolution.routes.habits import habits_of
from evolution.routes.planning import PlannedRoute, RoutePlanner, has_route, with_improvised_moves
from evolution.routes.pretrained import pretrained_policy
from evolution.routes.scenarios import STALL_FRAMES
from evolution.routes.surveying import deeper_survey_of, survey_of
from evolution.settings.personas import Persona

FLAWLESS = Persona(timing_error_ms=0, aim_error=0, thinking_ms=17, lapse_chance=0, caution=1)
TRIES, ROUNDS = 3, 8
DEFT, DEFT_TRIES = FLAWLESS.model_copy(update={"timing_error_ms": 15, "aim_error": 0.1, "thinking_ms": 33}), 12
BARRED_AFTER = 2  # deft tries that end at one move
BARRED_RISK = 1500  # added to the move at which every try failed


def _evaluator(
    env: Environment, survey: Survey, route: PlannedRoute, persona: Persona, piloted: Mask | bool, context: JobContext
) -> Evaluator:
    game, waypoints = env.route_game, copied(route.waypoints)
    waypoints["is_piloted"] |= piloted
    habits, ends = habits_of(persona, game), persona_limits(env, STALL_FRAMES + survey.longest_wait)
    return Evaluator(env, waypoints, Architecture.for_routes(game), habits, ends, context.stop, survey.guide)


def _one_try(evaluator: Evaluator, route: PlannedRoute, seed: int) -> Replay | int:
    """A win, or else the row of the move at which it ended."""
    start = episodes_from(evaluator.env.starts([seed]), route.entrance)
    (episode,), presses, _ = evaluator.evaluate(pretrained_policy(evaluator.env.game)[None], start, logged=True)
    return Replay.logged(episode, presses) if episode.won else int(route.next_move[episode.node])


def _try(env: Environment, survey: Survey, context: JobContext) -> Replay | list[int]:
    """A win, or else the rows of the moves at which the tries ended."""
    route, failures = RoutePlanner(env, survey, FLAWLESS).route(), []
    evaluator = _evaluator(env, survey, route, FLAWLESS, True, context)
    for seed in range(TRIES):
        if isinstance(outcome := _one_try(evaluator, route, seed), Replay):
            return outcome
        failures.append(outcome)
    return failures


def _rehearsed(env: Environment, survey: Survey, context: JobContext) -> tuple[Survey, Replay | None]:
    """With more risk on the moves that stopped the pilot, until it finds a way round them."""
    tried = survey._replace(moves=survey.moves.copy())
    for _ in range(ROUNDS if has_route(survey) else 0):
        if isinstance(outcome := _try(env, tried, context), Replay):
            return tried, outcome
        tried.moves["risk"][outcome] += BARRED_RISK
    return survey, None


def followed_win(env: Environment, survey: Survey, context: JobContext) -> tuple[Replay | None, int]:
    """By the pretrained network along the plainest route. Also the frames that it played.

    Its hands slip a little, so that its tries differ, and it goes round any move that has stopped it twice.
    """
    if not has_route(survey):
        return None, 0
    planner, failures, steps = RoutePlanner(env, survey, DEFT), np.zeros(len(survey.moves), int), 0
    route = planner.route()
    for seed in range(DEFT_TRIES):
        evaluator = _evaluator(env, survey, route, DEFT, route.waypoints["is_timed"], context)
        outcome = _one_try(evaluator, route, seed)
        steps += evaluator.steps
        if isinstance(outcome, Replay):
            return outcome, steps
        failures[outcome] += 1
        if failures[outcome] % BARRED_AFTER == 0:
            route = planner.route(extra_risk=BARRED_RISK * (failures // BARRED_AFTER))
    return None, steps


def piloted_win(env: Environment, context: JobContext, store: Store | None) -> Replay | None:
    survey = survey_of(env, context, store)
    if not has_route(survey):
        survey = deeper_survey_of(env, survey, context, store)
    return _rehearsed(env, survey, context)[1]


def _gains_more_than(survey: Survey, env: Environment, win: Replay) -> bool:
    """Whether the win has something, such as a power-up, of which the survey knows nothing."""
    gains = np.bitwise_or.reduce(env.advance(win.start(env), win.actions)["stage"]) & (1 << GAIN_BITS) - 1
    return bool(gains & ~(survey.guide.mask if survey.guide else 0))


def completed(env: Environment, survey: Survey, win: Replay | None, context: JobContext, store: Store) -> Survey | None:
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
    deeper = deeper_survey_of(env, survey, context, store)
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
