"""The settings that say when a press of jump works, from the presses that did and those that did not."""

from collections.abc import Sequence
from math import ceil, floor, inf
from typing import Any

from engines.state import FRAMES_PER_SECOND
from evolution.fitting.search import Evidence
from evolution.fitting.stretches import Presses

Finding = tuple[Any, Evidence]

CLOSE = 2  # frames between the latest press that worked and the earliest that did not


def _between(now: int, tries: Sequence[tuple[float, bool]], close: int) -> tuple[int, Evidence]:
    """The nearest count that allows each try that worked and, if it can, none of the others."""
    least = max((ceil(it - 0.25) for it, has_worked in tries if has_worked), default=0)
    most = min((max(floor(it - 0.75), 0) for it, has_worked in tries if not has_worked), default=inf)
    count = int(max(min(now, most), least))
    return count, Evidence.MEASURED if most - least < close else Evidence.NONE if count == now else Evidence.LIMIT


def _seconds(now: float, tries: Sequence[tuple[float, bool]]) -> Finding:
    usual = round(now * FRAMES_PER_SECOND)
    frames, evidence = _between(usual, [(it * FRAMES_PER_SECOND, has_worked) for it, has_worked in tries], CLOSE + 1)
    return now if frames == usual else round(frames / FRAMES_PER_SECOND, 3), evidence


def jump_rules(presses: Sequence[Presses], settings: Any) -> dict[str, Finding]:
    late, early, in_air, held = (
        [it for one in presses for it in getattr(one, name)] for name in ("late", "early", "in_air", "held")
    )
    found = {}
    if hasattr(settings, "air_jumps"):
        found["air_jumps"] = _between(settings.air_jumps, in_air, 1)
        late = late * (not found["air_jumps"][0])  # or any of them could be an air jump
    repeats = (2 * sum(held) > len(held), Evidence.MEASURED) if held else (settings.jump_repeats, Evidence.NONE)
    return found | {
        "coyote_time": _seconds(settings.coyote_time, late),
        "jump_buffer": _seconds(settings.jump_buffer, early),
        "jump_repeats": repeats,
    }
