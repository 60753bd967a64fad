"""What might mend each kind of finding in a side-view game, and what might make a level harder."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from math import dist

import numpy as np

from engines.environment import Environment
from engines.records import Table
from engines.route import NOWHERE
from evolution.analysis.culprits import culprit
from evolution.methods.edits import (
    EASIER,
    HARDER,
    Edit,
    Series,
    clearing,
    counted,
    in_turn,
    less_time,
    more_time,
    named_tile,
    nearest,
    removal,
    repainting,
    scaling,
    series_of,
    tunnels,
)
from evolution.results.model import Finding, Jump, PersonaResult, ProbeResult
from evolution.routes.edits import WIDEST, Ground, changed_part, runs_in, sparing_the_ends
from evolution.routes.missing_moves import optional_moves
from levels.legend import AIR, Role
from levels.level import Level
from levels.shapes import Box, Cell, cell_in_words

NEAR, FAR = 4, 12  # tiles
OTHER_LEDGES = "pipe", "brick", "ice", "crumbling", "left_conveyor", "right_conveyor"
SLOWER, SMALLER, LARGER = (0.75, 0.5), (0.75, 0.5), (1.25, 1.5, 2)
MOST_CROWDED = 1, 2, 4, 8, 16
MOST_SITES = 12
LEAST_FLIGHT = 15  # frames


class _Site:
    """The edits that might help around some cells. Each method gives series, the nearest first."""

    def __init__(self, env: Environment, cells: Iterable[Cell]) -> None:
        self.level = level = env.level
        self.legend, around = level.rulebook.legend, np.array(list(cells))
        wanted = Box.between(around.min(axis=0).tolist(), around.max(axis=0).tolist()).grown(FAR)
        self._ground = ground = Ground(level, wanted.within(level.columns, level.rows) or Box(0, 0, 1, 1))
        self._floors = list(ground.floors(ground.holds))
        self._edges = list(ground.edges([self.legend.codes[it] for it in OTHER_LEDGES if it in self.legend.codes]))

    def ledges(self, cell: Cell, reach: float = NEAR) -> list[Series]:
        return nearest((it for it in self._edges if it.kind == "Extend the ledge"), cell, reach)

    def ceilings(self, cell: Cell) -> list[Series]:
        above = (it for it in self._edges if it.kind == "Cut back the ledge" and it.bounds.bottom <= cell[1])
        return nearest(above, (cell[0], cell[1] - 2), NEAR)

    def hazards(self, cell: Cell, reach: float = NEAR) -> list[Series]:
        """Not those at the bottom of a pit, where a player would only be trapped."""
        shorter = (it for it in self._edges if it.kind == "Shorten the hazard")
        lone = (it for it in self._ground.removals() if not self._holds(it.cells[0][:2], Role.ENEMY) or it.parts)
        return nearest((it for it in chain(shorter, lone) if it.bounds.bottom < self.level.rows), cell, reach)

    def _holds(self, cell: Cell, role: Role) -> bool:
        return self.legend.tiles[self.level.tiles[cell[::-1]]].role is role

    def top_of(self, cell: Cell) -> Cell | None:
        """Of the wall that this cell is part of. None if there is none, or it is too high to be worth climbing."""
        x, y = cell
        if not (Box(0, 0, self.level.columns, self.level.rows).holds(cell) and self._holds(cell, Role.SOLID)):
            return None
        return next(((x, it) for it in range(y, max(y - FAR, 0), -1) if not self._holds((x, it - 1), Role.SOLID)), None)

    def platforms(self, cell: Cell) -> list[Series]:
        """Several in a row would be much the same, so they are well apart."""
        perches = [it for it in self._ground.perches(self._floors) if dist(it, cell) <= FAR]
        chosen: list[Series] = []
        for series in nearest(self._ground.platforms(perches), cell):
            if not any(series[0].bounds.grown(2).meets(it[0].bounds) for it in chosen):
                chosen.append(series)
        return chosen

    def climbs(self, cell: Cell, reach: float = NEAR) -> list[Series]:
        """Steps, doorways, and floors brought nearer to each other."""
        ground = self._ground
        edits = [
            it
            for floor in self._floors
            for it in chain(ground.heights(floor), ground.walls(floor), ground.doorways(floor))
            if it.leaning == EASIER
        ]
        kinds = dict.fromkeys(it.kind for it in edits)
        spared = [it for it in edits if not any(self.level.tiles[y, x] and code for x, y, code in it.cells)]
        return list(in_turn(*(nearest((it for it in spared if it.kind == kind), cell, reach) for kind in kinds)))

    def enemies(self, cell: Cell, killer: Cell | None) -> list[Series]:
        near = [it for it in self.level.cells(Role.ENEMY) if dist(it, cell) <= FAR]
        ones = dict.fromkeys([*filter(None, [killer]), *sorted(near, key=lambda it: dist(it, cell))[:2]])
        several = clearing(self.level, near, cell, "enemies", (2, 3, 5)) if len(near) > 1 else []
        first, *others = [[removal(self.level, it)] for it in ones] or [[]]
        return [first, *others[:1], several, *others[1:]]

    def moving_parts(self, cell: Cell) -> Iterator[Series]:
        for lift in (it for it in self.level.platforms if it.bounds.grown(NEAR).holds(cell)):
            wider = (lift.model_copy(update={"width": min(lift.width + by, 32)}) for by in (1, 2))
            yield [changed_part(lift, it, f"Widen the moving platform at {{}} to {it.width:g}") for it in wider]
            slower = (lift.model_copy(update={"speed": max(round(lift.speed * by, 1), 0.1)}) for by in SLOWER)
            yield [changed_part(lift, it, f"Slow the moving platform at {{}} to {it.speed:g}") for it in slower]
        for saw in (it for it in self.level.saws if it.bounds.grown(2).holds(cell)):
            smaller = (saw.model_copy(update={"diameter": max(round(saw.diameter * by, 2), 0.25)}) for by in SMALLER)
            yield [changed_part(saw, it, f"Shrink the saw at {{}} to {it.diameter:g} across") for it in smaller]
            yield [changed_part(saw, None, "Remove the saw at {}")]

    def painted(self, name: str, cells: list[Cell], text: str) -> Series:
        """Empty if the game has no such tile."""
        code = self.legend.codes.get(name)
        return [repainting(name, text, EASIER, cells, code, len(cells))] if cells and code is not None else []


def _worded(series: Series, side: str, cell: Cell, gap: int) -> Series:
    def words(size: int) -> str:
        return "Fill the gap" if size == gap else f"{counted(size, 'more tile')} of {side},"

    return [it._replace(text=f"{words(it.size)} at {cell_in_words(*cell)}") for it in series]


def _for_a_jump(site: _Site, jump: Jump) -> Iterator[Series]:
    """The floors grow toward each other, or the landing away from the take-off if players overshoot it."""
    (x, y), (to_x, to_y) = jump.takeoff, jump.landing
    step = 1 if to_x >= x else -1
    (near, far), edge = jump.landing_floor[::step], jump.takeoff_floor[::step][1]
    width = (near - edge) * step - 1
    landing, beyond, takeoff = (
        [_worded(it, side, cell, gap) for it in site.ledges(cell, 0)]
        for side, cell, gap in (
            ("landing", (near - step, to_y + 1), width),
            ("landing", (far + step, to_y + 1), 0),
            ("take-off", (edge + step, y + 1), width),
        )
    )
    middle = ((edge + near) // 2 if (near - edge) * step > 0 else (x + to_x) // 2), max(y, to_y) + 1
    overshoots = 3 * jump.mistakes.get("long", 0) > jump.failures
    climbs = site.climbs((near, to_y + 1), 2) if to_y < y else []
    floors = (beyond, landing, takeoff) if overshoots else (landing, takeoff)
    return in_turn(*floors, climbs, site.platforms(middle)[:2], site.ceilings((edge, y))[:1])


def _for_failures(env: Environment, finding: Finding) -> Iterator[Series]:
    level, jump, pin = env.level, finding.jump, (finding.x, finding.y)
    end = finding.cells[0] if finding.cells else pin
    site = _Site(env, [pin, end, *([jump.landing] if jump else [])])
    cause = next((it for it in env.game.causes if it.name == finding.cause), None)
    killer = culprit(env, finding.replay) if finding.replay else None
    terrain = (
        _for_a_jump(site, jump)
        if jump
        else in_turn(site.ledges(end, FAR)[:2], site.climbs(end), site.platforms(end)[:2])
    )
    is_by_terrain = cause is None or cause.follows_a_leap or cause.name == "stall"
    enemies = site.enemies(end, killer)
    if cause and cause.builds_up:
        gifts = [name for name in ("energy", "ring") if name in site.legend.codes]
        cells = _room_before(env, finding)
        text = "Add {} at " + cell_in_words(*cells[0]) if cells else ""
        gift = site.painted(gifts[0], cells, text.format(gifts[0].replace("ring", "a ring"))) if gifts else []
        enemies.insert(1, gift)
        if cause.name == "boss":
            enemies = [scaling(level, "boss_health", SMALLER), gift]
        enemies.append(scaling(level, "health", LARGER))
    if not is_by_terrain:
        return in_turn(enemies[:2], enemies[2:], terrain)
    hazards = site.hazards(end)[:3] if finding.cause != "stall" else []
    was_hit = killer or (jump and 4 * jump.mistakes.get("hit", 0) > jump.failures)
    return in_turn(site.moving_parts(end), hazards, enemies[:2] if was_hit or cause is None else [], terrain)


def _room_before(env: Environment, finding: Finding) -> list[Cell]:
    """An empty cell that the failing player stood in, a little before its end."""
    if finding.replay is None:
        return []
    places = env.advance(finding.replay.start(env), finding.replay.actions)["place"]
    cells = (env.grid.cells(it) for it in places[places >= 0][::-1].tolist())
    empty = [(x, y) for x, y in cells if y >= 0 and env.level.tiles[y, x] == AIR]
    return [it for it in empty if dist(it, empty[0]) >= NEAR][:1] or empty[-1:]


def _for_a_blockage(env: Environment, result: ProbeResult, finding: Finding) -> Iterator[Series]:
    level, pin = env.level, (finding.x, finding.y)
    end = result.solution.farthest or pin
    if finding.kind == "blocked" and "time limit" in finding.text:
        yield more_time(level)
        return
    site, reached = _Site(env, [pin, end]), result.solution.reachable(level)
    is_a_thing = 0 <= finding.y < level.rows and level.tiles[finding.y, finding.x] != AIR and pin != end
    is_solid = site.legend.where(level.tiles, Role.SOLID)
    goal = pin if is_a_thing else min(level.cells(Role.GOAL) or [pin], key=lambda it: dist(it, end))
    step = int(np.sign(goal[0] - pin[0]))
    wall_top = site.top_of((pin[0] + step, pin[1]))
    ahead = wall_top or (pin[0] + 2 * step, pin[1] + 1)
    midway = (pin[0], (pin[1] + wall_top[1]) // 2) if wall_top else (pin[0] + 4 * step, pin[1] + 1)
    doors = [
        (x, y)
        for code, tile in enumerate(site.legend.tiles)
        if tile.name.endswith("door")
        for y, x in np.argwhere(level.tiles == code).tolist()
    ]
    moves = [
        [
            Edit(
                "move",
                f"Turn on {', '.join(it.turned_on).replace('_', ' ')}",
                EASIER,
                1,
                (),
                settings=(*it.turned_on.items(),),
            )
        ]
        for it in optional_moves(level.rulebook)
        if not it.is_on(level.settings)
    ]
    ledges = site.ledges(ahead, FAR)[:3]
    yield from in_turn(
        [[removal(level, pin)]] if is_a_thing else [],
        [it for it in ledges if it[0].leaning == EASIER],
        site.climbs(ahead, FAR)[:4],
        site.hazards(ahead)[:2],
        site.platforms((pin[0], pin[1] + NEAR) if is_a_thing else midway)[:3],
        [clearing(level, doors, end, "door tiles", (1, 2, 3, 4))],
        tunnels(level, reached, goal, is_solid)[:1],
    )
    yield from (it for it in ledges if it[0].leaning != EASIER)  # a thicker wall is seldom what was meant
    yield from (scaling(level, "jump_height", (1.1, 1.25, 1.5)), *moves)


def _for_a_trap(env: Environment, result: ProbeResult, finding: Finding) -> Iterator[Series]:
    pin = finding.x, finding.y
    cells = next((it.cells for it in result.solution.traps if (it.x, it.y) == pin), [pin])
    site, empty = _Site(env, cells), [(x, y) for x, y in cells if y >= 0 and env.level.tiles[y, x] == AIR]
    deadly = site.painted("spikes", empty, f"Lay spikes in the trap at {cell_in_words(*pin)}, so that it ends the run")
    return in_turn(site.climbs(pin, FAR)[:4], [deadly], site.platforms((pin[0], pin[1] - 3))[:2])


def _for_pickups(env: Environment, result: ProbeResult, finding: Finding) -> Iterator[Series]:
    level, pin = env.level, (finding.x, finding.y)
    cells = [it for it in result.solution.unreachable if dist(it, pin) <= FAR]
    site, is_solid = _Site(env, [pin]), level.rulebook.legend.where(level.tiles, Role.SOLID)
    return in_turn(
        tunnels(level, result.solution.reachable(level), pin, is_solid)[:2],
        site.platforms((pin[0], pin[1] + NEAR))[:2],
        [clearing(level, cells, pin, "pickups out of reach", [len(cells)])],
    )


def _for_the_unseen(env: Environment, finding: Finding) -> Iterator[Series]:
    """A landing comes into view, or a wrong guess is no longer deadly."""
    level, pin = env.level, (finding.x, finding.y)
    last = finding.replay.end(env)[0] if finding.replay else None
    end = (int(last["x"]), min(int(last["y"]), level.rows - 1)) if last else pin
    site, wider = _Site(env, [pin, end]), [scaling(level, it, LARGER) for it in ("camera_height", "camera_width")]
    if finding.kind == "late_threat":
        return in_turn(site.enemies(end, culprit(env, finding.replay) if finding.replay else None), wider[::-1])
    on_screen = (pin[0] + end[0]) // 2, min(end[1], pin[1] + NEAR)
    return in_turn(site.ledges(end, FAR)[:3], site.platforms(on_screen)[:2], site.hazards(end)[:2], wider)


def side_view_remedies(env: Environment, result: ProbeResult, finding: Finding) -> Iterable[Series]:
    level, pin = env.level, (finding.x, finding.y)
    match finding.kind:
        case "blocked":
            return _for_a_blockage(env, result, finding)
        case "trap":
            return _for_a_trap(env, result, finding)
        case "pickup":
            return _for_pickups(env, result, finding)
        case "blind_jump" | "late_threat":
            return _for_the_unseen(env, finding)
        case "hidden_block":
            text = f"Make {named_tile(level, pin)} a solid one that shows"
            return [_Site(env, [pin]).painted("stone", [pin], text), [removal(level, pin)]]
        case "crowd":
            return [clearing(level, level.cells(Role.ENEMY), pin, "enemies", MOST_CROWDED)]
    return [more_time(level)] if finding.cause == "timeout" else _for_failures(env, finding)


def _spread(cells: list[Cell]) -> list[Cell]:
    """Far apart: the middle one, then those at the quarters, and so on."""
    shares = [(2 * index + 1) / 2**depth for depth in range(1, 7) for index in range(2 ** (depth - 1))]
    return [cells[it] for it in dict.fromkeys(int(share * len(cells)) for share in shares) if cells]


def _additions(
    level: Level, region: Box, stood: list[Cell], make: Callable[[Ground, Box], Iterable[Edit]]
) -> Iterator[Series]:
    """One on each of a few floors, the longest first, since a short one has room only for what is easy."""
    ground, underfoot = Ground(level, region), set(stood)
    floors = (it for it in ground.floors(ground.is_flat) if underfoot & {(x, it.top) for x in range(it.left, it.right)})
    for floor in sorted(floors, key=lambda it: max(it.left, region.left) - min(it.right, region.right))[:MOST_SITES]:
        left, right = max(floor.left, region.left), min(floor.right, region.right)
        first = max((left + right - WIDEST) // 2, left)
        part = Ground(level, region._replace(left=first, right=min(first + WIDEST + NEAR, right)))
        if found := series_of(sparing_the_ends(level, make(part, floor))):
            yield max(found, key=len)


def _chasms(level: Level, ground: Ground) -> list[Series]:
    """The widest, and those that begin well apart from it."""
    chosen: list[Series] = []
    for series in sorted(series_of(sparing_the_ends(level, ground.chasms())), key=lambda it: -it[-1].size):
        if all(abs(series[-1].bounds.left - it[-1].bounds.left) > 2 * NEAR for it in chosen):
            chosen.append(series)
    return chosen


def _apexes(trace: Table) -> list[Cell]:
    """Of the body's middle, in each flight."""
    flights = (trace[first:last] for first, last in runs_in(trace["place"] == NOWHERE))
    tops = (it[np.argmin(it["y"])] for it in flights if len(it) >= LEAST_FLIGHT)
    return list(dict.fromkeys((int(it["x"]), int(it["y"])) for it in tops))


