"""What a cart's Lua plainly says of its flags and sprites. The text is only searched, and never run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_CODE = 4 * 65_536  # characters that are searched: four times what PICO-8 allows
LONGEST_LINE = 300  # characters; longer ones are packed data
BODY_LINES = 5  # after a test, in which its effect is looked for
SOLID, ONE_WAY, PLAYER, HAZARD = "solid", "one_way", "player", "hazard"
_FLOOR, _JUMP_THROUGH = "floor", "jump through"  # what stops a fall; and what is said to do no more than that

# The words of a piece of code, joined by spaces, and the hint that they give. The first that fits wins.
_TOPICS = {
    hint: re.compile(rf"\b(?:{words})\b")
    for hint, words in {
        "checkpoint": r"check ?points?",
        _JUMP_THROUGH: r"one ?way|semi ?solid|(?:jump|pass|fall|drop) ?(?:up )?(?:through|thru)",
        HAZARD: r"spikes?|hazards?|lava|acid|kills?|die|dead|deadly|death|hurts?|harm(?:ful)?|damage"
        r"|respawn|game ?over",
        "ice": r"ice|icy|slippery",
        "ladder": r"ladders?|climb(?:able|ing)?|vines?",
        "water": r"water|swim(?:ming)?",
        "spring": r"springs?|bounc[ey]|trampoline|jump ?pad",
        "goal": r"goal|exit|finish(?:ed)?|win|won|victory|next (?:level|lvl|room|stage)"
        r"|end (?:of )?level|level (?:end|complete)",
        "key": r"keys?",
        "door": r"doors?",
        "coin": r"coins?|gems?|pickups?|fruit|collect(?:ed|[ai]bles?)?|treasure",
        "enemy": r"enemy|enemies|monsters?|baddies?",
        PLAYER: r"(?:make|new|create|init|spawn|add|place) player|player (?:spawn|start|init|new)|spawn ?point",
    }.items()
}
_ABOUT_WALLS = re.compile(r"\b(?:solid|walls?|blocked|blocking|impassable)\b")
_ABOUT_FLOORS = re.compile(r"\b(?:ground|grounded|floor|landed)\b")
_ABOUT_COLLIDING = re.compile(r"\b(?:collides?|collisions?|colliding|coll?|can move)\b")

_NAME = r"[a-z_]\w{0,40}"
_NUMBER = r"(\d{1,3})(?![\w.])"
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)"
_CALL = re.compile(rf"\b({_NAME})(?= ?({_ARGUMENTS}))")
_BRACKETED = re.compile(_ARGUMENTS)
_FUNCTION = re.compile(rf"\bfunction +(?:\w+[.:])*({_NAME}) *\(([^)]*)\)|\b({_NAME}) *= *function *\(([^)]*)\)")
_CONSTANT = re.compile(rf"\b({_NAME}) *= *{_NUMBER} *(?=$|[,;}}])")
_TABLE = re.compile(rf"\b({_NAME}) *= *(?:[\w.:]+\(?)?(?:{{|$)")
_FLAG_IN_WORDS = re.compile(r"\bflag *#?([0-7])\b")
_MASK = re.compile(r" *(?:==|&|,) *(0x[0-9a-f]{1,2}|0b[01]{1,8}|\d{1,3})\b")
_ENDS_A_BODY = re.compile(r"(?:end|else|elseif|if|function)\b")
_NEGATED = re.compile(r"\bnot +[\w.:]+ *\(|== *false")
_MADE = re.compile(rf"\b(?:init|make|new|create|spawn|add)_?(?:object|obj|actor|entity) *\( *({_NAME}) *,")
_SPRITE_FIELDS = "tile", "sprite", "spr", "sp"
_SPRITE_CONSTANT = re.compile(r"(?:tile|sprite|spr)_(\w+)|(\w+)_(?:tile|sprite|spr)")
_NAMED_IN_A_LIST = re.compile(rf"\[{_NUMBER}\] *= *\"?({_NAME})\"? *(?=[,}}]|$)|^{_NUMBER} *[,=:] *({_NAME})$")
_INDEX = re.compile(rf"\[{_NUMBER}\] *=")


class _Function(NamedTuple):
    name: str = ""
    parameters: tuple[str, ...] = ()


class _Line(NamedTuple):
    code: str
    comment: str
    function: _Function  # the last that began


class _Call(NamedTuple):
    name: str
    arguments: list[str]
    end: int  # in its line
    is_method: bool


@dataclass
class Clues:
    of_flags: dict[int, set[str]] = field(default_factory=dict)  # of every flag that is tested
    of_sprites: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    names: dict[int, str] = field(default_factory=dict)  # of sprites
    partial: set[int] = field(default_factory=set)  # sprites whose tests ask where in the tile the player is

    @property
    def has_a_solid_flag(self) -> bool:
        return any(not it.isdisjoint((SOLID, _FLOOR)) for it in self.of_flags.values())

    def _of(self, sprite: int, flags: list[int]) -> set[str]:
        found = set().union(self.of_sprites.get(sprite, ()), *(self.of_flags.get(it, ()) for it in flags))
        is_floor_apart = any(SOLID in it for it in self.of_flags.values())
        if _JUMP_THROUGH in found or (_FLOOR in found and SOLID not in found and is_floor_apart):
            return found - {_JUMP_THROUGH, _FLOOR, SOLID} | {ONE_WAY}
        return found - {_FLOOR} | {SOLID} if _FLOOR in found else found

    def hints(self, sprite: int, flags: list[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.names.get(sprite), *sorted(self._of(sprite, flags))))))

    def collides(self, sprite: int, flags: list[int]) -> bool | None:
        """A sprite with a name becomes an object, which may stop the player in its own way."""
        if not (found := self._of(sprite, flags)).isdisjoint((SOLID, ONE_WAY)):
            return SOLID in found or None
        return False if self.has_a_solid_flag and sprite not in self.names else None


def _words(text: str) -> str:
    return " ".join(re.findall("[a-z]+", text))


def _topic(text: str) -> str | None:
    words = _words(text)
    return next((hint for hint, pattern in _TOPICS.items() if pattern.search(words)), None)


def _lines(lua: str) -> Iterator[_Line]:
    function = _Function()
    for text in re.sub(r"(?<=[a-z])(?=[A-Z])", "_", lua).lower().split("\n"):
        code, *comment = re.split("--|//", text.strip()[:LONGEST_LINE], maxsplit=1)
        if found := _FUNCTION.search(code):
            function = _Function(found[1] or found[3], tuple(re.findall(r"\w+", found[2] or found[4] or "")))
        if code or comment:
            yield _Line(code.strip(), "".join(comment), function)


def _calls(code: str) -> Iterator[_Call]:
    for call in _CALL.finditer(code):
        arguments = [it.strip() for it in _BRACKETED.sub("()", call[2][1:-1]).split(",")]
        yield _Call(call[1], arguments, call.end(2), code[: call.start()].endswith(":"))


def _flag_in_mask(code: str) -> int | None:
    """That which `==4`, `&4` or band's `,4` picks out."""
    found = _MASK.match(code)
    bits = int(found[1], 10 if found[1].isdigit() else 0) if found else 0
    return bits.bit_length() - 1 if bits.bit_count() == 1 else None


