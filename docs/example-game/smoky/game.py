"""The Python half, and the object that the entry point names."""

from pathlib import Path
from typing import Any, cast

import numpy as np

from engines import hooks
from engines.game import SHARED_CAUSES, Cause
from engines.records import new
from engines.sideview.buttons import ECHO_LABELS, MOVEMENT_CONTROLS
from engines.sideview.data import Terrain
from engines.sideview.envelope import Help, cell_tops
from engines.sideview.game import TERRAIN_CAUSES, SideViewGame, implement_hooks, pose
from engines.sideview.practice import Builder
from engines.sideview.route_senses import ROUTE_LABELS
from engines.sideview.terrain import build_terrain
from engines.state import FRAMES_PER_SECOND
from levels.level import Level, MovingPlatform
from smoky import rules

HERE = Path(__file__).parent


class Smoky(SideViewGame):
    tries_slips = False  # its jumps are plain ones

    def build(self, level: Level) -> Terrain:
        breath = cast(rules.SmokySettings, level.settings).breath
        return build_terrain(level, rules.NATURES, new(rules.Tuning, breath_frames=round(breath * FRAMES_PER_SECOND)))

    def help_in(self, world: Terrain) -> Help:
        """Nothing here breaks, or gives a lift."""
        nowhere = np.zeros(world.cells.shape, bool)
        return Help(breakable=nowhere, bounces=cell_tops(nowhere, 1))

    def practice_level(self, random: np.random.Generator) -> Level:
        return Builder(self, random).level({Builder.gap: 2, Builder.islands: 1, Builder.step: 1}, rules.SmokySettings())

    def hero_sprite(self, state: Any) -> str:
        return pose(state)

    def actor_figure(self, actor: Any) -> None:
        return None

    def waiting_figure(self, home: Any) -> None:
        return None


implement_hooks(
    rules.STATES, MOVEMENT_CONTROLS, {hooks.apply_rules: rules.apply_rules, hooks.search_key: rules.search_key}
)

SMOKY = Smoky(
    name="smoky",
    title="Hold your breath",
    legend=rules.LEGEND,
    settings=rules.SmokySettings,
    moving_parts=(MovingPlatform,),
    states=rules.STATES,
    look=HERE / "look.yaml",
    campaign=HERE / "levels",
    controls=MOVEMENT_CONTROLS,
    causes=(*SHARED_CAUSES, *TERRAIN_CAUSES, Cause("smoke", "run out of breath")),
    outputs=tuple(control.name for control in MOVEMENT_CONTROLS),
    classic_outputs=3,
    echo_labels=ECHO_LABELS,
    route_labels=ROUTE_LABELS,
    instinct=HERE / "instinct.json",  # written by `playprobe school`
)
