"""One run of a level that can be shown at any frame: a replay, or a person playing."""

import numpy as np

from engines.environment import Environment
from engines.game import Scene
from engines.records import Table
from engines.state import FRAMES_PER_SECOND, PLAYING, WON
from evolution.results.observation import Observation, Observer, ReplaySet
from evolution.results.replay import Replay
from evolution.routes.scenarios import STALL_FRAMES
from studio.art.colours import COLOURS

MOST_GHOSTS = 48
SOLVER = "solver"


class Playthrough:
    """Any frame is reached by playing up to it, which takes microseconds a second of replay."""

    def __init__(
        self,
        env: Environment,
        replay: Replay,
        name: str,
        colour: str = COLOURS["player"],
        caption: str = "",
        observer: Observer | None = None,
        origin: tuple[int, int] = (0, 0),
    ) -> None:
        self.env, self.replay, self.name, self.colour = env, replay, name, colour
        self.caption, self.observer, self.origin = caption, observer, origin
        self.actions = replay.actions
        self._last = replay.start(env)
        self.trace: Table = env.advance(self._last, self.actions)
        self.states, self.frame = replay.start(env), 0
        self.actions, self.trace = self.actions[: self.frames], self.trace[: self.frames]

    @property
    def frames(self) -> int:
        return int(self._last["frame"][0])

    @property
    def is_over(self) -> bool:
        return bool(self._last["status"][0] != PLAYING)

    @property
    def has_won(self) -> bool:
        return bool(self._last["status"][0] == WON)

    @property
    def ending(self) -> str:
        """Of a run that is over."""
        seconds = f"{self.frames / FRAMES_PER_SECOND:.1f} s"
        return (
            f"won in {seconds}" if self.has_won else f"{self.env.game.causes[self._last['cause'][0]].name} at {seconds}"
        )

    @property
    def position(self) -> tuple[float, float]:
        """In the whole level."""
        return float(self.states["x"][0]) + self.origin[0], float(self.states["y"][0]) + self.origin[1]

    def frame_before_the_end(self, lead_in: int) -> int:
        """A run that only stops was stuck, and what led to that came earlier."""
        return max(self.frames - lead_in - STALL_FRAMES * (not self.is_over), 0)

    def seek(self, frame: int) -> None:
        frame = min(frame, self.frames)
        if frame < self.frame:
            self.states, self.frame = self.replay.start(self.env), 0
        self.env.advance(self.states, self.actions[self.frame : frame])
        self.frame = frame

    def extend(self, action: int) -> None:
        """Play one more frame at the end."""
        if not self.is_over:
            self.trace = np.concatenate([self.trace, self.env.advance(self._last, action)], dtype=self.trace.dtype)
            self.actions = np.append(self.actions, np.int32(action))

    def twin(self) -> "Playthrough":
        """For another thread to step through."""
        return Playthrough(self.env, self.replay, self.name, origin=self.origin)

    def so_far(self, frame: int) -> Replay:
        kept = Replay.of(self.actions[:frame], (self.replay.column, self.replay.row))
        return kept.model_copy(
            update={"seed": self.replay.seed, "clock": self.replay.clock, "gains": self.replay.gains}
        )

    def from_its_checkpoint(self, began_at_one: bool) -> Replay | None:
        """A new start at the last checkpoint touched, with what had been gained. None if it has touched none."""
        state = self._last[0]
        cell = self.env.game.restart_cell(state, self.env.world)
        if cell is None or (cell == (self.replay.column, self.replay.row) and not began_at_one):
            return None
        return Replay.of(np.zeros(0, np.int32), cell, self.replay.seed).model_copy(
            update={"gains": int(state["gains"])}
        )

    def scene(self, left: float, right: float) -> Scene:
        """In the tiles of its own environment; the columns asked for are the whole level's."""
        return self.env.game.scene(self.states[0], self.env.world, left - self.origin[0], right - self.origin[0])

    def observe(self) -> Observation | None:
        if self.observer is None:
            return None
        return self.observer.observe(self.env, self.states, self.trace[: self.frame + 1], self.actions[self.frame :])


def playthroughs_of(
    replay_set: ReplaySet, name: str, colour: str, caption: str, most: int = MOST_GHOSTS
) -> list[Playthrough]:
    env, replays, observer, origin = replay_set
    return [Playthrough(env, replay, name, colour, caption, observer, origin) for replay in replays[:most]]
