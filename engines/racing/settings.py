"""What a designer can tune in `racing`."""

from pydantic import Field

from levels.level import Settings


class RacingSettings(Settings):
    laps: int = Field(1, ge=1, le=9, description="Of a circuit; any other track is driven once")
    top_speed: float = Field(2.6, ge=0.5, le=6, description="Tiles a second")
    acceleration: float = Field(1.8, ge=0.3, le=10, description="Tiles a second gained each second, from rest")
    braking: float = Field(2.4, ge=0.3, le=10, description="Tiles a second lost each second")
    grip: float = Field(2.6, ge=0.5, le=10, description="The most sideways acceleration, in tiles a second squared")
    turning_radius: float = Field(0.22, ge=0.15, le=0.5, description="Tiles, at full lock and low speed")
    steering_time: float = Field(0.1, ge=0.02, le=0.5, description="Seconds from straight ahead to full lock")
