"""How findings word their figures, so that each says what it counts."""

from collections import Counter
from collections.abc import Mapping, Sequence

from evolution.results.model import MISTAKES, Jump, Share

MOSTLY = 2 / 3
LEAST_MARGIN = 0.1  # tiles; a miss is never shown as one by 0.0
GAITS = {"walk": "walking", "sprint": "sprinting"}


def percent(rate: float) -> str:
    """Never rounds to 0% or 100% what is neither."""
    return "<1%" if 0 < rate < 0.005 else ">99%" if 0.995 <= rate < 1 else f"{rate:.0%}"


def shares_in_words(shares: Sequence[Share]) -> str:
    """Shares of attempts lead, since over a level they add up to the attempts that fail."""
    parts, is_explained = list[str](), False
    for it in shares:
        of_attempts, of_visits = percent(it.attempts_ended / max(it.attempts, 1)), percent(it.rate)
        part = f"{of_attempts} of {it.persona}" + ("" if parts else " attempts end here")
        if of_visits != of_attempts:
            restarts = ", with restarts" if any(one.restarts for one in shares) else ""
            part += f" ({of_visits})" if is_explained else f" ({of_visits} of the runs that get this far{restarts})"
            is_explained = True
        parts.append(part)
    stalls, failures = sum(it.stalls for it in shares), sum(it.failures for it in shares)
    mixed = f". Of these {failures} failures, {failures - stalls} died and {stalls} got stuck"
    return ", ".join(parts) + (mixed if 0 < stalls < failures else "")


def mistakes_in_words(mistakes: Counter[int]) -> str:
    """The commonest, or the two commonest if neither stands out."""
    (first, count), *others = mistakes.most_common(2)
    if not others:
        return MISTAKES[first]
    if count >= MOSTLY * mistakes.total():
        return f"mostly {MISTAKES[first]}"
    return f"{MISTAKES[first]} or {MISTAKES[others[0][0]]}"


def margin_in_words(mistake: str, count: int, margins: Mapping[str, float]) -> str:
    margin = f" by {max(margins[mistake], LEAST_MARGIN):.1f} tiles" if mistake in margins else ""
    return f"{count:,} {mistake}{margin}"


def windows_in_words(jump: Jump) -> str:
    """Sentences to follow another, if there is anything to say."""
    windows = " and ".join(f"{it.ms} ms {GAITS[it.gait]}" for it in jump.windows)
    return ("" if jump.can_be_walked else ". It cannot be walked") + (f". Its window is {windows}" if windows else "")


def window_label(jump: Jump) -> str:
    """Walking leads, so a wider gap never reads as kinder. It is empty if timing does not decide the jump."""
    if not jump.can_be_walked:
        return f"needs a {'sprint' if 'sprint' in jump.needs else 'dash'}" + (f", {jump.ms} ms" if jump.windows else "")
    return " · ".join(f"{it.gait} {it.ms} ms" for it in jump.windows)
