"""Makes a game of the engine from a description."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import create_model

from engines.game import SHARED_CAUSES, Cause, Control
from engines.sideview.building import Recipe
from engines.sideview.buttons import ECHO_LABELS
from engines.sideview.engine import ENGINE
from engines.sideview.engine_game import EngineGame
from engines.sideview.engine_state import PILOT_SENSES
from engines.sideview.pilot.flying import STYLES
from engines.sideview.senses.perceiving import SENSES
from engines.sideview.settings import MovementSettings, own_default
from engines.sideview.terrain import legend_and_natures
from engines.sideview.tiles.catalogue import CATALOGUE, Entry
from levels.level import Level, MovingPart, MovingPlatform
from levels.project import CAMPAIGNS
from resources import RESOURCES

CLASSIC_OUTPUTS = 3  # left, right and jump
SAW_CAUSE = Cause("saw", "are cut by a saw", follows_a_leap=True)


def tile(name: str, glyph: str | None = None, like: str | None = None, **changes: Any) -> Entry:
    """One of the catalogue's, with any other glyph, name, help or role."""
    usual, nature = CATALOGUE[like or name]
    return replace(usual, name=name, glyph=glyph or usual.glyph, **changes), nature


def settings_of(name: str, base: type[MovementSettings], **defaults: Any) -> type[MovementSettings]:
    """The base's settings with these defaults, and any others of the engine's that are named."""
    fields: dict[str, Any] = {}
    for key, value in defaults.items():
        model = base if key in base.model_fields else ENGINE.settings
        fields[key] = model.model_fields[key].annotation, own_default(key, value, model)
    return create_model(name, __base__=base, **fields)


def preset(
    name: str,
    title: str,
    tiles: Sequence[Entry],
    settings: type[MovementSettings],
    controls: tuple[Control, ...],
    causes: Sequence[Cause],
    practice: Callable[[EngineGame, np.random.Generator], Level],
    moving_parts: tuple[type[MovingPart], ...] = (MovingPlatform,),
    look: Path | None = None,
    campaign: Path | None = None,
    **recipe: Any,
) -> EngineGame:
    """`recipe` has the fields of a `Recipe`."""
    legend, natures = legend_and_natures(*tiles)
    made = Recipe(**{"engine": ENGINE, "natures": natures, "fixed": {}, **recipe})
    (labels, heuristics), is_piloted = SENSES[made.senses], made.senses == PILOT_SENSES
    return EngineGame(
        name=name,
        title=title,
        legend=legend,
        settings=settings,
        moving_parts=moving_parts,
        shaped_tiles=frozenset(name for name, nature in natures.items() if nature.takes_any_shape),
        states=made.engine.states,
        look=look or RESOURCES / "looks" / f"{name}.yaml",
        campaign=campaign or CAMPAIGNS / name,
        controls=controls,
        causes=(*SHARED_CAUSES, *causes),
        outputs=STYLES if is_piloted else tuple(control.name for control in controls),
        classic_outputs=CLASSIC_OUTPUTS,
        echo_labels=ECHO_LABELS,
        route_labels=labels,
        heuristics=heuristics,
        instinct=RESOURCES / "pretrained" / f"{name}.json",
        is_piloted=is_piloted,
        tries_slips=made.weighs_hazards,
        recipe=made,
        practice=practice,
    )
