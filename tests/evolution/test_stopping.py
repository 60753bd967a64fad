"""A stop is heard after a bounded amount of work, however long the job."""

import signal
import threading

import numpy as np
import pytest

from engines.route import CHECK
from engines.sideview import envelope
from evolution.jobs import NEVER, CancelledError, Stop, threads
from evolution.registry import method_of
from evolution.routes.evaluator import Architecture, Evaluator, episodes_from, limits
from evolution.routes.habits import habits_of
from evolution.routes.sections import no_waypoints
from evolution.routes.solver import _bounds
from evolution.settings.personas import Persona
from evolution.warm_up import _sample
from tests.building import course, env, prober

PLAYING_KERNELS = {
    "route": {"play", "search"},
    "racing": {"drive_all"},
    "tetris": {"play"},
    "tileworld": {"play"},
}


def test_every_kernel_that_plays_is_given_the_stop_and_plays_no_frame_after_it(any_game, context, monkeypatch):
    run, calls = Stop.run, {}

    def note(stop, kernel, *arguments):
        assert stop is not NEVER
        calls.setdefault(kernel, (arguments[0].copy(), *arguments[1:]))
        run(stop, kernel, *arguments)

    monkeypatch.setattr(Stop, "run", note)
    persona = method_of(any_game).usual_personas[0]
    prober(context, persona, game=any_game).probe(_sample(any_game))
    method_of(any_game).solve(_sample(any_game), 1, context)
    assert {kernel.__name__ for kernel in calls} == PLAYING_KERNELS[any_game.method]
    context.stop.set()
    for kernel, (states, *rest) in calls.items():
        before = states.tobytes() if kernel.__name__ == "search" else None
        with pytest.raises(CancelledError):
            run(context.stop, kernel, states, *rest)
        assert states.tobytes() == before if before else not states["frame"].any()


@pytest.mark.parametrize("by_ctrl_c", [False, True])
def test_a_stop_is_heard_in_the_middle_of_a_kernel(warm, by_ctrl_c):
    level, stop = env(course("_" * 5), time_limit=3600), Stop()
    game, frames = level.route_game, level.frame_limit
    architecture = Architecture.for_routes(game)
    evaluator = Evaluator(
        level, no_waypoints(level.level), architecture, habits_of(Persona(), game), limits(frames, frames), stop
    )
    players = evaluator.players(
        np.zeros((1, architecture.weight_count), np.float32), np.zeros((1, 1), np.int32), np.zeros(1, int)
    )
    episodes = episodes_from(level.starts(range(2000)), 0)  # each stands still for an hour

    def interrupt():
        while not (episodes["frames"][0] or stop.wait(0.001)):
            pass
        signal.raise_signal(signal.SIGINT) if by_ctrl_c else stop.set()

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
    (thread := threading.Thread(target=interrupt)).start()
    with pytest.raises(KeyboardInterrupt if by_ctrl_c else CancelledError):
        evaluator.play(players, episodes, logged=False)
    thread.join()
    assert (episodes["frames"][0], episodes["frames"][-1]) == (frames, 0)


def test_bounds_are_found_in_slices_that_change_nothing(context, monkeypatch):
    level, checks = env(course(*["  ", "___"] * 10)), []
    whole = _bounds(level, context)
    monkeypatch.setattr(envelope, "VISITS_AT_A_TIME", 1)
    monkeypatch.setattr(context, "check", lambda: checks.append(1))
    assert all(map(np.array_equal, whole, _bounds(level, context)))
    assert len(checks) > 10  # one for each floor
    assert CHECK.get() is not context.check


def test_ctrl_c_stops_the_work_that_is_queued():
    def interrupted():
        with threads(1) as context:
            results = context.map(lambda number: number and ends.append(context.stop.wait(60)), range(2))
            next(results)
            raise KeyboardInterrupt

    ends = []
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert ends == [True]


def test_jobs_side_by_side_share_one_worker_and_answer_in_order():
    with threads(1) as context:
        assert context.side_by_side(lambda count: sum(context.map(abs, range(count))), [5, 1, 3]) == [10, 0, 3]


def test_a_failure_is_not_hidden_by_the_jobs_that_it_stops():
    def job(fails):
        if fails:
            list(context.map(lambda it: 1 / it, [0]))
        context.stop.wait(30)
        context.check()

    with threads(1) as context, pytest.raises(ZeroDivisionError):
        context.side_by_side(job, [False, True])
