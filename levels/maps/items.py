"""All that a rule can be about in some maps, for a list."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from levels.maps.model import Layer, MapLevel, Thing
from levels.maps.parts import numbers_of
from levels.maps.rules import ENTRANCE, EXITS, SECTIONS, SIDES, Rule, Rules, within
from levels.maps.targets import PARTS, rule_for, target_of


class Item(NamedTuple):
    section: str
    key: str
    thing: Thing  # the first that it is about
    amount: int
    layers: list[str]

    @property
    def is_about_things(self) -> bool:
        return self.section in ("values", "classes", "tiles")

    def in_layer(self, layer: str) -> "Item":
        return self._replace(key=within(self.key, layer), layers=[layer])

    def targets(self, rules: Rules) -> set[str | None]:
        """What it plays as."""
        if self.is_about_things:
            return {target_of(rules, layer, self.thing) for layer in self.layers}
        rule = rules.layer_rule(self.key) if self.section == "layers" else rules.rule(self.section, self.key)
        return {str(rule.target) if rule else None}

    def rules(self, rules: Rules) -> list[Rule]:
        """Those that decide it."""
        own = [rule_for(rules, it, self.thing) for it in self.layers] if self.is_about_things else []
        return list(filter(None, own or [rules.rule(self.section, self.key)]))

    def is_guessed(self, rules: Rules) -> bool:
        return any(map(rules.is_a_guess, self.rules(rules)))


def _in_layer(layer: Layer, rules: Rules) -> Iterator[tuple[str, str, Thing, int]]:
    """A tile with a class is listed under it, since one rule then serves all of its kind."""
    counts = layer.counts
    yield "layers", layer.name, Thing(), sum(counts.values())
    for thing, amount in counts.items():
        is_named_otherwise = thing.class_name and not rules.rule(thing.section or "tiles", thing.key)
        if thing.section and not is_named_otherwise:
            yield thing.section, thing.key, thing, amount
        for name in thing.names:
            if thing.section or name == thing.names[0] or rules.rule("classes", name):
                yield "classes", name, thing, amount
    for shape in layer.shapes:
        if target_of(rules, layer.name, shape.thing) in PARTS:
            yield from (("units", key, Thing(), 1) for key, _, _ in numbers_of(shape))


def items_of(levels: Sequence[MapLevel], rules: Rules | None = None) -> list[Item]:
    """Layers first."""
    found, rules = dict[tuple[str, str], Item](), rules or Rules()
    for layer in (layer for level in levels for layer in reversed(level.layers)):
        for section, key, thing, amount in _in_layer(layer, rules):
            if amount:
                old = found.get((section, key), Item(section, key, thing, 0, []))
                found[section, key] = old._replace(
                    amount=old.amount + amount, layers=[*dict.fromkeys([*old.layers, layer.name])]
                )
    edges = *SIDES, *(ENTRANCE, EXITS) * any(level.doorways for level in levels)
    others = [Item("edges", it, Thing(), 0, []) for it in edges]
    others += [Item("physics", it, Thing(), 0, []) for it in rules.physics]
    return sorted([*found.values(), *others], key=lambda it: SECTIONS.index(it.section))
