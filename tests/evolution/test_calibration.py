import numpy as np
import pytest
from scipy.special import expit

from engines.registry import GAMES, env_of
from evolution.people.arena import read_arena
from evolution.people.calibration import FITTED, Observed, calibrate
from evolution.people.hazards import Hazards, Tally, tally_of
from evolution.people.recovery import plays_by
from evolution.probing.persona_files import choose_personas
from levels.errors import InputError
from levels.level_file import open_level
from levels.project import level_paths
from tests.building import MARIO, course, env

(NEWCOMER,) = choose_personas(MARIO, ["newcomer"])


def losses(level, count):
    return Observed(level.level, np.zeros(count, bool), np.full((count, 2), np.nan), np.full(count, np.nan))


def test_a_play_passes_each_stretch_before_the_one_where_it_fails():
    tally = tally_of(np.array([0, 2, 2, -1, 1]), np.array([False, False, False, False, True]), 3)
    assert [it.tolist() for it in tally] == [[1, 0, 2], [3, 3, 1], [1]]


def test_the_likeliest_variant_is_the_one_that_made_the_plays():
    random, variants = np.random.default_rng(0), np.linspace(-1, 1, 21)[:, None]
    hazards = expit(np.array([-2, -1]) + variants * np.array([1.5, 0.5]))
    failures = random.binomial(2000, hazards).astype(float)
    model = Hazards(variants, Tally(failures, 2000 - failures, np.zeros((21, 1))), np.array([0]))
    placed = Tally(500 * hazards[14], 500 * (1 - hazards[14]), np.zeros(1))
    wins = np.prod(1 - hazards[14])
    unplaced = Tally(np.zeros(2), np.full(2, 500 * wins), np.array([500 * (1 - wins)]))
    for plays in (placed, unplaced):
        assert np.argmax([model.log_likelihood(it, plays) for it in variants]) == 14


@pytest.mark.parametrize("name", FITTED)
def test_a_range_maps_both_ways(name):
    scale = FITTED[name]
    assert (scale.value(-1), scale.value(1)) == (scale.least, scale.most)
    assert scale.position(scale.value(0.3)) == pytest.approx(0.3, abs=0.04)


def test_a_hidden_persona_is_recovered_from_its_plays(context):
    settings = {"timing_error_ms": 80, "inattention": 60, "skill_spread": 0.5, "pauses": 30}
    levels = [env(course(it)) for it in ("_______  " * 4, "_____     " * 3, "    _    _    _", "___E_____E____" * 2)]
    observed = [plays_by(NEWCOMER.model_copy(update=settings), it, 400, 1, context) for it in levels]
    found = calibrate(NEWCOMER, observed, context)
    for name, scale in FITTED.items():
        assert scale.position(found.fitted[name]) == pytest.approx(scale.position(settings[name]), abs=0.35), name
    assert found.fitted["pauses"] == pytest.approx(settings["pauses"], abs=20)
    assert found.is_better and found.loss < found.shipped_loss
    assert found.clear_rates == pytest.approx([it.won.mean() for it in observed], abs=0.1)


def test_too_few_plays_get_no_fit(context):
    with pytest.raises(InputError, match=r"too few plays .* there are 49"):
        calibrate(NEWCOMER, [losses(env(course()), 49)], context)
    with pytest.raises(InputError, match="that the bots can finish"):
        calibrate(NEWCOMER, [losses(env(course(" " * 30)), 80)], context)


def test_a_game_without_routes_is_refused(context):
    level = env_of(open_level(level_paths(GAMES["tetris"].campaign)[0], GAMES))
    with pytest.raises(InputError, match="side-view"):
        calibrate(choose_personas(GAMES["tetris"])[0], [losses(level, 80)], context)


def test_plays_without_a_run_are_known_only_by_their_outcome(tmp_path):
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "a.txt").write_text("-------\n-M---F-\nXXXXXXX\n")
    (tmp_path / "plays.csv").write_text("level,plays,wins\na,3,1\n")
    (tmp_path / "runs.csv").write_text("level,won,seconds,furthest_x_tiles\na,0,2.5,4.25\n")
    (plays,) = read_arena(tmp_path)
    assert plays.won.tolist() == [True, False, False]
    np.testing.assert_equal(plays.ends[:, 0], [np.nan, 4.25, np.nan])
    (tmp_path / "plays.csv").write_text("level,plays,wins\na,three,1\n")
    with pytest.raises(InputError, match="cannot be read"):
        read_arena(tmp_path)
