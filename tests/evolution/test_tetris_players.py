import json
from dataclasses import replace

import numpy as np
import pytest

from engines.records import new
from engines.registry import GAMES
from engines.state import WON
from engines.tetris.data import HARD_DROP, ROTATE_BACK
from evolution.jobs import Generation, threads
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.results.store import Store
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS, Classic
from evolution.tetris import breeding, study
from evolution.tetris.games import ENDLESS, Terms, attempt, marathons
from evolution.tetris.players import perfect_player
from evolution.tetris.pretrained import pretrained_weights, small_board
from evolution.tetris.solver import solve
from evolution.tetris.trainers import PLAYERS, ClassicTrainer, ClassicWeightSettings, StrongTrainer, WeightSettings
from evolution.training.run import Run
from levels.errors import InputError
from studio.contract.exercise import TINY
from studio.contract.scribbles import random_env, retuned
from tests.building import begin_run, env
from tests.engines.test_tetris import board

TETRIS = GAMES["tetris"]
EAVES = board("###....### #........# #........# ####..####", 12)
SMALL_RUNS = [
    (StrongTrainer, WeightSettings(population=8, games=2, headroom=5, pieces_per_row=50)),
    (ClassicTrainer, ClassicWeightSettings(most_pieces=200)),
]


def probe(context, text, personas=(), preset=None, **settings):
    panel = personas if personas and isinstance(personas[0], Persona) else choose_personas(TETRIS, personas)
    prober = Prober(list(panel), preset or TINY.model_copy(update={"attempts": 160}), 0, context, Store(fresh=True))
    return prober.probe(env(text, game=TETRIS, **settings))


@pytest.mark.parametrize(
    ("text", "settings", "reason"),
    [
        (board("##.#"), {"dig": True, "line_target": 2}, "there are 1 for a target of 2"),
        (board(), {"time_limit": 3}, "at least 25 pieces and 3.33 s"),
        (board("##.### ###.## #.#### ##.###", 4), {}, "No piece can get into the board"),
        (board("..##.# ..###. ####.# ###.##", 4), {}, "before a line can be cleared"),
    ],
    ids=["garbage", "time", "blocked", "pocket"],
)
def test_no_route_comes_with_its_proof(context, text, settings, reason):
    result = probe(context, text, **settings)
    assert (result.verdict, result.difficulty) == ("no-route", None)
    assert reason in result.findings[0].text


def test_a_level_that_only_one_first_piece_wins_is_beatable(context):
    level = env(board("#.## #.## #.## #.##", 4), game=TETRIS, line_target=4, entry_delay=0.9, time_limit=1)
    solution = solve(level, 1_000_000, context)
    assert (solution.verdict, solution.replay.end(level)["pieces"]) == ("beatable", 1)


def test_a_level_that_is_only_too_hard_is_unknown(context):
    solution = solve(env(board(rows=4), game=TETRIS, line_target=200, piece_rule="snakes"), 100_000, context)
    assert (solution.verdict, "the best game cleared" in solution.obstacle.text) == ("unknown", True)


def test_no_level_that_anyone_wins_is_called_no_route(context):
    random, ruled_out = np.random.default_rng(0), 0
    for _ in range(100):
        level = retuned(random_env(TETRIS, random).level, random).level
        level = env(level.text, game=TETRIS, **level.settings.model_dump() | {"line_target": 1, "time_limit": 1})
        if solve(level, 1, context).verdict == "no-route":
            ends = attempt(level, perfect_player(True, True), random.normal(size=(200, 14)), np.arange(200)).ends
            assert not (ends["status"] == WON).any()
            ruled_out += 1
    assert ruled_out >= 3


def test_skill_shows_and_the_findings_name_what_stops_a_novice(context):
    result = probe(context, (TETRIS.campaign / "05_under_the_eaves.txt").read_text(), line_target=7, dig=True)
    novice, experienced, speedrunner = (it.clear_rate for it in result.personas.values())
    assert novice + 0.2 < experienced <= speedrunner
    found = " ".join(it.text for it in result.findings if it.kind == "what-if")
    assert "slides and tucks" in found


def test_garbage_that_winners_leave_alone_is_pointed_out(context):
    text = board("#.#.#.#.#. .#.#.#.#.# " * 3, 20)
    assert "garbage" in [it.kind for it in probe(context, text, ["experienced"], line_target=3).findings]
    assert "garbage" not in [it.kind for it in probe(context, board("###....###"), ["experienced"]).findings]


def holes_in(states, rows):
    filled = states[0].board.rows[:rows][::-1, None] >> np.arange(10) & 1 > 0
    return {(x, y) for y, x in np.argwhere(np.logical_or.accumulate(filled) & ~filled).tolist()}


