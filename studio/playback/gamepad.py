"""Reads gamepads through SDL, which knows most pads' layouts. Any that is plugged in plays, at any time."""

import os
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engines.game import Control

POLL_MS = 4
DEAD_ZONE = 0.4 * 2**15  # of a stick or a trigger
AGAIN, LEAVE = "Start", "Back"

# SDL's events need its video, which here opens no window and so never has the focus.
_SDL_SETTINGS = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1",
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}
# SDL's names. A, B, X and Y are the lower, right, left and upper button of any pad.
_BUTTONS = {
    "A": "A",
    "B": "B",
    "X": "X",
    "Y": "Y",
    "LB": "LEFTSHOULDER",
    "RB": "RIGHTSHOULDER",
    AGAIN: "START",
    LEAVE: "BACK",
    "Left": "DPAD_LEFT",
    "Right": "DPAD_RIGHT",
    "Up": "DPAD_UP",
    "Down": "DPAD_DOWN",
}
_AXES = {
    "Left": ("LEFTX", -1),
    "Right": ("LEFTX", 1),
    "Up": ("LEFTY", -1),
    "Down": ("LEFTY", 1),
    "LT": ("TRIGGERLEFT", 1),
    "RT": ("TRIGGERRIGHT", 1),
}
_BY_NAME = {
    "jump": ("A",),
    "sprint": ("X", "RT"),
    "dash": ("B", "RB"),
    "fire": ("Y", "LB"),
    "accelerate": ("A", "RT"),
    "brake": ("B", "LT"),
    "rotate": ("A",),
    "rotate back": ("B",),
    "hard drop": ("Y",),
}
_DIRECTIONS, _SPARE = ("Left", "Right", "Up", "Down"), ("A", "B", "X", "Y", "RB", "LB")
_OTHER_PLAYERS_KEYS = {"W", "A", "S", "D"}


def bindings(controls: Sequence[Control]) -> dict[Control, tuple[str, ...]]:
    """A control of no usual name follows its arrow key, or else takes a free button."""
    bound = {it: _BY_NAME.get(it.name) or tuple(key for key in it.keys if key in _DIRECTIONS) for it in controls}
    free = (it for it in _SPARE if not any(it in inputs for inputs in bound.values()))
    for control in controls:
        if not bound[control] and not set(control.keys) <= _OTHER_PLAYERS_KEYS and (button := next(free, None)):
            bound[control] = (button,)
    return bound


class Gamepads(QObject):
    changed = Signal(set)  # the inputs that have just gone down; `held` has all that are
    plugged = Signal()  # or unplugged

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.held, self.pads = set[str](), list[Any]()
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self.poll)

    def start(self) -> None:
        """pygame is loaded only now, since it would add a tenth to the launch."""
        os.environ.update(_SDL_SETTINGS)
        import pygame
        from pygame._sdl2 import controller

        if not self._timer.isActive():
            try:
                pygame.display.init()
                pygame.joystick.init()
                controller.init()
            except pygame.error:  # the keyboard still works
                return
            self._open_all()
            self.held = self._read()
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self.held = set()

    def _open_all(self) -> None:
        import pygame
        from pygame._sdl2 import controller

        self.pads = []
        for index in filter(controller.is_controller, range(controller.get_count())):
            try:
                self.pads.append(controller.Controller(index))
            except (pygame.error, RuntimeError, IndexError):  # it has gone again, or is not ours to open
                continue
        self.plugged.emit()

    def _read(self) -> set[str]:
        import pygame

        held = set()
        for pad in self.pads:
            held |= {
                it for it, name in _BUTTONS.items() if pad.get_button(getattr(pygame, f"CONTROLLER_BUTTON_{name}"))
            }
            for it, (name, sign) in _AXES.items():
                if sign * pad.get_axis(getattr(pygame, f"CONTROLLER_AXIS_{name}")) > DEAD_ZONE:
                    held.add(it)
        return held

    def poll(self) -> None:
        import pygame

        if any(it.type in (pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED) for it in pygame.event.get()):
            self._open_all()
        if (held := self._read()) != self.held:
            pressed, self.held = held - self.held, held
            self.changed.emit(pressed)
