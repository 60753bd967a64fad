"""Changes a user's YAML file while keeping its comments, its other keys and its line ends."""

import codecs
import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from levels.errors import InputError
from levels.files import decode, read_bytes
from levels.yaml_file import FORMAT_VERSION, MOST_BYTES


def edited_yaml(path: Path | None, edit: Callable[[CommentedMap], None]) -> bytes:
    """The bytes of the file at `path`, or of a new one, after `edit` has changed its top mapping."""
    data = read_bytes(path, MOST_BYTES) if path and path.exists() else b""
    text = decode(data, path).replace("\r\n", "\n").replace("\u00a0", " ")
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 1000
    try:
        root, indent, dash_offset = load_yaml_guess_indent(text, yaml=yaml)
    except YAMLError as error:
        raise InputError("this is not readable YAML", "Correct it, then try again.", path) from error
    if root is not None and not isinstance(root, CommentedMap):
        raise InputError("the file must hold 'key: value' lines", "Correct it, then try again.", path)
    only_comments = text.rstrip() + "\n" if root is None and text.strip() else ""
    root = CommentedMap(version=FORMAT_VERSION) if root is None else root
    edit(root)
    yaml.indent(
        mapping=2,
        sequence=4 if dash_offset is None else indent,
        offset=2 if dash_offset is None else dash_offset,
    )
    out = io.StringIO(only_comments, newline="")
    out.seek(0, io.SEEK_END)
    yaml.dump(root, out)
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return mark + out.getvalue().replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()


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


def set_settings(root: CommentedMap, changes: Mapping[str, Any]) -> None:
    """A value of None removes the setting."""
    for name, value in changes.items():
        physics = root.get("physics") or CommentedMap()
        holder = root if name == "time_limit" and (name in root or name not in physics) else physics
        if value is None:
            holder.pop(name, None)
        else:
            holder[name] = plain(value)
        if physics:
            root["physics"] = physics
        elif "physics" in root:
            root["physics"] = None  # an empty key keeps the comments around it
