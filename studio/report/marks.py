"""What a level's picture points out: findings, notes, regions, waypoints and practice."""

from collections.abc import Iterator
from string import ascii_uppercase

from engines.environment import Environment
from evolution.analysis.intent import Reviewed, is_placed
from evolution.results.model import Finding
from levels.intent import CanvasNote
from levels.shapes import Box, Cell
from studio.art.colours import COLOURS, MOST_PINS, severity_colour
from studio.art.label_placer import Rect
from studio.cost_wording import practice_marks
from studio.report.strips import Mark

MOST_TAG_LETTERS = 24


def _area_of(cell: Cell) -> Rect:
    return Rect(*Box.between(cell, cell))


def finding_mark(number: int, finding: Finding, env: Environment) -> Mark:
    """One that is beyond the level's edge is pinned to that edge."""
    cell = min(max(finding.x, 0), env.level.columns - 1), min(max(finding.y, 0), env.level.rows - 1)
    colour = COLOURS["good" if finding.is_intended else severity_colour(finding)]
    is_smaller = finding.is_minor or (number > MOST_PINS and severity_colour(finding) != "bad")
    return Mark("pin", _area_of(cell), str(number), colour, f"finding-{number}", is_smaller and not finding.is_intended)


def note_mark(index: int, note: CanvasNote) -> Mark:
    """Lettered, since findings are numbered."""
    rounds, letter = divmod(index, len(ascii_uppercase))
    text = ascii_uppercase[letter] + str(rounds or "")
    return Mark("note", _area_of(note.cell), text, COLOURS["text"], f"note-{text}")


def _shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= MOST_TAG_LETTERS else f"{name[: MOST_TAG_LETTERS - 1]}…"


def marks_of(env: Environment, result: Reviewed) -> Iterator[Mark]:
    """The most important first. A finding about the whole level has no pin."""
    pins = [finding_mark(number, it, env) for number, it in enumerate(result.findings, 1) if is_placed(it, env)]
    yield from (it for it in pins if not it.is_folded)
    yield from (note_mark(*it) for it in enumerate(result.intent.notes))
    for region in result.intent.regions:
        yield Mark("region", Rect(*region.bounds), _shortened(region.name), COLOURS["text"])
    for route in result.coverage.pinned if result.coverage else ():
        for number, cell in enumerate(route.waypoints, 1):
            yield Mark("tag", _area_of(cell), f"route {route.number}: {number}", COLOURS["accent"])
    yield from (it for it in pins if it.is_folded)


def practice_brackets(result: Reviewed) -> Iterator[Mark]:
    for it in practice_marks(it for it in result.personas.values() if it.attempts):
        yield Mark("bracket", Rect(it.left, it.y, it.right, it.y), it.text, it.colour)
