"""The theme's colours, for the window and for reports alike."""

from math import sqrt

import numpy as np
import yaml

from evolution.results.model import Finding
from resources import RESOURCES

_THEME = yaml.safe_load((RESOURCES / "theme.yaml").read_bytes())
COLOURS: dict[str, str] = _THEME["colours"]
HEAT_STOPS: list[str] = _THEME["heat"]
_HEAT_CHANNELS = np.transpose([list(bytes.fromhex(code[1:])) for code in HEAT_STOPS])
MOST_PINS = 9  # findings that get a numbered pin
LEAST_ZOOM_FOR_CROSSES = 7  # below it, heat is drawn as filled cells
CROSS_SIZES = 0.3, 0.8  # of a cell, at the coolest and the hottest
ART_DIMMING = 0.35  # how much a map's own art is darkened under results
VERDICT_TONES = {"beatable": "good", "no-route": "bad", "unknown": "warning"}
TARGET_TONES = {"met": "good", "near": "warning", "unplayed": "warning", "missed": "bad"}


def severity_colour(finding: Finding) -> str:
    return "bad" if finding.severity > 1 else "warning" if finding.severity >= 0.05 else "dim"


def heat_rgba(share: float, most_opacity: float = 1.0) -> tuple[int, int, int, int]:
    """For a cell with this share of the hottest one's heat."""
    places = np.linspace(0, 1, len(HEAT_STOPS))
    red, green, blue = (int(np.interp(sqrt(share), places, channel)) for channel in _HEAT_CHANNELS)
    return red, green, blue, int(255 * min(0.14 + 1.1 * sqrt(share), most_opacity))
