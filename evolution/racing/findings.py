"""What only a track can have wrong with it."""

from collections.abc import Iterator
from typing import cast

from engines.environment import Environment
from engines.racing.road import road_of
from engines.racing.settings import RacingSettings
from engines.state import FRAMES_PER_SECOND
from evolution.results.model import Finding
from evolution.results.solution import Solution
from levels.legend import Role
from levels.level import Level
from levels.shapes import Cell

STRAY, LAPS, CLOCK = 0.04, 0.5, 0.3
TIGHT_CLOCK = 0.75  # the share of the time limit that the solver needs


def stray_pieces(level: Level) -> list[Cell]:
    on_the_road = {piece.cell for piece in road_of(level).pieces}
    return [it for it in level.cells(Role.PLATFORM, Role.HAZARD, Role.GOAL) if it not in on_the_road]


def about_the_track(env: Environment, solution: Solution) -> Iterator[Finding]:
    """Of one whose road leads to a finish."""
    road, settings = road_of(env.level), cast(RacingSettings, env.level.settings)
    if road.finish is None:
        return
    if stray := stray_pieces(env.level):
        x, y = stray[0]
        what = "A piece is" if len(stray) == 1 else f"{len(stray)} pieces are"
        yield Finding(
            kind="stray", severity=STRAY, text=f"{what} no part of the race, at column {x}, row {y}", x=x, y=y
        )
    x, y = road.pieces[road.finish].cell
    if settings.laps > 1 and not road.is_ring:
        text = f"The track is not a closed circuit, so it is driven once and not {settings.laps} times"
        yield Finding(kind="laps", severity=LAPS, text=text, x=x, y=y)
    if (win := solution.win) and win.frames > TIGHT_CLOCK * env.frame_limit:
        seconds = win.frames / FRAMES_PER_SECOND
        text = f"The clock is tight: even the solver takes {seconds:.1f} of the {settings.time_limit:g} s"
        yield Finding(kind="clock", severity=CLOCK, text=text, x=x, y=y, replay=win)
