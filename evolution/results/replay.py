"""Replays: a start and the buttons pressed, which the engine turns back into every frame."""

import base64
from typing import Annotated, Any, cast

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from engines.environment import Actions, Environment, Start
from engines.episodes import Episode, Press
from engines.records import Record, Table, dtype_of, new, table
from engines.state import WON


def stored_as(kind: type[Record] | type[np.generic]) -> tuple[PlainValidator, PlainSerializer]:
    """Annotations that let a flat array of this type be a field of a result."""
    dtype = dtype_of(kind) if issubclass(kind, Record) else np.dtype(kind)

    def load(value: Any) -> Any:
        return np.frombuffer(bytearray(base64.b64decode(value)), dtype) if isinstance(value, str) else value

    return PlainValidator(load), PlainSerializer(lambda array: base64.b64encode(array.tobytes()).decode())


Presses = Annotated[Table, *stored_as(Press)]


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Replay(Result):
    column: int
    row: int
    seed: int = 0
    clock: int = 0
    gains: int = 0
    frames: int
    presses: Presses

    @classmethod
    def of(cls, actions: Actions, cell: tuple[int, int], seed: int = 0) -> "Replay":
        changes = np.flatnonzero(np.diff(actions, prepend=0))
        presses = table(Press, len(changes))
        presses["frame"], presses["action"] = changes, actions[changes]
        return cls(column=cell[0], row=cell[1], seed=seed, frames=len(actions), presses=presses)

    @classmethod
    def logged(cls, episode: Episode, presses: Table) -> "Replay":
        fields = cast(Table, episode)  # numpy finds a field sooner by subscript
        began, frames = fields["start"], int(fields["frames"])
        start = {name: int(began[name]) for name in ("column", "row", "seed", "clock", "gains")}
        own = presses[fields["first_press"] :][: fields["press_count"]]
        return cls(**start, frames=frames, presses=own[: own["frame"].searchsorted(frames)])

    @property
    def actions(self) -> Actions:
        lengths = np.diff(self.presses["frame"], prepend=0, append=self.frames)
        return np.insert(self.presses["action"], 0, 0).repeat(lengths)

    def start(self, env: Environment) -> Table:
        return env.start(
            new(Start, seed=self.seed, column=self.column, row=self.row, clock=self.clock, gains=self.gains)
        )

    def end(self, env: Environment) -> Table:
        states = self.start(env)
        env.advance(states, self.actions)
        return states

    def wins(self, env: Environment) -> bool:
        return bool(self.end(env)["status"][0] == WON)
