"""Changes a user's YAML file while keeping its comments, its other keys and its line ends."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Mapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError

from levels.errors import InputError
from levels.files import decode, read_bytes
from levels.level import TOP_LEVEL_SETTINGS
from levels.yaml_file import FORMAT_VERSION, MOST_BYTES, with_plain_spaces

_COMMENT = re.compile(r"(?:^|\s)(#.*)")
_FIRST_DASH = re.compile(r"^( *)[^\s#].*\n(?: *(?:#.*)?\n)*\1( *)-(?: |$)", re.MULTILINE)


def edited_yaml(data: bytes, edit: Callable[[CommentedMap], None], path: Path | None = None) -> bytes:
    """A file's bytes, or a new file's if there are none, after `edit` has changed its top mapping."""
    typed = decode(data, path).replace("\r\n", "\n")
    text = with_plain_spaces(typed)
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 1000
    dash_offset = len(found[2]) if (found := _FIRST_DASH.search(text)) else 2
    yaml.indent(mapping=2, sequence=dash_offset + 2, offset=dash_offset)
    try:
        root = yaml.load(text)
    except (YAMLError, ValueError) as error:
        raise InputError(f"the YAML cannot be rewritten: {error}", "Correct it, then try again.", path) from error
    if root is not None and not isinstance(root, CommentedMap):
        raise InputError("the file must hold 'key: value' lines", "Correct it, then try again.", path)
    root = CommentedMap(version=FORMAT_VERSION) if root is None else root
    if isinstance(legend := root.get("legend"), CommentedMap) and None in legend:  # a bare ~, which is no null there
        legend.insert(list(legend).index(None), "~", legend.pop(None))
    edit(root)
    out = io.StringIO()
    yaml.dump(root, out)
    lines = _with_lost_comments(text.splitlines(), out.getvalue().splitlines())
    as_typed = {_words(line): line for line in typed.splitlines() if "\t" in line.strip()}
    lines = [as_typed.get(_words(line), line) for line in lines]
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return mark + "".join(line + ("\r\n" if b"\r\n" in data else "\n") for line in lines).encode()


def _words(line: str) -> tuple[str, ...]:
    """By which a line that had tabs is known again, to get them back. They may be part of the user's own text."""
    return line[: len(line) - len(line.lstrip())], *line.split()


def edited_file(path: Path, edit: Callable[[CommentedMap], None]) -> bytes:
    return edited_yaml(read_bytes(path, MOST_BYTES) if path.exists() else b"", edit, path)


def _with_lost_comments(old: list[str], new: list[str]) -> list[str]:
    """ruamel hangs a comment on the value before it, and drops it with that value. Such a comment gets its own line."""
    kept = Counter(found[1].strip() for line in new if (found := _COMMENT.search(line)))
    for tag, first, last, *_ in (changes := SequenceMatcher(None, old, new, autojunk=False).get_opcodes()):
        if tag == "equal":
            kept.subtract(found[1].strip() for line in old[first:last] if (found := _COMMENT.search(line)))
    lines = []
    for tag, first, last, new_first, new_last in changes:
        lost = []
        for line in old[first:last] if tag != "equal" else ():
            if found := _COMMENT.search(line):
                kept[found[1].strip()] -= 1
                if kept[found[1].strip()] < 0 and not _is_in_quotes(line[: found.start(1)]):
                    lost.append(line[: len(line) - len(line.lstrip())] + found[1])
        lines += lost + new[new_first:new_last] if first == 0 else new[new_first:new_last] + lost
    return lines


def _is_in_quotes(start_of_line: str) -> bool:
    return any(start_of_line.count(quote) % 2 for quote in "'\"")


def plain(value: Any) -> Any:
    """As a person would type it: whole numbers without a point, and pairs and records on one line."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Mapping | tuple | list):
        made = (
            CommentedMap({k: plain(v) for k, v in value.items()})
            if isinstance(value, Mapping)
            else CommentedSeq(map(plain, value))
        )
        made.fa.set_flow_style()
        return made
    return value


def add_entries(root: CommentedMap, key: str, entries: Mapping[str, Any]) -> None:
    if not entries:
        return
    if not isinstance(root.setdefault(key, None), CommentedMap | None):
        raise InputError(f"'{key}' is needed, and is a key of your own there", "Give yours another name.")
    root[key] = root[key] or CommentedMap()
    root[key].update({name: plain(value) for name, value in entries.items()})


def set_settings(root: CommentedMap, changes: Mapping[str, Any], key: str = "physics") -> None:
    """A value of None removes the setting."""
    for name, value in changes.items():
        physics = root.get(key) or CommentedMap()
        holder = root if name in TOP_LEVEL_SETTINGS and (name in root or name not in physics) else physics
        if value is None:
            physics.pop(name, None)
            holder.pop(name, None)
        else:
            holder[name] = plain(value)
        if physics:
            root[key] = physics
        elif key in root:
            del root[key]
