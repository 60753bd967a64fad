"""The evolved team. Both players weigh coins by the same weights, and share their searches and their targets."""

from engines.compiling import inner
from engines.state import FRAMES_PER_SECOND
from engines.tileworld.data import NONE, Arena, TileworldState
from evolution.tileworld.kernels import data
from evolution.tileworld.kernels.data import Layout, Minds, Team
from evolution.tileworld.kernels.errors import misjudgement
from evolution.tileworld.kernels.searching import crow_steps, flood, has_target, is_target, is_within_reach

FULL_VALUE = 9.0
LONG_WALK = 10.0  # steps
CLEAR_LEAD = 3.0  # steps by which one player is plainly the nearer


@inner
def _squashed(amount: float) -> float:
    """From any amount to between -1 and 1, in the same order."""
    return amount / (1.0 + abs(amount))


@inner
def _look_around(state: TileworldState, arena: Arena, team: Team, work: Minds, player: int) -> int:
    """Returns how many coins the search found. They are in `work.seen`."""
    mind, spot, value, count = work.minds[player], int(state.agents[player].spot), 0, 0
    for slot in range(arena.rules.most_coins):
        coin = state.coins[slot]
        mind.examined += int(coin.is_there)
        if is_within_reach(arena, spot, coin):
            work.worth[coin.spot] += coin.value
            value += int(coin.value)
    flood(arena, work, player, spot, value, int(team.horizon))
    for slot in range(arena.rules.most_coins):
        coin = state.coins[slot]
        if coin.is_there and work.notes[player, coin.spot].search == mind.search:
            work.seen[count], count = slot, count + 1
    return count


@inner
def _note_neighbours(state: TileworldState, arena: Arena, work: Minds, player: int, spot: int, count: int) -> None:
    """What could be taken after the coin on this spot. Each comparison counts as a cell examined."""
    best = total = 0.0
    for other in range(count):
        coin = state.coins[work.seen[other]]
        if coin.spot != spot and not is_target(work.minds[1 - player], state, int(work.seen[other])):
            rate = int(coin.value) / FULL_VALUE / crow_steps(arena, spot, coin.spot)
            best, total = max(best, rate), total + rate
    work.minds[player].examined += count - 1
    work.features[data.NEXT_COIN], work.features[data.NEARBY] = best, _squashed(total)


@inner
def _note_partner(state: TileworldState, arena: Arena, work: Minds, player: int, spot: int, steps: float) -> None:
    """The partner's distance is that of its own latest search, which costs nothing more."""
    mind, note = work.minds[1 - player], work.notes[1 - player, spot]
    is_known = note.search == mind.search
    lead = (steps - int(note.steps)) / CLEAR_LEAD if is_known else -1.0
    is_bound = has_target(mind, state)
    bound_for = int(state.coins[mind.target].spot if is_bound else state.agents[1 - player].spot)
    work.features[data.RIVALRY] = min(max(lead, -1.0), 1.0)
    work.features[data.CLAIMED] = 1.0 if is_bound and bound_for == spot else 0.0
    work.features[data.APART] = min(crow_steps(arena, spot, bound_for) / LONG_WALK, 1.0)


@inner
def _note_coin(
    state: TileworldState, arena: Arena, layout: Layout, work: Minds, player: int, slot: int, steps: float
) -> None:
    """A player remembers when it first saw a coin, but cannot tell when that coin will go."""
    coin, features = state.coins[slot], work.features
    cell, value = arena.cells[coin.spot], int(work.worth[coin.spot]) / FULL_VALUE
    haul = int(work.notes[player, coin.spot].haul) / FULL_VALUE
    longest_life = int(arena.rules.longest_life) * FRAMES_PER_SECOND / int(arena.rules.move_frames)
    off_centre = abs(int(cell.column) - layout.centre_column) + abs(int(cell.row) - layout.centre_row)
    features[data.VALUE] = min(value, 1.0)
    features[data.DISTANCE] = _squashed(steps / LONG_WALK)
    features[data.RATE] = _squashed(2 * haul / (steps + 1))
    features[data.ON_THE_WAY] = _squashed(haul - value)
    features[data.AGE] = min((int(state.move) - int(coin.born) + steps) / longest_life, 1.0)
    features[data.SAME] = 1.0 if is_target(work.minds[player], state, slot) else 0.0
    features[data.OFF_CENTRE] = _squashed(off_centre / LONG_WALK)


@inner
def best_coin(state: TileworldState, arena: Arena, layout: Layout, team: Team, work: Minds, player: int) -> int:
    count, chosen, best = _look_around(state, arena, team, work, player), NONE, 0.0
    for candidate in range(count):
        slot = int(work.seen[candidate])
        spot = int(state.coins[slot].spot)
        steps = int(work.notes[player, spot].steps) + misjudgement(team, work, player, state.coins[slot])
        _note_coin(state, arena, layout, work, player, slot, steps)
        _note_neighbours(state, arena, work, player, spot, count)
        _note_partner(state, arena, work, player, spot, steps)
        appeal = 0.0
        for feature in range(len(work.features)):
            appeal += team.weights[feature] * work.features[feature]
        if chosen == NONE or appeal > best:
            chosen, best = slot, appeal
            for feature in range(len(work.features)):
                work.minds[player].features[feature] = work.features[feature]
    for slot in range(arena.rules.most_coins):
        work.worth[state.coins[slot].spot] = 0
    return chosen
