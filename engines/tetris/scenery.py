"""A frame, as sprites."""

from collections.abc import Iterator

from engines.game import Figure, Scene
from engines.state import FRAMES_PER_SECOND, LOST, PLAYING
from engines.tetris.board import landing_row
from engines.tetris.data import PAINT_BITS, Piece, Shape, TetrisState, Well
from engines.tetris.pieces import NAMES

PREVIEW_SIZE = 0.625  # tiles to a cell
FLASH_FRAMES = 6  # for each of its sprites
LAST_SECONDS = 60  # in which the clock is shown
_FLASHES = ("flash", "fading_flash")
_BLOCKS = ("garbage", *(f"block_{name}" for name in NAMES))


def cells_of(shape: Shape, x: int, y: int) -> list[tuple[int, int]]:
    return [(int(x + across), int(y + up)) for across, up in zip(shape.across, shape.up, strict=True)]


def _filling(sprite: str, well: Well, x: int, y: int) -> Figure:
    return Figure(sprite, x + 0.5, int(well.rules.rows) - y, 0, 0)


def _frame(well: Well) -> Iterator[Figure]:
    columns, rows = int(well.rules.columns), int(well.rules.rows)
    for y in range(rows):
        yield _filling("wall", well, -1, y)
        yield _filling("wall", well, columns, y)._replace(mirrored=True)
    for x in range(columns):
        yield _filling("floor", well, x, -1)
        yield _filling("brim", well, x, rows)
    yield _filling("corner", well, -1, -1)
    yield _filling("corner", well, columns, -1)._replace(mirrored=True)


def _blocks(sprite: str, well: Well, piece: Piece, y: int) -> list[Figure]:
    return [_filling(sprite, well, *cell) for cell in cells_of(well.kinds[piece.kind].shapes[piece.turn], piece.x, y)]


def _preview(well: Well, kind: int) -> Iterator[Figure]:
    shape = well.kinds[kind].shapes[0]
    for across, up in cells_of(shape, 0, 0):
        x = well.rules.columns + 2.25 + (across - (shape.left + shape.right) / 2) * PREVIEW_SIZE
        yield Figure(_BLOCKS[kind + 1], float(x), 1 - up * PREVIEW_SIZE, 0, 0, size=PREVIEW_SIZE)


def _pieces(state: TetrisState, well: Well) -> Iterator[Figure]:
    piece, age = state.piece, int(state.frame - state.locked_at) // FLASH_FRAMES
    if state.status == LOST:
        yield from _blocks("block_lost", well, piece, piece.y)
    if state.status != PLAYING:
        return
    if age < len(_FLASHES):
        rows = [y for y in range(well.rules.rows) if state.cleared >> y & 1]
        yield from (_filling(_FLASHES[age], well, x, y) for y in rows for x in range(well.rules.columns))
    shape = well.kinds[piece.kind].shapes[piece.turn]
    yield from _blocks(f"ghost_{NAMES[piece.kind]}", well, piece, landing_row(state.board, shape, piece.x, piece.y))
    yield from _blocks(_BLOCKS[piece.kind + 1], well, piece, piece.y)
    yield from _preview(well, int(state.next_kind))


def _cells(state: TetrisState, well: Well) -> Iterator[tuple[int, int, str]]:
    rows = int(well.rules.rows)
    for y in range(rows):
        filled, paint = int(state.board.rows[y]), int(state.paint[y])
        for x in range(well.rules.columns):
            sprite = _BLOCKS[(paint >> PAINT_BITS * x) % (1 << PAINT_BITS)] if filled >> x & 1 else "backing"
            yield x, rows - 1 - y, sprite


def _readout(state: TetrisState, well: Well) -> str:
    lines = f"{'Dug' if well.rules.is_dig else 'Lines'} {state.counted} of {well.rules.target}"
    seconds = -((state.frame - state.frame_limit) // FRAMES_PER_SECOND)
    return f"{lines} · {seconds} s" if seconds <= LAST_SECONDS else lines


def scene(state: TetrisState, well: Well) -> Scene:
    """The player's own figure is only the box around its piece."""
    shape = well.kinds[state.piece.kind].shapes[state.piece.turn]
    width, height = int(shape.right - shape.left + 1), int(shape.top - shape.bottom + 1)
    x, y = state.x + (shape.left + shape.right) / 2, state.y + 0.5 - shape.bottom
    figures = [*_frame(well), *_pieces(state, well)]
    return Scene(
        Figure("air", float(x), float(y), width, height), figures, list(_cells(state, well)), _readout(state, well)
    )