def test_each_hot_cell_has_a_replay_in_which_it_is_buried(context):
    level, checked = env(EAVES, game=TETRIS), 0
    result = probe(context, EAVES, ["novice"]).personas["novice"]
    for spot in result.heat:
        replay = result.runs.replay(spot.run)
        states = replay.start(level)
        level.advance(states, replay.actions[: spot.frame - 1])
        before = holes_in(states, 12)
        level.advance(states, replay.actions[spot.frame - 1])
        assert (spot.x, spot.y) not in before
        assert states[0].cleared or (spot.x, spot.y) in holes_in(states, 12)
        checked += not states[0].cleared
    assert checked > 5


def test_a_persona_from_another_game_plays_without_the_controls_that_it_shuns(context):
    shy = Persona(name="shy", never=("sprint", "hard drop", "rotate back"))
    result = probe(context, board(rows=16), [shy]).personas["shy"]
    assert result.clear_rate > 0.9
    assert not (result.runs.presses["action"] & (HARD_DROP | ROTATE_BACK)).any()


def test_the_classic_preset_evolves_four_weights_and_can_be_watched(context):
    news, preset = [], PRESETS["classic"].model_copy(update={"attempts": 40, "classic": Classic(generations=8)})
    result = probe(replace(context, listener=news.append), board(rows=16), ["experienced"], preset).personas[
        "experienced"
    ]
    ((height, lines, holes, slots, ledges, blockades),) = result.genomes
    assert max(height, -lines, holes, blockades) < 0
    assert (holes, ledges, result.attempts, result.clear_rate > 0.5) == (slots, slots, 40, True)
    generations = [it for it in news if isinstance(it, Generation)]
    showing = generations[-1].replay_set()
    assert (len(generations), showing.replays[0].wins(showing.env)) == (8, True)


def test_classic_children_take_one_cut_of_the_best_two():
    random = np.random.default_rng(0)
    ranked = breeding.classic_newcomers(200, random)
    young = breeding.breed_classic(ranked, random, mutation_rate=0)
    is_first, is_second = young == ranked[0], young == ranked[1]
    assert np.array_equal(young[:2], ranked[:2])
    assert (is_first ^ is_second)[2:-2].all()
    assert set(np.diff(is_first[2:-2]).sum(axis=1)) == {1}
    assert not np.isin(young[-2:], ranked).any()
    assert (np.sign(breeding.breed_classic(ranked, random, mutation_rate=0.5)) == [-1, 1, -1, -1]).all()


def test_weights_evolve_from_nothing_and_looking_ahead_beats_them(context):
    level, terms = small_board(TETRIS), new(Terms, most_pieces=ENDLESS, headroom=7, pieces_per_row=ENDLESS)
    settings = WeightSettings(path_search=False, population=32, games=2, headroom=7)
    genome = StrongTrainer(level, settings, 0).champion(8, context)
    plain, ahead = (
        marathons(level, perfect_player(False, looks), genome, np.arange(8), terms, context)["lines"].mean()
        for looks in (False, True)
    )
    assert ahead > 3 * plain > 3 * 60


def test_the_study_says_how_many_games_it_stopped(context, monkeypatch):
    monkeypatch.setattr(study, "LOOK_AHEAD_PIECES", 100)
    figures = study._exam("All", pretrained_weights("full"), 0, context, games=3, look_ahead=True)
    assert (figures["All: games"], figures["All: games stopped at 100 pieces"]) == (3, 3)
    assert 30 < figures["All: mean lines"] <= 40


@pytest.mark.parametrize(("trainer", "settings"), SMALL_RUNS, ids=["weights", "classic"])
def test_a_resumed_run_equals_an_unbroken_one(context, tmp_path, trainer, settings):
    level = env(EAVES, game=TETRIS, line_target=2).level
    whole, broken = (begin_run(tmp_path / name, level, trainer, settings, 7) for name in ("whole", "broken"))
    list(whole.advance(4, context))
    with threads(1) as alone:
        list(broken.advance(2, alone))
        list(Run(broken.folder).advance(4, alone))
    for path in whole.folder.iterdir():
        assert path.read_bytes() == (broken.folder / path.name).read_bytes()
    saved = whole.saved(4)
    showing = whole.trainer.watch(saved, PLAYERS, 0)
    assert saved.populations[PLAYERS][0].fitness > 2
    assert showing.replays[0].wins(showing.env)


@pytest.mark.parametrize("genome", [[1, 2], None, "heavy", [1e300] * 14, [[0] * 14]])
def test_a_damaged_generation_is_refused(context, tmp_path, genome):
    run = begin_run(tmp_path, small_board(TETRIS).level, *SMALL_RUNS[0], 0)
    saved = next(run.advance(1, context)).model_dump()
    saved["populations"][PLAYERS][3]["genome"] = genome
    (tmp_path / "generation_0001.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match="players of 14 weights"):
        list(Run(tmp_path).advance(2, context))
