"""The part of the game contract that is the same in every side-view game."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from engines import hooks
from engines.compiling import implement
from engines.game import Cause, Figure, Game, Ray, Scene
from engines.hooks import Vector
from engines.records import Table
from engines.route import WALK, Bounds, Move, Survey, cell_of
from engines.senses import SenseSettings, eyes_of
from engines.sideview import trials
from engines.sideview.buttons import echo_buttons, press, random_buttons
from engines.sideview.classic_senses import classic_labels, forward_of, sense_classic
from engines.sideview.data import NONE, Actor, Home, SideViewState, Terrain
from engines.sideview.envelope import Help, hero_bounds
from engines.sideview.footing import find_foothold
from engines.sideview.lifts import lift_position
from engines.sideview.route_senses import THREAT_RANGE, THREATS, perceive
from engines.sideview.survey import survey, timing_window
from levels.level import Level, Settings

TERRAIN_CAUSES = (
    Cause("pit", "fall", follows_a_leap=True),
    Cause("spikes", "hit spikes", follows_a_leap=True),
)
LIFT_THICKNESS = 0.4
GOAL_HEIGHT = 6  # in a new level, so that no jump passes over it
FIGURE_MARGIN = 2  # tiles by which a figure can stick out of its cell


def implement_shared_hooks(states: np.dtype[Any]) -> None:
    implement(hooks.sense, states, sense_classic)
    implement(hooks.act, states, press)
    implement(hooks.echo, states, echo_buttons)
    implement(hooks.random_action, states, random_buttons)
    implement(hooks.foothold, states, find_foothold)
    implement(hooks.perceive, states, perceive)


class SideViewGame(Game):
    @abstractmethod
    def hero_sprite(self, state: Any) -> str: ...

    @abstractmethod
    def actor_figure(self, actor: Actor) -> Figure | None: ...

    @abstractmethod
    def waiting_figure(self, home: Home) -> Figure | None: ...

    @abstractmethod
    def help_in(self, world: Terrain) -> Help:
        """All that the game's own rules could add to the hero's reach."""

    def survey(self, world: Terrain, spawn: tuple[int, int], check: Callable[[], None] = lambda: None) -> Survey:
        return survey(np.zeros(1, self.states), world, spawn, check)

    def bounds(self, world: Terrain, spawn: tuple[int, int]) -> Bounds | None:
        return hero_bounds(world, spawn, self.help_in(world))

    def timing_window(self, world: Terrain, leap: Move) -> int | None:
        return timing_window(np.zeros(1, self.states), world, leap)

    def blank_level(self, columns: int, rows: int) -> str:
        sky, post = "." * columns, "G..".rjust(columns, ".")
        air = [*[sky] * rows, *[post] * (GOAL_HEIGHT - 1), "..P" + post[3:]]
        return "\n".join([*air[2 - rows :], "#" * columns, "#" * columns, ""])

    def sense_labels(self, settings: SenseSettings) -> list[str]:
        return classic_labels(settings)

    def rays(self, state: SideViewState, settings: SenseSettings, senses: Vector) -> list[Ray]:
        if settings.kind != "rays":
            return []
        eyes, forward = eyes_of(settings), forward_of(state.hero.body)
        lengths = senses[: eyes.ray_count] * settings.ray_range
        return [
            Ray(state.x + dx * forward * length, state.y + dy * length, length < settings.ray_range)
            for dx, dy, length in zip(eyes.ray_x, eyes.ray_y, lengths.tolist(), strict=False)
        ]

    def route_rays(self, state: SideViewState, world: Terrain, guide: Table, place: int) -> list[Ray]:
        waypoint, (column, row) = guide[place], cell_of(place, world.cells.shape[1])
        rays = []
        if waypoint.plan != WALK:
            rays.append(Ray(column + waypoint.landing_x + 0.5, row + waypoint.landing_y + 1, False))
            if state.hero.body.grounded:
                rays.append(Ray(column + waypoint.takeoff_x + 0.5 + waypoint.leap_heading / 2, row + 1, False))
        threats = [
            Ray(it.body.x, it.body.y - it.body.height / 2, True)
            for it in state.actors[: state.actor_count]
            if it.harmful
        ]
        near = sorted((abs(ray.x - state.x) + abs(ray.y - state.y) / 2, ray) for ray in threats)[:THREATS]
        return rays + [ray for distance, ray in near if distance < THREAT_RANGE]

    def abilities(self, settings: Settings) -> list[tuple[str, str]]:
        return trials.abilities(self, settings)

    def arcs(self, level: Level, cell: tuple[int, int]) -> list[Table]:
        return trials.arcs(level, cell)

    def scene(self, state: SideViewState, world: Terrain, left: float, right: float) -> Scene:
        first, last = max(int(left) - FIGURE_MARGIN, 0), int(right) + FIGURE_MARGIN
        marks = np.unpackbits(np.asarray(state.marks), bitorder="little").view(bool)
        homes = world.homes[slice(*np.searchsorted(world.homes["column"], (first, last)))]
        figures = [
            *map(self.waiting_figure, homes[~marks[homes["mark"]]]),
            *map(self.actor_figure, state.actors[: state.actor_count]),
            *_lift_figures(world, int(state.clock), first, last),
        ]
        cells = world.cells[:, first:last]
        changed = [
            (first + column, row, "spent_block" if cells[row, column].marked_traits else "air")
            for row, column in np.argwhere((cells["mark"] != NONE) & marks[cells["mark"]]).tolist()
        ]
        body = state.hero.body
        size = 2 * body.half_width, body.height
        player = Figure(self.hero_sprite(state), body.x, body.y, *size, mirrored=state.hero.facing < 0)
        return Scene(player, [figure for figure in figures if figure], changed)


def _lift_figures(world: Terrain, clock: int, first: int, last: int) -> Iterator[Figure]:
    """One figure per tile of width."""
    lifts = world.lifts
    rightmost = lifts["leftmost"] + abs(lifts["travel_x"]) + lifts["width"]
    for lift in lifts[(lifts["leftmost"] < last) & (rightmost > first)]:
        x, y = lift_position(lift, clock)
        for offset in np.linspace(0.5, lift.width - 0.5, int(np.ceil(lift.width))):
            yield Figure("lift", x + offset, y + LIFT_THICKNESS, 1, LIFT_THICKNESS)
