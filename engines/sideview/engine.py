"""The side-view engine: the rules, put together with a list of abilities. It is compiled once, for all its games."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import create_model

from engines import hooks
from engines.compiling import state_type
from engines.hooks import Vector
from engines.sideview import ability_hooks, gait, pool, rules, shapes, stages, stances
from engines.sideview.abilities import ABILITIES
from engines.sideview.abilities.ability import Ability
from engines.sideview.actors.behaviours import dress
from engines.sideview.buttons import MOVEMENT_CONTROLS, pressed
from engines.sideview.data import DEVICE, SHARED_MARKS, Hero, Terrain
from engines.sideview.engine_settings import EngineSettings
from engines.sideview.engine_state import FIRST_ABILITY_DEVICE, FIRST_MOVE_GAIN, GAIN, EngineState, EngineTuning
from engines.sideview.game import implement_hooks
from engines.sideview.move import chain, mover
from engines.sideview.pilot.judging import errand
from engines.sideview.senses.perceiving import perceive
from engines.sideview.terrain import Nature
from engines.sideview.tiles.catalogue import CATALOGUE, Entry
from levels.legend import Role, Tile

MOST_ABILITIES = SHARED_MARKS - FIRST_MOVE_GAIN - 1


def _act(state: EngineState, world: Terrain, outputs: Vector, count: int, heading: int) -> int:
    return pressed(world.tuning.outputs, outputs, count, heading)


def _extending(*bases: type, **fields: type) -> Any:
    return type(bases[-1].__name__, bases, {"__annotations__": fields, "__module__": __name__})


class Engine:
    def __init__(self, abilities: Sequence[Ability]) -> None:
        """The abilities are all of ABILITIES and any others, in the order in which their steps are to run."""
        if len(abilities) > MOST_ABILITIES or len({it.name for it in abilities}) < len(abilities):
            raise ValueError(f"an engine has at most {MOST_ABILITIES} abilities, each with its own name")
        self.abilities = tuple(abilities)
        hero = _extending(*(it.hero for it in abilities if it.hero is not Hero), Hero)
        state = _extending(EngineState, **dict.fromkeys(("hero", "saved_hero", "expected_hero", "blank_hero"), hero))
        steps = (step for it in abilities for step in (it.first, it.before, it.in_air, it.after, it.touch) if step)
        state.__qualname__ += str([it.name for it in abilities])  # which sets it apart from another engine's
        self.states = state_type(state, *(step.__module__ for step in steps))
        self.tuning = _extending(EngineTuning, **{it.name: it.tuning for it in abilities})
        bases: Any = *(it.settings for it in reversed(abilities) if it.settings.model_fields), EngineSettings
        self.settings: type[EngineSettings] = create_model("CustomSettings", __base__=bases)
        implement_hooks(self.states, MOVEMENT_CONTROLS, self._hooks())

    def _hooks(self) -> dict[Any, Any]:
        def on_the_hero(step: str) -> Any:
            steps = chain(self.abilities, step)
            return lambda state, world, which: steps(state.hero, state, world, which)

        return {
            hooks.begin: rules.begin,
            hooks.apply_rules: rules.apply_rules,
            hooks.act: _act,
            hooks.random_action: stages.random_action,
            hooks.search_key: stages.search_key,
            hooks.stage: stages.stage,
            hooks.endow: stages.endow,
            hooks.is_done: stages.is_done,
            hooks.perceive: perceive,
            errand: stages.errand,
            pool.dress: dress,
            gait.move: mover(self.abilities),
            gait.go_across: shapes.across_any_ground,
            gait.go_down: shapes.down_to_any_ground,
            gait.go_up: shapes.up_under_any_ground,
            gait.take_stance: stances.take_stance,
            ability_hooks.grant_moves: on_the_hero("grant"),
            ability_hooks.touch_own_tile: on_the_hero("touch"),
            ability_hooks.stance_of: on_the_hero("stance"),
        }

    def _own_tiles(self) -> Iterator[Entry]:
        for number, ability in enumerate(self.abilities):
            for tile, nature in ability.tiles:
                yield tile, nature._replace(device=FIRST_ABILITY_DEVICE + number) if nature.traits & DEVICE else nature
            if ability.pickup_glyph:
                more = "one more" if ability.grant else "this"
                tile = Tile(
                    f"{ability.name}_pickup",
                    ability.pickup_glyph,
                    Role.PICKUP,
                    f"Grants {more} move: {ability.title.lower()}",
                )
                yield (
                    replace(tile, looks_like="move_pickup"),
                    Nature(DEVICE, 0, shared_mark=FIRST_MOVE_GAIN + number, device=GAIN),
                )

    @cached_property
    def tiles(self) -> dict[str, Entry]:
        return CATALOGUE | {tile.name: (tile, nature) for tile, nature in self._own_tiles()}

    @cached_property
    def usual_settings(self) -> dict[str, Any]:
        return dict(self.settings())


ENGINE = Engine(ABILITIES)
