"""A frame, as sprites."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from engines.game import Figure, Scene
from engines.state import FRAMES_PER_SECOND
from engines.tileworld.data import NORTH, SOUTH, STILL, WEST, Arena, TileworldState
from engines.tileworld.rules import centre_of, total_of

PLAYERS = ("blue", "red")
BODY_SIZE, COIN_SIZE = 0.75, 0.75  # tiles
STACK_SHIFT, MOST_SHIFTS = 3 / 16, 2  # tiles by which a coin shows from under another
SIDE_BY_SIDE = 3 / 16  # tiles by which players on one tile stand apart
HINT_FRAMES = 5 * FRAMES_PER_SECOND
NEW_COIN_SIZES = (0.5, 0.75)  # in its first frames


def _centred(sprite: str, x: float, y: float, box: float = 0, size: float = 1, mirrored: bool = False) -> Figure:
    return Figure(sprite, x, y + size / 2, box, box, mirrored, size)


def _coins(state: TileworldState, arena: Arena) -> Iterator[Figure]:
    """The best of a stack is on top. Nothing shows how long a coin has left."""
    coins = sorted(state.coins[: arena.rules.most_coins], key=lambda coin: int(coin.value))
    above = Counter(int(coin.spot) for coin in coins if coin.is_there)
    for coin in coins:
        cell = arena.cells[coin.spot]
        x, y = int(cell.column) + 0.5, int(cell.row) + 0.5
        if coin.was_missed:
            yield _centred("puff", x, y)
        elif coin.is_there:
            above[int(coin.spot)] -= 1
            shift = STACK_SHIFT * min(above[int(coin.spot)], MOST_SHIFTS)
            frames = int(state.frame) - int(coin.born) * int(arena.rules.move_frames)
            size = NEW_COIN_SIZES[frames] if frames < len(NEW_COIN_SIZES) else 1
            yield _centred(f"coin_{coin.value}", x + shift, y, COIN_SIZE, size)


def _player(state: TileworldState, arena: Arena, player: int) -> tuple[Figure, list[Figure]]:
    """With the signs around it."""
    agent, centres = state.agents[player], [centre_of(it, arena, state.frame) for it in state.agents]
    x, y = centres[player]
    if centres[0] == centres[1]:
        x += SIDE_BY_SIDE if player else -SIDE_BY_SIDE
    sprite = PLAYERS[player] + {NORTH: "_back", SOUTH: ""}.get(int(agent.facing), "_side")
    signs = [_centred("sparkle", x, y)] if agent.gain else []
    if agent.is_thinking and agent.heading == STILL:
        signs.append(_centred("thought", x + 0.5, y - 0.75))
    return _centred(sprite, x, y, BODY_SIZE, mirrored=agent.facing == WEST), signs


def _readout(state: TileworldState, arena: Arena) -> str:
    if 0 < state.frame < HINT_FRAMES and not (state.has_bots or any(agent.is_steered for agent in state.agents)):
        return f"Gather {arena.rules.target}. Steer one robot, and the other plays by itself"
    seconds = ceil((state.frame_limit - state.frame) / FRAMES_PER_SECOND)
    first, second = (agent.score for agent in state.agents)
    return f"{first} + {second} = {total_of(state)} of {arena.rules.target} · {seconds} s"


def scene(state: TileworldState, arena: Arena) -> Scene:
    (first, first_signs), (second, second_signs) = (_player(state, arena, player) for player in range(2))
    figures = [*_coins(state, arena), second, *first_signs, *second_signs]
    if state.has_collided:
        figures.append(_centred("crash", state.x, state.y, size=2))
    # A pane leaves air undrawn, which would hide the tiles and where the arena ends.
    floor = [(x, y, "floor") for x, y in arena.cells[["column", "row"]][arena.cells["is_plain"]].tolist()]
    pads = [(x, y, "pad") for x, y in arena.cells[["column", "row"]][arena.rules.starts].tolist()]
    return Scene(first, figures, floor + pads, _readout(state, arena))
