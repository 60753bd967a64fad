"""Plays recorded buttons in our engine, over ground that is wherever the recording shows it."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from engines.environment import Environment, Position
from engines.game import Game
from engines.records import dtype_of
from engines.sideview.data import DASH
from engines.state import FRAMES_PER_SECOND
from evolution.fitting.recording import Floats
from evolution.fitting.stretches import Stretch
from levels.legend import Role
from levels.level import Level, Settings

FLOOR, SKY = 1.0, -1000.0  # heights of the feet; no flight from the second comes down to the first
ROOM = 12  # tiles to each side, besides twice the longest stretch
MOST_ROOM = 1000
NO_TIME_LIMIT = 1 << 30  # frames
_PLACING = ["x", "y", "vy", "grounded"]
_JUMPING = ["coyote", "buffered", "air_frames", "jump_held", "jumping"]


class Player:
    """Each stretch starts from where the recording has the player, at the speed that our engine has by then."""

    def __init__(self, game: Game, stretches: Sequence[Stretch]) -> None:
        self.game, self.stretches = game, stretches
        self._middle = min(2 * ceil(max(np.abs(it.path[:, 0]).max() for it in stretches)) + ROOM, MOST_ROOM)
        self._tiles = np.zeros((2, 2 * self._middle), np.uint8)
        self._tiles[1] = game.legend.first(Role.SOLID)
        self._feet = np.array([SKY if it.is_flight else FLOOR for it in stretches])
        self._frame_counts = counts = np.array([len(it.actions) for it in stretches])
        # For each row: the frame before it, among those of all stretches, and how far it is toward the next.
        frames = np.concatenate([it.times * FRAMES_PER_SECOND for it in stretches])
        rows = [len(it.times) for it in stretches]
        before = np.minimum(frames.astype(int), np.repeat(counts, rows) - 1)
        self._before, self._shares = (
            before + np.repeat(np.cumsum(counts + 1) - counts - 1, rows),
            (frames - before)[:, None],
        )
        self._recorded = np.concatenate([it.path for it in stretches])
        self._is_compared = np.ones(self._recorded.shape, bool)
        self._is_compared[np.cumsum(rows)[[it.lands for it in stretches]] - 1, 1] = False  # ours has no floor there
        self.seconds = np.concatenate([np.diff(it.times, prepend=0) for it in stretches])  # that each row stands for
        self.is_rising = np.concatenate([np.arange(len(it.times)) < it.path[:, 1].argmin() - 1 for it in stretches])

    def _played(self, settings: Settings, overrun: int) -> Floats:
        """[frame, across or down]: each stretch from its frame 0, and then on for `overrun` frames more."""
        env = Environment(Level(self.game, self._tiles, settings))
        states = env.start(env.starts([0], (self._middle, 0))[0])
        states["frame_limit"] = NO_TIME_LIMIT
        motion, hero = env.world.motion, states["hero"]
        # Views, since a search sets these a million times.
        placing, jumping, vx = hero["body"][_PLACING], hero[_JUMPING], hero["body"]["vx"]
        coyote, traces = int(motion.coyote_frames) + 1, []
        for it in self.stretches:
            placing[0] = self._middle, SKY if it.is_flight else FLOOR, 0.0, True
            jumping[0] = coyote, it.is_jump, 0, it.was_jump_held, False
            if it.speed is not None:
                vx[0], hero["dashing"] = it.speed / FRAMES_PER_SECOND, 0
            traces.append(env.advance(states, it.actions).data)
            if overrun:
                traces.append(env.advance(states.copy(), np.full(overrun, it.actions[-1] & ~DASH)).data)
        trace, counts = np.frombuffer(b"".join(traces), dtype_of(Position)), self._frame_counts + overrun
        centres = np.repeat(self._feet - motion.height / 2, counts)
        moved = np.column_stack([trace["x"] - self._middle, trace["y"] - centres])
        return np.insert(moved, np.cumsum(counts) - counts, 0, axis=0)

    def paths(self, settings: Settings, overrun: int) -> list[Floats]:
        return np.split(self._played(settings, overrun), np.cumsum(self._frame_counts + overrun + 1)[:-1])

    def errors(self, settings: Settings) -> Floats:
        """[row, across or down]: tiles from the recorded player to ours."""
        path = self._played(settings, 0)
        ours = path[self._before] * (1 - self._shares) + path[self._before + 1] * self._shares
        return np.asarray((ours - self._recorded) * self._is_compared)
