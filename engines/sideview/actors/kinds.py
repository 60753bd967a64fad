"""Every kind of actor, as data."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engines.game import Cause
from engines.sideview.data import NONE
from engines.sideview.engine_settings import Enemy
from engines.sideview.engine_state import Kind
from engines.sideview.lifts import lay_path
from engines.state import FRAMES_PER_SECOND

WALKS, PATROLS, BOBS, FLITS, FOLLOWS_PATH, HUNTS, HOMES_IN, AIMS, IS_FIRED, LURKS, FLIES_STRAIGHT, STAYS = range(12)
STOMP, SHOT, ROLL, DASH_ATTACK = (1 << bit for bit in range(4))
ATTACKS = {"stomp": STOMP, "shot": SHOT, "roll": ROLL, "dash": DASH_ATTACK}

WALKING_SPEED = 2.4
HOP_HEIGHT = 2.0
CANNON_RELOAD_FRAMES, BITER_HIDDEN_FRAMES = 75, 80
USUAL_RELOAD_SECONDS = 1.5


class Row(NamedTuple):
    """In tiles and seconds."""

    sprite: str
    behaviour: int = WALKS
    speed: float = 0
    cause: str | None = None  # a harmless kind has none
    stomped_into: str | None = None
    hop_height: float = 0
    beaten_by: int = STOMP | SHOT | ROLL
    width: float = 0.75
    height: float = 0.7
    health: int = 1
    damage: int = 1
    shot: str | None = None
    cycle_frames: int = 0
    turns_at_ledges: bool = False
    path: tuple[tuple[float, float], ...] = ()
    sprite_size: float = 1


_ITEM = Row("", beaten_by=0, health=0)
_SHELLBACK = Row("shellback", WALKS, WALKING_SPEED, "shellback", "shell", height=0.85)
_SPIKY = Row("spiky", WALKS, WALKING_SPEED, "spiky", beaten_by=SHOT)
_SHOT = Row("enemy_shot", FLIES_STRAIGHT, cause="shot", beaten_by=0, width=0.3125, height=0.3125, health=0)

KINDS = {
    "walker": Row("walker", WALKS, WALKING_SPEED, "walker"),
    "shellback": _SHELLBACK,
    "wary_shellback": _SHELLBACK._replace(sprite="wary_shellback", turns_at_ledges=True),
    "spiky": _SPIKY,
    "flyer": Row("flyer", BOBS, 0, "flyer", "wary_shellback", height=0.85),
    "hopping_walker": Row("hopping_walker", WALKS, WALKING_SPEED, "walker", "walker", HOP_HEIGHT),
    "hopping_shellback": _SHELLBACK._replace(
        sprite="hopping_shellback", stomped_into="shellback", hop_height=HOP_HEIGHT
    ),
    "hopping_spiky": _SPIKY._replace(sprite="hopping_spiky", hop_height=HOP_HEIGHT),
    "sitter": Row("sitter", WALKS, 0, "walker", width=1, height=1),
    "shell": Row("shell", height=0.6),
    "sliding_shell": Row("shell", WALKS, 14.5, "shell", "shell", height=0.6),
    "cannon": _ITEM._replace(behaviour=AIMS, cycle_frames=CANNON_RELOAD_FRAMES),
    "cannonball": Row("cannonball", IS_FIRED, 7, "cannonball"),
    "biter": Row("biter", LURKS, 0, "biter", beaten_by=SHOT, height=0.95, cycle_frames=BITER_HIDDEN_FRAMES),
    "armour": _ITEM._replace(sprite="armour", speed=3),
    "flame": _ITEM._replace(sprite="flame"),
    "star": _ITEM._replace(sprite="star", speed=4, hop_height=2.5),
    "fireball": _ITEM._replace(sprite="fireball", speed=18, hop_height=0.8, width=0.4, height=0.4),
    "gunner": Row(
        "gunner", PATROLS, 2.25, "gunner", width=0.875, height=0.75, health=2, shot="enemy_shot", cycle_frames=78
    ),
    "bat": Row("bat", FLITS, 3, "bat", width=0.8125, height=0.625),
    "boss": Row(
        "boss",
        HUNTS,
        3,
        "boss",
        hop_height=3,
        width=1.625,
        height=1.8125,
        shot="boss_shot",
        cycle_frames=57,
        sprite_size=1.8125,
    ),
    "enemy_shot": _SHOT,
    "boss_shot": _SHOT._replace(width=0.4375, height=0.4375, sprite_size=1.4),
    "crawler": Row("crawler", PATROLS, 1.875, "crawler", width=0.8),
}
NUMBERS = {name: number for number, name in enumerate(KINDS)}
SHELLBACK, SHELL, SLIDING_SHELL, CANNON, CANNONBALL, BITER, ARMOUR, FLAME, STAR, FIREBALL, BAT, BOSS = (
    NUMBERS[name]
    for name in (
        *("shellback", "shell", "sliding_shell", "cannon", "cannonball", "biter"),
        *("armour", "flame", "star", "fireball", "bat", "boss"),
    )
)

CAUSES = {
    name: Cause(name, phrase)
    for name, phrase in {
        "walker": "run into a walker",
        "shellback": "run into a shellback",
        "spiky": "touch a spiky",
        "flyer": "hit a flyer",
        "shell": "are hit by a sliding shell",
        "cannonball": "are hit by a cannonball",
        "biter": "are caught by a biter",
        "gunner": "run into a gunner",
        "bat": "hit a bat",
        "boss": "are crushed by the boss",
        "shot": "are shot down",
        "crawler": "run into a crawler",
    }.items()
}

_USUAL_LOOKS = {
    "walk": "walker",
    "hop": "hopping_walker",
    "fly": "bat",
    "chase": "spiky",
    "shoot": "gunner",
    "stay": "sitter",
}


def row_of(name: str, enemy: Enemy) -> Row:
    """For a project's own kind."""
    behaviour = {
        "walk": PATROLS if enemy.turns_at_ledges else WALKS,
        "hop": WALKS,
        "fly": FOLLOWS_PATH,
        "chase": HOMES_IN if enemy.flies else HUNTS,
    }.get(enemy.behaviour, STAYS)
    reload_time = enemy.reload_time or USUAL_RELOAD_SECONDS * (enemy.behaviour == "shoot")
    return Row(
        enemy.looks_like or _USUAL_LOOKS[enemy.behaviour],
        behaviour,
        enemy.speed * (behaviour != STAYS),
        cause=name,
        hop_height=enemy.hop_height * (enemy.behaviour == "hop"),
        beaten_by=sum(ATTACKS[it] for it in set(enemy.beaten_by)),
        width=enemy.width,
        height=enemy.height,
        health=enemy.health,
        damage=enemy.damage,
        shot="enemy_shot" if reload_time else None,
        cycle_frames=round(reload_time * FRAMES_PER_SECOND),
        turns_at_ledges=enemy.turns_at_ledges,
        path=((0, 0), *enemy.path, (0, 0)) if behaviour == FOLLOWS_PATH else (),
        sprite_size=max(enemy.width, enemy.height, 1),
    )


def fill_kinds(kinds: Sequence[Kind], rows: Mapping[str, Row], causes: Sequence[Cause]) -> None:
    numbers = {cause.name: number for number, cause in enumerate(causes)}
    for kind, row in zip(kinds, rows.values(), strict=False):
        kind.half_width, kind.height, kind.speed = row.width / 2, row.height, row.speed / FRAMES_PER_SECOND
        kind.hop_height, kind.behaviour, kind.cause = row.hop_height, row.behaviour, numbers.get(row.cause or "", NONE)
        kind.health, kind.damage, kind.beaten_by = row.health, row.damage, row.beaten_by
        kind.stomped_into, kind.shot = (NUMBERS.get(name or "", NONE) for name in (row.stomped_into, row.shot))
        kind.cycle_frames, kind.turns_at_ledges = row.cycle_frames, row.turns_at_ledges
        if row.path:
            lay_path(kind.path, row.path, row.speed)
