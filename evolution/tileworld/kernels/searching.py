"""The searches that teams pay for. Every cell taken from a queue counts as examined."""

from engines.compiling import inner
from engines.tileworld.data import FAR, NONE, STILL, Arena, Coin, TileworldState
from evolution.tileworld.kernels.data import Mind, Minds


@inner
def crow_steps(arena: Arena, one: int, other: int) -> int:
    """As if there were no walls."""
    here, there = arena.cells[one], arena.cells[other]
    return abs(int(here.column) - int(there.column)) + abs(int(here.row) - int(there.row))


@inner
def is_within_reach(arena: Arena, spot: int, coin: Coin) -> bool:
    """A team that finds paths knows which ground is walled off, though not how far the rest is."""
    return bool(coin.is_there and arena.steps[spot, coin.spot] < FAR)


@inner
def is_target(mind: Mind, state: TileworldState, slot: int) -> bool:
    return bool(slot == mind.target and state.coins[slot].born == mind.target_born)


@inner
def has_target(mind: Mind, state: TileworldState) -> bool:
    return bool(mind.target != NONE and state.coins[mind.target].is_there and is_target(mind, state, mind.target))


@inner
def _begin_search(work: Minds, player: int, start: int) -> None:
    mind, note = work.minds[player], work.notes[player, start]
    mind.search += 1
    note.search, note.steps, note.haul, work.queues[0, 0] = mind.search, 0, 0, start


@inner
def a_star(arena: Arena, work: Minds, player: int, start: int, goal: int) -> None:
    """The goal must be within reach.

    A step changes the estimate of the whole walk by 0 or 2, so two stacks do the work of a priority queue.
    """
    mind = work.minds[player]
    _begin_search(work, player, start)
    estimate, stack, count, later_count = crow_steps(arena, start, goal), 0, 1, 0
    while True:
        if not count:
            estimate, stack, count, later_count = estimate + 2, 1 - stack, later_count, 0
        count -= 1
        spot = int(work.queues[stack, count])
        steps = int(work.notes[player, spot].steps)
        if steps + crow_steps(arena, spot, goal) < estimate:
            continue  # a shorter way to it has been followed already
        mind.examined += 1
        if spot == goal:
            return
        for heading in range(STILL):
            beside = spot + int(arena.rules.offsets[heading])
            note = work.notes[player, beside]
            if arena.cells[beside].is_open and (note.search != mind.search or steps + 1 < note.steps):
                note.search, note.steps, note.came_from = mind.search, steps + 1, spot
                if steps + 1 + crow_steps(arena, beside, goal) == estimate:
                    work.queues[stack, count], count = beside, count + 1
                else:
                    work.queues[1 - stack, later_count], later_count = beside, later_count + 1


@inner
def flood(arena: Arena, work: Minds, player: int, start: int, value: int, horizon: int) -> None:
    """Outward, until it has found all the `value` in `work.worth` or is `horizon` steps past the first of it.

    Of equally short ways to a spot it keeps the one with the most coins.
    """
    mind = work.minds[player]
    _begin_search(work, player, start)
    done, count, farthest = 0, 1, FAR
    while done < count and value > 0:
        spot = int(work.queues[0, done])
        here = work.notes[player, spot]
        done += 1
        if work.worth[spot]:
            value, farthest = value - int(work.worth[spot]), min(farthest, int(here.steps) + horizon)
        for heading in range(STILL if here.steps < farthest else 0):
            beside = spot + int(arena.rules.offsets[heading])
            note, haul = work.notes[player, beside], here.haul + work.worth[beside]
            if note.search != mind.search:
                if arena.cells[beside].is_open:
                    note.search, note.steps, note.came_from, note.haul = mind.search, here.steps + 1, spot, haul
                    work.queues[0, count], count = beside, count + 1
            elif note.steps > here.steps and haul > note.haul:
                note.came_from, note.haul = spot, haul
    mind.examined += done


@inner
def keep_path(work: Minds, player: int, goal: int) -> None:
    """To a spot that the latest search found."""
    work.minds[player].steps_left = steps = int(work.notes[player, goal].steps)
    for from_the_end in range(steps):
        work.notes[player, from_the_end].path = goal
        goal = int(work.notes[player, goal].came_from)


@inner
def heading_along_path(arena: Arena, work: Minds, player: int, spot: int) -> int:
    """STILL if the path has ended, or the player has strayed from it."""
    mind = work.minds[player]
    if mind.steps_left and work.notes[player, mind.steps_left - 1].path == spot:
        mind.steps_left -= 1
    for heading in range(STILL if mind.steps_left else 0):
        if spot + arena.rules.offsets[heading] == work.notes[player, mind.steps_left - 1].path:
            return heading
    return STILL
