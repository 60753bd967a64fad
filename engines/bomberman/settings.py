"""What a designer can tune in `bomberman`. The defaults are PEAK's."""

from pydantic import Field

from levels.level import Settings


class BombermanSettings(Settings):
    time_limit: float = Field(200, ge=1, le=3600, description="Seconds until the player runs out of time")
    walk_speed: float = Field(3.5, ge=0.5, le=15, description="Tiles a second")
    run_speed: float = Field(5.25, ge=0.5, le=15, description="Tiles a second with sprint held or the speed power-up")
    body_size: float = Field(0.75, ge=0.25, le=1, description="Tiles")
    bombs: int = Field(1, ge=0, le=8, description="That can be laid at once, before power-ups")
    blast_range: int = Field(1, ge=1, le=16, description="Tiles that a blast reaches, before power-ups")
    fuse_time: float = Field(2.5, ge=0.5, le=10, description="Seconds from laying a bomb to its blast")
    flame_time: float = Field(0.5, ge=0.05, le=3, description="Seconds for which a blast burns")
    enemy_pace: float = Field(1, ge=0, le=3, description="Times the usual speed of every enemy")
    gated_exit: bool = Field(True, description="The exit opens only when every enemy is dead")
