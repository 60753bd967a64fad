"""Tracks made from nothing."""

import numpy as np

from engines.racing.pieces import PLAIN_KINDS, Kind, Piece, lay, overlaps

Layout = tuple[Kind, ...]  # the pieces between the start and the finish

MOST_REDRAWN = 6  # pieces before an overlap
BLANK_SIZE = (8, 6), (14, 8)  # the least and the most columns and rows


def course(layout: Layout) -> list[Piece]:
    return lay((Kind.START, *layout, Kind.FINISH))


def random_layout(length: int, random: np.random.Generator) -> Layout:
    """It may overlap itself."""
    return tuple(PLAIN_KINDS[number] for number in random.integers(len(PLAIN_KINDS), size=length))


def sound_layout(length: int, random: np.random.Generator) -> Layout:
    """Drawn again from a little before each overlap, until there is none."""
    layout = random_layout(length, random)
    while faults := overlaps(course(layout)):
        kept = max(faults[0] - 1 - int(random.geometric(1 / MOST_REDRAWN)), 0)
        layout = layout[:kept] + random_layout(length - kept, random)
    return layout


def blank_circuit(columns: int, rows: int) -> str:
    """An oval round the edge, with room inside to redraw it."""
    columns, rows = np.clip((columns, rows), *BLANK_SIZE).tolist()
    inside = columns - 2
    lines = ["r" + "-GP".ljust(inside, "-") + "n", *["|" + "." * inside + "|"] * (rows - 2), "t" + "-" * inside + "j"]
    return "".join(f"{line}\n" for line in lines)
