"""The solver's word on a level as the dialog has it mapped, found in the background."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel

from engines.registry import env_of
from evolution.jobs import JobContext
from evolution.registry import method_of
from evolution.routes.missing_moves import moves_that_win
from evolution.settings.presets import PRESETS
from evolution.warm_up import warm_up
from levels.errors import InputError
from levels.level_file import LevelFile
from studio.jobs import Jobs, JobSlot
from studio.wording import VERDICTS

PAUSE_MS = 300


def _verdict(file: LevelFile, context: JobContext) -> str:
    try:
        env = env_of(file)
    except InputError as error:
        return f"It cannot be played yet: {error.problem}."
    warm_up(env.game, context)
    solution = method_of(env.game).solve(env, PRESETS["quick"].solver_steps, context)
    said = f"{VERDICTS[solution.verdict]}, with the physics that it has now."
    moves = [] if solution.win else [it.title.lower() for it in moves_that_win(env.level, context)]
    return said + f" Any one of these moves would win it: {', '.join(moves)}." * bool(moves)


class Trial:
    def __init__(self, line: QLabel) -> None:
        self._line, self._jobs = line, Jobs(lambda fault, _: line.setText(fault))
        self._slot, self._pause = JobSlot(self._jobs), QTimer(line, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._start)
        self._file: LevelFile | None = None

    def ask(self, file: LevelFile | None) -> None:
        self._slot.cancel()
        self._file = file
        self._line.setText("Solving…" if file else "")
        self._pause.start()

    def _start(self) -> None:
        if self._file:
            self._slot.start(partial(_verdict, self._file), self._line.setText, 1)

    def stop(self) -> None:
        self._pause.stop()
        self._jobs.stop_all()
