"""What the solver proves, and how it explains a level that it does not win, for any mix of moves."""

from dataclasses import replace

import numpy as np
import pytest
from pydantic import Field

from engines import hooks
from engines.compiling import inner
from engines.environment import Environment
from engines.registry import GAMES
from engines.sideview.abilities import ABILITIES
from engines.sideview.abilities.ability import Ability
from engines.sideview.data import DEVICE, JUMP
from engines.sideview.engine import Engine
from engines.sideview.presets.custom import custom_game
from engines.sideview.terrain import Nature
from evolution.routes.solver import solve
from levels.legend import Role, Tile
from levels.yaml_file import Strict
from tests.building import course, env
from tests.evolution.test_pilot import LEDGE, hall

CUSTOM = GAMES["custom"]
BUDGET = 600_000


def solved(context, text, game=CUSTOM, **settings):
    return solve(env(text, game=game, **settings), BUDGET, context)


HOPELESS = {
    "a ledge too high for a jump": (LEDGE, {}),
    "a ledge too high for a level dash": (LEDGE, {"air_dashes": 1}),
    "a floor that cannot be dropped through": (hall(".P...", "==###", "....G"), {}),
    "a key behind its own door": (hall("...D...", ".P.D.kG"), {}),
    "a lake and no swimming": (hall(".P...#...G.", "##~~~#~~~##", "##~~~#~~~##", "##~~~~~~~##"), {"jump_height": 1}),
    "a tunnel and no crawling": (hall("....####....", "....####....", ".P........G."), {"body_height": 1.7}),
    "a walled-in coin": (hall("...#.", "CP.#C"), {"win": "collect_all"}),
    "a walled-in enemy": (hall(".....#...", ".P...#.a."), {"win": "defeat_all"}),
}


@pytest.mark.parametrize("name", HOPELESS)
def test_it_is_proved_hopeless(context, name):
    text, settings = HOPELESS[name]
    assert solved(context, text, **settings).verdict == "no-route"


def test_the_reason_is_named(context):
    def reason(text, **settings):
        return solved(context, text, **settings).obstacle.text

    assert "door at column 4, row 1 stays shut, since the key at column 6, row 2" in reason(hall("...D...", ".P.D.kG"))
    assert "the coin at column 5, row 2 must be collected" in reason(hall("...#.", "CP.#C"), win="collect_all")
    assert "has no partner" in reason(hall("....#..", ".P.T#.G"))


@pytest.mark.parametrize("name", ["mario", "custom"])
def test_a_gap_one_tile_too_wide_is_said_to_be(context, name):
    assert solved(context, course(" " * 10), GAMES[name]).verdict == "beatable"
    solution = solved(context, course(" " * 11), GAMES[name])
    assert solution.verdict != "beatable"
    assert "is 11 tiles wide, and the widest jump clears 10" in solution.obstacle.text


def test_a_time_limit_too_short_is_said_to_be(context):
    solution = solved(context, course("_" * 40), time_limit=3)
    assert (solution.verdict, solution.obstacle.text[:16]) == ("no-route", "No route in time")
    solution = solved(context, hall("k...........P..D.G"), time_limit=1.5)
    assert solution.verdict == "unknown"
    assert "there is one with more time" in solution.obstacle.text


def test_a_drop_that_leaves_the_key_behind_is_a_trap(context):
    shaft = ["######.#####"] * 6
    traps = solved(context, hall("k..P........", *shaft, "........D...", "........D..G")).traps
    assert [(trap.lacks_a_key, trap.y) for trap in traps] == [(True, 9)]
    assert not solved(context, hall("...P........", *shaft, "........D...", "k.......D..G")).traps


def test_many_coins_are_collected_in_an_order_that_works(context):
    """Whoever drops to the lower floor first cannot come back."""
    level = hall("C" * 28 + "P.", *["#" * 29 + "."] * 6, "C" * 30)
    assert solved(context, level, win="collect_all").verdict == "beatable"


class Settings(Strict):
    glide: bool = Field(False, description="Holding jump slows a fall")


@inner
def _glide(hero, state, world):
    if state.intent.action & JUMP:
        state.intent.fall_cap = 0.01
    return False


@inner
def _heal(hero, state, world):
    state.health += 1


def test_an_outside_ability_and_tile_need_no_copy_of_the_engine():
    """Played interpreted, which spares the tests a second compile."""
    spa = Tile("spa", "@", Role.EMPTY, "Heals"), Nature(DEVICE)
    glide = Ability(
        name="glide",
        title="Glide",
        settings=Settings,
        is_on=lambda it: it.glide,
        before=_glide,
        touch=_heal,
        tiles=(spa,),
    )
    game = custom_game("glider", "Glide", Engine((*ABILITIES, glide)))
    level = env(hall("P.#.", "@.#.", "..#.", "..#G"), game=game, glide=True)
    state = level.blank()[0]
    hooks.begin(state, level.world, *level.spawn)
    for _ in range(30):
        hooks.step(state, level.world, JUMP)
    assert state.hero.body.y == pytest.approx(2 + 30 * 0.01)
    assert state.health == 31
    assert game.bounds(level.world, level.spawn) is None  # it declares no bound
    plain = Environment(replace(level.level, settings=game.settings()))
    assert not game.bounds(plain.world, plain.spawn).can_win
    assert np.dtype(game.states) != CUSTOM.states
