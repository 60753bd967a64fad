"""Proposes a mapping, in as few rules as say what the evidence does. What is not sure is marked as a guess."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from levels.level import MovingPlatform, Rulebook
from levels.maps.evidence.layout import Pair
from levels.maps.evidence.settings import proposed_settings
from levels.maps.evidence.weighing import Evidence
from levels.maps.evidence.words import NEAR_ENOUGH, tile_for
from levels.maps.items import items_of
from levels.maps.model import MapLevel
from levels.maps.rules import IGNORE, NOTHING, UNMAPPED, Rules, within
from levels.maps.targets import GAME_PROPERTY, precedence, rule_for, rules_for, target_of, targets_of


def _playable(rules: Rules, levels: Sequence[MapLevel], rulebook: Rulebook) -> Rules:
    """Without those about these levels that name another game's tiles."""
    known = None, NOTHING, UNMAPPED, *targets_of(rulebook)
    for item in items_of(levels, rules):
        for it in [item, *map(item.in_layer, item.layers)] if item.is_about_things or item.section == "layers" else ():
            if getattr(rules, it.section).get(it.key) not in known:
                rules = rules.with_rule(it.section, it.key, None)
    return rules


class _Writer:
    """Adds rules until each thing plays as is wanted. None may change what is settled."""

    def __init__(self, evidence: Evidence, rules: Rules, settled: dict[Pair, str | None]) -> None:
        self._evidence, self.rules, self._settled = evidence, rules, settled
        self._wanted = {pair: evidence.target(pair) for pair in evidence.readings if pair not in settled}
        self._sharing = dict[tuple[str, str], list[Pair]]()
        for pair in (*settled, *self._wanted):
            for about in (("layers", pair[0]), *self._keys(pair)):
                self._sharing.setdefault(about, []).append(pair)

    @staticmethod
    def _keys(pair: Pair) -> list[tuple[str, str]]:
        thing = pair[1]
        names = thing.names if thing.section else thing.names[:1]
        return [*(("classes", it) for it in names), *[(thing.section, thing.key)] * bool(thing.section)]

    def _add(self, section: str, key: str, target: str, touched: list[Pair], pair: Pair | None = None) -> bool:
        if getattr(self.rules, section).get(key) not in (None, UNMAPPED):
            return False
        rules = self.rules.with_rule(section, key, target)
        if any(target_of(rules, *it) != self._settled[it] for it in touched if it in self._settled):
            return False
        if pair and target_of(rules, *pair) != self._wanted[pair]:
            return False
        self.rules = rules
        return True

    def _for_a_layer(self, name: str) -> None:
        pairs, evidence = self._sharing.get(("layers", name), []), self._evidence
        wanted, usual = Counter(self._wanted[it] for it in pairs if it in self._wanted), evidence.usual[name]
        target, kind = tile_for(evidence.rulebook, usual.meaning), evidence.layers[name][0].kind
        is_for_values = kind == "values" and any(it[1].label for it in pairs) and target != IGNORE
        is_for_names = kind == "objects" and target in ("spawn", "goal") and all(it[1].names for it in pairs)
        if target and wanted[target] and not (is_for_values or is_for_names) and self.rules.layer_rule(name) is None:
            is_added = (target != IGNORE or wanted.keys() == {IGNORE}) and self._add("layers", name, target, pairs)
            if target == IGNORE and not is_added:
                self._add("layers", name, NOTHING, pairs)

    def _candidates(self, pair: Pair, target: str) -> Iterator[tuple[str, str, list[Pair]]]:
        """A name that things of other kinds have too is used only if they will overrule it."""

        def agrees(other: Pair) -> bool:
            own = self._wanted.get(other, target) or UNMAPPED
            return own == target or (
                bool(other[1].section) and len(other[1].names) > 1 and precedence(own) > precedence(target)
            )

        for section, key in self._keys(pair):
            sharing = self._sharing[section, key]
            if all(agrees(it) for it in sharing if self.rules.of_layer(it[0]) != IGNORE):
                yield section, key, sharing
        for section, key in self._keys(pair):
            sharing = [it for it in self._sharing[section, key] if it[0] == pair[0]]
            if all(map(agrees, sharing)):
                yield section, within(key, pair[0]), sharing

    def written(self) -> Rules:
        old = self.rules
        for name in self._evidence.layers:
            self._for_a_layer(name)
        for pair in sorted(self._wanted, key=lambda it: precedence(self._wanted[it] or UNMAPPED)):
            target = self._wanted[pair] or UNMAPPED
            if target_of(self.rules, *pair) != self._wanted[pair]:
                any(
                    self._add(section, key, target, touched, pair)
                    for section, key, touched in self._candidates(pair, target)
                )
        doubtful = (it for it, target in self._wanted.items() if target and not self._evidence.readings[it].is_sure)
        guesses = {rule: None for it in doubtful if (rule := rule_for(self.rules, *it)) and old.rule(*rule[:2]) != rule}
        return self.rules.with_guesses((*self.rules.guesses, *map(str, guesses)))


