"""What a designer can tune in `tileworld`. The defaults are those of the Tileworld simulation."""

from typing import Self

from pydantic import Field, model_validator

from engines.state import FRAMES_PER_SECOND
from engines.tileworld.data import MOST_COINS
from levels.level import Settings


class TileworldSettings(Settings):
    time_limit: float = Field(12, ge=1, le=300, description="Seconds for which a match lasts")
    target_score: int = Field(250, ge=1, le=20_000, description="That the two players must have together at the end")
    speed: float = Field(10, ge=1, le=20, description="Moves a second, rounded so that a move takes whole frames")
    most_coins: int = Field(11, ge=1, le=MOST_COINS, description="One appears at each move while there are fewer")
    least_value: int = Field(1, ge=1, le=9, description="Of a coin")
    greatest_value: int = Field(9, ge=1, le=9, description="Of a coin")
    shortest_life: int = Field(1, ge=1, le=60, description="Whole seconds for which a coin stays")
    longest_life: int = Field(4, ge=1, le=60, description="Whole seconds for which a coin stays")
    collision_penalty: int = Field(100, ge=0, le=1000, description="That each player pays for a move on a shared tile")
    thinking_cost: float = Field(0, ge=0, le=20, description="Moves that a bot loses for each 100 cells it examines")

    @model_validator(mode="after")
    def _has_ranges_in_order(self) -> Self:
        if self.least_value > self.greatest_value:
            raise ValueError("least value is above greatest value")
        if self.shortest_life > self.longest_life:
            raise ValueError("shortest life is above longest life")
        return self

    @property
    def move_frames(self) -> int:
        return round(FRAMES_PER_SECOND / self.speed)

    @property
    def moves(self) -> int:
        """In a match."""
        return round(self.time_limit * FRAMES_PER_SECOND) // self.move_frames

    def moves_in(self, seconds: int) -> int:
        return seconds * FRAMES_PER_SECOND // self.move_frames
