"""`mario`: run, jump and stomp."""

from engines.sideview.actors.kinds import CAUSES, KINDS
from engines.sideview.buttons import FIRE_CONTROL, MOVEMENT_CONTROLS
from engines.sideview.engine_state import PLAIN_SENSES
from engines.sideview.game import TERRAIN_CAUSES
from engines.sideview.presets.mario_practice import practice_level
from engines.sideview.presets.preset import preset, tile
from engines.sideview.settings import SpringSettings

MARIO = preset(
    "mario",
    "Run and jump",
    tiles=(
        *map(tile, ("air", "ground", "stone", "pipe", "one_way", "spring", "brick", "backdrop", "spawn", "goal")),
        *map(tile, ("coin", "coin_block", "armour_block", "flame_block", "star_block", "hidden_block")),
        tile("spikes", help="Deadly, even in armour"),
        tile("walker"),
        tile("shellback", "k"),
        *map(tile, ("wary_shellback", "spiky", "flyer", "hopping_walker", "hopping_shellback", "hopping_spiky")),
        tile("cannon"),
        tile("biter_pipe", "T"),
        tile("sitter"),
    ),
    settings=SpringSettings,
    controls=(*MOVEMENT_CONTROLS, FIRE_CONTROL),
    causes=(
        *TERRAIN_CAUSES,
        *map(CAUSES.__getitem__, ("walker", "shellback", "spiky", "flyer", "shell", "cannonball", "biter")),
    ),
    practice=practice_level,
    kinds=KINDS,
    senses=PLAIN_SENSES,
    weighs_hazards=False,
    is_plain=True,
)
