"""The clear rates that the gate keeps, by which it checks a level's targets."""

from collections.abc import Mapping

from evolution.analysis.targets import TargetCheck, check_targets
from evolution.batches.subjects import Subject
from evolution.gate.baseline import BaselineEntry, Rate
from evolution.results.model import ProbeResult
from evolution.seeds import key_of
from evolution.settings.personas import Persona
from levels.file_names import folded

PLAY_KEY_LENGTH = 8


def _play(persona: Persona) -> str:
    return key_of(persona.play, repr(persona.games))[:PLAY_KEY_LENGTH]


def _with_targets(subject: Subject) -> list[Persona]:
    return [it for it in subject.personas if folded(it.name) in map(folded, subject.intent.targets)]


def rates_in(subject: Subject, result: ProbeResult) -> dict[str, Rate]:
    """Of the personas that have targets."""
    played = ((it, result.personas[it.name]) for it in _with_targets(subject))
    return {it.name: Rate(play=_play(it), clear_rate=one.clear_rate, interval=one.interval) for it, one in played}


def has_every_rate(subject: Subject, entry: BaselineEntry) -> bool:
    """Then an unchanged level's targets can be checked without a probe."""
    return all((rate := entry.rates.get(it.name)) and rate.play == _play(it) for it in _with_targets(subject))


def checked_targets(subject: Subject, rates: Mapping[str, Rate]) -> list[TargetCheck]:
    return check_targets(subject.intent.targets, {it.name: rates[it.name] for it in _with_targets(subject)})
