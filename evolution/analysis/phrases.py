"""How findings word their figures, so that each says what it counts."""

from collections import Counter
from collections.abc import Mapping, Sequence

from evolution.results.model import MISTAKES, Jump, Share

MOSTLY = 2 / 3
LEAST_DIFFERENCE = 0.03  # between two shares of one thing, for both to be given
LEAST_MARGIN = 0.1  # tiles; a miss is never shown as one by 0.0


def percent(rate: float) -> str:
    """Never rounds to 0% or 100% what is neither."""
    return "<1%" if 0 < rate < 0.005 else ">99%" if 0.995 <= rate < 1 else f"{rate:.0%}"


def shares_in_words(shares: Sequence[Share]) -> str:
    """Shares of attempts lead, since over a level they add up to the attempts that fail."""
    parts, is_explained = list[str](), False
    for it in shares:
        of_attempts, of_visits = percent(it.attempts_ended / max(it.attempts, 1)), percent(it.rate)
        part = f"{of_attempts} of {it.persona}" + ("" if parts else " attempts end here")
        if abs(it.rate - it.attempts_ended / max(it.attempts, 1)) >= LEAST_DIFFERENCE:
            restarts = ", with restarts" if any(one.restarts for one in shares) else ""
            part += f" ({of_visits})" if is_explained else f" ({of_visits} of the runs that get this far{restarts})"
            is_explained = True
        parts.append(part)
    stalls, failures = sum(it.stalls for it in shares), sum(it.failures for it in shares)
    mixed = f". {stalls} of the {failures} got stuck, and did not die"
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


def _air_moves_in_words(jump: Jump) -> str:
    return " and ".join([*["a sprint"] * (jump.gait == "sprint"), *(f"an {it}" for it in jump.air_moves)])


def window_in_words(jump: Jump) -> str:
    """A sentence to follow another, if there is anything to say."""
    if jump.air_moves:
        return f". It is made with {_air_moves_in_words(jump)}"
    if jump.gait == "walk":
        return f". Its window is {jump.ms} ms walking" if jump.ms else ""
    return f". It needs a {jump.gait}" + (f", and its window is then {jump.ms} ms" if jump.ms else "")


def window_label(jump: Jump) -> str:
    """A gap too wide to walk says so first, or its longer window would read as kinder. It may be empty."""
    if jump.air_moves:
        return f"with {_air_moves_in_words(jump)}"
    if jump.gait == "walk":
        return f"{jump.ms} ms walking" if jump.ms else ""
    return f"needs a {jump.gait}" + (f": {jump.ms} ms" if jump.ms else "")


def jump_label(jump: Jump) -> str:
    """Its window or, if it has none, how it is missed. It is empty for a jump that fails mostly by hits."""
    missed = Counter({MISTAKES.index(name): count for name, count in jump.mistakes.items() if count and name != "hit"})
    is_missed = 2 * missed.total() > jump.failures
    return window_label(jump) or (f"missed: {mistakes_in_words(missed)}" if is_missed else "")