def _proposed(evidence: Evidence, rules: Rules, others: Iterable[MapLevel], is_new: bool) -> Rules:
    own = {level.path.resolve() for level in evidence.levels}
    others = [it for it in others if it.path.resolve() not in own]
    settled: dict[Pair, str | None] = {}
    for level in (*evidence.levels, *others):
        held = rules_for(level, rules, evidence.rulebook)
        pictures = evidence.scenery if level.path.resolve() in own else ()
        for pair in ((layer.name, thing) for layer in level.layers for thing in layer.counts):
            is_a_picture = pair[0] in pictures
            if not is_a_picture and (target := target_of(held, *pair)):
                settled[pair] = target_of(rules, *pair) if held is not rules else target
    rules = _Writer(evidence, rules, settled).written()
    for rule, is_sure in proposed_settings(evidence):
        if rules.rule(*rule[:2]) is None and (
            is_new or (rule.section == "units" and rule.target != "tiles" and not others)
        ):
            rules = rules.with_rule(*rule, not is_sure)
    return rules


def proposed(
    levels: Sequence[MapLevel], rules: Rules, rulebook: Rulebook, others: Iterable[MapLevel] = (), is_new: bool = False
) -> Rules:
    """`rules`, with more for what they leave unmapped. None changes what the project's `others` already play as.

    Settings and edges would, so only a new mapping gets them.
    """
    is_new, rules = is_new or not any(rules.all()), _playable(rules, levels, rulebook)
    return _proposed(Evidence(levels, rules_for(levels[0], rules, rulebook), rulebook), rules, others, is_new)


def corrected(
    levels: Sequence[MapLevel], rules: Rules, chosen: Rules, rulebook: Rulebook, others: Sequence[MapLevel]
) -> Rules:
    """A proposal around the designer's own choices. Those of layers come last, or they would pass for their things'."""
    first = rules.under(chosen.model_copy(update={"layers": {}}))
    return proposed(
        levels, proposed(levels, first, rulebook, others, not any(rules.all())).under(chosen), rulebook, others
    )


def likely_game(levels: Sequence[MapLevel], rulebooks: Mapping[str, Rulebook]) -> str:
    """The one that the map names; else the first platform game, which is the quickest; else the one with most tiles."""
    if (named := str(levels[0].properties.get(GAME_PROPERTY))) in rulebooks:
        return named
    games = [it for it in rulebooks.values() if MovingPlatform in it.moving_parts] or list(rulebooks.values())
    first, fullest = games[0], max(games, key=lambda it: len(it.legend.tiles))
    evidence = Evidence(levels, Rules(), fullest)
    tiles = {evidence.target(it) for it, (meaning, _) in evidence.readings.items() if meaning not in NEAR_ENOUGH} - {
        None
    }
    settings = {rule.key for rule, _ in proposed_settings(evidence) if rule.section == "physics"}
    is_enough = tiles <= set(targets_of(first)) and settings <= first.settings.model_fields.keys()
    return (first if is_enough else fullest).name