def side_view_challenges(env: Environment, played: PersonaResult, region: Box) -> Iterator[Series]:
    """Along the way that it usually takes. Jumps that are there already get longer before anything is added."""
    level, replay = env.level, played.runs.replay(played.runs.best())
    places = (trace := env.advance(replay.start(env), replay.actions))["place"]
    stood = [env.grid.cells(it) for it in dict.fromkeys(places[places >= 0].tolist())]
    underfoot, ground = {(x + dx, y + 1) for x, y in stood for dx in range(-NEAR, NEAR + 1)}, Ground(level, region)
    shifts = sparing_the_ends(level, (it for it in ground.edges() if it.leaning == HARDER and it.at in underfoot))
    by_place = {it[0].at or (0, 0): it for it in series_of(shifts)}
    longer = sorted((by_place[it] for it in _spread(list(by_place))), key=lambda it: len(it) < NEAR)
    gaps, spikes, enemies = (
        _additions(level, region, stood, it) for it in (Ground.gaps, Ground.spikes, Ground.enemies)
    )
    apexes = _spread(list(filter(region.holds, _apexes(trace))))[:MOST_SITES]
    in_the_air = (own for it in apexes for own in series_of(sparing_the_ends(level, ground.in_the_way_of(it))))
    seldom_telling = in_turn(_chasms(level, ground), longer[1::2], enemies)
    yield from in_turn(longer[::2], in_the_air, spikes, gaps, seldom_telling)
    yield less_time(level, played)
