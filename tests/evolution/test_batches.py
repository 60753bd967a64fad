import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
from distributed import Client, LocalCluster

from evolution.batches.farm import farm_of
from evolution.batches.tasks import ProbeTask
from evolution.crew import CancelledError
from evolution.experiments.trials import TrialTask
from evolution.players.panels import choose_personas
from evolution.probing.knobs import Knobs
from evolution.probing.presets import PRESETS
from evolution.results.store import Store
from levels.errors import InputError
from levels.portable import PortableLevel
from tests.building import MARIO, ROOT, course, stage


def probes(count):
    levels = (PortableLevel.of(stage(course(" " * (2 + n % 5), "_" * n, "E")).level) for n in range(count))
    return [ProbeTask(level, choose_personas(MARIO, ["novice"]), PRESETS["quick"], None) for level in levels]


def digests(farm, tasks):
    return [result.digest for result in farm.in_order(tasks, "")]


def test_a_job_that_was_stopped_redoes_nothing(crew):
    tasks, done = probes(6), 0
    with farm_of(crew, Store(), 2) as farm, pytest.raises(CancelledError):
        for _ in farm.do(tasks, ""):
            done += 1
            crew.stop.set()
    crew.stop.clear()
    with farm_of(crew, Store(), 2) as farm, farm_of(crew, Store(fresh=True), 1) as afresh:
        assert digests(farm, tasks) == digests(afresh, tasks)
    assert (0 < done < 6, farm.performed, afresh.performed) == (True, 6 - done, 6)


def test_one_tasks_fault_is_the_one_reported(crew):
    tasks = probes(3)
    broken = TrialTask(tasks[0].level.model_copy(update={"text": "P§G"}), tasks[0].personas[0], Knobs())
    with farm_of(crew, Store(), 2) as farm, pytest.raises(InputError, match="is not a tile"):
        farm.in_order([tasks[0], broken, *tasks[1:]], "")


@pytest.mark.parametrize("senses", ["rays", "route"])
def test_a_trial_has_the_win_rate_of_a_classic_probe(crew, senses):
    (task,), knobs = probes(1), Knobs(generations=12, kind=senses)
    preset = PRESETS["classic"].model_copy(update={"classic": knobs.classic})
    with farm_of(crew, Store(), 2) as farm:
        (trial,) = farm.in_order([TrialTask(task.level, task.personas[0], knobs)], "")
        (probe,) = farm.in_order([ProbeTask(task.level, task.personas, preset, None)], "")
    assert 0 < sum(trial.win_rates) / 3 == pytest.approx(probe.personas["novice"].clear_rate)


@contextmanager
def loopback_cluster(folder):
    """A scheduler in this process, and two workers in their own."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with LocalCluster(n_workers=0, **options) as cluster, Client(cluster) as client, ExitStack() as stack:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--nthreads", "1"]
        command += ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1", "--local-directory", folder]
        workers = [stack.enter_context(subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL)) for _ in "12"]
        for worker in workers:
            stack.callback(worker.kill)
        client.wait_for_workers(2, timeout=120)
        yield cluster.scheduler_address, workers, client


def test_a_cluster_gives_the_digests_of_threads_even_when_a_worker_is_killed(crew, tmp_path, monkeypatch):
    tasks = probes(10)
    with farm_of(crew, Store(fresh=True), 2) as farm:
        expected = digests(farm, tasks)
    with loopback_cluster(tmp_path) as (address, workers, client), farm_of(crew, Store(fresh=True), 2, address) as farm:
        assert digests(farm, tasks) == expected
        found = {}
        for number, result in farm.do(tasks, ""):
            found[number] = result.digest
            workers[0].kill()
        assert ([found[n] for n in range(10)], len(client.nthreads())) == (expected, 1)

        monkeypatch.setattr("evolution.batches.cluster.CODE", "another")
        with pytest.raises(InputError, match="another version"):
            digests(farm, tasks[:1])
