"""Findings of this game's own. Most come from playing the same attempts again with one of a player's flaws mended."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from engines.records import Table
from engines.state import WON
from engines.tetris.bits import count
from evolution.results.model import Finding, PersonaResult
from evolution.tetris.games import Played
from evolution.tetris.kernels.choosing import Player

LEAST_GAIN = 0.1  # in clear rate
STANDARD_ERRORS = 3
LEAST_DUG = 0.5  # of the garbage rows; with less, the garbage is only a floor
ASIDE = 0.03  # the severity of a finding that hurts nobody

MISDROPS = "A misdrop is hard to mend. With none"
TUCKS = "The level rewards slides and tucks. With them"


class Gain(NamedTuple):
    result: PersonaResult
    clear_rate: float
    run: int  # an attempt that the change turns into a win

    @property
    def amount(self) -> float:
        return self.clear_rate - self.result.clear_rate


def _what_ifs(player: Player) -> Iterator[tuple[str, Player]]:
    steady, nimble = deepcopy(player), deepcopy(player)
    steady.misdrop_chance, nimble.hand.tucks = 0, True
    if player.misdrop_chance:
        yield MISDROPS, steady
    if not player.hand.tucks:
        yield TUCKS, nimble


def gains_of(
    env: Environment, player: Player, result: PersonaResult, play: Callable[[Environment, Player], Played]
) -> dict[str, Gain]:
    """Those that are large, and significant by McNemar's test."""
    gains, won = {}, result.runs.episodes["won"]
    for change, other in _what_ifs(player) if won.mean() <= 1 - LEAST_GAIN else ():
        wins = play(env, other).ends["status"] == WON
        if wins.sum() - won.sum() > max(LEAST_GAIN * len(won), STANDARD_ERRORS * np.sqrt((wins != won).sum())):
            gains[change] = Gain(result, float(wins.mean()), int(np.argmax(wins & ~won)))
    return gains


def about_gains(env: Environment, by_persona: Sequence[Mapping[str, Gain]]) -> Iterator[Finding]:
    """They have no place, so their pins go down the left side."""
    for number, change in enumerate(dict.fromkeys(change for gains in by_persona for change in gains)):
        gains = sorted((own[change] for own in by_persona if change in own), key=lambda gain: -gain.amount)
        rates = (f"{it.result.persona.name} from {it.result.clear_rate:.0%} to {it.clear_rate:.0%}" for it in gains)
        result, _, run = gains[0]
        yield Finding(
            kind="what-if",
            severity=min(sum(gain.amount for gain in gains) / len(by_persona), 0.99),
            text=f"{change}, clear rates rise: {', '.join(rates)}",
            x=0,
            y=min(number + 1, env.level.rows - 1),
            persona=result.persona.name,
            replay=result.runs.replay(run),
        )


def about_garbage(env: Environment, ends: Sequence[Table]) -> Iterator[Finding]:
    rows = np.flatnonzero(env.level.tiles.any(axis=1))
    left = [count(bits) for own in ends for bits in own["garbage_rows"][own["status"] == WON]]
    if left and not env.world.rules.is_dig and (dug := len(rows) - float(np.mean(left))) < LEAST_DUG * len(rows):
        text = f"Winners build on the garbage, and clear only {dug:.1f} of its {len(rows)} rows. Set dig to make them"
        yield Finding(kind="garbage", severity=ASIDE, text=text, x=env.level.columns // 2, y=int(rows[int(dug)]))
