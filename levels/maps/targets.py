"""Which of a project's rules applies to a thing in a map, and so what it plays as."""

from levels.level import MovingPart, MovingPlatform, Rulebook, Saw
from levels.maps.model import MapLevel, Thing
from levels.maps.rules import (
    EDGE_TARGETS,
    IGNORE,
    MOVING_PLATFORM,
    MOVING_SAW,
    NOTHING,
    UNITS,
    UNMAPPED,
    Own,
    Rule,
    Rules,
    names_of_layer,
    within,
)

GAME_PROPERTY = "playprobe_game"  # of a map that we exported, whose classes are our tiles' names
PARTS: dict[str, type[MovingPart]] = {MOVING_PLATFORM: MovingPlatform, MOVING_SAW: Saw}
PLAIN_GROUND = "ground", "stone"


def targets_of(rulebook: Rulebook) -> list[str]:
    parts = [name for name, kind in PARTS.items() if kind in rulebook.moving_parts]
    return [IGNORE, *(tile.name for tile in rulebook.legend.tiles[1:]), *parts]


def choices_for(section: str, rulebook: Rulebook) -> list[str]:
    """Of a rule in this section. A setting has none to list."""
    special = {"edges": EDGE_TARGETS, "units": UNITS, "physics": ()}
    return [*special.get(section, targets_of(rulebook)), *[NOTHING] * (section == "layers")]


def precedence(target: str) -> int:
    """Among a tile's tags: one that is solid and deadly is deadly, and one that is solid and icy is ice."""
    if target in (IGNORE, NOTHING, UNMAPPED):
        return 0
    return 1 if target in PLAIN_GROUND else 3 if target.endswith(("spikes", "pit", "saw")) else 2


def rule_for(rules: Rules, layer: str, thing: Thing) -> Rule | None:
    """An ignored layer is ignored whole, so that a picture of spikes in the background kills nobody."""
    usual = rules.layer_rule(layer)
    if usual and usual.target == IGNORE:
        return usual
    for scope in (*names_of_layer(layer), None):
        keys = [within(it, scope) if scope else it for it in (thing.key, *thing.names)]
        if thing.section and (own := rules.rule(thing.section, keys[0])):
            return own
        if found := [rule for key in keys[1:] if (rule := rules.rule("classes", key))]:
            return max(found, key=lambda it: precedence(it.target)) if thing.section else found[0]
    return usual


def target_of(rules: Rules, layer: str, thing: Thing) -> str | None:
    """A layer of ground does not make solid what its own file says does not collide."""
    rule = rule_for(rules, layer, thing)
    if rule and rule.section == "layers" and rule.target in PLAIN_GROUND and thing.collides is False:
        return IGNORE if thing.section else None
    return None if rule is None or rule.target == UNMAPPED else IGNORE if rule.target == NOTHING else rule.target


def rules_for(level: MapLevel, rules: Rules, rulebook: Rulebook, own: Own | None = None) -> Rules:
    """All that hold in one level."""
    if level.properties.get(GAME_PROPERTY) == rulebook.name:
        rules = rules.model_copy(update={"classes": rules.classes | {name: name for name in targets_of(rulebook)}})
    return rules.under(own.mapping) if own else rules
