"""The range that a designer wants each of a persona's figures to be in."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from levels.level import LONGEST_TIME_LIMIT
from levels.yaml_file import Strict

Band = tuple[float, float]

MOST_ROUTES = 6  # that a probe tells apart


def _meeting(lowest: float, highest: float = math.inf, is_whole: bool = False) -> AfterValidator:
    """Refuses a band that no figure between these ends could be in."""

    def check(band: Band) -> Band:
        if band[0] > band[1]:
            raise ValueError("a band is [least, most]")
        least, most = max(band[0], lowest), min(band[1], highest)
        if (math.ceil(least) if is_whole else least) > most:
            span = f"from {lowest:g} to {highest:g}" if highest < math.inf else f"at least {lowest:g}"
            raise ValueError(f"nothing can meet this band, since the figure is {'a whole number ' * is_whole}{span}")
        return band

    return AfterValidator(check)


def _from_percent_sign(value: Any) -> Any:
    return float(value[:-1]) / 100 if isinstance(value, str) and value.endswith("%") else value


def _from_percent(band: Band) -> Band:
    """`[60, 90]` and `[0, 90]` can only be percentages."""
    least, most = band
    return (least / 100, most / 100) if 1 < most <= 100 and not 0 < least < 1 else band


_Share = Annotated[float, BeforeValidator(_from_percent_sign)]
Shares = Annotated[tuple[_Share, _Share], AfterValidator(_from_percent)]


class Bands(Strict):
    completion: Annotated[Shares, _meeting(0, 1)] = (0.4, 1.0)
    win_seconds: Annotated[Band, _meeting(0.01, LONGEST_TIME_LIMIT)] = (4, 90)
    deaths_per_run: Annotated[Band, _meeting(0)] = (0, 1.5)
    death_spread: Annotated[Shares, _meeting(0, 1)] = (0.15, 0.9)
    strategies: Annotated[Band, _meeting(1, MOST_ROUTES, is_whole=True)] = (1, 3)
    dominant_share: Annotated[Shares, _meeting(0.001, 1)] = (0.3, 0.9)
