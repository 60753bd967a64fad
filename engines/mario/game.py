"""`mario`'s entry in the registry."""

from dataclasses import replace

import numpy as np

from engines import hooks
from engines.compiling import implement
from engines.game import SHARED_CAUSES, Cause, Figure
from engines.mario import rules
from engines.mario.actors import wake
from engines.mario.helping_hands import helping_hands
from engines.mario.legend import LEGEND, NATURES
from engines.mario.practice import practice_level
from engines.mario.species import BITER, LOADED_CANNON, SPECIES, SPRITES
from engines.mario.state import STATES, MarioState
from engines.sideview import pool
from engines.sideview.buttons import ECHO_LABELS, FIRE_CONTROL, MOVEMENT_CONTROLS, OUTPUTS
from engines.sideview.data import Actor, Home, Terrain
from engines.sideview.envelope import Help
from engines.sideview.game import TERRAIN_CAUSES, SideViewGame, implement_shared_hooks
from engines.sideview.route_senses import ROUTE_LABELS
from engines.sideview.settings import SpringSettings
from engines.sideview.terrain import build_terrain
from engines.state import LOST
from levels.level import Level, MovingPlatform
from levels.project import CAMPAIGNS
from resources import RESOURCES

BLINK_FRAMES = 4
STRIDE = 0.7  # tiles for each picture of a walk
PIPE, BITER_PIPE = LEGEND.codes["pipe"], LEGEND.codes["biter_pipe"]

ENEMY_CAUSES = (
    Cause("walker", "run into a walker"),
    Cause("shellback", "run into a shellback"),
    Cause("spiky", "touch a spiky"),
    Cause("flyer", "hit a flyer"),
    Cause("shell", "are hit by a sliding shell"),
    Cause("cannonball", "are hit by a cannonball"),
    Cause("biter", "are caught by a biter"),
)


class Mario(SideViewGame):
    def build(self, level: Level) -> Terrain:
        """A pipe has one biter, at its top left, however many tiles it is drawn with."""
        pipes = np.pad(level.tiles == BITER_PIPE, ((1, 0), (1, 0)))
        is_plain_pipe = pipes[1:, 1:] & (pipes[:-1, 1:] | pipes[1:, :-1])
        return build_terrain(replace(level, tiles=np.where(is_plain_pipe, PIPE, level.tiles)), NATURES)

    def help_in(self, world: Terrain) -> Help:
        return helping_hands(world)

    def practice_level(self, random: np.random.Generator) -> Level:
        return practice_level(self, random)

    def hero_sprite(self, state: MarioState) -> str:
        body = state.hero.body
        outfit = ("hero", "armoured_hero", "fiery_hero")[state.power]
        if (state.star_frames or state.safe_frames) // BLINK_FRAMES % 2:
            outfit = "shining_hero"
        if state.status == LOST:
            return "hero_down"
        if not body.grounded:
            return f"{outfit}_jump"
        return f"{outfit}_step" if body.vx and int(body.x / STRIDE) % 2 else outfit

    def actor_figure(self, actor: Actor) -> Figure | None:
        body = actor.body
        if actor.kind == LOADED_CANNON or (actor.kind == BITER and not actor.harmful):
            return None
        return Figure(SPRITES[actor.kind], body.x, body.y, 2 * body.half_width, body.height, actor.facing < 0)

    def waiting_figure(self, home: Home) -> Figure | None:
        if home.kind in (LOADED_CANNON, BITER):
            return None
        species = SPECIES[home.kind]
        size = 2 * species.half_width, species.height
        return Figure(SPRITES[home.kind], home.column + 0.5, home.row + 1, *size, mirrored=True)


implement_shared_hooks(STATES)
implement(hooks.begin, STATES, rules.begin)
implement(hooks.apply_rules, STATES, rules.apply_rules)
implement(hooks.search_key, STATES, rules.search_key)
implement(pool.dress, STATES, wake)

MARIO = Mario(
    name="mario",
    title="Run and jump",
    legend=LEGEND,
    settings=SpringSettings,
    moving_parts=(MovingPlatform,),
    states=STATES,
    look=RESOURCES / "looks" / "mario.yaml",
    campaign=CAMPAIGNS / "mario",
    controls=(*MOVEMENT_CONTROLS, FIRE_CONTROL),
    causes=(*SHARED_CAUSES, *TERRAIN_CAUSES, *ENEMY_CAUSES),
    outputs=OUTPUTS,
    classic_outputs=3,
    echo_labels=ECHO_LABELS,
    route_labels=ROUTE_LABELS,
    instinct=RESOURCES / "instincts" / "mario.json",
)
