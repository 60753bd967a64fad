"""A designer's intent as JSON."""

from collections.abc import Sequence
from typing import Any

from evolution.analysis.targets import TargetCheck
from levels.intent import Intent

Json = dict[str, Any]


def targets_json(checks: Sequence[TargetCheck]) -> Json:
    return {
        it.persona: {"low": it.band[0], "high": it.band[1], "status": it.status, "direction": it.direction}
        for it in checks
    }


def annotations_json(intent: Intent) -> Json:
    boxes = ((it.name, it.bounds) for it in intent.regions)
    return {
        "regions": [
            {"name": name, "x": it.left, "y": it.top, "width": it.width, "height": it.height} for name, it in boxes
        ],
        "canvas_notes": [{"text": it.text, "x": it.cell[0], "y": it.cell[1]} for it in intent.notes],
    }
