from itertools import combinations

import numpy as np
import pytest

from studio.art.label_placer import LabelPlacer, Rect

BOUNDS, CELL = Rect(0, 0, 600, 400), Rect(100, 100, 120, 120)


@pytest.mark.parametrize(
    ("side", "middle"), [("above", (110, 90)), ("below", (110, 130)), ("left", (78, 110)), ("right", (142, 110))]
)
def test_a_label_with_room_sits_beside_its_subject(side, middle):
    box, leader = LabelPlacer(BOUNDS).place(CELL, 40, 16, side)
    assert (box.middle, leader) == (middle, None)


def test_a_label_that_must_move_has_a_leader_to_its_subject():
    placer = LabelPlacer(BOUNDS, [Rect(0, 82, 600, 140)])
    box, (start, end) = placer.place(CELL, 40, 16)
    assert box.bottom < 82 and start == box.middle and end == (110, 100)


def test_a_label_with_no_room_is_left_out():
    assert LabelPlacer(BOUNDS, [BOUNDS]).place(CELL, 40, 16) is None


@pytest.mark.parametrize("seed", range(10))
def test_in_a_crowded_corner_no_label_covers_another_or_any_subject(seed):
    rng = np.random.default_rng(seed)
    subjects = [Rect(x, y, x + 12, y + 12) for x, y in rng.uniform(0, 120, (14, 2))]
    placer = LabelPlacer(BOUNDS, subjects)
    boxes = [placer.place(it, rng.uniform(18, 70), 18).box for it in subjects]
    assert not any(one.meets(other) for one, other in combinations(boxes, 2))
    assert not any(box.meets(it) for box in boxes for it in subjects)
    assert all(box.left >= 0 and box.top >= 0 for box in boxes)
