"""The `playprobe` command. A plain launch goes straight to the window, without loading every other command."""

import sys
from pathlib import Path

from levels.errors import InputError
from studio.startup import loading, open_window

BAD_INPUT = 2


def main() -> None:
    words = sys.argv[1:]
    try:
        if not words or (len(words) == 1 and not words[0].isalpha() and Path(words[0]).exists()):
            sys.exit(open_window(Path(words[0]) if words else None))
        with loading():
            from studio.cli.app import run
        run(words)
    except InputError as error:
        from studio.cli.terminal import tell

        tell(str(error))
        sys.exit(BAD_INPUT)
