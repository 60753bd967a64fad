"""A fit in words and as JSON, for the command line and the dialog alike."""

from typing import Any

from evolution.fitting.comparison import Comparison, Jump, Spread
from evolution.fitting.fit import Fit
from evolution.fitting.search import Evidence
from evolution.fitting.stretches import AIR_DASH, AIR_JUMP

CLOSE = 0.25  # tiles
MOST_OF_THEM = 0.9
ERROR_HEADINGS = ["Mean error, in tiles", "Before", "After"]
SETTING_HEADINGS = ["Setting", "Before", "After", ""]
JUMP_HEADINGS = ["Jump at", "Lands at", "Ours", "Height", "Ours"]

_EVIDENCE = {Evidence.LIMIT: "a limit only", Evidence.NONE: "follows another"}


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool | str) else f"{value:g}"


def verdict(comparison: Comparison, is_fitted: bool = True) -> str:
    count = len(comparison.jumps)
    if not count:
        return "The recording has no whole jump, so only running was compared."
    landed = [it for it in comparison.jumps if it.landing_error is not None and it.landing_error <= CLOSE]
    close = sum(abs(it.our_height - it.their_height) <= CLOSE for it in landed)
    subject = "fitted model" if is_fitted else "model"
    word = "matches" if close >= MOST_OF_THEM * count else "does not match"
    return f"The {subject} {word}: {close} of {count} jumps peak and land within a quarter of a tile."


def error_rows(*comparisons: Comparison) -> list[list[str]]:
    def text(spread: Spread | None) -> str:
        return f"{spread.mean:.2f}, worst {spread.worst:.2f}" if spread else "none"

    rows = [
        [name.capitalize(), *(text(getattr(it, name)) for it in comparisons)] for name in ("landing", "height", "path")
    ]
    return rows + [["Ledges missed", *(str(it.missed) for it in comparisons)]] * any(it.missed for it in comparisons)


def setting_rows(fit: Fit) -> list[list[str]]:
    return [
        [name, _text(getattr(fit.old, name)), _text(value), _EVIDENCE.get(fit.evidence.get(name, Evidence.NONE), "")]
        for name, value in fit.changes.items()
    ]


def jump_row(jump: Jump) -> list[str]:
    lengths = jump.their_landing, jump.our_landing, jump.their_height, jump.our_height
    return [f"{jump.time:.1f} s", *("too low" if it is None else f"{it:.2f}" for it in lengths)]


def remarks(fit: Fit) -> list[str]:
    found = [f"{fit.seconds:.0f} seconds of play were compared."]
    if fit.cuts:
        found[0] += f" Left out: what followed {', '.join(f'{it} ({count})' for it, count in fit.cuts.most_common())}."
    if fit.cuts[AIR_JUMP] or fit.cuts[AIR_DASH]:
        found.append("Only the game custom has air jumps and dashes.")
    if fit.undetermined:
        found.append(
            f"The recording does not determine these, so they stay as they are: {', '.join(fit.undetermined)}."
        )
    if not fit.has_sprint and "run_speed" in fit.changes:
        found.append("The recording has no sprint column, so run_speed is walk_speed.")
    return found


def _errors(comparison: Comparison) -> dict[str, Any]:
    spreads = {name: getattr(comparison, name) for name in ("landing", "height", "path")}
    return {name: it and {"mean": it.mean, "worst": it.worst} for name, it in spreads.items()} | {
        "missed": comparison.missed,
        "jumps": [{name: it for name, it in jump._asdict().items() if name != "paths"} for jump in comparison.jumps],
    }


def document(fit: Fit) -> dict[str, Any]:
    return {
        "before": _errors(fit.before),
        "after": _errors(fit.after),
        "undetermined": fit.undetermined,
        "limits": [name for name, it in fit.evidence.items() if it is Evidence.LIMIT],
        "seconds": fit.seconds,
        "left_out": dict(fit.cuts),
    }
