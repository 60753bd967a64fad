"""Shows any run of a result, whether a bot or a person made it."""

import numpy as np

from engines.environment import Environment, Position
from engines.game import Scene
from engines.records import table
from engines.state import FRAMES_PER_SECOND
from evolution.people.plays import Play
from evolution.people.summary import People
from evolution.results.model import PersonaResult
from evolution.results.replay import Replay
from levels.shapes import Box
from studio.playthrough import Playthrough

GUESSED_SPEED = 8  # tiles a second, along a path without times
LONGEST_GUESS = 120  # seconds
LEAST_FRAMES = FRAMES_PER_SECOND
SAME_END = 0.01  # tiles
ENDINGS = {"won": "won", "died": "died", "quit": "gave up"}


class PathOnly(Playthrough):
    """A play of which only positions are known. The player moves along them, and the level stands still."""

    def __init__(self, env: Environment, play: Play, name: str, colour: str, caption: str) -> None:
        note = "path only" if play.path else "end only"
        caption = f"{caption}, {note}" if caption else note
        super().__init__(env, Replay.of(np.zeros(0, np.int32), env.spawn), name, colour, caption)
        seconds, x, y = play.points.T.astype(float) if play.path else np.array([[0], [play.x], [play.y]])
        if np.isnan(seconds).any():
            seconds = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum()) / GUESSED_SPEED
            seconds *= min(LONGEST_GUESS / max(seconds[-1], 1), 1)
        times = np.arange(1, max(round(seconds[-1] * FRAMES_PER_SECOND), LEAST_FRAMES) + 1) / FRAMES_PER_SECOND
        self._play, self.actions, self.trace = play, np.zeros(len(times), np.int32), table(Position, len(times))
        self.trace["x"], self.trace["y"] = np.interp(times, seconds, x), np.interp(times, seconds, y)
        self.seek(0)

    @property
    def frames(self) -> int:
        return len(self.actions)

    @property
    def is_over(self) -> bool:
        return True

    @property
    def has_won(self) -> bool:
        return self._play.outcome == "won"

    @property
    def ending(self) -> str:
        return self._play.cause or ENDINGS[self._play.outcome]

    def twin(self) -> Playthrough:
        return PathOnly(self.env, self._play, self.name, self.colour, "")

    def seek(self, frame: int) -> None:
        self.frame = min(frame, self.frames)
        self.states["x"], self.states["y"] = (self.trace[it][max(self.frame - 1, 0)] for it in "xy")

    def scene(self, left: float, right: float) -> Scene:
        start, now = self._last[0], self.states[0]
        scene = self.env.game.scene(start, self.env.world, left, right)
        x, y = scene.player.x + now["x"] - start["x"], scene.player.y + now["y"] - start["y"]
        return scene._replace(player=scene.player._replace(x=float(x), y=float(y)), readout="")


def _replay_of(play: Play, env: Environment) -> Replay | None:
    """If its buttons still lead to the same end. They came from a file, and kernels check no bounds."""
    if play.replay is None or play.version != env.level.fingerprint:
        return None
    replay, level = Replay.model_validate_json(play.replay), env.level
    is_in_order = (np.diff(replay.presses["frame"], append=replay.frames) > 0).all()
    is_known = not (replay.presses["action"] & ~np.bitwise_or.reduce([it.bits for it in env.game.controls])).any()
    is_inside = Box(0, 0, level.columns, level.rows).holds((replay.column, replay.row))
    if not (is_in_order and is_known and is_inside and replay.frames) or replay.gains:
        return None
    end = replay.end(env)[0]
    return replay if np.hypot(end["x"] - play.x, end["y"] - play.y) < SAME_END else None


def playthrough_of(env: Environment, result: PersonaResult, run: int, caption: str = "") -> Playthrough:
    """`env` is the level that the bots played."""
    name, colour = result.persona.name, result.persona.colour
    if not isinstance(result, People):
        return Playthrough(env, result.runs.replay(run), name, colour, caption)
    if own := _replay_of(play := result.runs.plays[run], result.env):
        return Playthrough(result.env, own, name, colour, caption)
    return PathOnly(result.env, play, name, colour, caption)
