import threading

import pytest

from evolution.crew import threads


def test_work_done_meanwhile_runs_beside_the_block_and_has_ended_after_it():
    both = threading.Barrier(2, timeout=30)
    with threads(1) as crew:
        with crew.meanwhile(both.wait) as other:
            own = both.wait()
        assert other.done()
    assert {own, other.result()} == {0, 1}


def test_a_failing_block_stops_the_work_beside_it():
    began = threading.Event()
    with threads(1) as crew:
        with pytest.raises(KeyError), crew.meanwhile(lambda: began.set() or crew.stop.wait(30)) as was_stopped:
            began.wait()
            raise KeyError
        assert was_stopped.result(timeout=0)


def test_a_failure_beside_the_block_is_raised():
    with threads(1) as crew, pytest.raises(ZeroDivisionError), crew.meanwhile(lambda: 1 / 0):
        pass
