"""The settings that say when a press of jump works, from the presses that did and those that did not."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engines.state import FRAMES_PER_SECOND
from evolution.fitting.search import Evidence
from evolution.fitting.stretches import Presses

Finding = tuple[Any, Evidence]

MOST_FRAMES, MOST_AIR_JUMPS = 30, 8
LEEWAY = 0.25  # frames, for a clock that is not ours
CLOSE = 2  # frames between the latest press that worked and the earliest that did not


def _between(now: int, tries: Sequence[tuple[float, bool]], most: int, close: int) -> tuple[int, Evidence]:
    """The nearest count that agrees with most tries. A jump straight off a landing can pass for one in the air."""
    counts = np.arange(most + 1)
    wrong = sum(((counts >= it - LEEWAY) != has_worked for it, has_worked in tries), np.zeros(len(counts)))
    best = counts[wrong == wrong.min()]
    count = int(best[np.abs(best - now).argmin()])
    return count, Evidence.MEASURED if np.ptp(best) <= close else Evidence.NONE if count == now else Evidence.LIMIT


def _seconds(now: float, tries: Sequence[tuple[float, bool]]) -> Finding:
    usual = round(now * FRAMES_PER_SECOND)
    frames, evidence = _between(
        usual, [(it * FRAMES_PER_SECOND, has_worked) for it, has_worked in tries], MOST_FRAMES, CLOSE
    )
    return now if frames == usual else round(frames / FRAMES_PER_SECOND, 3), evidence


def jump_rules(presses: Sequence[Presses], settings: Any) -> dict[str, Finding]:
    late, early, in_air, held = (
        [it for one in presses for it in getattr(one, name)] for name in ("late", "early", "in_air", "held")
    )
    found = {}
    if hasattr(settings, "air_jumps"):
        found["air_jumps"] = _between(settings.air_jumps, in_air, MOST_AIR_JUMPS, 0)
        late = late * (not found["air_jumps"][0])  # or any of them could be an air jump
    repeats = (2 * sum(held) > len(held), Evidence.MEASURED) if held else (settings.jump_repeats, Evidence.NONE)
    return found | {
        "coyote_time": _seconds(settings.coyote_time, late),
        "jump_buffer": _seconds(settings.jump_buffer, early),
        "jump_repeats": repeats,
    }
