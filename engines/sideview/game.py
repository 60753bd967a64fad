"""The part of the game contract that is the same in every side-view game."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any

import numpy as np

from engines import hooks
from engines.compiling import implement
from engines.game import Cause, Control, Figure, Ray, Scene
from engines.hooks import Vector
from engines.records import Table
from engines.route import IMPROVISED, WALK, Bounds, Grid, Guide, Mask, Move, Survey
from engines.route_game import RouteGame
from engines.senses import SenseSettings, directions_of
from engines.sideview import gait, measurements
from engines.sideview.buttons import echo_buttons, presser, random_buttons
from engines.sideview.classic_senses import classic_labels, forward_of, sense_classic
from engines.sideview.collision import is_hidden_block, move_across, move_down, move_up
from engines.sideview.contact import set_down
from engines.sideview.data import FLOOR, HIDDEN, NONE, ON_FOOT, SPRINT, Actor, Body, Home, SideViewState, Terrain
from engines.sideview.envelope import Help, hero_bounds
from engines.sideview.footing import find_foothold
from engines.sideview.leap_finder import Footing
from engines.sideview.lifts import lift_position
from engines.sideview.movement import run_and_jump
from engines.sideview.pilot.cockpit import Cockpit, new_cockpit
from engines.sideview.pilot.flying import fly_the_route
from engines.sideview.plans import Plan, plans_with
from engines.sideview.pool import has_a_threat_near, overlook_actors
from engines.sideview.route_senses import THREAT_RANGE, THREATS, perceive
from engines.sideview.scripts import guide_for
from engines.sideview.survey import level_walks, standing_places, survey
from engines.sideview.windows import timing_window
from engines.state import LOST
from levels.level import Level, Settings
from levels.shapes import Cell

TERRAIN_CAUSES = (
    Cause("pit", "fall", follows_a_leap=True),
    Cause("spikes", "hit spikes", follows_a_leap=True),
)
LIFT_THICKNESS = 0.4
BLINK_FRAMES = 4
STRIDE = 0.7  # tiles for each picture of a walk
GOAL_HEIGHT = 6  # tiles, so that no jump passes over it
FIGURE_MARGIN = 2  # tiles by which a figure can stick out of its cell


def pose(state: SideViewState, outfit: str = "hero") -> str:
    """The sprite of a hero who is only running and jumping."""
    body = state.hero.body
    if state.status == LOST:
        return "hero_down"
    if not body.grounded:
        return f"{outfit}_jump"
    return f"{outfit}_step" if body.vx and int(body.x / STRIDE) % 2 else outfit


def is_blinking(frames_left: int) -> bool:
    return frames_left // BLINK_FRAMES % 2 == 1


def _cross_tiles(state: SideViewState, body: Body, cells: Table, distance: float) -> bool:
    return move_across(body, state, cells, distance)


def _land_on_tiles(state: SideViewState, body: Body, cells: Table, distance: float) -> int:
    return move_down(body, state, cells, distance)


def _rise_under_tiles(state: SideViewState, body: Body, cells: Table, distance: float) -> int:
    return move_up(body, state, cells, distance)


def _stay_on_foot(state: SideViewState, world: Terrain, plan: Plan, heading: int) -> int:
    return 0


def implement_hooks(states: np.dtype[Any], controls: tuple[Control, ...], own: Mapping[Any, Any]) -> None:
    """Give a game its own meaning of some hooks, and the usual one of the others."""
    usual = {
        hooks.begin: set_down,
        hooks.sense: sense_classic,
        hooks.act: presser(controls),
        hooks.echo: echo_buttons,
        hooks.random_action: random_buttons,
        hooks.foothold: find_foothold,
        hooks.perceive: perceive,
        hooks.pilot: fly_the_route,
        hooks.overlook: overlook_actors,
        hooks.is_threatened: has_a_threat_near,
        hooks.is_invisible: is_hidden_block,
        gait.move: run_and_jump,
        gait.go_across: _cross_tiles,
        gait.go_down: _land_on_tiles,
        gait.go_up: _rise_under_tiles,
        gait.take_stance: _stay_on_foot,
    }
    for declared, rules in {**usual, **own}.items():
        implement(declared, states, rules)


class SideViewGame(RouteGame):
    is_side_view, goal_height, has_pilot = True, GOAL_HEIGHT, True
    # Whether the survey also flies each leap early and late, to judge its risk. Plain jumps need only a formula.
    tries_slips: bool = True

    def invisible_cells(self, world: Terrain) -> Mask:
        return np.asarray(world.cells["traits"] & HIDDEN != 0)

    def as_seen(self, world: Terrain) -> Terrain:
        if not self.invisible_cells(world).any():
            return world
        cells = world.cells.copy()
        cells["traits"] &= ~HIDDEN
        return world._replace(cells=cells)

    @abstractmethod
    def hero_sprite(self, state: Any) -> str: ...

    @abstractmethod
    def actor_figure(self, actor: Actor) -> Figure | None: ...

    @abstractmethod
    def waiting_figure(self, home: Home) -> Figure | None: ...

    def changed_sprite(self, cell: Any) -> str:
        """Of a tile whose mark is set."""
        return "spent_block" if cell.marked_traits & FLOOR else "air"

    def footings(self, world: Terrain, standing: Mask) -> list[Footing]:
        """Where leaps start, the standing places first."""
        return [Footing(standing, plans_with([ON_FOOT]))]

    def walks(self, world: Terrain, standing: Mask) -> list[Table]:
        return level_walks(world, standing)

    @abstractmethod
    def help_in(self, world: Terrain) -> Help:
        """All that the game's own rules could add to the hero's reach."""

    def survey(self, world: Terrain, spawn: tuple[int, int], check: Callable[[], None] = lambda: None) -> Survey:
        standing = standing_places(world)
        footings, walks = self.footings(world, standing), self.walks(world, standing)
        return survey(np.zeros(1, self.states), world, spawn, footings, walks, self.tries_slips, check)

    def guide(self, world: Terrain) -> Guide:
        return guide_for(world.motion, sum(control.bits for control in self.controls))

    def cockpit(self, blank: Table) -> Cockpit:
        return new_cockpit(blank)

    def bounds(self, world: Terrain, spawn: tuple[int, int]) -> Bounds | None:
        return hero_bounds(world, spawn, self.help_in(world))

    def pace(self, world: Terrain, forbidden: int) -> float:
        return float(world.motion.walk_speed / world.motion.run_speed) if forbidden & SPRINT else 1.0

    def timing_window(self, world: Terrain, leap: Move) -> int | None:
        if leap.script > 0 and leap.plan == IMPROVISED:
            return None
        leap, plane = leap.copy(), Grid(*world.cells.shape[::-1]).plane  # type: ignore[attr-defined]
        leap.source, leap.target = leap.source % plane, leap.target % plane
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
        forward, lengths = forward_of(state.hero.body), senses[: len(settings.ray_angles)] * settings.ray_range
        return [
            Ray(state.x + dx * forward * length, state.y + dy * length, length < settings.ray_range)
            for dx, dy, length in zip(*directions_of(settings), lengths.tolist(), strict=True)
        ]

    def route_rays(self, state: SideViewState, world: Terrain, waypoints: Table, place: int) -> list[Ray]:
        waypoint, (column, row) = waypoints[place], Grid(*world.cells.shape[::-1]).cells(place)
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
        return measurements.abilities(self, settings)

    def arcs(self, level: Level, cell: tuple[int, int]) -> list[Table]:
        return measurements.arcs(level, cell)

    def taken(self, state: SideViewState, world: Terrain, pickups: Set[Cell]) -> set[Cell]:
        """Without a scene, whose figures take far longer to make."""
        marks, mark_at = _marks_of(state), world.cells["mark"]
        changed = [(x, y) for x, y in pickups if mark_at[y, x] != NONE and marks[mark_at[y, x]]]
        return {(x, y) for x, y in changed if self.changed_sprite(world.cells[y, x]) == "air"}

    def scene(self, state: SideViewState, world: Terrain, left: float, right: float) -> Scene:
        first, last = max(int(left) - FIGURE_MARGIN, 0), int(right) + FIGURE_MARGIN
        marks = _marks_of(state)
        homes = world.homes[slice(*np.searchsorted(world.homes["column"], (first, last)))]
        figures = [
            *map(self.waiting_figure, homes[~marks[homes["mark"]]]),
            *map(self.actor_figure, state.actors[: state.actor_count]),
            *_lift_figures(world, int(state.clock), first, last),
        ]
        cells = world.cells[:, first:last]
        changed = [
            (first + column, row, self.changed_sprite(cells[row, column]))
            for row, column in np.argwhere((cells["mark"] != NONE) & marks[cells["mark"]]).tolist()
        ]
        body = state.hero.body
        size = 2 * body.half_width, body.height
        player = Figure(self.hero_sprite(state), body.x, body.y, *size, mirrored=state.hero.facing < 0)
        return Scene(player, [figure for figure in figures if figure], changed)


def _marks_of(state: SideViewState) -> Mask:
    return np.unpackbits(np.asarray(state.marks), bitorder="little").view(bool)


def _lift_figures(world: Terrain, clock: int, first: int, last: int) -> Iterator[Figure]:
    """One figure per tile of width."""
    lifts = world.lifts
    for lift in lifts[(lifts["leftmost"] < last) & (lifts["rightmost"] > first)]:
        x, y = lift_position(lift, clock)
        for offset in np.linspace(0.5, lift.width - 0.5, int(np.ceil(lift.width))):
            yield Figure("lift", x + offset, y + LIFT_THICKNESS, 1, LIFT_THICKNESS)
