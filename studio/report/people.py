"""People's plays in words, tables and JSON, for the window, the command line and the report alike."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engines.environment import Environment
from evolution.analysis.intent import Reviewed, with_intent
from evolution.batches.subjects import Subject
from evolution.people.importing import Imported
from evolution.people.level_names import name_of
from evolution.people.plays import PlayedLevel
from evolution.people.store import Import
from evolution.people.summary import OLDER, PEOPLE, YOU, People, beside, people_of
from evolution.results.model import ProbeResult
from levels.errors import InputError
from levels.shapes import cell_in_words
from studio import wording
from studio.report.sheets import Cell, Sheet

Json = dict[str, Any]
KINDS = {"people": PEOPLE, "people_older": PEOPLE + OLDER, "you": YOU, "you_older": YOU + OLDER}
MOST_NAMED_SPOTS = 3


def counted(count: int, noun: str = "play") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def people_beside(subject: Subject, env: Environment) -> tuple[list[People], list[str]]:
    """Those whose plays were imported, and a sentence on each. Plays that cannot be read hold up no probe."""
    try:
        people = people_of(PlayedLevel.of_subject(subject), env)
    except InputError as error:
        return [], [f"People are left out: {wording.problem(error)}"]
    return people, [_sentence(it) for it in people if it.attempts]


def with_people(subject: Subject, env: Environment, bots: ProbeResult) -> tuple[Reviewed, list[str]]:
    """The result as a report shows it, with the designer's intent and with people as a persona, and the sentences."""
    people, sentences = people_beside(subject, env)
    personas = beside(bots, people).personas
    shown = [it for it in personas.values() if isinstance(it, People)]
    return with_intent(bots, subject.intent, env, shown).model_copy(update={"personas": personas}), sentences


def _sentence(one: People) -> str:
    rate = f"cleared {wording.clear_rate(one)} of {counted(one.attempts)}"
    return f"On an older version, people {rate}. Those are not shown." if one.is_older else f"People {rate}."


def where_people_fail(one: People) -> str:
    spots = (f"{cell_in_words(it.x, it.y)} ({it.cause}, {counted(it.count)})" for it in one.deaths[:MOST_NAMED_SPOTS])
    return f"They failed most at {'; '.join(spots)}."


def figures_of(one: People) -> Json:
    restarts = len(one.runs.episodes) - one.attempts
    return {"attempts": one.attempts, "restarts": restarts, "clear_rate": one.clear_rate, "interval": one.interval}


def level_document(played: PlayedLevel, people: Sequence[People]) -> Json:
    named = {it.persona.name: figures_of(it) | {"deaths": [spot.model_dump() for spot in it.deaths]} for it in people}
    return {"path": str(played.path), **{key: named.get(name) for key, name in KINDS.items()}}


def title_of(played: PlayedLevel) -> str:
    return wording.title_of(Path(name_of(played)).stem) or "Untitled"


def _rate(one: People | None) -> Cell:
    if one is None or not one.attempts:
        return Cell("")
    bar = one.clear_rate, *one.interval, one.persona.colour
    return Cell(f"{wording.clear_rate(one)} of {one.attempts:,}", "dim" * one.is_older, bar=bar)


def levels_sheet(levels: Sequence[tuple[PlayedLevel, Sequence[People]]]) -> Sheet:
    """Only the columns in which there are plays."""
    found = {it.persona.name for _, people in levels for it in people}
    names, rows = [it for it in KINDS.values() if it in found] or [PEOPLE], []
    for played, people in levels:
        named = {it.persona.name: it for it in people}
        rows.append([Cell(title_of(played)), *(_rate(named.get(it)) for it in names)])
    note = "Clear rates have 95% intervals, and count the plays from the spawn." if found else "There are no plays yet."
    return Sheet("", ["Level", *names], rows, note)


def imports_sheet(imports: Sequence[Import]) -> Sheet:
    rows = [[Cell(str(it.number), "dim"), Cell(it.name), Cell(f"{it.plays:,}")] for it in imports]
    return Sheet("", ["Import", "File", "Plays"], rows)


def import_lines(it: Imported) -> list[str]:
    parts = [
        f"{it.path.name}: {counted(it.new)} imported",
        f", {it.older:,} of them of an older version of their level" * bool(it.older),
        f". {it.known:,} had been imported before" * bool(it.known),
        f". {counted(it.bad_rows, 'bad row')} left out" * bool(it.bad_rows),
    ]
    faults = [f"  line {fault.line}: {wording.problem(fault)}" for fault in it.faults]
    more = [f"  and {it.bad_rows - len(faults):,} more"] * (it.bad_rows > len(faults))
    return ["".join(parts) + ".", *faults, *more, *(f"  {note}" for note in it.notes)]


def import_document(it: Imported) -> Json:
    faults = [{"line": fault.line, "text": wording.problem(fault)} for fault in it.faults]
    return it._asdict() | {"path": str(it.path), "faults": faults}
