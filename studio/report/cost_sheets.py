"""Tables of what a level costs each persona, and of what practice is worth."""

from collections.abc import Sequence

from evolution.analysis.first_tries import practised_sections
from evolution.results.model import PersonaResult
from studio import cost_wording, wording
from studio.report.sheets import Cell, Sheet


def cost_sheet(personas: Sequence[PersonaResult]) -> Sheet:
    """Without the columns that a game has nothing for."""
    headings = ["Persona", "To finish", "Costliest stretch", "Practice helps most"]
    rows = [
        [
            Cell(it.persona.name),
            Cell(cost_wording.to_finish(it.cost), help=cost_wording.COST_HELP),
            Cell(cost_wording.costliest(it.cost), help="The time that would be saved if nobody failed there."),
            Cell(cost_wording.practice(it), help=cost_wording.PRACTICE_HELP),
        ]
        for it in personas
        if it.cost
    ]
    return Sheet("", headings, rows).without_empty_columns()


def practice_sheet(personas: Sequence[PersonaResult]) -> Sheet:
    """The hard sections."""
    rows = [
        [
            Cell(result.persona.name),
            Cell(it.label),
            *(
                Cell(wording.percent(rate), bar=(rate, rate, rate, result.persona.colour))
                for rate in (it.first_try, it.pass_rate)
            ),
            Cell(f"{it.pass_rate - it.first_try:+.0%}") if it.has_changed else Cell("within chance", "dim"),
        ]
        for result in personas
        for it in practised_sections(result)
        if it.is_hard
    ]
    return Sheet("", ["Persona", "Section", "First try", "Practised", "Change"], rows)
