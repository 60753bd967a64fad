"""What the hero has gained and what it has left to do, in the terms that routes and the solver use."""

from math import floor
from typing import Any

from engines.compiling import inner, outlined
from engines.rng import Rng, chance
from engines.route import GAIN_BITS, NOWHERE
from engines.sideview.ability_hooks import stance_of
from engines.sideview.actors.kinds import ARMOUR, FLAME, STAR
from engines.sideview.actors.power_ups import is_item, power_up
from engines.sideview.buttons import random_buttons
from engines.sideview.collision import SKIN, is_marked, traits_at
from engines.sideview.data import DASH, DOWN, FIRE, FLOOR, JUMP, NONE, UP, Terrain
from engines.sideview.engine_state import ARMOURED, FIERY, HAS_ARMOUR, HAS_FLAME, HAS_STAR, POWER_GAINS, EngineState
from engines.sideview.footing import WAIT_CLASSES, movement_key
from engines.sideview.tiles.devices import toggle_gain
from engines.sideview.tiles.saws import saw_phase

HEALTH_CLASSES, CHARGE_CLASSES = 3, 8
KEY_MASK, KEY_FACTOR = (1 << 62) - 1, 0x2545F4914F6CDD1D  # an odd factor spreads a key's parts over its bits
HEIGHT_WEIGHT = 2.0  # a tile up or down is as far as this many across


@inner
def _gains(state: EngineState, power: int, has_star: bool) -> int:
    return state.gains | (power >= ARMOURED) << HAS_ARMOUR | (power == FIERY) << HAS_FLAME | has_star << HAS_STAR


def stage(state: EngineState, world: Terrain) -> int:
    """A power-up that is out of its block counts as had. The player then has an errand to catch it."""
    power, has_star = int(state.power), state.star_frames > 0
    for index in range(state.actor_count):
        actor = state.actors[index]
        if is_item(actor):
            power = max(power, FIERY if actor.kind == FLAME else ARMOURED if actor.kind == ARMOUR else 0)
            has_star = has_star or actor.kind == STAR
    return _gains(state, power, has_star) | stance_of(state, world, int(state.hero.abilities)) << GAIN_BITS


def endow(state: EngineState, world: Terrain, gains: int) -> None:
    for gain in range(GAIN_BITS):
        if gains >> gain & 1:
            if POWER_GAINS >> gain & 1:
                power_up(state, ARMOUR if gain == HAS_ARMOUR else FLAME if gain == HAS_FLAME else STAR)
            else:
                toggle_gain(state, world, gain)


@inner
def _actor_with(state: EngineState, world: Terrain, mark: int) -> int:
    for index in range(state.actor_count):
        if state.actors[index].home != NONE and world.homes[state.actors[index].home].mark == mark:
            return index
    return NONE


def is_done(state: EngineState, world: Terrain, objective: int) -> bool:
    """An objective is the mark of a pickup or of an enemy's home, or NONE for the goal."""
    is_gone = objective != NONE and is_marked(state, objective)
    return is_gone and (world.tuning.counts_pickups or _actor_with(state, world, objective) == NONE)


def errand(state: EngineState, world: Terrain, objective: int) -> float:
    found = NONE if objective == NONE else _actor_with(state, world, objective)
    for index in range(state.actor_count * (objective == NONE)):
        found = index if is_item(state.actors[index]) else found
    if found == NONE:
        return -1.0
    body, other = state.hero.body, state.actors[found].body
    return abs(other.x - body.x) + HEIGHT_WEIGHT * abs(other.y - body.y)


@inner
def _spin_class(hero: Any, state: EngineState, world: Terrain) -> int:
    """Each tap of a spin dash makes a new state, but only at a drop, or they would swamp the rest."""
    body, top_speed = hero.body, world.tuning.spin.top_speed
    if hero.charge > 0 and traits_at(state, world.cells, floor(body.x) + hero.facing, floor(body.y + SKIN)) & FLOOR:
        return NOWHERE
    taps = int(hero.charge / top_speed * CHARGE_CLASSES) * 2 + int(hero.jump_held and hero.charge > 0)
    return taps * 2 + int(abs(body.vx) > (world.motion.run_speed + top_speed) / 2)


@inner
def _mixed(key: int, part: int) -> int:
    return (key * KEY_FACTOR + int(part)) & KEY_MASK


@outlined
def _with_circumstances(key: int, state: EngineState, world: Terrain) -> int:
    hero, tuning = state.hero, world.tuning
    spin = _spin_class(hero, state, world) if hero.abilities >> tuning.spin.number & 1 else 0
    if spin == NOWHERE:
        return NOWHERE
    beat = state.clock % tuning.beat_frames * WAIT_CLASSES // tuning.beat_frames if tuning.beat_frames else 0
    key = _mixed(_mixed(key, spin), _gains(state, int(state.power), state.star_frames > 0))
    key = _mixed(_mixed(key, stance_of(state, world, int(hero.abilities))), state.objectives)
    key = _mixed(_mixed(key, (state.health - 1) * HEALTH_CLASSES // tuning.health), int(state.rings > 0))
    return _mixed(_mixed(key, saw_phase(state, world)), beat)


def search_key(state: EngineState, world: Terrain) -> int:
    key = movement_key(state, world)
    return key if key == NOWHERE else _with_circumstances(key, state, world)


def random_action(state: EngineState, rng: Rng, heading: int) -> int:
    action = random_buttons(state, rng, heading)
    if state.buttons & UP:
        if chance(rng, 0.4):
            action = action & ~JUMP if chance(rng, 0.6) else action
            action |= UP if chance(rng, 0.65) else DOWN
        action |= FIRE if chance(rng, 0.4) else 0
    elif state.buttons & DOWN and chance(rng, 0.35):
        action |= DOWN
    if state.buttons & DASH and chance(rng, 0.3):
        action |= DASH
    return action & int(state.buttons)
