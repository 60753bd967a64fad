"""Fits to a game whose numbers are known, and which shares no code with ours."""

from itertools import product

import numpy as np
import pytest

from engines.registry import GAMES
from engines.sideview.data import JUMP, LEFT, RIGHT
from evolution.fitting.engine_numbers import Units, numbers_of, settings_from, with_followers
from evolution.fitting.fit import fit, measure
from evolution.fitting.recording import read_recording
from evolution.fitting.search import Evidence
from evolution.fitting.stretches import AIR_JUMP, BREAK, CEILING, WALL
from evolution.jobs import CancelledError
from levels.errors import InputError
from tests.building import MARIO, course, env
from tests.toy_game import COLUMNS, TILE, ToyGame, script, steps_and_roofs, write

CUSTOM = GAMES["custom"]
SECONDS = 20
HEIGHT = (330 - 900 / 60 / 2) ** 2 / (2 * 900) / TILE  # of the toy game's usual jump
TOY = {
    "jump_height": HEIGHT,
    "time_to_apex": 322.5 / 900,
    "fall_gravity": 1300 / 900,
    "fall_cap": 20,
    "jump_cut": 0.4,
    "walk_speed": 7.5,
    "acceleration": 50,
    "friction": 68.75,
    "skid": 50,
    "air_control": 0.6,
    "air_friction": 41.25,
}


@pytest.fixture
def recorded(tmp_path):
    def recorded(rows, columns=COLUMNS[:6]):
        return [read_recording(write(tmp_path / "run.csv", rows, columns), TILE)]

    return recorded


def played(seed=0, sprints=False, dashes=False, rest=(0.1, 1.1), **numbers):
    return ToyGame(**numbers).play(script(seed, SECONDS, sprints, dashes, rest), SECONDS)


def test_it_finds_the_games_numbers_among_walls_and_ledges(recorded, context):
    rows = played(1, sprints=True, cap=260, blocks=steps_and_roofs())
    found = fit(recorded(rows, COLUMNS[:7]), MARIO, MARIO.settings(), context)
    for name, value in (TOY | {"run_speed": 12.5, "fall_cap": 16.25}).items():
        assert getattr(found.new, name) == pytest.approx(value, rel=0.06), name
    assert found.cuts[WALL]
    assert found.before.landing.mean > 0.5
    assert {"easing", "fall_easing", "cut_speed", "walk_effort"}.isdisjoint(found.changes)
    assert measure(recorded(played(2, sprints=True, cap=260), COLUMNS[:7]), MARIO, found.new).after.landing.worst < 0.1


@pytest.mark.parametrize(
    "numbers",
    [
        {"fps": 30, "first_step": "full speed"},
        {"fps": 144, "lerp": 0.05},
        {"acceleration": 1e6, "friction": 1e6, "cut": 1},
    ],
    ids=str,
)
def test_other_jumps_land_where_ours_do(recorded, context, numbers):
    found = fit(recorded(played(3, **numbers)), MARIO, MARIO.settings(), context)
    other = measure(recorded(played(4, **numbers)), MARIO, found.new).after
    assert len(other.jumps) > 10
    assert max(other.landing.worst, other.height.worst) < 0.25
    assert (found.new.easing > 0.9) == ("lerp" in numbers)
    assert found.new.run_speed == found.new.walk_speed


def test_air_jumps_and_dashes_are_fitted_where_the_game_has_them(recorded, context):
    recordings = recorded(played(5, dashes=True, rest=(0.1, 0.7), air_jump=280, dash=400), (*COLUMNS[:6], "dash"))
    new = fit(recordings, CUSTOM, CUSTOM.settings(), context).new
    assert (new.air_jumps, new.air_dashes, new.air_dash_time) == (1, 1, 0.2)
    assert (new.air_jump_height, new.air_dash_distance) == pytest.approx((272.5**2 / 1800 / TILE, 5), abs=0.1)
    assert measure(recordings, MARIO, MARIO.settings()).cuts[AIR_JUMP]


def test_what_was_never_done_is_left_alone(recorded, context):
    spans = script(0, 0) | {"jump": [(it, it + 0.8) for it in range(1, 6)]}
    found = fit(recorded(ToyGame(cap=900).play(spans, 7)), MARIO, MARIO.settings(friction=77), context)
    assert found.new.jump_height == pytest.approx(HEIGHT, abs=0.02)
    unknown = {"walk_speed", "run_speed", "acceleration", "friction", "air_control", "jump_cut", "coyote_time"}
    assert unknown <= set(found.undetermined)
    assert set(found.undetermined).isdisjoint(found.changes)
    assert found.new.friction == 77


