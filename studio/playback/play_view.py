"""A person plays, with the keyboard or a gamepad, on the same engine as the agents."""

import secrets

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence

from engines.environment import Environment
from engines.game import Control, Game
from evolution.people.plays import PlayedLevel, play_of
from evolution.results.replay import Replay
from evolution.warm_up import is_warm
from levels.errors import InputError
from levels.legend import Role
from levels.shapes import Box, Cell
from studio import wording
from studio.model.analysis import Analysis
from studio.model.messages import Messages
from studio.model.options import Options
from studio.model.playback import Playback
from studio.playback import gamepad
from studio.playback.screen import PlayerScreen
from studio.playthrough import Playthrough
from studio.widgets import Panel, column, configured, label

AGAIN_KEY = Qt.Key.Key_R


def require_engine(game: Game) -> None:
    if not is_warm(game):
        raise InputError("The engine is still getting ready", "Try again in a moment.")


class PlayView(Panel):
    began = Signal()
    left = Signal()
    won_from_spawn = Signal(object)  # the analysis that now holds the win
    attempted = Signal(object, object)  # a `PlayedLevel` and a `Play`, as soon as that has ended or been left

    def __init__(
        self, playback: Playback, options: Options, messages: Messages, way_out: str = "back to editing"
    ) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._playback, self._messages = playback, messages
        self._pane = PlayerScreen(playback, options)
        self.controls = configured(label(role="dim", wraps=True), alignment=Qt.AlignmentFlag.AlignCenter)
        self.controls.setContentsMargins(6, 2, 6, 6)
        self.setLayout(column(self._pane, self.controls, grows=self._pane))
        self._opening: tuple[Environment, Replay] | None = None
        self._checkpoint: Replay | None = None  # from which the present run began
        self._bits: dict[int, int] = {}
        self._bindings: dict[Control, tuple[str, ...]] = {}
        self._down: set[int] = set()
        self._has_reported = self._counts_as_proof = False
        self._origin: Cell = 0, 0
        self._analysis: Analysis | None = None
        self._way_out, self._is_own, self._is_attempt_open = way_out, False, False
        self._attempts = 0  # from the spawn, since play began
        self.gamepads = gamepad.Gamepads(self)
        self.gamepads.changed.connect(self._hear_gamepads)
        self.gamepads.plugged.connect(self._show_controls)
        playback.moved.connect(lambda: self._report_the_attempt() if self.player and self.player.is_over else None)
        playback.moved.connect(self._report_a_win)
        playback.ended.connect(self._leave_or_restart)

    @property
    def player(self) -> Playthrough | None:
        return self._pane.playthrough if self._opening else None

    def play(self, analysis: Analysis, cell: Cell | None = None) -> None:
        """From the spawn, unless a cell is given."""
        if (env := analysis.build()) is None:
            self._messages.status(f"Cannot play yet: {wording.problem(analysis.problem)}")
            return
        require_engine(env.game)
        x, y = cell or env.spawn
        is_inside = Box(0, 0, env.level.columns, env.level.rows).holds((x, y))
        if cell and not (is_inside and env.game.legend.tiles[env.level.tiles[y, x]].role is not Role.SOLID):
            raise InputError(
                "Play starts at the pointer", "Point at an open cell of the level, and press the key again."
            )
        self._begin(analysis, env, Replay.of(np.zeros(0, np.int32), (x, y)))

    def take_over(self, analysis: Analysis) -> None:
        if (lead := self._playback.lead) is None or self.player:
            raise InputError("There is no replay to take over", "Start one from the Watch menu.")
        opening = lead.so_far(min(lead.frame, lead.frames - lead.is_over))
        self._begin(analysis, lead.env, opening, lead.origin, is_own=False)

    def _begin(
        self, analysis: Analysis, env: Environment, opening: Replay, origin: Cell = (0, 0), is_own: bool = True
    ) -> None:
        """The person plays on from the end of `opening`. It is their own if no agent began it."""
        self._report_the_attempt()
        self.began.emit()
        self._pane.playthrough = None
        self._analysis, self._origin, self._is_own, self._attempts = analysis, origin, is_own, 0
        self._counts_as_proof = is_own and (opening.column, opening.row) == env.spawn
        controls = env.game.controls_in(env.world)
        self._opening = env, opening
        self._bits = {_key_code(key): control.bits for control in controls for key in control.keys}
        self._bindings = gamepad.bindings(controls)
        self.gamepads.start()
        self._show_controls()
        self._down.clear()
        self._restart()
        self.setFocus()

    def _show_controls(self) -> None:
        keys = [f"{' / '.join(it.keys)}: {it.name}" for it in self._bindings]
        lines = [[*keys, "R: again", f"Esc: {self._way_out}"]]
        if self.gamepads.pads:
            inputs = [f"{' / '.join(own)}: {it.name}" for it, own in self._bindings.items() if own]
            lines.append(["Gamepad", *inputs, f"{gamepad.AGAIN}: again", f"{gamepad.LEAVE}: {self._way_out}"])
        self.controls.setText("\n".join("      ".join(it) for it in lines))

    def _restart(self, checkpoint: Replay | None = None) -> None:
        self._keep_the_trail()
        self._report_the_attempt()
        self._checkpoint = checkpoint
        if self._opening:
            env, opening = self._opening[0], checkpoint or self._opening[1]
            if env.game.is_random and not opening.frames:
                opening = opening.model_copy(update={"seed": secrets.randbits(31)})
            caption = f"attempt {self._attempts + 1}" if self._counts_as_proof and not checkpoint else ""
            self._pane.playthrough = Playthrough(env, opening, "you", caption=caption, origin=self._origin)
            self._has_reported, self._is_attempt_open = False, self._is_own
            self._playback.load([self._pane.playthrough], opening.frames, is_live=True)
            self._send_buttons()
            if opening.frames and not self._down:
                self._pane.playthrough.caption = "press a key to take over"
                self._playback.run(False)

    def _keep_the_trail(self) -> None:
        """Of the last run in which the person did anything."""
        if self.player and self._opening and self._analysis and self.player.actions[self.player.replay.frames :].any():
            self._analysis.trail = trail = self.player.trace.copy()
            trail["x"] += self._origin[0]
            trail["y"] += self._origin[1]

    def _report_the_attempt(self) -> None:
        """Once for each run that the person began. One from a checkpoint or the pointer is not from the spawn."""
        if self._is_attempt_open and (player := self.player) and self._analysis:
            self._is_attempt_open, is_from_spawn = False, self._counts_as_proof and self._checkpoint is None
            if play := play_of(player.env, player.so_far(player.frames), is_from_spawn):
                self._attempts += is_from_spawn
                self.attempted.emit(PlayedLevel.of(self._analysis.document.file, player.env.level), play)

    def end(self) -> None:
        self._keep_the_trail()
        self._report_the_attempt()
        self.gamepads.stop()
        if self.player and self._playback.lead is self.player:
            self._playback.stop()
        self._opening = self._analysis = None

    def _report_a_win(self) -> None:
        player, analysis = self.player, self._analysis
        is_proof = self._counts_as_proof and self._checkpoint is None
        if player and analysis and player.has_won and is_proof and not self._has_reported:
            self._has_reported, analysis.own_win = True, player.so_far(player.frames)
            self.won_from_spawn.emit(analysis)
            analysis.confirm_own_win()
            self._messages.status("You won from the spawn. Your run is kept as proof for as long as it still wins.")

    def _leave_or_restart(self) -> None:
        if self.player and self.player.has_won:
            self.left.emit()
        elif self.player:
            self._restart(self.player.from_its_checkpoint(began_at_one=self._checkpoint is not None))

    def _send_buttons(self) -> None:
        on_pads = (it.bits for it, inputs in self._bindings.items() if self.gamepads.held.intersection(inputs))
        self._playback.hold(int(np.bitwise_or.reduce([0, *(self._bits[key] for key in self._down), *on_pads])))

    def _hear_gamepads(self, pressed: set[str]) -> None:
        if gamepad.LEAVE in pressed:
            self.left.emit()
        elif gamepad.AGAIN in pressed:
            self._restart()
        else:
            self._send_buttons()
            if pressed:
                self._resume()

    def _resume(self) -> None:
        if self.player and not self._playback.is_running:
            self.player.caption = ""
            self._playback.run(True)

    def event(self, event: QEvent) -> bool:
        """The game's keys come here, not to the editor's shortcuts."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_function_key = Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12
            event.setAccepted(not (is_function_key or event.modifiers() & Qt.KeyboardModifier.ControlModifier))
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.key() == AGAIN_KEY:
            self._restart()
        elif event.key() in self._bits and self.player:
            self._down.add(event.key())
            self._send_buttons()
            self._resume()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._down.discard(event.key())
            self._send_buttons()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._down.clear()
        self._send_buttons()


def _key_code(name: str) -> int:
    return int(Qt.Key.Key_Shift if name == "Shift" else QKeySequence(name)[0].key())  # type: ignore[index]
