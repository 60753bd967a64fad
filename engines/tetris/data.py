"""The state and the world. Here rows count up from the floor, and bit x of a row is column x."""

from typing import Annotated, NamedTuple

from engines.compiling import state_type
from engines.records import Record, Table
from engines.state import FIRST_OWN_CAUSE, State

LEAST_SIDE, MOST_COLUMNS, MOST_ROWS = 4, 14, 40
ROWS_ABOVE = 4  # in which a new piece turns
TICK_FRAMES = 2  # pieces move on every second frame
PAINT_BITS = 4  # for each cell
MOST_IN_POOL = 11

LEFT, RIGHT, ROTATE, ROTATE_BACK, SOFT_DROP, HARD_DROP = (1 << bit for bit in range(6))
SIDEWAYS = LEFT | RIGHT
MOVES = SIDEWAYS | ROTATE | ROTATE_BACK
BUTTONS = MOVES | SOFT_DROP | HARD_DROP
KICKS = (0, -1, 1, -2)  # columns by which a turn is shifted until it fits; only the I tries the last

TOP_OUT = FIRST_OWN_CAUSE

Rows = Annotated[list[int], MOST_ROWS + ROWS_ABOVE]


class Shape(Record):
    """One turn of a piece. Offsets are from its pivot, which is one of its cells, and run from -1 to 2."""

    across: Annotated[list[int], 4]  # of each cell
    up: Annotated[list[int], 4]
    left: int
    right: int
    bottom: int
    top: int
    span: int  # the columns for the pivot that keep it between the walls
    rows: Annotated[list[int], 4]  # from its bottom; bit 0 is its left
    columns: Annotated[list[int], 7]  # from two left of the pivot; bit 0 is its bottom


class Kind(Record):
    turns: int
    kicks: int
    shapes: Annotated[list[Shape], 4]


class Board(Record):
    rows: Rows
    height: int  # of the stack
    ceiling: int  # a piece that locks with a cell in this row or a higher one ends the game
    full_row: int


class Piece(Record):
    kind: int
    turn: int
    x: int  # of its pivot
    y: int


class TetrisState(State):
    board: Board
    paint: Rows  # for each cell, one more than the kind of piece that left it; 0 for garbage
    garbage_rows: int  # a bit for each row that has some
    piece: Piece
    next_kind: int
    bag: int  # a bit for each piece of the pool that is still to come
    age: int  # ticks for which the piece has been in its row
    pause: int  # ticks until it starts
    held: int  # the buttons of the last frame
    wanted: int  # presses that wait for a tick
    repeating: int  # the sideways button that is held
    repeat_in: int  # frames
    last: Piece  # the last one to lock, its frame, and the rows that it cleared
    locked_at: int
    cleared: int
    pieces: int
    lines: int
    counted: int  # the lines that count towards the target
    peak: int  # the stack's greatest height since the start


class Rules(Record):
    columns: int
    rows: int
    entry_x: int
    entry_y: int
    target: int
    fall_ticks: int  # in a row, before a piece falls from it
    lock_ticks: int  # in a row, before a piece that cannot fall locks
    entry_ticks: int
    repeat_delay: int  # frames
    repeat_frames: int
    pool: Annotated[list[int], MOST_IN_POOL]  # the kinds that are dealt
    pool_size: int
    is_bag: bool
    is_dig: bool


class Well(NamedTuple):
    kinds: Table
    garbage: Board
    rules: Rules


STATES = state_type(TetrisState)
