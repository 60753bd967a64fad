"""Drag across and downward, and the `mario-ai` dialect, which needs both."""

import numpy as np
import pytest

from engines.registry import env_of
from engines.sideview.data import RIGHT, SPRINT
from evolution.routes.solver import solve
from levels.level_file import LevelFile
from tests.building import MARIO, course, env

pytestmark = pytest.mark.usefixtures("warm")


def test_full_easing_is_a_lerp():
    level = env(course("_" * 30), easing=1, run_speed=12, acceleration=72, friction=72)
    trace = level.advance(level.start(), [0, *[RIGHT | SPRINT] * 20, *[0] * 120])
    speeds, gained = np.diff(trace["x"]) * 60, 12 * (1 - 0.9 ** np.arange(1, 21))
    assert speeds[:30] == pytest.approx([*gained, *gained[-1] * 0.9 ** np.arange(1, 11)])
    assert speeds[-1] == 0


def test_full_fall_easing_is_air_resistance():
    level = env("P.\n" + "..\n" * 40 + "#G", fall_easing=1, jump_height=5, time_to_apex=0.5, fall_cap=20)
    speeds = np.diff(level.advance(level.start(), [0] * 60)["y"]) * 60
    assert speeds == pytest.approx(20 * (1 - 0.95 ** np.arange(2, 61)))


def test_the_bound_allows_for_a_slow_fall(context):
    def verdict(fall_easing):
        text = "\n".join(
            ["P".ljust(34, "."), "#".ljust(34, "."), *["." * 34] * 27, "G".rjust(34, "."), "#".rjust(34, ".")]
        )
        settings = {"fall_easing": fall_easing, "fall_gravity": 0.25, "fall_cap": 30, "run_speed": 12}
        level = env(text, walk_speed=12, **settings)
        return level.game.bounds(level.world, level.spawn).can_win, solve(level, 300_000, context).verdict

    assert verdict(0) == (False, "no-route")
    assert verdict(1) == (True, "beatable")


@pytest.mark.parametrize(("gap", "is_beatable"), [(11, True), (13, False)])
def test_mario_ai_clears_the_gaps_that_the_framework_does(context, gap, is_beatable):
    floor = "X" * 20 + "-" * gap + "X" * 8
    rows = [*["-" * len(floor)] * 8, "-M".ljust(len(floor) - 2, "-") + "F-", floor]
    level = env_of(LevelFile.from_text("\n".join(rows), MARIO, "mario-ai"))
    assert (solve(level, 600_000, context).verdict == "beatable") == is_beatable
