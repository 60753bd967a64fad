import threading

import pytest

from evolution.jobs import threads


def test_work_done_meanwhile_runs_beside_the_block_and_has_ended_after_it():
    both = threading.Barrier(2, timeout=30)
    with threads(1) as context:
        with context.in_background(both.wait) as other:
            own = both.wait()
        assert other.done()
    assert {own, other.result()} == {0, 1}


def test_a_failing_block_stops_the_work_beside_it():
    began = threading.Event()
    with threads(1) as context:
        with (
            pytest.raises(KeyError),
            context.in_background(lambda: began.set() or context.stop.wait(30)) as was_stopped,
        ):
            began.wait()
            raise KeyError
        assert was_stopped.result(timeout=0)


def test_a_failure_beside_the_block_is_raised():
    with threads(1) as context, pytest.raises(ZeroDivisionError), context.in_background(lambda: 1 / 0):
        pass


def test_a_lone_worker_does_the_work_that_it_offers_to_others():
    with threads(1) as context:
        assert list(context.map(lambda it: context.map_with_help(abs, it), [[-1, -2, -3], []])) == [[1, 2, 3], []]


def test_an_idle_worker_helps_a_busy_one():
    both = threading.Barrier(2, timeout=30)
    with threads(2) as context:
        (arrivals,) = context.map(lambda it: context.map_with_help(lambda _: both.wait(), it), ["ab"])
    assert sorted(arrivals) == [0, 1]