def _agreed(meanings: Counter[str]) -> set[str]:
    """What stops the player is also tested near code about other things. The more frequent reading stands."""
    stops = {SOLID, _FLOOR}
    others = set(meanings) - stops - {_JUMP_THROUGH, "ice"}
    rivals = (meanings[it] for it in others - {"spring"})  # a jump from the ground looks much like a spring
    is_a_stop = sum(meanings[it] for it in stops) >= max(rivals, default=1)
    return set(meanings) - (others if is_a_stop and _JUMP_THROUGH not in meanings else stops)


class _Search:
    def __init__(self, lua: str) -> None:
        self._lines, self.clues = list(_lines(lua)), Clues()
        values = defaultdict(set)
        for name, value in (found for line in self._lines for found in _CONSTANT.findall(line.code)):
            values[name].add(int(value))
        self._constants = {name: min(it) for name, it in values.items() if len(it) == 1}
        self._tables = {found[1] for line in self._lines if (found := _TABLE.match(line.code))}
        self._testers = {"fget": (1, False)}  # the flag's place among the parameters, and whether `self` comes first
        self._find_flag_testers()
        self._votes: dict[int, Counter[str]] = defaultdict(Counter)
        self._tile_readers = {"mget"} | {it.function.name for it in self._lines if "return mget" in it.code}
        assigned = (found for it in self._lines for found in re.findall(rf"\b({_NAME}) *= *({_NAME}) *\(", it.code))
        self._tile_variables = {name for name, called in assigned if called in self._tile_readers}

    def _find_flag_testers(self) -> None:
        """The functions that hand one of their parameters on to `fget`, directly or through one other."""
        for line in self._lines * 2:
            for call in _calls(line.code) if any(it in line.code for it in self._testers) else ():
                if (flag := self._flag_given(call)) in (own := line.function).parameters and len(self._testers) < 50:
                    self._testers.setdefault(own.name, (own.parameters.index(flag), own.parameters[0] == "self"))

    def _flag_given(self, call: _Call) -> str:
        place, has_self = self._testers.get(call.name, (len(call.arguments), False))
        place -= has_self and call.is_method
        return call.arguments[place] if 0 <= place < len(call.arguments) else ""

    def _number(self, text: str, line: _Line) -> int | None:
        if text.isascii() and text.isdigit():
            return int(text)
        return None if text in line.function.parameters else self._constants.get(text.rpartition(".")[2])

    def _flags_tested(self, line: _Line) -> Iterator[tuple[int, str]]:
        """Each with its line, or with the code up to the next test if the line tests other flags too."""
        tests = []
        for call in _calls(line.code):
            if call.name == "fget" and len(call.arguments) == 1:
                tests.append((_flag_in_mask(line.code[call.end :]), call.end))
            elif given := self._flag_given(call):
                tests.append((self._number(given, line), call.end))
        is_mixed = len({flag for flag, _ in tests}) > 1
        for (flag, end), (_, after) in zip(tests, [*tests[1:], (None, None)], strict=False):
            if flag is not None and flag < 8:
                yield flag, line.code[end:after] if is_mixed else line.code

    def _sprites_tested(self, line: _Line) -> Iterator[int]:
        ends = [it.end for it in _calls(line.code) if it.name in self._tile_readers] if "==" in line.code else []
        for test in re.finditer(rf"(?:\b({_NAME})|\)) *== *([\w.]+)", line.code):
            is_of_a_tile = test[1] in self._tile_variables if test[1] else test.start() + 1 in ends
            if is_of_a_tile and (sprite := self._number(test[2], line)):
                yield sprite

    def _body(self, index: int) -> str:
        """What is done when the test on a line holds."""
        own, after = self._lines[index].code, self._lines[index + 1 : index + 1 + BODY_LINES]
        goes_on = re.search(r"\b(?:then|or|and)$", own) or (after and re.match(r"(?:then|or|and)\b", after[0].code))
        if _NEGATED.search(own) or not goes_on:
            return ""
        last = next((number for number, it in enumerate(after) if _ENDS_A_BODY.match(it.code)), BODY_LINES)
        kept = after[:last]
        while kept and not kept[-1].code:  # such a comment is about what follows
            kept.pop()
        return " ".join(f"{it.code} {it.comment}" for it in kept)

    def _meaning(self, index: int, test: str) -> str | None:
        """From the nearest words that tell: the test's own, its comments, its effect, and its function's name."""
        line, before, body = self._lines[index], self._lines[index - 1], self._body(index)
        comments = f"{line.comment} {'' if before.code else before.comment}"
        if topic := next(filter(None, map(_topic, (test, comments, body, line.function.name))), None):
            return topic
        if re.search(r"\b(?:dy|vy|yspd|spd\.y) *= *-[\d.]", f"{test} {body}") and "local" not in body:
            return "spring"
        if _NEGATED.search(test) and not test.startswith("return"):
            return None
        words, effect = _words(f"{test} {comments} {line.function.name}"), f"{test} {body}"
        stops_across, stops_a_fall = (re.search(rf"\b(?:d{it}|v{it}|{it}spd) *= *0(?![.\d])", effect) for it in "xy")
        is_downward = re.search(r"[\"']down[\"']|\b(?:dy|vy) *>", test)
        is_upward = re.search(r"[\"']up[\"']", test)
        if _ABOUT_WALLS.search(words) or (stops_across and not is_downward) or (stops_a_fall and is_upward):
            return SOLID
        if stops_a_fall or _ABOUT_FLOORS.search(f"{words} {_words(body)}"):
            return _FLOOR
        return SOLID if _ABOUT_COLLIDING.search(words) and "return" in effect and not is_downward else None

    def _note_tests(self, index: int, line: _Line) -> None:
        for flag, test in self._flags_tested(line):
            self._votes[flag].update(filter(None, [self._meaning(index, test)]))
        sprites = list(self._sprites_tested(line))
        for sprite in sprites:
            self.clues.of_sprites[sprite].update(filter(None, [self._meaning(index, line.code)]))
            if (made := _MADE.search(f"{line.code} {self._body(index)}")) and made[1] in self._tables:
                self.clues.names.setdefault(sprite, made[1])
        if (indexed := _INDEX.findall(line.code)) and (topic := _topic(line.function.name)) == HAZARD:
            for sprite in map(int, indexed):
                sprites.append(sprite)
                self.clues.of_sprites[sprite].add(topic)
        if re.search(r"% *8\b", line.code):
            self.clues.partial.update(sprites)

    def _note_comment(self, comment: str) -> None:
        """Such as `flag 3: ice`."""
        if len(flags := _FLAG_IN_WORDS.findall(comment)) == 1 and "(" not in comment.replace("(flag", ""):
            topic = _topic(comment) or (SOLID if _ABOUT_WALLS.search(_words(comment)) else None)
            self._votes[int(flags[0])].update(filter(None, [topic]))

    def _note_names(self) -> None:
        table, names = "", self.clues.names
        for line in self._lines:
            opened = _TABLE.match(line.code.removeprefix("local "))
            table = opened[1] if opened else "" if "function" in line.code else table
            for name, value in _CONSTANT.findall(line.code):
                if name in _SPRITE_FIELDS and table and f".{name}" not in line.code:
                    names.setdefault(int(value), table)
                elif (named := _SPRITE_CONSTANT.fullmatch(name)) and _topic(thing := named[1] or named[2]):
                    names.setdefault(int(value), thing)
            for found in _NAMED_IN_A_LIST.finditer(line.code):
                if (name := found[2] or found[4]) in self._tables or _topic(name):
                    names[int(found[1] or found[3])] = name
            table = "" if line.code.count("}") > line.code.count("{") - bool(opened) else table

    def run(self) -> Clues:
        self._note_names()
        for index, line in enumerate(self._lines):
            self._note_tests(index, line)
            self._note_comment(line.comment)
        for sprite, name in self.clues.names.items():
            self.clues.of_sprites[sprite].update(filter(None, [PLAYER if name == PLAYER else _topic(name)]))
        self.clues.of_flags = {flag: _agreed(it) for flag, it in self._votes.items()}
        return self.clues


def clues_in(lua: str) -> Clues:
    return _Search(lua[:MOST_CODE]).run()
