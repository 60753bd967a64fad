"""What the report shows of one level."""

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engines.environment import Environment
from evolution.analysis.intent import Reviewed, is_placed
from evolution.analysis.pacing import pacing_of
from evolution.batches.subjects import Subject
from evolution.gate.checking import Remark
from evolution.people.plays import PlayedLevel
from evolution.people.summary import People
from evolution.registry import method_of
from evolution.results.model import Finding
from levels.intent import CanvasNote
from levels.shapes import Box, cell_in_words
from studio import wording
from studio.art.colours import VERDICT_TONES
from studio.art.look import whole_of
from studio.art.map_art import MapArt
from studio.heatmap import heat_name, heat_of
from studio.playthrough import SOLVER
from studio.report import strips
from studio.report.clips import Clip, clip_of_finding, clips_of, script_of
from studio.report.cost_sheets import practice_sheet
from studio.report.coverage import coverage_sheet
from studio.report.glance import placed
from studio.report.level_sheets import jumps_sheet, players_sheet, regions_sheet
from studio.report.marks import finding_mark, marks_of, note_mark
from studio.report.pacing_strip import pacing_strip
from studio.report.people import where_people_fail
from studio.report.pictures import level_picture, missed_takeoffs, png
from studio.report.scenery import Scenery, art_address, data_address
from studio.report.sheets import Cell, metrics_sheet
from studio.report.strips import Mark

MOST_CLIPS = 24  # of findings; each takes time to record, and room
MOST_JUMPS = 5  # the rest are folded away
NEWS_TONES = {"ok": "", "warning": "warning", "unknown": "warning", "failed": "bad"}


class Entry(NamedTuple):
    """A finding or a note, in its list."""

    mark: Mark
    name: str
    text: str
    place: str  # empty if it is about the whole level
    clip: str | None = None


def _packed(value: Any) -> str:
    return base64.b64encode(zlib.compress(json.dumps(value, separators=(",", ":")).encode())).decode()


def _place(mark: Mark) -> str:
    return cell_in_words(int(mark.area.left), int(mark.area.top))


def _finding(number: int, finding: Finding, env: Environment, result: Reviewed, scenery: Scenery) -> Entry:
    mark, clip = finding_mark(number, finding, env), number <= MOST_CLIPS and clip_of_finding(env, result, finding)
    place, script = _place(mark) * is_placed(finding, env), _packed(script_of(clip, scenery)) if clip else None
    return Entry(mark, f"Finding {number}", wording.capitalised(finding.text), place, script)


def _note(index: int, note: CanvasNote) -> Entry:
    mark = note_mark(index, note)
    return Entry(mark, f"Note {mark.text}", note.text, _place(mark))


def _typical_run(clip: Clip, scenery: Scenery) -> dict[str, str]:
    name = clip.playthrough.name
    return {
        "name": name,
        "title": "The solver's run" if name == SOLVER else f"A typical run by {name}",
        "colour": clip.playthrough.colour,
        "ending": clip.ending,
        "script": _packed(script_of(clip, scenery)),
    }


def _remarks(subject: Subject, result: Reviewed, news: Sequence[Remark]) -> Iterator[Cell]:
    if result.verdict != "beatable":
        yield Cell(wording.verdict_help(subject.game, result.verdict), VERDICT_TONES[result.verdict])
    yield from (Cell(f"Since the baseline: {placed(it)}", NEWS_TONES[it.status]) for it in news)
    yield from (Cell(it.text, "warning") for it in result.targets if it.status == "unplayed")
    yield from (Cell(it, "warning") for it in subject.notes)


def _picture_key(result: Reviewed) -> Iterator[str]:
    coverage = result.coverage
    if missed_takeoffs(result):
        yield "▲ under a take-off: failed jumps began there"
    if coverage and coverage.pinned:
        yield "Tagged cells are a pinned route's waypoints"
    if coverage and (coverage.untested or any(it.status == "untested" for it in coverage.pickups)):
        yield "Hatched cells are untested"
    if coverage and any(it.detour is not None for it in coverage.pickups):
        yield "○ pickup off the road"


def _picture(env: Environment, result: Reviewed, art: MapArt | None) -> dict[str, Any]:
    picture, marks, whole = level_picture(env, result, art, "both"), list(marks_of(env, result)), whole_of(env)
    layout = whole, Box(0, 0, env.level.columns, env.level.rows), picture.width // whole.width, marks
    phone_strip, words = strips.scrolled(*layout), method_of(env.game).words
    played = [it for it in result.personas.values() if it.attempts]
    return {
        "picture": art_address(picture, art) if art else data_address("png", png(picture)),
        "whole": whole,
        "strips": strips.wrapped(*layout),
        "phone_strip": phone_strip,
        "is_scrolled": phone_strip.size[0] > strips.PHONE_SIZE[0],
        "heat": heat_name(env.game, played) if heat_of(played, per_visit=False) else "",
        "routes": [(it.persona.name, it.persona.colour) for it in played if any(len(one.points) for one in it.routes)],
        "picture_key": [*[words.heat_help] * any(it.heat for it in played), *_picture_key(result)],
    }


def _sheets(subject: Subject, result: Reviewed) -> dict[str, Any]:
    played = [it for it in result.personas.values() if it.attempts]
    jumps = sorted(result.jumps, key=lambda it: -it.failures)
    shown = sum(it.failures > 0 for it in jumps[:MOST_JUMPS])
    return {
        "players": players_sheet(result),
        "regions": regions_sheet(result),
        "jumps": jumps_sheet(jumps[:shown], result),
        "smaller_jumps": jumps_sheet(jumps[shown:], result),
        "coverage": coverage_sheet(result),
        "practice": practice_sheet(played),
        "metrics": metrics_sheet(subject.level, played, subject.options.bands),
    }


def section_of(
    subject: Subject,
    env: Environment,
    result: Reviewed,
    on_people: list[str],
    news: Sequence[Remark],
    art: MapArt | None,
) -> dict[str, Any]:
    """For `level.html`. `result` has people among its personas, and `on_people` says how they did."""
    scenery, personas = Scenery(env, art), result.personas.values()
    clips = [_typical_run(clip, scenery) for clip in clips_of(env, result)]
    pacing = pacing_of(env, list(personas), subject.intent.regions)
    entries = [(it, _finding(number, it, env, result, scenery)) for number, it in enumerate(result.findings, 1)]
    return {
        "name": wording.title_of(subject.name),
        "game": subject.game.name,
        "verdict": wording.VERDICTS[result.verdict],
        "tone": VERDICT_TONES[result.verdict],
        "difficulty": wording.difficulty(env.game, result.measured, PlayedLevel.of_subject(subject)),
        "remarks": list(_remarks(subject, result, news)),
        "people": on_people + [where_people_fail(it) for it in personas if isinstance(it, People) and it.deaths],
        "clips": clips,
        "findings": [entry for it, entry in entries if not (entry.mark.is_folded or it.is_intended)],
        "smaller": [entry for _, entry in entries if entry.mark.is_folded],
        "intended": [entry for it, entry in entries if it.is_intended],
        "notes": [_note(*it) for it in enumerate(subject.intent.notes)],
        "pacing": pacing and pacing_strip(pacing),
        "set": _packed(scenery.described()),
        **_picture(env, result, art),
        **_sheets(subject, result),
    }
