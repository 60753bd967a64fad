"""The settings of a player's senses, for people and for kernels."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from engines.records import Int, Record, new
from levels.yaml_file import Several, Strict

MOST_RAYS = 16
RAYS, GRID = range(2)


class SenseSettings(Strict):
    """The defaults are PEAK's."""

    kind: Literal["rays", "grid", "route"] = Field(
        "rays", title="Sensors", description="rays, grid, or route for those of a probe's personas"
    )
    ray_angles: Annotated[tuple[float, ...], Several] = Field(
        (0, 30, 60, -30, -60, 180), min_length=1, max_length=MOST_RAYS, description="Degrees up from forward"
    )
    ray_range: float = Field(7.8125, ge=1, le=32, description="Tiles that a ray reaches")
    pit_depth: int = Field(4, ge=1, le=32, description="Tiles without floor that count as a pit")
    grid_reach: int = Field(5, ge=1, le=12, description="Tiles seen on each side of the player")


class Eyes(Record):
    ray_x: Annotated[list[float], MOST_RAYS]  # unit vectors when facing right
    ray_y: Annotated[list[float], MOST_RAYS]
    ray_per_column: Annotated[list[float], MOST_RAYS]  # length of ray; multiplying is quicker than dividing
    ray_per_row: Annotated[list[float], MOST_RAYS]
    ray_range: float
    share_per_tile: float
    kind: Int
    ray_count: Int
    pit_depth: Int
    grid_reach: Int


def eyes_of(settings: SenseSettings) -> Eyes:
    angles = np.radians(np.resize(settings.ray_angles, MOST_RAYS))
    # Rounding hides the last bits, in which one machine's sine differs from another's.
    across, down = np.cos(angles).round(6), -np.sin(angles).round(6)
    return new(
        Eyes,
        ray_x=across,
        ray_y=down,
        ray_per_column=1 / np.maximum(abs(across), 1e-9),
        ray_per_row=1 / np.maximum(abs(down), 1e-9),
        share_per_tile=1 / settings.ray_range,
        ray_range=settings.ray_range,
        kind=GRID if settings.kind == "grid" else RAYS,
        ray_count=len(settings.ray_angles),
        pit_depth=settings.pit_depth,
        grid_reach=settings.grid_reach,
    )
