"""Tiles that fill any box or slope of their cell, scripted, against their known outcomes."""

import pytest

from engines.environment import Environment
from engines.registry import GAMES
from engines.sideview.data import JUMP, LEFT, RIGHT, WATER
from levels.level import TileShape
from levels.level_file import open_level
from levels.portable import PortableLevel
from levels.saving import save_level
from tests.building import env
from tests.engines.scripting import Run

pytestmark = [pytest.mark.usefixtures("warm")]
in_both_games = pytest.mark.parametrize("game", [GAMES["mario"], GAMES["custom"]], ids=["mario", "custom"])


def shape(x, y, tile="ground", **form):
    return TileShape(start=(x, y), end=(x, y), tile=tile, **form)


@in_both_games
@pytest.mark.parametrize(("glyph", "tile"), [("#", "ground"), ("=", "one_way")])
def test_a_floor_holds_at_its_own_top(game, glyph, tile):
    run = Run(f"P.G ... {glyph}.#", game=game, shapes=[shape(0, 2, tile, top=[0.375] * 3)]).hold(0, 60)
    assert (run.body.y, run.body.grounded) == (2.375, True)


@in_both_games
def test_a_wall_stops_a_walk_at_its_own_side_and_a_jump_at_its_underside(game):
    run = Run("#..G .... P.#. ####", game=game, shapes=[shape(2, 2, left=0.625), shape(0, 0, bottom=0.25)])
    assert run.hold(JUMP, 60).rise == pytest.approx(2.75 - run.body.height)
    assert run.hold(RIGHT, 40).body.x + run.body.half_width == pytest.approx(2.625, abs=0.02)


@in_both_games
def test_a_one_way_slope_is_walked_up(game):
    slope = [shape(1, 1, "one_way", top=(1, 0.75, 0.5)), shape(2, 1, "one_way", top=(0.5, 0.25, 0))]
    run = Run("......G P====.. #......", game=game, shapes=slope).until(RIGHT, lambda it: it.hero.body.x > 4)
    assert (run.body.y, run.body.grounded) == (1, True)


@in_both_games
@pytest.mark.parametrize(("bottom", "end"), [(0.125, "won"), (0.75, "spikes")])
def test_thin_spikes_kill_only_where_they_are(game, bottom, end):
    run = Run("P.^.G #####", game=game, body_height=0.5, shapes=[shape(2, 0, "spikes", bottom=bottom)])
    assert run.hold(RIGHT, 90).end == end


@pytest.mark.parametrize(("top", "is_a_wall"), [(0.125, True), (0.75, False)])
def test_a_tall_shape_is_a_wall_to_slide_down(top, is_a_wall):
    shapes = [shape(0, y, top=[top] * 3) for y in range(8)]
    run = Run("#PG " + "#.# " * 7, game=GAMES["custom"], wall_jump=True, shapes=shapes).hold(LEFT, 20)
    assert (run.state.hero.wall == -1) == is_a_wall


def test_a_pickup_under_water_is_no_pocket_of_air():
    assert Run("P~G #C# ###", game=GAMES["custom"]).env.world.cells["traits"][1, 1] & WATER


def test_a_shape_goes_with_its_tile_and_is_kept_in_every_copy(tmp_path):
    level = env("P.G ###", shapes=[shape(1, 1, top=(0.5, 0.5, 0.5))]).level
    repainted = env("P.G #X#", shapes=level.shapes).level
    assert (repainted.fingerprint, level.fingerprint != env("P.G ###").level.fingerprint) == (
        env("P.G #X#").level.fingerprint,
        True,
    )
    file = PortableLevel.model_validate_json(PortableLevel.of(level).model_dump_json()).file(level.rulebook)
    save_level(file, file.draft, tmp_path / "a.txt")
    assert Environment(open_level(tmp_path / "a.txt", GAMES).level()).level.fingerprint == level.fingerprint
