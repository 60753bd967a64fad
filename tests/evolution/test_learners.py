"""Networks, PEAK's genetic algorithm, the evolution strategy, and human hands."""

import numpy as np
import pytest

from engines.records import new
from engines.route import Belief
from engines.senses import SenseSettings
from evolution.algorithms.genetic import GeneticSettings, Population
from evolution.algorithms.strategy import EvolutionStrategy
from evolution.routes.backprop import Trainable
from evolution.routes.evaluator import Architecture
from evolution.routes.habits import habits_of
from evolution.routes.kernels.hands import Hands, action_now, intend
from evolution.routes.kernels.network import LANES, forward, tanh
from evolution.settings.personas import Persona
from evolution.settings.presets import NetworkSettings
from tests.building import MARIO


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({}, 291),
        ({"hidden": 8}, 147),
        ({"hidden": 64}, 1155),
        ({"senses": SenseSettings(kind="grid")}, 5955),
        ({"action_feedback": True}, 291 + 2 * 16),
        ({"memory": 2}, 291 + 2 * 16 + 2 * 17),
    ],
)
def test_weight_counts_are_peaks(settings, count):
    assert Architecture.classic(MARIO, NetworkSettings(**settings)).weight_count == count


def test_the_network_is_the_textbook_one_with_memory_fed_back():
    random, architecture = np.random.default_rng(0), Architecture.classic(MARIO, NetworkSettings(hidden=20, memory=2))
    genome, inputs = (
        random.normal(0, 0.3, architecture.weight_count + LANES).astype("f4"),
        random.random(16).astype("f4"),
    )
    first, second = np.split(genome[:-LANES], [17 * 20])
    wanted = np.append(np.tanh(np.append(inputs, 1) @ first.reshape(17, 20)), 1) @ second.reshape(21, 5)
    outputs = np.zeros(5 + LANES, "f4")
    forward(architecture.wiring, genome, inputs, np.zeros(20 + LANES, "f4"), outputs)
    assert outputs[:5] == pytest.approx(wanted, abs=0.08)
    assert inputs[-2:] == pytest.approx(1 / (1 + np.exp(-wanted[3:])), abs=0.03)
    assert max(abs(tanh(x) - np.tanh(x)) for x in np.linspace(-9, 9, 500, dtype="f4")) < 0.024


def test_backprop_follows_the_true_slope_of_the_kernels_network():
    random = np.random.default_rng(0)
    weights, inputs = random.normal(0, 0.5, 4 * 5 + 6 * 2), random.normal(size=(7, 3)).astype("f4")
    network = Trainable(weights, 3, 5)
    hidden = np.vectorize(tanh)((inputs @ weights[:15].reshape(3, 5) + weights[15:20]).astype("f4"))
    assert network.forward(inputs) == pytest.approx(hidden @ weights[20:30].reshape(5, 2) + weights[30:], abs=1e-5)
    nudged = [
        [Trainable(weights + by * unit, 3, 5).forward(inputs).sum() for by in (0.01, -0.01)] for unit in np.eye(32)
    ]
    assert network.gradient(np.ones((7, 2))) == pytest.approx([(up - down) / 0.02 for up, down in nudged], abs=0.01)


def population(**settings):
    return Population(GeneticSettings(**settings), 4000, np.random.default_rng(0))


def test_the_elite_survive_unchanged():
    folk = population()
    before = folk.genomes.copy()
    folk.tell(np.arange(10.0), has_won=False)
    assert np.array_equal(folk.genomes[:4], before[[9, 8, 7, 6]])
    assert before.std() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("has_won", "wanted"), [(False, 0.15), (True, 0.075)])
def test_the_first_win_halves_the_mutation_rate_and_size_once(has_won, wanted):
    folk = population(crossover_rate=0)
    for _ in range(2):
        folk.genomes[:] = 0
        folk.tell(np.zeros(10), has_won)
        changes = folk.genomes[4:]
        assert (np.mean(changes != 0), changes[changes != 0].std()) == pytest.approx((wanted, wanted), rel=0.08)


def test_crossover_takes_each_gene_from_either_of_two_tournament_winners():
    folk = population(population=200, mutation_rate=0, crossover_rate=1)
    folk.genomes[:] = np.arange(200)[:, None]
    folk.tell(np.arange(200.0), has_won=False)
    shares = [np.unique(child, return_counts=True)[1][0] / 4000 for child in folk.genomes[4:]]
    assert all(share == 1 or abs(share - 0.5) < 0.04 for share in shares)
    assert folk.genomes[4:].mean() == pytest.approx(200 * 5 / 6, abs=5)  # the mean best of five


def test_the_strategy_climbs_through_noise():
    random = np.random.default_rng(0)
    strategy, parent = EvolutionStrategy(16, 0.1, random), np.zeros(20, "f4")
    for _ in range(150):
        fitness = -((strategy.ask(parent) - 1) ** 2).sum(axis=1) + random.normal(0, 0.5, 32)
        parent = parent + 0.1 * strategy.gradient(fitness, 0.01)
    assert abs(parent - 1).mean() < 0.15


def test_presses_land_with_the_personas_timing_error():
    habits, delays = habits_of(Persona(timing_error_ms=50, lapse_chance=0), MARIO), []
    for seed in range(400):
        hands = new(Hands)
        hands.rng.counter = seed * 7919
        intend(hands, new(Belief), habits, 4, 0)
        delays.append(next(frame for frame in range(64) if action_now(hands, frame)))
    assert (np.mean(delays), np.std(delays)) == pytest.approx((habits.lead, 3), abs=0.35)


def test_no_finger_changes_faster_than_a_persons():
    habits, hands, belief, held = habits_of(Persona(), MARIO), new(Hands), new(Belief), []
    for frame in range(600):
        intend(hands, belief, habits, belief.intended ^ 4, frame)
        held.append(action_now(hands, frame))
    assert np.count_nonzero(np.diff(held) > 0) / 10 == pytest.approx(7.5, abs=0.2)
