"""One frame of a race. The barriers keep a car on the road through the start, so that road is the whole world."""

from math import floor

from engines.compiling import inner
from engines.racing.car import move
from engines.racing.controls import pedal_of, steering_of
from engines.racing.data import CAR_LENGTH, CAR_WIDTH, CRASH, NONE, SKID, STRAIGHT, RacingState, Track
from engines.racing.shapes import FAR, clearance, is_past, place_in, share_driven
from engines.route import place_of
from engines.state import WON, lose

AXLE = (CAR_LENGTH - CAR_WIDTH) / 2  # from the car's middle to the centre of either round end
TURN_ENTRANCE = 0.05  # how far into a turn a car is set down


@inner
def _nearest_square(track: Track, column: int, row: int) -> int:
    nearest, least = 0, FAR
    for number in range(len(track.squares)):
        along, out = place_in(track.squares[number], column + 0.5, row + 0.5)
        distance = abs(along - 0.5) + abs(out - 0.5)
        if distance < least:
            nearest, least = number, distance
    return nearest


def begin(state: RacingState, track: Track, column: int, row: int) -> None:
    """A cell off the road stands for the nearest piece."""
    number = _nearest_square(track, column, row)
    square = track.squares[number]
    along = 0.5 if square.form == STRAIGHT else TURN_ENTRANCE
    state.x = square.x + along * square.along_x + 0.5 * square.out_x
    state.y = square.y + along * square.along_y + 0.5 * square.out_y
    state.heading_x, state.heading_y = square.along_x, square.along_y
    state.square, state.passed = number, number - track.race.start
    state.advance = state.passed + share_driven(square.form, along, 0.5) - 0.5


@inner
def _square_under(track: Track, number: int, x: float, y: float) -> tuple[int, int]:
    """For a point in or next to a square: the one that holds it, or NONE, and how many pieces on that is."""
    square = track.squares[number]
    along, out = place_in(square, x, y)
    if along < 0:
        return int(square.previous), -1
    if is_past(square.form, along, out):
        return int(square.next), 1
    return number, 0


@inner
def _touches_an_edge(state: RacingState, track: Track) -> bool:
    for offset in (0.0, AXLE, -AXLE):
        x, y = state.x + offset * state.heading_x, state.y + offset * state.heading_y
        number, _ = _square_under(track, int(state.square), x, y)
        if number == NONE:
            return True
        square = track.squares[number]
        along, out = place_in(square, x, y)
        room = clearance(square.form, along, out)
        if room < CAR_WIDTH / 2:
            return True
        if offset == 0 and room > CAR_LENGTH / 2 and square.next != NONE and square.previous != NONE:
            break
    return False


def apply_rules(state: RacingState, track: Track, action: int) -> None:
    move(
        state,
        track.race.car,
        track.squares[state.square].surface,
        steering_of(action, state, track.race.car),
        pedal_of(action),
    )
    number, gained = _square_under(track, int(state.square), state.x, state.y)
    if number != NONE:
        square = track.squares[number]
        along, out = place_in(square, state.x, state.y)
        state.square = number
        state.passed += gained
        state.advance = state.passed + share_driven(square.form, along, out) - 0.5
    if track.race.has_finish and state.advance >= track.race.length:
        state.status = WON
    elif _touches_an_edge(state, track):
        lose(state, SKID if state.is_sliding else CRASH)


def foothold(state: RacingState, track: Track) -> int:
    square = track.squares[state.square]
    x, y = square.x + (square.along_x + square.out_x) / 2, square.y + (square.along_y + square.out_y) / 2
    return int(place_of(floor(x), floor(y), track.race.columns))
