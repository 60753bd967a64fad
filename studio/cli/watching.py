"""The `watch` command, which probes levels again whenever they are saved."""

import gc
import json
import sys
import threading
import time
import traceback
from collections.abc import Collection, Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import cast

from evolution.batches.subjects import ProbeOptions
from evolution.campaign.overview import remember
from evolution.campaign.summary import Summary
from evolution.jobs import CancelledError, JobContext, threads
from evolution.probing.estimating import Earlier
from evolution.probing.live import live_stages
from evolution.probing.pipeline import Prober, StageResult
from evolution.results.store import Store
from evolution.warm_up import warm_up
from levels.errors import InputError, Note
from levels.maps.addresses import file_of
from levels.naming import UnknownGameError
from studio.cli import stage_lines
from studio.cli.file_events import FileEvents
from studio.cli.knobs import with_probe_options
from studio.cli.options import AsJson, Dialect, Fresh, GameOption, Levels, Workers
from studio.cli.session import noting_faults, print_notes, session
from studio.cli.terminal import tell
from studio.cli.watched_levels import Version, WatchedLevel, WatchedLevels

GRACE_SECONDS = 0.25  # before a fault is told, since an editor may empty a file before it writes it
IDLE_SECONDS = 1.0  # between looks at whether anybody still reads the output
GIL_TURN_SECONDS = 0.0005  # a thread that leaves a kernel, or hears a save, waits up to this long for each other one
OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than a probe makes, so that cycles are collected between probes


class Answers:
    """Probes one level at a time in a thread of its own, the latest saved first, and prints each stage."""

    def __init__(self, executor: Executor, fresh: bool, as_json: bool) -> None:
        self._executor, self._as_json = executor, as_json
        self._store = Store()
        self._first_store = Store(fresh=True) if fresh else self._store
        self._due: dict[WatchedLevel, tuple[Version, float]] = {}  # with when its save was noticed
        self._context = JobContext(executor)
        self._threads: list[threading.Thread] = []  # only the last is not cancelled
        self._lock = threading.Lock()  # of the above, and of printing
        self.is_unread = False  # the output has been closed

    def restart(self, saved: Sequence[WatchedLevel], noticed: float, watched: Collection[WatchedLevel]) -> None:
        """No line about an older save follows. The cancelled work is not waited for."""
        with self._lock:
            self._context.stop.set()
            waiting = {level: due for level, due in self._due.items() if level not in saved and level in watched}
            self._due = {it: (it.version, noticed) for it in saved if it.version and not it.fault} | waiting
            thread = threading.Thread(target=self._answer_all)
            self._threads = [*(it for it in self._threads if it.is_alive()), thread]
        thread.start()

    def stop(self) -> None:
        with self._lock:
            self._due = {}
            self._context.stop.set()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()

    def tell_fault(self, fault: InputError, path: Path | None) -> None:
        with self._lock:
            tell(str(fault), "red")
            if self._as_json:
                print(json.dumps(stage_lines.fault_json(path, fault)), flush=True)

    def _answer_all(self) -> None:
        while True:
            with self._lock:
                if self._threads[-1] is not threading.current_thread():
                    return
                if not self._due:
                    break
                level, due = next(iter(self._due.items()))
                self._context = context = JobContext(self._executor)
            try:
                self._answer(level, *due, context)
            except CancelledError:
                return
            except (BrokenPipeError, SystemExit):  # rich turns the first into the second
                self.is_unread = True
                return
            except InputError as fault:
                self.tell_fault(fault, level.path)
            except Exception:  # the next save may well be fine
                traceback.print_exc()
            self._forget(level, due)
        gc.collect()

    def _forget(self, level: WatchedLevel, due: object) -> None:
        with self._lock:
            if self._due.get(level) is due:
                del self._due[level]

    def _answer(self, level: WatchedLevel, version: Version, noticed: float, context: JobContext) -> None:
        subject, env = version.subject, version.env
        earlier = level.earlier if level.earlier and level.earlier.env.game.name == env.game.name else None
        warm_up(env.game, context)
        store = self._store if earlier else self._first_store
        prober = Prober(subject.personas, subject.preset, subject.seeds[0], context, store)
        with closing(cast(Generator[StageResult, None, None], live_stages(prober, env, earlier))) as stages:
            for stage in stages:
                document = stage_lines.stage_json(version, stage, earlier) if self._as_json else None
                with self._lock:
                    context.check()
                    if document:
                        print(json.dumps(document | {"seconds": time.perf_counter() - noticed}), flush=True)
                    else:
                        stage_lines.show_stage(version, stage, earlier)
                    if stage.result:
                        level.earlier = Earlier(env, stage.result)
                        self._due.pop(level, None)
        if stage.result:
            with noting_faults():
                remember(subject.path, env.level, prober.key(env), Summary.of(env.level, stage.result), subject.tag)


@contextmanager
def _without_pauses() -> Iterator[None]:
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(GIL_TURN_SECONDS)
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
        sys.setswitchinterval(interval)


def _refuse_what_no_save_mends(watched: WatchedLevels) -> None:
    """A level that is only unfinished is watched all the same."""
    if watched.fault:
        raise watched.fault
    for level in watched.levels.values():
        if (it := level.fault) and (not (it.path and file_of(level.path).exists()) or isinstance(it, UnknownGameError)):
            raise it


def _follow(watched: WatchedLevels, events: FileEvents, answers: Answers) -> None:
    due, noticed = list(watched.levels.values()), time.perf_counter()
    untold: set[WatchedLevel] = set()
    notes, told_fault = set[Note](), ""
    while not answers.is_unread:
        if due:
            answers.restart(due, noticed, watched.levels.values())
        untold = {it for it in (*untold, *due) if it.fault}
        files = [it.version.file for it in due if it.version and not it.fault]
        found = [one for file in files for one in file.notes_on(file.draft)]
        print_notes(one for one in found if one not in notes)
        notes.update(found)
        events.watch(watched.files, watched.folders, watched.possible_projects)
        while not (saved := events.wait(GRACE_SECONDS if untold or watched.fault else IDLE_SECONDS)):
            if answers.is_unread:
                return
            for level in watched.levels.values():
                if level in untold and level.fault:
                    answers.tell_fault(level.fault, level.path)
            if watched.fault and str(watched.fault) != told_fault:
                answers.tell_fault(watched.fault, watched.fault.path)
            untold, told_fault = set(), str(watched.fault)
        noticed = time.perf_counter()
        due = watched.catch_up(saved)


@with_probe_options("seeds")
def watch(
    levels: Levels,
    probe_options: ProbeOptions,
    workers: Workers = None,
    fresh: Fresh = False,
    game: GameOption = None,
    dialect: Dialect = None,
    as_json: AsJson = False,
) -> None:
    """Probe each level whenever it is saved: first the verdict, then an estimate, then the final result."""
    watched = WatchedLevels(levels, game, dialect, probe_options)
    versions = [it.version for it in watched.catch_up(()) if it.version]
    _refuse_what_no_save_mends(watched)
    with suppress(KeyboardInterrupt):
        with session([it.env.game for it in versions], 1, workers):
            tell("Watching for saves. Control-C stops.", "dim")
        with _without_pauses(), threads(workers) as context, FileEvents(watched.may_matter) as events:
            answers = Answers(context.executor, fresh, as_json)
            try:
                _follow(watched, events, answers)
            finally:
                answers.stop()
