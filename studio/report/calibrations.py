"""What calibration found, in words, tables and JSON."""

from typing import Any

from evolution.people.disagreement import Disagreement, Failures
from evolution.people.own_persona import Compared, OwnPersona, TooFewPlays
from levels.shapes import cell_in_words
from studio import wording
from studio.report.people import counted, figures_of, title_of
from studio.report.sheets import Cell, Sheet


def too_few(found: TooFewPlays, option: str) -> str:
    text = f"Too few plays to fit a persona: there are {found.plays:,}, and it takes {found.needed}. Nothing was saved."
    own = (
        f" Your own {counted(found.own, 'attempt')} did not count, since you know the levels. To count them, {option}."
    )
    return text + own * bool(found.own)


def conclusion(found: OwnPersona) -> str:
    it, shipped = found.calibration, found.start.name
    text = f"On plays left out, the fit predicts {'better' if it.is_better else 'no better'} than {shipped}."
    return text + " One clear rate for all levels predicts better than the fit." * bool(it.constant_loss < it.loss)


def remarks(found: OwnPersona) -> list[str]:
    it, start = found.calibration, found.start
    changes = (f"{name} {getattr(start, name):g} → {value:g}" for name, value in it.fitted.items())
    older = f", {found.older:,} of them of older versions" * bool(found.older)
    return [
        f"Log loss on plays left out (lower is better): {it.loss:.3f} fitted, {it.shipped_loss:.3f} for {start.name}, "
        f"{it.constant_loss:.3f} for one clear rate for all levels.",
        f"Fitted to {counted(found.plays)}{older}: {', '.join(changes)}.",
        f"Saved as the persona '{it.persona.name}', in {found.path}.",
    ]


def rates_sheet(found: OwnPersona) -> Sheet:
    rows = [
        [
            Cell(title_of(it.played)),
            Cell(f"{it.people.attempts:,}"),
            *map(Cell, map(wording.clear_rate, (it.people, it.bot))),
        ]
        for it in found.levels
    ]
    return Sheet("Clear rates", ["Level", "Plays", "people", found.calibration.persona.name], rows)


def places_of(found: OwnPersona) -> list[tuple[Compared, Disagreement]]:
    """The widest gap first."""
    return sorted(((it, place) for it in found.levels for place in it.places), key=lambda pair: -abs(pair[1].gap))


def _failures(it: Failures) -> Cell:
    return Cell(f"{wording.percent(it.rate)} ({it.failures:,} of {it.visits:,})")


def places_sheet(found: OwnPersona) -> Sheet:
    rows = [
        [
            Cell(title_of(it.played)),
            Cell(cell_in_words(place.x, place.y)),
            *map(_failures, (place.people, place.bot)),
            Cell("harder for people", "bad") if place.gap > 0 else Cell("easier for people", "good"),
        ]
        for it, place in places_of(found)
    ]
    headings = ["Level", "Place", "People fail", f"{found.calibration.persona.name} fails", ""]
    return Sheet("Where people and bots disagree", headings, rows, "" if rows else "Nowhere by more than chance.")


def document(found: OwnPersona | TooFewPlays) -> dict[str, Any]:
    if isinstance(found, TooFewPlays):
        return {"plays": found.plays, "needed": found.needed, "fitted": None, "saved": None}
    levels = [
        {
            "path": str(it.played.path),
            "people": figures_of(it.people),
            "bot": it.bot.model_dump(include={"attempts", "clear_rate", "interval"}),
            "disagreements": [
                {"x": x, "y": y, "people": own._asdict(), "bot": bot._asdict()} for x, y, own, bot in it.places
            ],
        }
        for it in found.levels
    ]
    figures = {name: it for name, it in found.calibration._asdict().items() if name not in ("persona", "clear_rates")}
    return {"plays": found.plays, "older": found.older, "saved": str(found.path), **figures, "levels": levels}
