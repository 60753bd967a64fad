"""What a designer can tune in `tetris`."""

from typing import Literal

from pydantic import Field

from levels.level import Settings

PieceRule = Literal["bag", "uniform", "no_bars", "snakes"]


class TetrisSettings(Settings):
    line_target: int = Field(10, ge=1, le=200, description="Lines that win the level")
    dig: bool = Field(False, description="Only rows with starting garbage count towards the target")
    piece_rule: PieceRule = Field(
        "bag",
        description="bag: all seven, shuffled. uniform: each drawn afresh. no_bars: a bag without the I. "
        "snakes: a bag with three each of S and Z",
    )
    fall_speed: float = Field(
        2, ge=0.25, le=30, description="Gravity, in rows a second; a row takes whole thirtieths of a second"
    )
    lock_delay: float = Field(0.4, ge=0, le=2, description="Seconds more in a row from which a piece cannot fall")
    entry_delay: float = Field(0.1, ge=0, le=1, description="Seconds for which a new piece waits")
    repeat_delay: float = Field(0.17, ge=0.05, le=1, description="Seconds until a held left or right repeats")
    repeat_rate: float = Field(20, ge=2, le=30, description="Columns a second while it repeats")
