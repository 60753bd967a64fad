"""What the engine shows of a state."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from engines.game import Figure
from engines.route import cell_of
from engines.sideview.actors.combat import FLINCH_FRAMES
from engines.sideview.actors.kinds import BAT, BITER, BOSS, CANNON, Row
from engines.sideview.actors.rings import RING_SIZE
from engines.sideview.data import IN_WATER, ON_LADDER, Actor, Home, Terrain
from engines.sideview.engine_state import CHECKPOINT, KEY_COLOURS, MOST_CRACKS, SAW, EngineState
from engines.sideview.game import is_blinking, pose
from engines.sideview.hazards import saw_position
from engines.state import PLAYING

FLAP_FRAMES, ROLL_FRAMES, SAW_FRAMES = 10, 4, 3  # for each picture
RING_SPRITE_MARGIN = 0.25  # tiles from the ring to the lower edge of its sprite
RUNG = 0.5  # tiles for each picture of a climb
KEY_NAMES = "gold", "red", "green", "blue"


def _special_pose(state: Any, world: Terrain) -> str | None:
    hero = state.hero
    poses = {
        "hero_dash": hero.dashing,
        "hero_roll_turned" if state.frame // ROLL_FRAMES % 2 else "hero_roll": hero.curled,
        "hero_crouch": hero.crouching or hero.body.height < world.motion.height,
        "hero_climb": hero.clinging == ON_LADDER or hero.is_pulling_up,
        "hero_swim": hero.clinging == IN_WATER,
        "hero_slide": hero.wall == hero.facing,
    }
    return next((name for name, applies in poses.items() if applies), None)


def hero_sprite(state: EngineState, world: Terrain, has_outfits: bool) -> str:
    is_flashing = is_blinking(state.star_frames or state.safe_frames)
    if is_flashing and has_outfits:
        return pose(state, "shining_hero")
    special = "hero_hurt" if is_flashing else _special_pose(state, world)
    return (
        special
        if special and state.status == PLAYING
        else pose(state, ("hero", "armoured_hero", "fiery_hero")[state.power])
    )


def _figure(row: Row, sprite: str, x: float, y: float, mirrored: bool) -> Figure:
    return Figure(sprite, x, y, row.width, row.height, mirrored, row.sprite_size)


def actor_figure(actor: Actor, rows: Sequence[Row]) -> Figure | None:
    row, body = rows[actor.kind], actor.body
    flinches = row.health > 1 or actor.kind == BOSS
    if (
        actor.kind == CANNON
        or (actor.kind == BITER and not actor.harmful)
        or (flinches and actor.dazed > FLINCH_FRAMES // 2)
    ):
        return None
    sprite = row.sprite
    if sprite == rows[BAT].sprite and actor.timer // FLAP_FRAMES % 2:
        sprite = "bat_flap"
    elif actor.kind == BOSS and not body.grounded:
        sprite = "boss_jump"
    return _figure(row, sprite, body.x, body.y, actor.facing < 0)


def waiting_figure(home: Home, rows: Sequence[Row]) -> Figure | None:
    row = rows[home.kind]
    return (
        None
        if home.kind in (CANNON, BITER)
        else _figure(row, row.sprite, home.column + 0.5, home.row + 1, mirrored=True)
    )


def other_figures(state: EngineState, world: Terrain, left: float, right: float) -> Iterator[Figure]:
    for shot in state.shots[: state.shot_count]:
        yield Figure("shot", shot.body.x, shot.body.y, 2 * shot.body.half_width, shot.body.height, shot.body.vx < 0)
    for ring in state.loose[: state.loose_count]:
        yield Figure("ring", ring.x, ring.y + RING_SPRITE_MARGIN, RING_SIZE, RING_SIZE)
    sprite = "saw_turned" if state.clock // SAW_FRAMES % 2 else "saw"
    for saw in world.saws[(world.saws["leftmost"] < right) & (world.saws["rightmost"] > left)]:
        x, y = saw_position(saw, int(state.clock))
        yield Figure(sprite, x, y + saw.width / 2, saw.width, saw.width, size=saw.width)


def other_changes(state: EngineState, world: Terrain, left: float, right: float) -> Iterator[tuple[int, int, str]]:
    first = max(int(left), 0)
    rows, columns = np.nonzero(world.cells["effect"][:, first : int(right) + 1] == SAW)
    yield from ((first + x, y, "air") for x, y in zip(columns.tolist(), rows.tolist(), strict=True))
    yield from ((int(it.column), int(it.row), "air") for it in world.homes[world.homes["kind"] == BOSS])
    cracks = (state.cracks[number % MOST_CRACKS] for number in range(state.crumbled, state.cracked))
    yield from ((int(crack.column), int(crack.row), "cracked") for crack in cracks)
    column, row = cell_of(int(state.checkpoint), world.cells.shape[1])
    if world.cells[row, column].effect == CHECKPOINT:
        yield column, row, "checkpoint_lit"


def readout(state: EngineState, world: Terrain, has_boss: bool) -> str:
    tuning = world.tuning
    keys = [KEY_NAMES[colour] for colour in range(KEY_COLOURS) if state.gains >> colour & 1]
    work = "Boss" if has_boss else "To collect:" if tuning.counts_pickups else "Hits to land:"
    parts: Mapping[str, object] = {
        f"Health {state.health}": tuning.health > 1,
        f"Rings {state.rings}": tuning.has_rings,
        f"Keys: {', '.join(keys)}": keys,
        f"{work} {state.objectives}": tuning.work_to_do,
    }
    return " · ".join(text for text, is_shown in parts.items() if is_shown)
