"""The settings of a player's senses, for people and for kernels."""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from engines.records import Int, Record, Single, Table, new, table
from levels.yaml_file import Several, Strict

MOST_RAYS = 16
LONGEST_RAY = 32  # tiles
SAMPLES_PER_TILE = 4
MOST_SAMPLES = LONGEST_RAY * SAMPLES_PER_TILE
RAYS, GRID = range(2)
FINE_BITS = 16
FINE = 1 << FINE_BITS
MOST_ACROSS = (LONGEST_RAY - 1) * FINE - 1  # so that a ray crosses no more columns than LONGEST_RAY, with its own
LEAST_SLANT = 1e-7  # stands in for none, and keeps products of lengths within 64 bits


class SenseSettings(Strict):
    """The defaults are PEAK's."""

    kind: Literal["rays", "grid", "route"] = Field(
        "rays", title="Sensors", description="rays, grid, or route for those of a probe's personas"
    )
    ray_angles: Annotated[tuple[float, ...], Several] = Field(
        (0, 30, 60, -30, -60, 180), min_length=1, max_length=MOST_RAYS, description="Degrees up from forward"
    )
    ray_range: float = Field(7.8125, ge=1, le=LONGEST_RAY, description="Tiles that a ray reaches")
    pit_depth: int = Field(4, ge=1, le=32, description="Tiles without floor that count as a pit")
    grid_reach: int = Field(5, ge=1, le=12, description="Tiles seen on each side of the player")


class Bearing(Record):
    """Lengths are in FINE parts of a tile, since whole numbers are quicker to step by."""

    across: int  # to its end
    depth: int
    per_column: int  # length of ray
    per_row: int
    across_per_row: int
    row_step: int  # -1 if it rises, or else 1
    leftward: int  # 1 or 0


class Fan(Record):
    rays: Annotated[list[Bearing], MOST_RAYS]


class Sensors(Record):
    fans: Annotated[list[Fan], 2]  # facing right, and left
    readings: Annotated[list[Single], MOST_SAMPLES + 1]  # [samples to a hit] -> share of the range
    ray_range: float
    share_per_tile: float
    kind: Int
    ray_count: Int
    pit_depth: Int
    grid_reach: Int


def directions_of(settings: SenseSettings) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The rays' unit vectors when facing right."""
    angles = np.radians(settings.ray_angles)
    # Rounding hides the last bits, in which one machine's sine differs from another's.
    return np.cos(angles).round(6), -np.sin(angles).round(6)


def _rays_of(settings: SenseSettings, forward: int) -> Table:
    rays, (dx, dy) = table(Bearing, len(settings.ray_angles)), directions_of(settings)
    across, down = np.maximum(abs(dx), LEAST_SLANT), np.maximum(abs(dy), LEAST_SLANT)
    rays["across"] = np.minimum(abs(dx) * settings.ray_range * FINE, MOST_ACROSS)
    rays["depth"] = np.ceil(down * settings.ray_range * FINE)
    rays["per_column"], rays["per_row"], rays["across_per_row"] = FINE / across, FINE / down, FINE * abs(dx) / down
    rays["row_step"], rays["leftward"] = np.where(dy < 0, -1, 1), dx * forward < 0
    return rays


def sensors_of(settings: SenseSettings) -> Sensors:
    sensors = new(
        Sensors,
        readings=np.minimum(np.arange(MOST_SAMPLES + 1) / SAMPLES_PER_TILE / settings.ray_range, 1),
        share_per_tile=1 / settings.ray_range,
        ray_range=settings.ray_range,
        kind=GRID if settings.kind == "grid" else RAYS,
        ray_count=len(settings.ray_angles),
        pit_depth=settings.pit_depth,
        grid_reach=settings.grid_reach,
    )
    for fan, forward in zip(sensors.fans, (1, -1), strict=True):
        fan.rays[: sensors.ray_count] = _rays_of(settings, forward)
    return sensors
