"""Measures how well a live estimate foretells the final result, over random edits that add up in each level."""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engines.environment import Environment
from engines.registry import GAMES
from evolution.jobs import threads
from evolution.probing.estimating import Earlier
from evolution.probing.live import live_stages
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.results.store import Store
from evolution.settings.presets import PRESETS
from levels.legend import AIR, Role
from levels.level import Level
from levels.level_file import open_level

EDITS = 6  # of each level
FLAT, PIT, CLEARANCE = 7, 3, 12  # columns: of open floor round an edit, of a pit, and left alone at each end
LEAST_CHANGE = 0.05  # of difficulty, for its direction to count


def _edited(level: Level, random: Random) -> Level | None:
    """With a block, an enemy or a pit on the bottom row's floor. None if that has no room."""
    tiles, legend = level.tiles.copy(), level.rulebook.legend
    is_floor = legend.where(tiles[-1], Role.SOLID) & (tiles[-2] == AIR)
    middles = np.flatnonzero(sliding_window_view(is_floor, FLAT).all(axis=1)) + FLAT // 2
    if not (columns := [it for it in middles.tolist() if CLEARANCE <= it < level.columns - CLEARANCE]):
        return None
    x, role = random.choice(columns), random.choice([Role.SOLID, Role.ENEMY, None])
    if role:
        tiles[-2, x] = legend.first(role)
    else:
        tiles[-1, x - PIT // 2 : x + PIT // 2 + 1] = AIR
    return replace(level, tiles=tiles)


def _changes(prober: Prober, env: Environment, random: Random) -> Iterator[tuple[float, float]]:
    """Of difficulty, as estimated and as measured."""
    earlier = Earlier(env, prober.probe(env))
    for _ in range(EDITS):
        if not (level := _edited(earlier.env.level, random)):
            return
        _, middle, last = live_stages(prober, env := Environment(level), earlier)
        assert middle.estimate and last.result
        before, estimated, after = earlier.result.difficulty, middle.estimate.difficulty, last.result.difficulty
        if before is not None and estimated is not None and after is not None:
            yield estimated - before, after - before
        earlier = Earlier(env, last.result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="+", type=Path)
    parser.add_argument("--dialect")
    parser.add_argument("--seed", type=int, default=0, help="of the edits")
    options = parser.parse_args()
    random, changes = Random(options.seed), list[tuple[float, float]]()
    with threads() as context, tempfile.TemporaryDirectory() as folder:
        for path in options.levels:
            env = Environment(open_level(path, GAMES, dialect=options.dialect).level())
            prober = Prober(choose_personas(env.game), PRESETS["standard"], None, context, Store(Path(folder)))
            changes += _changes(prober, env, random)
    if not changes:
        parser.error("no level has open floor on its bottom row")
    agreed = [estimated * final > 0 for estimated, final in changes if abs(final) > LEAST_CHANGE]
    print(
        f"{len(changes)} edits: out by {fmean(abs(final - estimated) for estimated, final in changes):.2f} on average"
    )
    print(f"Of {len(agreed)} that changed difficulty by over {LEAST_CHANGE}, the direction was right for {sum(agreed)}")


if __name__ == "__main__":
    main()
