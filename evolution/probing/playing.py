"""The middle of a probe: each persona plans, learns and makes its attempts, and waits for no other.

Planning and summing up are mostly Python, which one thread runs at a time. Learning and attempts are kernels. So the
workers are busiest when the personas are at different steps.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from operator import call
from statistics import fmean
from typing import Any, TypeVar, cast

from evolution.jobs import Progress
from evolution.methods.attempts import unplayed
from evolution.methods.probe import Learned, Learner, Probe
from evolution.results.model import PersonaResult
from evolution.settings.personas import Persona

Answer = TypeVar("Answer")
AnyProbe = Probe[Any, Any]

LEARNING_AT, MEASURING_AT, FURTHER_ROUNDS_AT = 0.2, 0.5, 0.8  # shares of the progress bar
READ_AT_ONCE = 200  # learners; a cancel waits for so many to be read


class _Shared:
    """What the personas of one probe have in common."""

    def __init__(self, probe: AnyProbe) -> None:
        self.probe, self.lock = probe, threading.Lock()
        self._progress = dict.fromkeys((it.name for it in probe.personas), LEARNING_AT)

    def report(self, persona: Persona, share: float) -> None:
        with self.lock:
            self._progress[persona.name] = share
            activity = "Learning" if min(self._progress.values()) < MEASURING_AT else "Measuring"
            self.probe.context.report(Progress(activity, fmean(self._progress.values())))


class _PersonaPlay:
    def __init__(self, shared: _Shared, persona: Persona) -> None:
        self._shared, self._probe, self.persona = shared, shared.probe, persona
        self._learners: list[Learner[Any]] = []
        self._played: list[Any] = []
        self._result: PersonaResult | None = None

    def _on_workers(self, start: float, end: float, work: Sequence[Callable[[], Answer]]) -> Iterator[Answer]:
        self._shared.report(self.persona, start)
        for done, answer in enumerate(self._probe.context.map(call, work), 1):
            yield answer
            self._shared.report(self.persona, end - (end - start) * (1 - done / len(work)))

    def learn(self) -> None:
        """Only what is not in the store, which after an edit is the sections near it."""
        probe, known = self._probe, dict[object, Learned[Any]]()
        (learners,) = probe.context.map(probe.learners, [self.persona])
        for first in range(0, len(learners), READ_AT_ONCE):
            probe.context.check()
            keys = {key for it in learners[first : first + READ_AT_ONCE] if (key := it.key) and key not in known}
            known.update(probe.store.get(probe.learned_type, keys))
        due = list({it.key or it: it for it in learners if it.key not in known}.values())
        for number, learned in enumerate(self._on_workers(LEARNING_AT, MEASURING_AT, [it.run for it in due])):
            known[due[number].key or due[number]] = learned
            if key := due[number].key:
                probe.store.put({key: learned})
        for learner in learners:
            learner.learned = known[learner.key or learner]
        with self._shared.lock:
            self._learners, probe.steps = learners, probe.steps + sum(it.learned.steps for it in due)

    def _play(self) -> None:
        self.learn()
        with self._shared.lock:
            due = list(self._probe.batches(self.persona, self._learners))
        start, end = MEASURING_AT, FURTHER_ROUNDS_AT
        while due:
            self._played += self._on_workers(start, end, due)
            due, start, end = list(self._probe.further_batches(self.persona, self._played)), end, (end + 1) / 2

    def _summarise(self) -> None:
        self._result = self._probe.summarise(self.persona, self._learners, self._played)

    def result(self, covers: bool) -> PersonaResult:
        """Asked again, it only adds the coverage."""
        probe, work = self._probe, list[Callable[[], object]]()
        if self._result is None:
            self._play()
            work.append(self._summarise)
        list(probe.context.map(call, [*work, *(probe.early_coverage(self.persona, self._played) if covers else ())]))
        return cast(PersonaResult, self._result)


class Play:
    """Results are in the order of the probe's personas."""

    def __init__(self, probe: AnyProbe) -> None:
        self._probe, shared = probe, _Shared(probe)
        # Those who do not practise go last, since attempts spread more evenly over the workers than learners do.
        in_turn = sorted(probe.personas, key=lambda it: it.first_sight) if probe.is_playable() else []
        self._plays = [_PersonaPlay(shared, it) for it in in_turn]

    def _results(self, work: Callable[[_PersonaPlay], PersonaResult]) -> list[PersonaResult]:
        probe = self._probe
        if not self._plays:
            return [unplayed(persona, probe.solution) for persona in probe.personas]
        found = dict(
            zip((it.persona.name for it in self._plays), probe.context.side_by_side(work, self._plays), strict=True)
        )
        return [found[it.name] for it in probe.personas]

    def learn(self) -> None:
        """For a caller that makes its own attempts."""
        self._probe.context.side_by_side(_PersonaPlay.learn, self._plays)

    def ahead(self, persona: Persona) -> PersonaResult:
        """One persona's result before the others begin, and so as early as it can be had."""
        own = next((it for it in self._plays if it.persona == persona), None)
        return own.result(covers=False) if own else unplayed(persona, self._probe.solution)

    def results(self, covers: bool) -> list[PersonaResult]:
        return self._results(lambda it: it.result(covers))
