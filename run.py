#!/usr/bin/env python3
"""Installs Playprobe into .venv beside this file, then runs it.

python3 run.py            opens the studio
python3 run.py test       runs the tests; further arguments go to pytest
python3 run.py ARGS...    runs `playprobe ARGS...`
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
LEAST_PYTHON = (3, 11)


def create_environment() -> None:
    print(f"Creating {ENVIRONMENT}", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    except (OSError, SystemExit, subprocess.CalledProcessError) as error:
        sys.exit(f"The environment could not be made ({error}). On Debian or Ubuntu: sudo apt-get install python3-venv")


def install(extras: str) -> None:
    """Only when the dependencies or this folder's place have changed since last time."""
    inputs = [str(ROOT).encode(), *((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))]
    fingerprint, stamp = hashlib.sha256(b"".join(inputs)).hexdigest(), ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return
    if not PYTHON.exists() or subprocess.call([PYTHON, "-m", "pip", "--version"], stdout=subprocess.DEVNULL):
        create_environment()
    print("Installing; this takes a minute or two the first time.", file=sys.stderr)
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"]
    if subprocess.call([PYTHON, *pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed for the reason above. Mend that, and run this again.")
    # pip does this for any install but an editable one. It takes a fifth off the first launch.
    subprocess.call([PYTHON, "-m", "compileall", "-q", "studio", "evolution", "engines", "levels"], cwd=ROOT)
    stamp.write_text(fingerprint)


def main(arguments: list[str]) -> int:
    if sys.version_info < LEAST_PYTHON:
        sys.exit(f"Playprobe needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-P", "-m", "studio", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
