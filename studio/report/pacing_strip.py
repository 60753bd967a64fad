"""A level's pacing, laid out for the page. Positions are percentages, so the strip fits any width."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np

from evolution.analysis.pacing import Pacing, Span
from levels.shapes import cell_in_words
from studio import wording

SCALE_STEP = 0.25  # the strip's top is a multiple of this rate
TICKS = 5
BAR_GAP = 0.05  # of a step


def _seconds(pacing: Pacing, step: float) -> str:
    return f"{step * pacing.step_seconds:.{int(pacing.seconds < 2 * TICKS)}f}"


def _between(pacing: Pacing, span: Span) -> str:
    return f"{_seconds(pacing, span.start)}–{_seconds(pacing, span.end)} s"


def _sentences(pacing: Pacing) -> Iterator[str]:
    """What the window says on hover, for the places that matter most."""
    worst = max(pacing.dangers, key=lambda it: it.rates.max())
    if worst.failures[step := int(worst.rates.argmax())]:
        yield (
            f"The worst moment is at {_seconds(pacing, step + 0.5)} s ({cell_in_words(*pacing.cell(step))}): "
            f"{worst.failures[step]} of the {worst.visits[step]} runs by {worst.persona} that got there fail."
        )
    else:
        yield "No run failed at any one place."
    rest = max(pacing.rests, key=lambda it: it.end - it.start, default=None)
    yield f"The longest rest is at {_between(pacing, rest)}." if rest else "There is no rest."
    if pacing.regions:
        yield f"Regions: {'; '.join(f'{it.name} at {_between(pacing, it)}' for it in sorted(pacing.regions))}."


def _bars(pacing: Pacing, top: float) -> Iterator[tuple[float, float, float, str]]:
    for it in pacing.bars():
        yield round(it.start, 2), round(it.end - it.start - BAR_GAP, 2), round(100 * it.rate / top, 1), it.colour


def pacing_strip(pacing: Pacing) -> dict[str, Any]:
    """For `pacing.html`."""

    def placed(span: Span) -> tuple[float, float, str]:
        return (
            round(100 * span.start / pacing.steps, 2),
            round(100 * (span.end - span.start) / pacing.steps, 2),
            span.name,
        )

    top = max(ceil(max(it.rates.max() for it in pacing.dangers) / SCALE_STEP), 1) * SCALE_STEP
    return {
        "run": f"{'a typical win' if pacing.is_won else 'the farthest attempt'} by {pacing.persona}",
        "steps": pacing.steps,
        "top": wording.percent(top),
        "bars": list(_bars(pacing, top)),
        "personas": [(it.persona, it.colour) for it in pacing.dangers if it.failures.any()],
        "rests": list(map(placed, pacing.rests)),
        "regions": list(map(placed, pacing.regions)),
        "checkpoints": [round(100 * (it + 0.5) / pacing.steps, 2) for it in pacing.checkpoints],
        "ticks": [
            (_seconds(pacing, it), pacing.cell(min(int(it), pacing.steps - 1))[0])
            for it in np.linspace(0, pacing.steps, TICKS).tolist()
        ],
        "sentences": " ".join(_sentences(pacing)),
    }
