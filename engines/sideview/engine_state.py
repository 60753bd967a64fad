"""The state of a game in the side-view engine, and its settings per frame."""

from typing import Annotated

from engines.records import Int, Record
from engines.route import Waypoint
from engines.sideview.data import Body, Path, SideViewState

BARE, ARMOURED, FIERY = range(3)
MOST_BUTTONS = 8
MOST_SHOTS, MOST_SCATTERED, MOST_CRACKS, MOST_REGROWING, MOST_KINDS = 8, 32, 64, 32, 48

# What a player has gained is a number with these bits. A bit that changes tiles is also the number of their mark.
KEY_COLOURS = 4
SWITCHED, ON_BEAT, OFF_BEAT, HAS_ARMOUR, HAS_FLAME, HAS_STAR, FIRST_MOVE_GAIN = range(KEY_COLOURS, KEY_COLOURS + 7)
POWER_GAINS = 1 << HAS_ARMOUR | 1 << HAS_FLAME | 1 << HAS_STAR

# A cell's effect.
(
    GAIN,
    SWITCH,
    TELEPORTER,
    CHECKPOINT,
    RING,
    ENERGY,
    SAW,
    BRICK,
    COIN_BLOCK,
    ARMOUR_BLOCK,
    FLAME_BLOCK,
    STAR_BLOCK,
    FIRST_ABILITY_DEVICE,
) = range(1, 14)

PLAIN_SENSES, WALL_SENSES, GUN_SENSES, SPIN_SENSES, PILOT_SENSES = range(5)


class Intent(Record):
    """What this frame's move is to be. Abilities change it."""

    fall_cap: float
    from_x: float
    from_y: float
    action: Int
    bumped: Int  # the column of a tile hit from below, or NONE
    steers: bool
    may_jump: bool
    has_weight: bool
    has_jumped: bool  # from the ground
    was_on_ground: bool
    was_rising: bool


class Shot(Record):
    body: Body
    frames_left: Int


class Change(Record):
    """A tile that will come or go."""

    column: Int
    row: Int
    due: Int  # a frame


class EngineState(SideViewState):
    intent: Intent
    intention: Waypoint  # scratch space for the senses
    buttons: Int  # that do anything in this level
    gains: Int  # keys, the switch and moves
    power: Int
    health: Int
    rings: Int  # held
    safe_frames: Int  # left after a hit
    star_frames: Int
    fireball_frames: Int  # until another can be thrown
    reload_frames: Int
    trigger_frames: Int  # left for which a press of fire is remembered
    work_to_do: Int  # pickups to collect, or the full health of the enemies to defeat
    checkpoint: Int  # the place of the last one touched, or else of the start
    exit: Int  # of a teleporter that is being entered, or NONE
    device_column: Int  # of the ability's tile that is being touched
    device_row: Int
    scattered_at: Int  # the frame in which rings were last lost
    crumbled: Int  # cracks are a queue, from this count up to `cracked`
    cracked: Int
    regrowing_count: Int
    shot_count: Int
    loose_count: Int
    fire_held: bool
    has_left_triggers: bool  # a switch or a teleporter works only on the way in
    cracks: Annotated[list[Change], MOST_CRACKS]
    regrowing: Annotated[list[Change], MOST_REGROWING]
    shots: Annotated[list[Shot], MOST_SHOTS]
    loose: Annotated[list[Body], MOST_SCATTERED]


class Kind(Record):
    """A kind of actor, in tiles and frames."""

    half_width: float
    height: float
    speed: float
    hop_height: float
    behaviour: Int
    cause: Int  # of the hero's death, or NONE if it is harmless
    health: Int  # 0 if nothing can hit it
    damage: Int
    beaten_by: Int
    stomped_into: Int  # or NONE if a stomp ends it
    shot: Int  # the kind that it fires, or NONE
    cycle_frames: Int  # of whatever it does in time with the world's clock
    turns_at_ledges: bool
    is_quarry: bool  # it must be defeated to win
    path: Path


class EngineTuning(Record):
    """The engine adds a field for each ability, with that ability's name."""

    shot_speed: float
    enemy_shot_speed: float
    senses: Int
    buttons: Int
    health: Int
    safe_frames: Int
    reload_frames: Int
    most_shots: Int  # 0 without a gun
    crumble_frames: Int  # 0 if nothing crumbles
    regrow_frames: Int  # 0 for never
    beat_frames: Int  # of a timed block's whole cycle; 0 if there is none
    solid_frames: Int
    work_to_do: Int
    saw_cause: Int
    water_cause: Int
    is_plain: bool  # the hero only runs and jumps, and only enemies and touched tiles do anything
    stomps: bool
    guides_search: bool
    has_rings: bool
    has_water: bool
    counts_pickups: bool
    needs_goal: bool
    scores_cells: bool
    outputs: Annotated[list[Int], MOST_BUTTONS]  # the button that each of a network's presses
    kinds: Annotated[list[Kind], MOST_KINDS]