def test_late_and_early_presses_set_the_forgiveness(tmp_path, context):
    """Recorded in our own engine, since the toy game forgives nothing."""
    level = env(
        "\n".join(["P" + "." * 59, "#" * 8 + "." * 52, *["." * 60] * 5, "G".rjust(60, "."), "#" * 60]),
        coyote_time=0.2,
        jump_buffer=0.25,
    )
    actions = np.full(260, RIGHT, np.int32)

    def heights():
        return level.advance(level.start(), actions)["y"]

    falls = int(np.argmax(heights() > heights()[0]))
    actions[falls + 9 : falls + 30] |= JUMP
    lands = int(heights().argmax())
    actions[lands - 11 : lands + 20] |= JUMP
    trace = level.advance(level.start(), actions)
    rows = np.c_[np.arange(260) / 60, trace["x"], trace["y"], actions & LEFT, actions & RIGHT > 0, actions & JUMP > 0]
    recording = read_recording(write(tmp_path / "run.csv", rows), 1)
    found = fit([recording], MARIO, MARIO.settings(coyote_time=0, jump_buffer=0), context)
    assert (found.new.coyote_time, found.new.jump_buffer) == (0.15, 0.2)
    assert found.evidence["coyote_time"] is Evidence.LIMIT


def _rounded(rows):
    rows[:, 1:3] = np.floor(rows[:, 1:3])
    return rows


def _logged_before_the_move(rows):
    rows[:-1, 3:] = rows[1:, 3:]
    return rows


def _logged_when_drawn(rows):
    times = np.arange(0.02, SECONDS, 1 / 144)
    return np.c_[times, rows[np.searchsorted(rows[:, 0], times, side="right") - 1, 1:]]


def _timed_by_a_busy_clock(rows):
    rows[:, 0] = np.cumsum(np.random.default_rng(0).choice([0.016, 0.017, 0.017, 0.04], len(rows), p=[0.3] * 3 + [0.1]))
    return rows


def _respawned(rows):
    rows[600:, 1] -= 300
    return rows


@pytest.mark.parametrize(
    "spoil", [_rounded, _logged_before_the_move, _logged_when_drawn, _timed_by_a_busy_clock, _respawned]
)
def test_the_right_settings_match_however_the_game_was_logged(recorded, warm, spoil):
    found = measure(recorded(spoil(played(6))), MARIO, MARIO.settings(**TOY))
    assert len(found.after.jumps) > 12
    assert max(found.after.landing.worst, found.after.height.worst) < 0.25
    assert found.cuts[BREAK] == (spoil is _respawned)


def test_a_jump_is_compared_only_up_to_a_ceiling(recorded, warm):
    spans = script(0, 0) | {"jump": [(1, 1.5), (2, 2.5)]}
    found = measure(recorded(ToyGame(blocks=[(-50, -90, 50, -40)]).play(spans, 4)), MARIO, MARIO.settings(**TOY))
    assert found.cuts[CEILING] == 2
    assert found.after.path.worst < 0.01


def test_a_wrong_tile_size_is_named_and_a_fit_can_be_stopped(tmp_path, context):
    path = write(tmp_path / "run.csv", played())
    for size in (1, 400):
        with pytest.raises(InputError, match="size of a tile"):
            measure([read_recording(path, size)], MARIO, MARIO.settings())
    context.stop.set()
    with pytest.raises(CancelledError):
        fit([read_recording(path, TILE)], MARIO, MARIO.settings(), context)


@pytest.mark.parametrize(("fps", "first_step"), list(product((30, 60, 144), ("after gravity", "full speed", "exact"))))
def test_an_engines_numbers_give_the_jump_that_it_plays(warm, fps, first_step):
    units = Units(frame_rate=fps, first_step=first_step)
    changes = settings_from(with_followers({"jump_speed": -330, "gravity": 900}), units, MARIO.settings())
    spans = script(0, 0) | {"jump": [(0, 1)]}
    theirs = ToyGame(fps, falling=900, cap=900, first_step=first_step).play(spans, 0.6)
    level = env(course(), **changes)
    start = level.start()
    rest = level.advance(start, [0, 0])["y"][-1]
    ours = np.append(0, level.advance(start, [JUMP] * 40)["y"] - rest)
    assert np.interp(theirs[:, 0], np.arange(41) / 60, ours) == pytest.approx(theirs[:, 2] / TILE, abs=0.005)


def test_numbers_come_back_as_they_were_typed_and_per_frame_is_the_same():
    typed = {"jump_speed": 5.5, "gravity": 0.25, "falling_gravity": 0.4, "walk_speed": 2, "acceleration": 0.2}
    units = Units(per="frame", tile_size=32)
    changes = settings_from(typed, units, CUSTOM.settings())
    assert typed.items() <= numbers_of(CUSTOM.settings(**changes), units).items()
    each_second = {name: it * (60 if name.endswith("speed") else 3600) for name, it in typed.items()}
    assert settings_from(each_second, Units(tile_size=32), CUSTOM.settings()) == pytest.approx(changes, rel=1e-4)
    assert changes["walk_speed"] == 3.75
